package widget

import (
	"strings"

	"ghostline/ui/internal/paint"
)

// Option draws one of several answers, after the key that picks it, and reports whether it was picked.
func (f *Form) Option(r paint.Rect, key, label string, given bool) bool {
	focused, clicked := f.control("option "+key, r)
	ink := f.answerBox(r, Radius, given, focused)
	r = r.Inset(padding, 2*ring)
	keyCap := r.CutLeft(30, padding+4).Centred(30, 30) // so that it is not read as part of an answer such as "25 to 34"
	f.Box(keyCap, 5, paint.Ink)
	f.Text(keyCap, key, paint.Strong, paint.Muted, paint.Centre)
	f.Fit(r, label, ink, paint.Left, paint.Large, paint.Body, paint.Small)
	return clicked || focused && f.Take(Accept)
}

// answerBox returns the ink to write on it. The pointer lights no answer: it still rests where the last one was.
func (f *Form) answerBox(r paint.Rect, radius float64, given, ringed bool) (ink paint.Colour) {
	fill, ink := paint.Raised, paint.Bright
	if given {
		fill, ink = paint.Accent, paint.Ink
	}
	if ringed {
		f.Box(r, radius, paint.Bright)
		r, radius = r.Inset(2*ring, 2*ring), radius-2*ring
	}
	f.Box(r, radius, fill)
	return ink
}

// EditLarge is Edit in large type, over as many lines as r holds.
func (f *Form) EditLarge(r paint.Rect, t *Field) bool {
	const style = paint.Large
	focused, _ := f.control(t.ID, r)
	if f.frame(r, paint.Ink, focused); focused {
		t.edit(f)
	}
	inner := r.Inset(padding+4, 12)
	if len(t.runes) == 0 {
		f.Text(paint.Rect{X: inner.X, Y: inner.Y, W: inner.W, H: style.Leading()}, t.Placeholder, style, paint.Faint, paint.Left)
	}
	text := t.String()
	lines := f.Wrap(text, style, inner.W)
	row, before := caretIn(lines, text, len(string(t.runes[:t.caret])))
	fit := max(int(inner.H/style.Leading()), 1)
	top := max(row-fit+1, 0)
	if focused && t.caretLit(f) {
		x := inner.X + min(f.Width(before, style), inner.W)
		f.Box(paint.Rect{X: x - 1, Y: inner.Y + float64(row-top)*style.Leading() + 2, W: 2, H: style.Leading() - 4}, 0, paint.Accent)
	}
	for _, line := range lines[top:min(top+fit, len(lines))] {
		f.Text(inner.CutTop(style.Leading(), 0), line, style, paint.Bright, paint.Left)
	}
	return focused && f.Take(Accept)
}

// caretIn returns the line of a wrapped text that holds a byte offset, and what stands before it on that line.
func caretIn(lines []string, text string, caret int) (row int, before string) {
	end := 0
	for i, line := range lines {
		start := end + strings.Index(text[end:], line) // wrapping drops the spaces between lines
		if start > caret {
			break
		}
		row, before, end = i, text[start:caret], start+len(line)
	}
	return row, before
}
