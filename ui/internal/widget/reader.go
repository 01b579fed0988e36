package widget

import (
	"cmp"

	"ghostline/ui/internal/paint"
)

// Reader is a long text, which scrolls when it does not fit.
type Reader struct {
	ID, Text string
	Style    paint.Style

	ink     paint.Colour
	list    List
	lines   []string // Text, wrapped for wrapped
	wrapped wrapping
}

// wrapping is all that line breaks depend on. Letters are spaced for whole pixels, so the scale is part of it.
type wrapping struct {
	text         string
	width, scale float64
}

// Show replaces the text, and goes back to its start.
func (t *Reader) Show(text string, ink paint.Colour) {
	t.Text, t.ink = text, ink
	t.list.Rewind()
}

// Read draws the part of the text that is in view. It takes the focus only if there is more.
func (f *Form) Read(r paint.Rect, t *Reader) {
	const sides = 10
	width := r.W - 2*(listMargin+rowPadding+sides)
	if now := (wrapping{t.Text, width, f.Scale()}); now != t.wrapped {
		t.wrapped, t.lines = now, f.Wrap(t.Text, t.Style, width)
	}
	t.list.ID, t.list.RowHeight = t.ID, t.Style.Leading()
	t.list.headroom = max(t.Style.Size()-paint.Small.Size(), 0) // large type wants more
	f.Rows(r, &t.list, len(t.lines), func(i int, row paint.Rect) {
		f.Text(row.Inset(sides, 0), t.lines[i], t.Style, cmp.Or(t.ink, paint.Bright), paint.Left)
	})
}

// More reports whether some of the text lay below the view when it was last drawn.
func (t *Reader) More() bool { return t.list.top < t.list.lastTop }
