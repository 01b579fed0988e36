// Package page is the measures, panels and tables that the screens share, so that they look alike. It draws on a
// form, and knows no screen.
package page

import (
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"ghostline/internal/geom"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// The measures that all screens share.
const (
	Margin      = 24
	Gap         = 10
	SectionGap  = 20
	LabelHeight = 24
	ButtonWidth = 170
	DialogWidth = 520
	PanelRadius = 16
	RowGap      = 6

	// A large page fills the window.
	LargeWidth  = 1100
	LargeHeight = 672
	// The cards that lie over a race keep Edge clear of the window's.
	Edge       = 18
	CardRadius = 10
	CardWidth  = 232
)

// Page is a panel in the middle of the window.
type Page struct {
	Header paint.Rect // what the title leaves of its line
	Body   paint.Rect
	Foot   paint.Rect // what the key hints leave of theirs
}

// New draws a panel with a title, and key hints along its foot.
func New(f *widget.Form, width, height float64, title string, hints ...widget.Hint) Page {
	panel := f.Bounds.Centred(min(width, f.Bounds.W-2*Margin), height)
	f.Box(panel, PanelRadius, paint.Panel)
	p := Page{Body: panel.Inset(Margin, 18)}
	p.Header = p.Body.CutTop(48, Gap)
	if title != "" {
		p.Header.CutLeft(f.Text(p.Header, title, paint.Title, paint.Bright, paint.Left), SectionGap)
	}
	p.Foot, hints = p.Body.CutBottom(22, 14), widget.ForPad(f.OnPad(), hints...)
	widget.Hints(f.Sheet, p.Foot, paint.Left, hints...)
	p.Foot.CutLeft(widget.HintsWidth(f.Sheet, hints...), SectionGap)
	return p
}

// Hints returns the usual key hints, with what Esc does.
func Hints(escape string) []widget.Hint {
	return []widget.Hint{{Key: "↑ ↓", Does: "Move"}, {Key: "Enter", Does: "Choose"}, {Key: "Esc", Does: escape}}
}

// Label heads whatever is cut from r next.
func Label(f *widget.Form, r *paint.Rect, words string) {
	f.Text(r.CutTop(LabelHeight, 0), strings.ToUpper(words), paint.Caption, paint.Muted, paint.Left)
}

// Field cuts a field from the top of r, and reports whether the player pressed Enter in it.
func Field(f *widget.Form, r *paint.Rect, field *widget.Field) bool {
	Label(f, r, field.Label)
	return f.Edit(r.CutTop(widget.Height, Gap), field)
}

// Problem cuts as many lines as a problem needs from the foot of r.
func Problem(f *widget.Form, r *paint.Rect, problem string) {
	const mostLines = 6
	if lines := min(len(f.Wrap(problem, paint.Small, r.W)), mostLines); lines > 0 {
		f.Paragraph(r.CutBottom(float64(lines)*paint.Small.Leading()+1, Gap), problem, paint.Small, paint.Danger, paint.Left)
	}
}

// EmptyList says why a list has no rows.
func EmptyList(f *widget.Form, r paint.Rect, state, advice string) {
	r = r.Centred(r.W-2*Margin, 76)
	f.Text(r.CutTop(30, 0), state, paint.Strong, paint.Bright, paint.Centre)
	f.Paragraph(r, advice, paint.Small, paint.Muted, paint.Centre)
}

// Sentence turns an error's text into a sentence for the screen.
func Sentence(text string) string {
	if strings.HasSuffix(text, "?") {
		return Capitalised(text)
	}
	return Capitalised(strings.TrimSuffix(text, ".")) + "."
}

// Capitalised returns a text with a capital first letter.
func Capitalised(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// Back cuts the button that leaves a page from the left of r, and reports whether it or Esc was pressed.
func Back(f *widget.Form, r *paint.Rect, label string) bool {
	return f.Button("back", r.CutLeft(ButtonWidth, Gap), label) || f.Take(widget.Back)
}

// Item is a button of a menu.
type Item struct {
	ID, Label string
	Do        func()
}

// Offer draws each item where next says. It acts on a choice only once all are drawn, since acting may turn the form.
func Offer(f *widget.Form, items []Item, next func() paint.Rect) {
	chosen := func() {}
	for _, item := range items {
		if f.Button(item.ID, next(), item.Label) {
			chosen = item.Do
		}
	}
	chosen()
}

// Pulse draws three dots after a title, to show that something is under way.
func Pulse(f *widget.Form, now time.Duration, r paint.Rect) {
	for i := range 3 {
		opacity := 0.6 + 0.4*math.Sin(5*now.Seconds()-float64(i))
		f.Dot(geom.Vec{X: r.X + 16*float64(i), Y: r.Middle().Y + 7}, 5, paint.Accent.Alpha(opacity))
	}
}

// Glass draws a card over the race, and returns the room on it.
func Glass(f *widget.Form, r paint.Rect) paint.Rect {
	f.Box(r, CardRadius, paint.Glass)
	return r.Inset(14, 8)
}

// Card is Glass for a card that stands on a plain ground.
func Card(f *widget.Form, r paint.Rect) paint.Rect {
	f.Box(r, CardRadius, paint.Panel)
	return r.Inset(14, 8)
}
