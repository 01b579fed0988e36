package widget

import (
	"slices"
	"strings"

	"ghostline/ui/internal/paint"
)

const maxTypedRunes = 12

// Dial is a compact Stepper. If it is a number, one can be typed over it.
type Dial struct {
	ID, Label, Value string
	Number           bool
	Large            bool // it stands among Steppers, and looks like one
}

// Typing is the number that is being typed into one of a screen's dials.
type Typing struct {
	id    string
	runes []rune
}

// Dial draws a dial. It returns -1 or 1 if the player stepped it, and what they typed once they press Enter or move on.
func (f *Form) Dial(r paint.Rect, d Dial, t *Typing) (step int, typed string) {
	labelWidth, arrowWidth, indent, style := 92.0, 26.0, 6.0, paint.Small
	if d.Large {
		labelWidth, arrowWidth, indent, style = 78, 32, padding-ring, paint.Strong
	}
	focused, clicked := f.Area(d.ID, r)
	inner := r.Inset(ring, 0)
	label := inner.CutLeft(labelWidth, 0)
	label.CutLeft(indent, 0)
	less, more := inner.CutLeft(arrowWidth, 0), inner.CutRight(arrowWidth, 0)
	if focused && d.Number && (t.id == "" || t.id == d.ID) {
		t.take(f, d.ID)
	}
	switch {
	case t.id == d.ID:
		typed = t.finish(f, !focused || clicked)
	case clicked && less.Contains(f.in.Pointer), focused && f.Take(Left):
		step = -1
	case clicked && more.Contains(f.in.Pointer), focused && f.Take(Right):
		step = 1
	case !d.Number && focused && (clicked || f.Take(Accept)):
		step = 1
	}
	fill := paint.Raised
	if t.id == d.ID {
		fill, d.Value, f.editing = paint.Ink, string(t.runes)+"|", true
	}
	f.frame(r, fill, focused)
	f.Text(label, d.Label, paint.Small, paint.Muted, paint.Left)
	f.arrow(less, "‹", focused)
	f.Text(inner, d.Value, style, paint.Bright, paint.Centre)
	f.arrow(more, "›", focused)
	return step, typed
}

func (t *Typing) take(f *Form, id string) {
	for _, r := range f.in.Typed {
		if strings.ContainsRune("0123456789.,-", r) && len(t.runes) < maxTypedRunes {
			t.id, t.runes, f.in.Digit = id, append(t.runes, r), 0
		}
	}
	f.in.Typed = nil
	if t.id == id && f.Take(Backspace) && len(t.runes) > 0 {
		t.runes = t.runes[:len(t.runes)-1]
	}
}

// finish returns the number once it is entered or left. Esc abandons it.
func (t *Typing) finish(f *Form, left bool) (typed string) {
	if left || f.Take(Accept) {
		typed, *t = string(t.runes), Typing{}
	} else if f.Take(Back) {
		*t = Typing{}
	}
	return typed
}

// Drop forgets what was typed into a dial that this frame has not drawn.
func (t *Typing) Drop(f *Form) {
	if !slices.Contains(f.order, t.id) {
		*t = Typing{}
	}
}
