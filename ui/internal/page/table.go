package page

import (
	"fmt"
	"image/color"

	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// ListPadding is what a list keeps clear beside its rows.
const ListPadding = 14

// BestEver is the colour of a best-ever sector, as on a timing screen.
const BestEver paint.Colour = 0xd3a4ffff

// Cell is a column's part of a row.
type Cell struct {
	paint.Rect
	Align paint.Align
}

// Left returns a cell for words.
func Left(r paint.Rect) Cell { return Cell{r, paint.Left} }

// Right returns a cell for a figure.
func Right(r paint.Rect) Cell { return Cell{r, paint.Right} }

// Write puts a text in the cell.
func (c Cell) Write(f *widget.Form, text string, style paint.Style, ink paint.Colour) {
	f.Text(c.Rect, text, style, ink, c.Align)
}

// Headings names a table's columns.
func Headings(f *widget.Form, cells []Cell, words ...string) {
	for i, cell := range cells {
		cell.Write(f, words[i], paint.Caption, paint.Muted)
	}
}

// Stripe shades a table's row if it is the player's own or, more faintly, if it is every second one.
func Stripe(f *widget.Form, row paint.Rect, own, alternate bool) {
	if own {
		f.Box(row.Inset(-6, 0), 6, paint.Accent.Alpha(0.16))
	} else if alternate {
		f.Box(row.Inset(-6, 0), 6, paint.Raised.Alpha(0.5))
	}
}

// Badge cuts a car's number from the left of r.
func Badge(f *widget.Form, r *paint.Rect, colour int) {
	const radius = hud.BadgeRadius + 1
	hud.Badge(f.Sheet, r.CutLeft(2*radius, 8).Middle(), radius, colour)
}

// SectorTime writes a sector's time, which is 0 until it is set.
func SectorTime(ms int) string {
	if ms <= 0 || ms >= 100_000 {
		return hud.LapTime(ms)
	}
	return fmt.Sprintf("%.3f", float64(ms)/1000)
}

// MedalColour returns the colour of bronze (0), silver or gold.
func MedalColour[Medal ~int](m Medal) paint.Colour {
	return [...]paint.Colour{0xe0905aff, 0xd5dde8ff, paint.Amber}[m]
}

// Opaque returns a colour as a sheet takes it.
func Opaque(c color.RGBA) paint.Colour {
	return paint.Colour(c.R)<<24 | paint.Colour(c.G)<<16 | paint.Colour(c.B)<<8 | 0xff
}
