package ui

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// The measures that all screens share.
const (
	margin      = 24
	gap         = 10
	sectionGap  = 20
	labelHeight = 24
	buttonWidth = 170
	dialogWidth = 520
	panelRadius = 16
)

// page is a panel in the middle of the window.
type page struct {
	header paint.Rect // what the title leaves of its line
	body   paint.Rect
}

// newPage draws a panel with a title, and key hints along its foot.
func newPage(f *widget.Form, width, height float64, title string, hints ...widget.Hint) page {
	panel := f.Bounds.Centred(min(width, f.Bounds.W-2*margin), height)
	f.Box(panel, panelRadius, paint.Panel)
	p := page{body: panel.Inset(margin, 18)}
	p.header = p.body.CutTop(48, gap)
	p.header.CutLeft(f.Text(p.header, title, paint.Title, paint.Bright, paint.Left), sectionGap)
	widget.Hints(f.Sheet, p.body.CutBottom(22, 14), paint.Left, widget.ForPad(f.OnPad(), hints...)...)
	return p
}

// formHints returns the usual key hints, with what Esc does.
func formHints(escape string) []widget.Hint {
	return []widget.Hint{{Key: "↑ ↓", Does: "Move"}, {Key: "Enter", Does: "Choose"}, {Key: "Esc", Does: escape}}
}

// label heads whatever is cut from r next.
func label(f *widget.Form, r *paint.Rect, words string) {
	f.Text(r.CutTop(labelHeight, 0), strings.ToUpper(words), paint.Caption, paint.Muted, paint.Left)
}

// labelledField cuts a field from the top of r, and reports whether the player pressed Enter in it.
func labelledField(f *widget.Form, r *paint.Rect, field *widget.Field) bool {
	label(f, r, field.ID)
	return f.Edit(r.CutTop(widget.Height, gap), field)
}

// showProblem cuts as many lines as a problem needs from the foot of r.
func showProblem(f *widget.Form, r *paint.Rect, problem string) {
	const mostLines = 6
	if lines := min(len(f.Wrap(problem, paint.Small, r.W)), mostLines); lines > 0 {
		f.Paragraph(r.CutBottom(float64(lines)*paint.Small.Leading()+1, gap), problem, paint.Small, paint.Danger, paint.Left)
	}
}

// emptyList says why a list has no rows.
func emptyList(f *widget.Form, r paint.Rect, state, advice string) {
	r = r.Centred(r.W-2*margin, 76)
	f.Text(r.CutTop(30, 0), state, paint.Strong, paint.Bright, paint.Centre)
	f.Paragraph(r, advice, paint.Small, paint.Muted, paint.Centre)
}

// sentence turns an error's text into a sentence for the screen.
func sentence(text string) string {
	if strings.HasSuffix(text, "?") {
		return capitalised(text)
	}
	return capitalised(strings.TrimSuffix(text, ".")) + "."
}

func capitalised(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// message tells the player why a game has ended.
type message struct {
	title, text string
	rooms       *rooms // where it leads, if not to the menu
}

func (m *message) update(a *app) {
	f := &a.form
	a.showBackdrop()
	p := newPage(f, dialogWidth, 280, m.title, widget.Hint{Key: "Enter", Does: "Choose"})
	back := "Back to the menu"
	if m.rooms != nil {
		back = "Back to the rooms"
	}
	if f.Button(p.body.CutBottom(widget.Height, gap), back) || f.Take(widget.Back) {
		a.showRoomsOrMenu(m.rooms)
	}
	f.Paragraph(p.body, m.text, paint.Body, paint.Bright, paint.Left)
}
