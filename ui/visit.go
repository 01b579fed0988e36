package ui

import (
	"slices"
	"time"

	"ghostline/lab/study"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/widget"
)

const (
	// answerShownFor lets a participant see what they chose, and swallows the second half of a double click.
	answerShownFor = 350 * time.Millisecond
	draftEvery     = 500 * time.Millisecond
)

// visit leads a participant through a study's steps. It moves on only once what they gave is on the disk.
type visit struct {
	*study.Visit
	words *study.Words
	steps []study.Step
	at    int

	// What the present page holds.
	scale   widget.Scale // Given is also a background question's choice
	comment widget.Field
	drafted string // the comment as last sent to the disk
	draftAt time.Duration

	race, opening *visitRace    // a task is still opening the second
	world         *render.World // built for the first race, and kept for the rest
	// aside is shown instead of the step: a break, a withdrawal or a failure.
	aside screen
}

func newVisit(saved *study.Visit) *visit {
	v := &visit{Visit: saved, words: &saved.Design.Words, steps: saved.Design.Steps()}
	v.open(slices.Index(v.steps, saved.Next()))
	return v
}

func (v *visit) step() study.Step { return v.steps[v.at] }

// open readies a page with what was given on it before, if anything.
func (v *visit) open(at int) {
	v.at, v.aside = at, nil
	v.scale = widget.Scale{ID: "scale", Points: study.ScaleHigh}
	v.comment = widget.Field{ID: "comment", MaxRunes: study.MaxCommentRunes}
	switch step := v.step(); step.Page {
	case study.BackgroundPage:
		v.scale.Given = v.Background(v.Design.Background[step.Item].ID)
	case study.QuestionPage:
		v.scale.Given = v.Answer(step.Race, v.Design.Questions[step.Item].ID)
	case study.CommentPage:
		v.comment.Set(v.Comment(step.Race))
	}
	v.drafted = v.comment.String()
}

// turn returns what goes so many pages on.
func (v *visit) turn(a *app, by int) func() {
	return func() {
		v.open(v.at + by)
		a.refocus("")
	}
}

// setAside shows a page instead of the step, or with nil the step again.
func (v *visit) setAside(a *app, s screen) {
	v.aside = s
	a.refocus("")
}

// save runs a job, and goes on when it has worked. If it fails, the participant is told, and can try it again.
func (v *visit) save(a *app, atLeast time.Duration, job func() error, then func()) {
	a.work(task{job: job, atLeast: atLeast, then: func(err error) {
		if err == nil {
			then()
			return
		}
		v.setAside(a, &setback{v, v.words.SaveFailed, err, func() { v.save(a, answerShownFor, job, then) }})
	}})
}

// leavePage saves a comment in the making, whichever way its page is left.
func (v *visit) leavePage(a *app, passed bool, then func()) {
	step, text := v.step(), v.comment.String()
	if !passed && step.Page != study.CommentPage {
		then()
		return
	}
	v.save(a, 0, func() error {
		if err := v.saveComment(step, text); err != nil || !passed {
			return err
		}
		return v.Pass(step)
	}, then)
}

func (v *visit) saveComment(step study.Step, text string) error {
	if step.Page != study.CommentPage || text == v.Comment(step.Race) {
		return nil
	}
	return v.SaveComment(step.Race, text)
}

func (v *visit) update(a *app) {
	switch {
	case v.aside != nil:
		v.aside.update(a)
	case v.race != nil:
		v.race.update(a, v)
	default:
		v.page(a)
	}
}

func (v *visit) page(a *app) {
	l, w, step := newLeaf(a), v.words, v.step()
	v.progress(l)
	exits := l.top.CutRight(2*buttonWidth+gap, sectionGap)
	l.caption(v.caption())
	// A race is driven once, so the way back ends at it.
	canGoBack := v.at > 0 && v.steps[v.at-1].Page != study.RacePage
	forward, hints := v.content(a, l)
	if canGoBack {
		if a.form.ButtonAs("back", l.footer.CutLeft(largeButtonWidth, gap), w.Back) || a.form.Take(widget.Back) {
			v.leavePage(a, false, v.turn(a, -1))
		}
		hints = append(hints, widget.Hint{Key: "Esc", Does: w.Back})
	}
	if a.form.ButtonAs(forwardID, l.footer.CutRight(largeButtonWidth, gap), forward) {
		switch step.Page {
		case study.RacePage:
			v.startRace(a)
		case study.ThanksPage:
			a.show(newOrganiser())
		default:
			v.leavePage(a, true, v.turn(a, 1))
		}
	}
	if pause := exits.CutLeft(buttonWidth, gap); step.Page != study.ThanksPage && a.form.ButtonAs("break", pause, w.TakeBreak) {
		v.leavePage(a, false, func() { v.setAside(a, &onBreak{v}) })
	}
	v.withdrawButton(a, exits)
	l.hints(a, w, hints...)
}

func (v *visit) progress(l *leaf) {
	bar := paint.Rect{X: l.top.X, Y: l.top.Y + l.top.H + 10, W: l.top.W, H: 4}
	l.f.Box(bar, 2, paint.Raised)
	bar.W *= float64(v.at+1) / float64(len(v.steps))
	l.f.Box(bar, 2, paint.Accent)
}

// withdrawButton is on every page, and comes back to it if the participant thinks again.
func (v *visit) withdrawButton(a *app, r paint.Rect) {
	if from := v.aside; a.form.ButtonAs("withdraw", r, v.words.Withdraw) {
		v.setAside(a, &withdrawal{visit: v.Visit, kept: func() { v.setAside(a, from) }})
	}
}

// close drops a race that is not over, and saves the last letters of a comment when the window closes.
func (v *visit) close(a *app) {
	v.endRace(a)
	if step, text := v.step(), v.comment.String(); a.closing {
		a.later(func() { a.unsaved = v.saveComment(step, text) })
	}
}

// onBreak shows the code once more before a participant steps away.
type onBreak struct{ *visit }

func (b *onBreak) update(a *app) {
	l, w := newLeaf(a), b.words
	l.lead(80, w.TakeBreak)
	l.code(l.body.CutTop(150, sectionGap), b.Code)
	l.text(l.body.Inset(60, 0), w.BreakText, paint.Bright)
	carryOn, leave := l.pair(w.CarryOn, w.Leave)
	if carryOn || a.form.Take(widget.Back) {
		b.setAside(a, nil)
	} else if leave {
		a.show(newOrganiser())
	}
	b.withdrawButton(a, l.top.CutRight(buttonWidth, 0))
	l.hints(a, w)
}

// setback says that something failed. What was to be saved is held until it is, or until the participant leaves.
type setback struct {
	visit *visit
	text  string
	cause error
	retry func()
}

func (s *setback) update(a *app) {
	l, w := newLeaf(a), s.visit.words
	l.f.Fit(l.body.CutBottom(110, 0), sentence(s.cause.Error()), paint.Danger, paint.Centre, paint.Body, paint.Small)
	l.notice(w.FailedHeading, s.text)
	retry, leave := l.pair(w.TryAgain, w.Leave)
	if retry {
		s.retry()
	} else if leave {
		a.show(newOrganiserWith(s.cause))
	}
	s.visit.withdrawButton(a, l.top.CutRight(buttonWidth, 0))
	l.hints(a, w)
}
