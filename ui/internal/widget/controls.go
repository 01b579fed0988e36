package widget

import (
	"cmp"
	"image/color"
	"slices"

	"ghostline/ui/internal/paint"
)

// Sizes that all controls share.
const (
	Height  = 44
	Radius  = 8
	padding = 14
	ring    = 2
)

// Button reports whether it was pressed.
func (f *Form) Button(id string, r paint.Rect, label string) bool {
	focused, clicked := f.Area(id, r)
	fill, ink := f.fill(r), paint.Bright
	if focused {
		fill, ink = paint.Accent, paint.Ink
	}
	style := paint.Strong
	if r.H > Height {
		style = paint.Heading
	}
	f.Box(r, Radius, fill)
	f.Fit(r.Inset(padding, 0), label, ink, paint.Centre, style, paint.Strong, paint.Small, paint.Caption)
	return clicked || focused && f.Take(Accept)
}

// Link is a Button of the second rank: it has a ground only under the focus or the pointer.
func (f *Form) Link(id string, r paint.Rect, label string) bool {
	focused, clicked := f.Area(id, r)
	ink := paint.Muted
	switch {
	case focused:
		ink = paint.Ink
		f.Box(r, Radius, paint.Accent)
	case r.Contains(f.in.Pointer):
		ink = paint.Bright
		f.Box(r, Radius, paint.Raised)
	}
	f.Text(r, label, paint.Small, ink, paint.Centre)
	return clicked || focused && f.Take(Accept)
}

// Tile is a Button whose face its caller draws.
func (f *Form) Tile(id string, r paint.Rect) bool {
	focused, clicked := f.Area(id, r)
	f.frame(r, paint.Ink, focused)
	return clicked || focused && f.Take(Accept)
}

func (f *Form) fill(r paint.Rect) paint.Colour {
	if r.Contains(f.in.Pointer) {
		return paint.Hover
	}
	return paint.Raised
}

// frame draws a control's ground, with a ring if it has the focus.
func (f *Form) frame(r paint.Rect, fill paint.Colour, focused bool) {
	edge := f.fill(r)
	if focused {
		edge = paint.Accent
	}
	f.Box(r, Radius, edge)
	f.Box(r.Inset(ring, ring), Radius-ring, fill)
}

// Stepper is a labelled value with an arrow on each side.
type Stepper struct {
	ID, Label, Value string
	Swatch           color.Color // shown before the value, if set
	Locked           bool        // only shows the value
	Short            bool        // the label is one short word, which leaves room for two steppers in a row
}

// Step draws a stepper, and returns -1 or 1 if the player stepped it.
func (f *Form) Step(r paint.Rect, s Stepper) (step int) {
	const arrowWidth = 32
	labelWidth := 66.0
	if s.Short {
		labelWidth = 38
	}
	inner := r
	inner.CutLeft(padding, 0)
	label := inner.CutLeft(max(labelWidth, f.Width(s.Label, paint.Small)), 0)
	less, more := inner.CutLeft(arrowWidth, 0), inner.CutRight(arrowWidth, ring)
	if s.Locked {
		f.Box(r, Radius, paint.Raised.Alpha(0.45))
	} else {
		focused, clicked := f.Area(s.ID, r)
		f.frame(r, paint.Raised, focused)
		switch {
		case clicked && less.Contains(f.in.Pointer), focused && f.Take(Left):
			step = -1
		case clicked && !label.Contains(f.in.Pointer), focused && f.Take(Right|Accept):
			step = 1
		}
		f.arrow(less, "‹", focused)
		f.arrow(more, "›", focused)
	}
	f.Text(label, s.Label, paint.Small, paint.Muted, paint.Left)
	if s.Swatch != nil {
		inner = inner.Centred(min(inner.W, f.Width(s.Value, paint.Strong)+22), inner.H)
		f.Swatch(inner.CutLeft(14, 8).Middle(), 7, s.Swatch)
	}
	f.Text(inner, s.Value, paint.Strong, paint.Bright, paint.Centre)
	return step
}

func (f *Form) arrow(r paint.Rect, glyph string, focused bool) {
	ink := paint.Muted
	if focused || r.Contains(f.in.Pointer) {
		ink = paint.Accent
	}
	r.Y -= 2 // the glyph sits lower than capitals do
	f.Text(r, glyph, paint.Heading, ink, paint.Centre)
}

// Hint says what a key does.
type Hint struct {
	Key, Does string
	PadKey    string // what stands for Key on a gamepad, unless ForPad knows
}

// ForPad returns the hints with a gamepad's buttons in place of keys, if one is in use.
func ForPad(inUse bool, hints ...Hint) []Hint {
	if !inUse {
		return hints
	}
	buttons := map[string]string{"Enter": "A", "Esc": "B", "R": "Y"}
	hints = slices.Clone(hints)
	for i, h := range hints {
		hints[i].Key = cmp.Or(h.PadKey, buttons[h.Key], h.Key)
	}
	return hints
}

const keyPadding, keyGap, hintGap = 7, 7, 18

func hintWidth(s *paint.Sheet, h Hint) (key, does float64) {
	return s.Width(h.Key, paint.Caption) + 2*keyPadding, s.Width(h.Does, paint.Small)
}

// HintsWidth returns the room that Hints needs.
func HintsWidth(s *paint.Sheet, hints ...Hint) float64 {
	width := -float64(hintGap)
	for _, h := range hints {
		key, does := hintWidth(s, h)
		width += key + keyGap + does + hintGap
	}
	return width
}

// Hints draws a row of key caps, each with its meaning.
func Hints(s *paint.Sheet, r paint.Rect, align paint.Align, hints ...Hint) {
	for len(hints) > 1 && HintsWidth(s, hints...) > r.W+0.01 { // a translation may be too long for them all
		hints = hints[:len(hints)-1]
	}
	r.X += (r.W - HintsWidth(s, hints...)) * float64(align)
	for _, h := range hints {
		key, does := hintWidth(s, h)
		top := r.CutLeft(key, keyGap).Centred(key, 22)
		s.Box(top, 5, paint.Hover)
		s.Text(top, h.Key, paint.Caption, paint.Bright, paint.Centre)
		s.Text(r.CutLeft(does, hintGap), h.Does, paint.Small, paint.Muted, paint.Left)
	}
}
