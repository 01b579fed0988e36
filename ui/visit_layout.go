package ui

import (
	"strconv"
	"strings"

	"ghostline/lab/study"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

// The measures of a participant's pages, which are read from an arm's length.
const (
	largeButton      = 58
	largeButtonWidth = 220
	largeMargin      = 40
)

// leaf is one of a participant's pages. Its words come from a study file, so each is fitted to its room.
type leaf struct {
	f                 *widget.Form
	top, body, footer paint.Rect
	foot              paint.Rect // for hints
}

func newLeaf(a *app) *leaf {
	f := &a.form
	a.stage = nil
	panel := f.Bounds.Centred(min(largeWidth, f.Bounds.W-2*margin), largeHeight)
	f.Box(panel, panelRadius, paint.Panel)
	l := &leaf{f: f, body: panel.Inset(largeMargin, 18)}
	l.top = l.body.CutTop(widget.Height, sectionGap)
	l.foot = l.body.CutBottom(22, 14)
	l.footer = l.body.CutBottom(largeButton, sectionGap)
	return l
}

// caption says where in the visit the page is.
func (l *leaf) caption(words string) {
	l.f.Fit(l.top, words, paint.Muted, paint.Left, paint.Heading, paint.Strong, paint.Small)
}

// lead cuts the page's heading or question from its body.
func (l *leaf) lead(height float64, words string) {
	l.f.Fit(l.body.CutTop(height, gap), words, paint.Bright, paint.Centre, paint.Lead, paint.Large, paint.Body, paint.Small)
}

func (l *leaf) text(r paint.Rect, words string, ink paint.Colour) {
	l.f.Fit(r, words, ink, paint.Centre, paint.Large, paint.Body, paint.Small)
}

// notice fills the body with a heading and a text.
func (l *leaf) notice(heading, words string) {
	l.body = l.body.Centred(l.body.W-120, 320)
	l.lead(110, heading)
	l.text(l.body.CutTop(140, gap), words, paint.Bright)
}

// code writes a participant's code with room between its letters.
func (l *leaf) code(r paint.Rect, code string) {
	l.f.Box(r.Centred(620, r.H), panelRadius, paint.Ink)
	l.f.Text(r, strings.Join(strings.Split(code, ""), " "), paint.Banner, paint.Accent, paint.Centre)
}

// pair fills the footer with two buttons of equal weight.
func (l *leaf) pair(first, second string) (bool, bool) {
	r := l.footer
	return l.f.ButtonAs("first", r.CutLeft((r.W-sectionGap)/2, sectionGap), first), l.f.ButtonAs("second", r, second)
}

// hints ends the page with the keys that work it, or with a word of patience.
func (l *leaf) hints(a *app, w *study.Words, more ...widget.Hint) {
	if a.waiting() {
		l.f.Fit(l.foot, w.PleaseWait, paint.Amber, paint.Centre, paint.Strong, paint.Small)
		return
	}
	hints := append([]widget.Hint{{Key: "← ↑ ↓ →", Does: w.Move}, {Key: "Enter", Does: w.Choose}}, more...)
	widget.Hints(l.f.Sheet, l.foot, paint.Centre, widget.ForPad(l.f.OnPad(), hints...)...)
}

// fill puts a number in place of a name in braces.
func fill(words, name string, n int) string {
	return strings.ReplaceAll(words, "{"+name+"}", strconv.Itoa(n))
}
