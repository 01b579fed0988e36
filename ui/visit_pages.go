package ui

import (
	"fmt"
	"strconv"

	"ghostline/lab/study"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/widget"
)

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
func (v *visit) content(a *app, l *leaf) (forward string, hints []widget.Hint) {
	w, step := v.words, v.step()
	forward = w.Next
	numbers := func(last int) {
		if v.scale.Given == 0 {
			forward = w.Skip
		}
		if !a.form.OnPad() {
			hints = []widget.Hint{{Key: fmt.Sprint("1 – ", last), Does: w.Answer}}
		}
	}
	switch step.Page {
	case study.CodePage:
		l.lead(80, w.CodeHeading)
		l.code(l.body.CutTop(150, sectionGap), v.Code)
		l.text(l.body.Inset(60, 0), w.CodeText, paint.Bright)
	case study.BackgroundPage:
		numbers(len(v.Design.Background[step.Item].Choices))
		v.background(a, l, &v.Design.Background[step.Item])
	case study.ControlsPage:
		v.controls(l)
	case study.RacePage:
		forward = w.Start
		v.ready(l)
	case study.QuestionPage:
		numbers(study.ScaleHigh)
		v.question(a, l, &v.Design.Questions[step.Item])
	case study.CommentPage:
		v.commentBox(a, l)
	case study.ThanksPage:
		forward = w.Finish
		l.lead(80, w.ThanksHeading)
		l.text(l.body.CutTop(100, gap).Inset(60, 0), w.ThanksText, paint.Bright)
		l.code(l.body.CutTop(120, gap), v.Code)
		l.text(l.body.Inset(60, 0), w.KeepCode, paint.Muted)
	}
	a.form.Prefer(forwardID)
	return forward, hints
}

func (v *visit) ready(l *leaf) {
	heading, text, laps := v.raceHeading(), v.words.RaceText, v.Design.Laps
	if v.step().Race == study.WarmUp {
		heading, text, laps = v.words.WarmUpHeading, v.words.WarmUpText, v.Design.WarmUpLaps
	}
	l.notice(heading, text)
	l.text(l.body, fill(v.words.LapCount, "laps", laps), paint.Accent)
}

func (v *visit) answer(a *app, value int, job func() error) {
	v.scale.Given = value
	v.save(a, answerShownFor, job, v.turn(a, 1))
}

func (v *visit) background(a *app, l *leaf, q *study.Question) {
	const oneColumn, spacing, tallest = 5, 8, 76
	f := &a.form
	l.lead(110, q.Text)
	f.Rest()
	rows, column := len(q.Choices), l.body.Centred(640, l.body.H)
	if rows > oneColumn {
		rows, column = (rows+1)/2, l.body.CutLeft((l.body.W-gap)/2, gap)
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
		v.answer(a, picked, func() error { return v.SaveBackground(q.ID, picked) })
	}
}

func (v *visit) question(a *app, l *leaf, q *study.Question) {
	f, race := &a.form, v.step().Race
	l.lead(180, q.Text)
	picked := f.Rate(l.body.CutTop(130, 0), &v.scale)
	ends := l.body.CutTop(86, 0)
	f.Fit(ends.CutLeft(ends.W*0.45, ends.W*0.1), q.Low, paint.Bright, paint.Left, paint.Large, paint.Body, paint.Small)
	f.Fit(ends, q.High, paint.Bright, paint.Right, paint.Large, paint.Body, paint.Small)
	if picked > 0 {
		v.answer(a, picked, func() error { return v.SaveAnswer(race, q.ID, picked) })
	}
}

func (v *visit) commentBox(a *app, l *leaf) {
	f := &a.form
	l.lead(140, v.words.CommentPrompt)
	count := l.body.CutBottom(22, 4)
	if f.EditLarge(l.body, &v.comment) {
		v.leavePage(a, true, v.turn(a, 1))
	}
	step, text := v.step(), v.comment.String()
	if length := len([]rune(text)); length > study.MaxCommentRunes*3/4 {
		f.Text(count, fmt.Sprintf("%d / %d", length, study.MaxCommentRunes), paint.Small, paint.Amber, paint.Right)
	}
	if text != v.drafted && a.now >= v.draftAt {
		v.drafted, v.draftAt = text, a.now+draftEvery
		a.later(func() { _ = v.saveComment(step, text) }) // leaving the page saves it again, and reports a failure
	}
}

func (v *visit) controls(l *leaf) {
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
		row = row.Inset(margin, 2)
		width := row.W * 0.3
		l.text(row.CutRight(width, gap), cells[2], keyInk)
		l.text(row.CutRight(width, gap), cells[1], keyInk)
		f.Fit(row, cells[0], paint.Bright, paint.Left, paint.Large, paint.Body, paint.Small)
	}
}
