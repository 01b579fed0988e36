// Package chat shows what a room's players say: as a panel between races, and as a feed during one. It leaves out
// those whom the player has muted.
package chat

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

// FieldID is that of a panel's field.
const FieldID = "chat"

// Panel is the conversation, and a field in which to add to it.
type Panel struct {
	log   widget.List
	field widget.Field

	// rows is lines, wrapped to width.
	rows  []row
	lines []wire.ChatLine
	width float64
}

// A panel that is wideFrom wide has a column for the speakers. A narrower one gives each a row.
const wideFrom, speakerWidth = 400, 130

// row is a speaker's name, a line of what was said, or both.
type row struct {
	speaker *wire.Profile
	text    string
	ink     paint.Colour
}

// NewPanel returns a panel that shows the newest lines.
func NewPanel() Panel {
	return Panel{
		log:   widget.List{ID: "chat log", RowHeight: paint.Small.Leading(), Tail: true},
		field: widget.Field{ID: FieldID, Placeholder: "Say something", MaxRunes: wire.MaxChatRunes},
	}
}

// Update lays the panel out, and sends what the player has entered.
func (c *Panel) Update(f *widget.Form, r paint.Rect, g *play.Game) {
	const listMargins = 30
	page.Label(f, &r, "Chat")
	entry := r.CutBottom(widget.Height, 6)
	if lines := audible(g, g.Status.Chat); r.W != c.width || !slices.Equal(c.lines, lines) {
		c.lines, c.width = lines, r.W
		c.wrap(f.Sheet, r.W-listMargins, r.W >= wideFrom)
	}
	f.Rows(r, &c.log, len(c.rows), func(i int, area paint.Rect) {
		name := area
		if r.W >= wideFrom {
			name = area.CutLeft(speakerWidth-page.Gap, page.Gap)
		}
		if who := c.rows[i].speaker; who != nil {
			f.Swatch(name.CutLeft(8, 6).Middle(), 4, art.CarColour(who.Colour))
			f.Text(name, who.Name, paint.Caption, paint.Muted, paint.Left)
		}
		f.Text(area, c.rows[i].text, paint.Small, c.rows[i].ink, paint.Left)
	})
	if f.Edit(entry, &c.field) {
		if text := strings.TrimSpace(c.field.String()); text != "" {
			g.Request(wire.Request{Chat: text})
		}
		c.field.Set("")
	}
}

func (c *Panel) wrap(s *paint.Sheet, width float64, wide bool) {
	if wide {
		width -= speakerWidth
	}
	c.rows = c.rows[:0]
	for i := range c.lines {
		line, next := &c.lines[i], row{ink: paint.Bright}
		if line.From.Name == "" {
			next.ink = paint.Faint
		} else if i == 0 || line.From != c.lines[i-1].From {
			next.speaker = &line.From
		}
		if next.speaker != nil && !wide {
			c.rows = append(c.rows, next)
			next.speaker = nil
		}
		for _, next.text = range s.Wrap(line.String(), paint.Small, width) {
			c.rows = append(c.rows, next)
			next.speaker = nil
		}
	}
}

// audible returns the lines but for those of muted players.
func audible(g *play.Game, lines []wire.ChatLine) []wire.ChatLine {
	if len(g.Muted) == 0 {
		return lines
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line wire.ChatLine) bool { return g.Muted[line.Player] })
}
