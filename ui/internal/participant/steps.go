package participant

import (
	"ghostline/net/questionnaire"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/widget"
)

const forwardID = "forward"

func (v *Visit) raceHeading() string {
	return Fill(Fill(v.Words().RaceHeading, "race", v.Step().Race), "races", v.Script.Races)
}

func (v *Visit) caption() string {
	w, step := v.Words(), v.Step()
	question := " · " + Fill(Fill(w.QuestionHeading, "question", step.Item+1), "questions", len(v.Script.Block(step.Page)))
	switch step.Page {
	case questionnaire.BackgroundPage:
		return w.BackgroundHeading + question
	case questionnaire.QuestionPage:
		return v.raceHeading() + question
	case questionnaire.CommentPage:
		return v.raceHeading()
	case questionnaire.ClosingPage:
		return w.ClosingHeading + question
	}
	if v.Simulated {
		return v.Script.Title + " · " + w.Simulated
	}
	return v.Script.Title
}

// content fills a step's body. It returns the label of the button that goes on, and the page's own hints.
func (v *Visit) content(win *shell.Window, l *Page) (forward string, hints []widget.Hint) {
	w := v.Words()
	forward = w.Next
	switch v.Step().Page {
	case questionnaire.CodePage:
		l.Lead(80, w.CodeHeading)
		l.code(l.Body.CutTop(150, page.SectionGap), v.Code)
		l.Text(l.Body.Inset(60, 0), w.CodeText, paint.Bright)
	case questionnaire.ControlsPage:
		v.controls(l)
	case questionnaire.RacePage:
		forward = w.Start
		v.ready(l)
	case questionnaire.DebriefingPage:
		l.Lead(56, w.DebriefingHeading)
		l.read(&v.debriefing, w)
		if l.Form.Focused() == v.debriefing.ID && l.Form.Take(widget.Accept) {
			v.goOn(win)
		}
	case questionnaire.ThanksPage:
		forward = w.Finish
		l.Lead(80, w.ThanksHeading)
		l.Text(l.Body.CutTop(100, page.Gap).Inset(60, 0), w.ThanksText, paint.Bright)
		l.code(l.Body.CutTop(120, page.Gap), v.Code)
		l.Text(l.Body.Inset(60, 0), w.KeepCode, paint.Muted)
	default:
		forward, hints = v.ask(win, l)
	}
	win.Form.Prefer(forwardID)
	return forward, hints
}

func (v *Visit) ready(l *Page) {
	w := v.Words()
	if v.Step().Race == questionnaire.WarmUp {
		l.Notice(w.WarmUpHeading, w.WarmUpText)
		l.Text(l.Body, Fill(w.LapCount, "laps", v.Script.WarmUpLaps), paint.Accent)
		return
	}
	if v.Script.MarkKey {
		box := l.Body.CutBottom(96, 0).Inset(60, 0)
		l.Form.Box(box, widget.Radius, paint.Ink)
		l.Text(box.Inset(page.Margin, 4), w.MarkText, paint.Bright)
	}
	l.Notice(v.raceHeading(), w.RaceText)
	l.Text(l.Body, Fill(w.LapCount, "laps", v.Script.Laps), paint.Accent)
}

func (v *Visit) controls(l *Page) {
	f, w := l.Form, v.Words()
	l.Lead(70, w.ControlsHeading)
	rows := [][3]string{
		{"", w.Keyboard, w.Gamepad},
		{w.Accelerate, "↑  /  W", w.RightTrigger},
		{w.Brake, "↓  /  S", w.LeftTrigger},
		{w.Steer, "←  →  /  A  D", w.LeftStick},
	}
	if w.Handbrake != "" {
		rows = append(rows, [3]string{w.Handbrake, "X", "RB"})
	}
	rows = append(rows, [3]string{w.Rescue, "R", "Y"}, [3]string{w.Pause, "Esc", "Start"})
	for i, cells := range rows {
		row, keyInk := l.Body.CutTop(50, 2), paint.Accent
		if i == 0 {
			keyInk = paint.Muted
		} else {
			f.Box(row, widget.Radius, paint.Ink)
		}
		row = row.Inset(page.Margin, 2)
		width := row.W * 0.3
		l.Text(row.CutRight(width, page.Gap), cells[2], keyInk)
		l.Text(row.CutRight(width, page.Gap), cells[1], keyInk)
		f.Fit(row, cells[0], paint.Bright, paint.Left, paint.Large, paint.Body, paint.Small)
	}
}
