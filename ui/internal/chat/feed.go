package chat

import (
	"slices"
	"time"

	"ghostline/net/client"
	"ghostline/net/wire"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/widget"
)

const (
	// A feed shows the newest feedLines, each for feedFor and in at most feedRows.
	feedLines, feedRows = 3, 3
	feedFor             = 6 * time.Second
)

// QuickMessages returns what the number keys say in a race, from 1.
func QuickMessages() []string {
	return []string{"Nice one!", "Sorry!", "Coming through!", "Good race!"}
}

// Feed shows the newest of the chat for a moment, over a race.
type Feed struct {
	seen  int
	shown []feedLine
}

type feedLine struct {
	wire.ChatLine
	until time.Duration
}

// NewFeed returns a feed of what is said from now on.
func NewFeed(g *play.Game) Feed { return Feed{seen: g.Status.ChatCount} }

// Draw cuts the lines from the top of r, against its right edge.
func (d *Feed) Draw(f *widget.Form, r *paint.Rect, g *play.Game, now time.Duration) {
	const padding, badgeWidth = 10, 30
	for _, line := range audible(g, client.Since(g.Status.Chat, g.Status.ChatCount, d.seen)) {
		d.shown = append(d.shown[max(len(d.shown)+1-feedLines, 0):], feedLine{line, now + feedFor})
	}
	d.seen = g.Status.ChatCount
	d.shown = slices.DeleteFunc(d.shown, func(line feedLine) bool { return now >= line.until })
	for _, line := range d.shown {
		words, ink, indent := line.String(), paint.Amber, 0.0
		if line.From.Name != "" {
			words, ink, indent = line.From.Name+": "+words, paint.Bright, badgeWidth
		}
		rows, width := f.Wrap(words, paint.Small, r.W-2*padding-indent), r.W
		if len(rows) == 1 {
			width = min(f.Width(words, paint.Small)+2*padding+indent+1, r.W)
		}
		strip := r.CutTop(float64(min(len(rows), feedRows))*paint.Small.Leading()+padding+1, 4)
		card := strip.CutRight(width, 0)
		f.Box(card, widget.Radius, paint.Glass)
		card = card.Inset(padding, padding/2)
		if indent > 0 {
			badge := card.CutLeft(indent, 0)
			page.Badge(f, &badge, line.From.Colour)
		}
		f.Paragraph(card, words, paint.Small, ink, paint.Left)
	}
}
