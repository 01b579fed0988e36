package fieldtest

import (
	"fmt"
	"strconv"
	"strings"

	"ghostline/lab/study"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

// The measures of a participant's pages, which are read from an arm's length.
const (
	largeButton      = 58
	largeButtonWidth = 220
	largeMargin      = 40
)

// visitPage is one of a participant's pages. Its words come from a study file, so each is fitted to its room.
type visitPage struct {
	f                 *widget.Form
	top, body, footer paint.Rect
	foot              paint.Rect // for hints
}

func newVisitPage(win *shell.Window) *visitPage {
	f := &win.Form
	win.Scene = nil
	panel := f.Bounds.Centred(min(page.LargeWidth, f.Bounds.W-2*page.Margin), page.LargeHeight)
	f.Box(panel, page.PanelRadius, paint.Panel)
	l := &visitPage{f: f, body: panel.Inset(largeMargin, 18)}
	l.top = l.body.CutTop(widget.Height, page.SectionGap)
	l.foot = l.body.CutBottom(22, 14)
	l.footer = l.body.CutBottom(largeButton, page.SectionGap)
	return l
}

// caption says where in the visit the page is.
func (p *visitPage) caption(words string) {
	p.f.Fit(p.top, words, paint.Muted, paint.Left, paint.Heading, paint.Strong, paint.Small)
}

// lead cuts the page's heading or question from its body.
func (p *visitPage) lead(height float64, words string) {
	p.f.Fit(p.body.CutTop(height, page.Gap), words, paint.Bright, paint.Centre, paint.Lead, paint.Large, paint.Body, paint.Small)
}

func (p *visitPage) text(r paint.Rect, words string, ink paint.Colour) {
	p.f.Fit(r, words, ink, paint.Centre, paint.Large, paint.Body, paint.Small)
}

// notice fills the body with a heading and a text.
func (p *visitPage) notice(heading, words string) {
	p.body = p.body.Centred(p.body.W-120, 320)
	p.lead(110, heading)
	p.text(p.body.CutTop(140, page.Gap), words, paint.Bright)
}

// code writes a participant's code with room between its letters.
func (p *visitPage) code(r paint.Rect, code string) {
	p.f.Box(r.Centred(620, r.H), page.PanelRadius, paint.Ink)
	p.f.Text(r, strings.Join(strings.Split(code, ""), " "), paint.Banner, paint.Accent, paint.Centre)
}

// pair fills the footer with two buttons of equal weight.
func (p *visitPage) pair(first, second string) (bool, bool) {
	r := p.footer
	return p.f.Button("first", r.CutLeft((r.W-page.SectionGap)/2, page.SectionGap), first), p.f.Button("second", r, second)
}

// hints ends the page with the keys that work it, or with a request to wait.
func (p *visitPage) hints(win *shell.Window, w *study.Words, more ...widget.Hint) {
	if win.Jobs.Slow() {
		p.f.Fit(p.foot, w.PleaseWait, paint.Amber, paint.Centre, paint.Strong, paint.Small)
		return
	}
	hints := append([]widget.Hint{{Key: "← ↑ ↓ →", Does: w.Move}, {Key: "Enter", Does: w.Choose}}, more...)
	widget.Hints(p.f.Sheet, p.foot, paint.Centre, widget.ForPad(p.f.OnPad(), hints...)...)
}

// fill puts a number in place of a name in braces.
func fill(words, name string, n int) string {
	return strings.ReplaceAll(words, "{"+name+"}", strconv.Itoa(n))
}

const forwardID = "forward"

func (v *visit) raceHeading() string {
	return fill(fill(v.words.RaceHeading, "race", v.step().Race), "races", len(v.Plan()))
}

func (v *visit) caption() string {
	question := func(questions []study.Question) string {
		return " · " + fill(fill(v.words.QuestionHeading, "question", v.step().Item+1), "questions", len(questions))
	}
	switch v.step().Page {
	case study.BackgroundPage:
		return v.words.BackgroundHeading + question(v.Design.Background)
	case study.QuestionPage:
		return v.raceHeading() + question(v.Design.Questions)
	case study.CommentPage:
		return v.raceHeading()
	}
	if v.Simulated {
		return v.Design.Title + " · " + v.words.Simulated
	}
	return v.Design.Title
}

// content fills a step's body. It returns the label of the button that goes on, and the page's own hints.
func (v *visit) content(win *shell.Window, l *visitPage) (forward string, hints []widget.Hint) {
	w, step := v.words, v.step()
	forward = w.Next
	numbers := func(last int) {
		if v.scale.Given == 0 {
			forward = w.Skip
		}
		if !win.Form.OnPad() {
			hints = []widget.Hint{{Key: fmt.Sprint("1 – ", last), Does: w.Answer}}
		}
	}
	switch step.Page {
	case study.CodePage:
		l.lead(80, w.CodeHeading)
		l.code(l.body.CutTop(150, page.SectionGap), v.Code)
		l.text(l.body.Inset(60, 0), w.CodeText, paint.Bright)
	case study.BackgroundPage:
		numbers(len(v.Design.Background[step.Item].Choices))
		v.background(win, l, &v.Design.Background[step.Item])
	case study.ControlsPage:
		v.controls(l)
	case study.RacePage:
		forward = w.Start
		v.ready(l)
	case study.QuestionPage:
		numbers(study.ScaleHigh)
		v.question(win, l, &v.Design.Questions[step.Item])
	case study.CommentPage:
		v.commentBox(win, l)
	case study.ThanksPage:
		forward = w.Finish
		l.lead(80, w.ThanksHeading)
		l.text(l.body.CutTop(100, page.Gap).Inset(60, 0), w.ThanksText, paint.Bright)
		l.code(l.body.CutTop(120, page.Gap), v.Code)
		l.text(l.body.Inset(60, 0), w.KeepCode, paint.Muted)
	}
	win.Form.Prefer(forwardID)
	return forward, hints
}

func (v *visit) ready(l *visitPage) {
	heading, text, laps := v.raceHeading(), v.words.RaceText, v.Design.Laps
	if v.step().Race == study.WarmUp {
		heading, text, laps = v.words.WarmUpHeading, v.words.WarmUpText, v.Design.WarmUpLaps
	}
	l.notice(heading, text)
	l.text(l.body, fill(v.words.LapCount, "laps", laps), paint.Accent)
}

func (v *visit) answer(win *shell.Window, value int, job func() error) {
	v.scale.Given = value
	v.save(win, answerShownFor, job, v.turn(win, 1))
}

func (v *visit) background(win *shell.Window, l *visitPage, q *study.Question) {
	const oneColumn, spacing, tallest = 5, 8, 76
	f := &win.Form
	l.lead(110, q.Text)
	f.PreferNone()
	rows, column := len(q.Choices), l.body.Centred(640, l.body.H)
	if rows > oneColumn {
		rows, column = (rows+1)/2, l.body.CutLeft((l.body.W-page.Gap)/2, page.Gap)
	}
	rowHeight := min(l.body.H/float64(rows)-spacing, tallest)
	picked := f.TakeDigit(len(q.Choices))
	for i, choice := range q.Choices {
		if i == rows {
			column = l.body
		}
		if f.Option(column.CutTop(rowHeight, spacing), strconv.Itoa(i+1), choice, v.scale.Given == i+1) {
			picked = i + 1
		}
	}
	if picked > 0 {
		v.answer(win, picked, func() error { return v.SaveBackground(q.ID, picked) })
	}
}

func (v *visit) question(win *shell.Window, l *visitPage, q *study.Question) {
	f, race := &win.Form, v.step().Race
	l.lead(180, q.Text)
	picked := f.Rate(l.body.CutTop(130, 0), &v.scale)
	ends := l.body.CutTop(86, 0)
	f.Fit(ends.CutLeft(ends.W*0.45, ends.W*0.1), q.Low, paint.Bright, paint.Left, paint.Large, paint.Body, paint.Small)
	f.Fit(ends, q.High, paint.Bright, paint.Right, paint.Large, paint.Body, paint.Small)
	if picked > 0 {
		v.answer(win, picked, func() error { return v.SaveAnswer(race, q.ID, picked) })
	}
}

func (v *visit) commentBox(win *shell.Window, l *visitPage) {
	f := &win.Form
	l.lead(140, v.words.CommentPrompt)
	count := l.body.CutBottom(22, 4)
	if f.EditLarge(l.body, &v.comment) {
		v.leavePage(win, true, v.turn(win, 1))
	}
	step, text := v.step(), v.comment.String()
	if length := len([]rune(text)); length > study.MaxCommentRunes*3/4 {
		f.Text(count, fmt.Sprintf("%d / %d", length, study.MaxCommentRunes), paint.Small, paint.Amber, paint.Right)
	}
	if text != v.drafted && win.Now >= v.draftAt {
		v.drafted, v.draftAt = text, win.Now+draftEvery
		win.Jobs.Queue(func() { _ = v.saveComment(step, text) }) // leaving the page saves it again, and reports a failure
	}
}

func (v *visit) controls(l *visitPage) {
	f, w := l.f, v.words
	l.lead(70, w.ControlsHeading)
	for i, cells := range [][3]string{
		{"", w.Keyboard, w.Gamepad},
		{w.Accelerate, "↑  /  W", w.RightTrigger},
		{w.Brake, "↓  /  S", w.LeftTrigger},
		{w.Steer, "←  →  /  A  D", w.LeftStick},
		{w.Rescue, "R", "Y"},
		{w.Pause, "Esc", "Start"},
	} {
		row, keyInk := l.body.CutTop(58, 2), paint.Accent
		if i == 0 {
			keyInk = paint.Muted
		} else {
			f.Box(row, widget.Radius, paint.Ink)
		}
		row = row.Inset(page.Margin, 2)
		width := row.W * 0.3
		l.text(row.CutRight(width, page.Gap), cells[2], keyInk)
		l.text(row.CutRight(width, page.Gap), cells[1], keyInk)
		f.Fit(row, cells[0], paint.Bright, paint.Left, paint.Large, paint.Body, paint.Small)
	}
}
