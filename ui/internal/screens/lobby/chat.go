package lobby

import (
	"slices"
	"strings"

	"ghostline/net/wire"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/widget"
)

// chat is the lobby's conversation.
type chat struct {
	log   widget.List
	field widget.Field

	// rows is lines, wrapped to width.
	rows  []chatRow
	lines []wire.ChatLine
	width float64
}

// chatRow is a speaker's name, or a line of what was said.
type chatRow struct {
	speaker *wire.Profile
	text    string
	ink     paint.Colour
}

func newChat() chat {
	return chat{
		log:   widget.List{ID: "chat log", RowHeight: paint.Small.Leading(), Tail: true},
		field: widget.Field{ID: "chat", Placeholder: "Say something", MaxRunes: wire.MaxChatRunes},
	}
}

func (c *chat) Update(f *widget.Form, r paint.Rect, g *play.Game) {
	const listMargins = 30
	page.Label(f, &r, "Chat")
	entry := r.CutBottom(widget.Height, 6)
	if r.W != c.width || !slices.Equal(c.lines, g.Status.Chat) {
		c.lines, c.width = g.Status.Chat, r.W
		c.wrap(f.Sheet, r.W-listMargins)
	}
	f.Rows(r, &c.log, len(c.rows), func(i int, area paint.Rect) {
		if who := c.rows[i].speaker; who != nil {
			f.Swatch(area.CutLeft(8, 6).Middle(), 4, art.CarColour(who.Colour))
			f.Text(area, who.Name, paint.Caption, paint.Muted, paint.Left)
		} else {
			f.Text(area, c.rows[i].text, paint.Small, c.rows[i].ink, paint.Left)
		}
	})
	if f.Edit(entry, &c.field) {
		if text := strings.TrimSpace(c.field.String()); text != "" {
			g.Request(wire.Request{Chat: text})
		}
		c.field.Set("")
	}
}

func (c *chat) wrap(s *paint.Sheet, width float64) {
	c.rows = c.rows[:0]
	for i := range c.lines {
		line, ink := &c.lines[i], paint.Bright
		if line.From.Name == "" {
			ink = paint.Faint
		} else if i == 0 || line.From != c.lines[i-1].From {
			c.rows = append(c.rows, chatRow{speaker: &line.From})
		}
		for _, text := range s.Wrap(line.String(), paint.Small, width) {
			c.rows = append(c.rows, chatRow{text: text, ink: ink})
		}
	}
}
