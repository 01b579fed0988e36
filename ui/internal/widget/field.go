package widget

import (
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"ghostline/ui/internal/paint"
)

const blink = 530 * time.Millisecond

// Field is one line of text that the player edits.
type Field struct {
	ID          string
	Placeholder string
	MaxRunes    int
	Secret      bool

	runes        []rune
	caret, first int // first is the leftmost character in view
	touchedAt    time.Duration
}

// String returns the text.
func (t *Field) String() string { return string(t.runes) }

// Set replaces the text, and puts the caret after it.
func (t *Field) Set(text string) {
	t.runes, t.caret, t.first = nil, 0, 0
	t.insert([]rune(text))
}

func (t *Field) insert(typed []rune) {
	for _, r := range typed {
		if unicode.IsGraphic(r) && len(t.runes) < t.MaxRunes {
			t.runes = slices.Insert(t.runes, t.caret, r)
			t.caret++
		}
	}
}

func (t *Field) edit(f *Form) {
	f.editing = true
	if len(f.in.Typed) > 0 || f.in.Pressed != 0 {
		t.touchedAt = f.in.Now
	}
	if slices.Contains(f.in.Typed, ' ') {
		f.in.Pressed &^= Accept // the space bar presses buttons, but here it types
	}
	t.insert(f.in.Typed)
	f.in.Typed = nil
	switch {
	case f.Take(Backspace) && t.caret > 0:
		t.caret--
		t.runes = slices.Delete(t.runes, t.caret, t.caret+1)
	case f.Take(Delete) && t.caret < len(t.runes):
		t.runes = slices.Delete(t.runes, t.caret, t.caret+1)
	case f.Take(Left):
		t.caret = max(t.caret-1, 0)
	case f.Take(Right):
		t.caret = min(t.caret+1, len(t.runes))
	case f.Take(Home):
		t.caret = 0
	case f.Take(End):
		t.caret = len(t.runes)
	}
}

func (t *Field) caretLit(f *Form) bool { return (f.in.Now-t.touchedAt)/blink%2 == 0 }

// shown returns a stretch of the text as it is drawn.
func (t *Field) shown(from, to int) string {
	if t.Secret {
		return strings.Repeat("•", to-from)
	}
	return string(t.runes[from:to])
}

// Edit draws a field, and reports whether the player pressed Enter in it.
func (f *Form) Edit(r paint.Rect, t *Field) bool {
	focused, clicked := f.control(t.ID, r)
	f.frame(r, paint.Ink, focused)
	inner := r.Inset(padding, 0)
	width := func(from, to int) float64 { return f.Width(t.shown(from, to), paint.Body) }
	if clicked {
		miss := func(caret int) float64 { return math.Abs(inner.X + width(t.first, caret) - f.in.Pointer.X) }
		for t.caret = t.first; t.caret < len(t.runes) && miss(t.caret+1) <= miss(t.caret); {
			t.caret++
		}
		t.touchedAt = f.in.Now
	}
	if focused {
		t.edit(f)
	}

	t.first = min(t.first, t.caret)
	for t.first > 0 && width(t.first-1, len(t.runes)) <= inner.W {
		t.first--
	}
	for t.first < t.caret && width(t.first, t.caret) > inner.W {
		t.first++
	}
	last := t.caret
	for last < len(t.runes) && width(t.first, last+1) <= inner.W {
		last++
	}
	if len(t.runes) == 0 {
		f.Text(inner, t.Placeholder, paint.Body, paint.Faint, paint.Left)
	}
	f.Text(inner, t.shown(t.first, last), paint.Body, paint.Bright, paint.Left)
	if focused && t.caretLit(f) {
		f.Box(paint.Rect{X: inner.X + width(t.first, t.caret) - 1, Y: r.Middle().Y - 11, W: 2, H: 22}, 0, paint.Accent)
	}
	return focused && f.Take(Accept)
}
