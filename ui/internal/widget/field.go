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
	Label       string // for a page to write above it
	Placeholder string
	MaxRunes    int
	Secret      bool // it is shown as dots, and kept from the clipboard and from input methods

	runes         []rune
	caret, anchor int // the selection lies between them
	first         int // the leftmost character in view
	top           int // the first row in view, in large type
	dragging      bool
	touchedAt     time.Duration
}

// Composition is text that an input method is still working on.
type Composition struct {
	Text  []rune
	Caret int
}

// TextFocus is the field that an input method is to serve. Its zero value is none.
type TextFocus struct {
	ID   string
	Area paint.Rect
}

// String returns the text.
func (t *Field) String() string { return string(t.runes) }

// Set replaces the text, and puts the caret after it.
func (t *Field) Set(text string) {
	t.runes, t.first = nil, 0
	t.moveTo(0, false)
	t.insert([]rune(text))
}

func (t *Field) selection() (from, to int) { return min(t.caret, t.anchor), max(t.caret, t.anchor) }

func (t *Field) moveTo(caret int, selecting bool) {
	t.caret = min(max(caret, 0), len(t.runes))
	if !selecting {
		t.anchor = t.caret
	}
}

// erase deletes the selection or, if there is none, the character on one side of the caret: -1, 1, or 0 for neither.
func (t *Field) erase(side int) {
	if t.caret == t.anchor {
		t.moveTo(t.caret+side, true)
	}
	from, to := t.selection()
	t.runes, t.dragging = slices.Delete(t.runes, from, to), false
	t.moveTo(from, false)
}

// insert puts text in place of the selection.
func (t *Field) insert(typed []rune) {
	for _, r := range typed {
		if !unicode.IsGraphic(r) {
			continue
		}
		t.erase(0)
		if len(t.runes) < t.MaxRunes {
			t.runes = slices.Insert(t.runes, t.caret, r)
			t.moveTo(t.caret+1, false)
		}
	}
}

// edit applies a frame's text and keys to the field that has the focus.
func (t *Field) edit(f *Form, area paint.Rect) {
	f.editing = true
	if !t.Secret {
		f.textFocus = TextFocus{t.ID, area}
	}
	composing := len(f.in.Composing.Text) > 0
	if len(f.in.Typed) > 0 || f.in.Pressed != 0 || composing {
		t.touchedAt = f.in.Now
	}
	if slices.Contains(f.in.Typed, ' ') {
		f.in.Pressed &^= Accept // the space bar presses buttons, but here it types
	}
	t.insert(f.in.Typed)
	f.in.Typed = nil
	from, to := t.selection()
	if f.in.Pressed&(Copy|Cut) != 0 && !t.Secret {
		f.copied = string(t.runes[from:to])
	}
	switch {
	case composing, f.Take(Cut) && !t.Secret:
		t.erase(0)
	case f.Take(SelectAll):
		t.anchor, t.caret = 0, len(t.runes)
	case f.Take(Backspace):
		t.erase(-1)
	case f.Take(Delete):
		t.erase(1)
	default:
		t.moveCaret(f)
	}
}

// moveCaret follows the arrows, Home and End, which select while Shift is held.
func (t *Field) moveCaret(f *Form) {
	from, to := t.selection()
	switch collapses := from < to && !f.in.Shift; {
	case collapses && f.Take(Left):
		t.moveTo(from, false)
	case collapses && f.Take(Right):
		t.moveTo(to, false)
	case f.Take(Left):
		t.moveTo(t.caret-1, f.in.Shift)
	case f.Take(Right):
		t.moveTo(t.caret+1, f.in.Shift)
	case f.Take(Home):
		t.moveTo(0, f.in.Shift)
	case f.Take(End):
		t.moveTo(len(t.runes), f.in.Shift)
	}
}

// work follows the mouse and then the keys. A click puts the caret where pointed says, and a drag selects up to there.
func (t *Field) work(f *Form, area paint.Rect, pointed func() int) (focused bool) {
	focused, clicked := f.Area(t.ID, area)
	f.frame(area, paint.Ink, focused)
	t.dragging = clicked || t.dragging && focused && f.in.ButtonDown
	if t.dragging {
		t.moveTo(pointed(), !clicked || f.in.Shift)
		t.touchedAt = f.in.Now
	}
	if focused {
		t.edit(f, area)
	} else {
		t.anchor = t.caret
	}
	return focused
}

// fieldText is a field's text as it is drawn: masked, or with a composition at the caret.
type fieldText struct {
	form      *Form
	style     paint.Style
	runes     []rune
	caret     int
	from, to  int // the selection, or the composition
	composing bool
	caretLit  bool
}

func (t *Field) text(f *Form, style paint.Style, focused bool) fieldText {
	x := fieldText{form: f, style: style, runes: t.runes, caret: t.caret}
	x.from, x.to = t.selection()
	x.caretLit = focused && (f.in.Now-t.touchedAt)/blink%2 == 0
	switch c := f.in.Composing; {
	case t.Secret:
		x.runes = []rune(strings.Repeat("•", len(t.runes)))
	case focused && len(c.Text) > 0:
		x.runes = slices.Concat(t.runes[:t.caret], c.Text, t.runes[t.caret:])
		x.composing = true
		x.to += len(c.Text)
		x.caret += c.Caret
	}
	return x
}

func (x fieldText) width(from, to int) float64 {
	return x.form.Width(string(x.runes[from:to]), x.style)
}

// nearest returns the caret's place that is nearest to an offset along a stretch of the text.
func (x fieldText) nearest(from, to int, offset float64) int {
	miss := func(caret int) float64 { return math.Abs(x.width(from, caret) - offset) }
	caret := from
	for caret < to && miss(caret+1) <= miss(caret) {
		caret++
	}
	return caret
}

// draw writes a stretch of the text in a row, over its part of the selection or the composition's underline.
func (x fieldText) draw(row paint.Rect, from, to int, height float64) {
	if start, end := max(x.from, from), min(x.to, to); start < end {
		left := x.width(from, start)
		marked := paint.Rect{X: row.X + left, Y: row.Middle().Y - height/2, W: x.width(from, end) - left, H: height}
		if x.composing {
			x.form.Box(marked.CutBottom(2, 0), 0, paint.Bright)
		} else {
			x.form.Box(marked, 0, paint.Accent.Alpha(0.35))
		}
	}
	x.form.Text(row, string(x.runes[from:to]), x.style, paint.Bright, paint.Left)
}

// drawCaret draws the caret in a row that starts at a character.
func (x fieldText) drawCaret(row paint.Rect, from int, height float64) {
	if x.caretLit {
		left := row.X + min(x.width(from, x.caret), row.W) - 1
		x.form.Box(paint.Rect{X: left, Y: row.Middle().Y - height/2, W: 2, H: height}, 0, paint.Accent)
	}
}

// Edit draws a field, and reports whether the player pressed Enter in it.
func (f *Form) Edit(r paint.Rect, t *Field) bool {
	const style, caretHeight = paint.Body, 22
	inner := r.Inset(padding, 0)
	focused := t.work(f, r, func() int {
		first := min(t.first, len(t.runes))
		if f.in.Pointer.X < r.X { // a drag past the edge scrolls
			return first - 1
		}
		return t.text(f, style, false).nearest(first, len(t.runes), f.in.Pointer.X-inner.X)
	})

	x := t.text(f, style, focused)
	t.first = min(t.first, x.caret)
	for t.first > 0 && x.width(t.first-1, len(x.runes)) <= inner.W {
		t.first--
	}
	for t.first < x.caret && x.width(t.first, x.caret) > inner.W {
		t.first++
	}
	last := x.caret
	for last < len(x.runes) && x.width(t.first, last+1) <= inner.W {
		last++
	}
	if len(x.runes) == 0 {
		f.Text(inner, t.Placeholder, style, paint.Faint, paint.Left)
	}
	x.draw(inner, t.first, last, caretHeight)
	x.drawCaret(inner, t.first, caretHeight)
	return focused && f.Take(Accept)
}
