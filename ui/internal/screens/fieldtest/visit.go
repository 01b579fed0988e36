package fieldtest

import (
	"context"
	"slices"
	"time"

	"ghostline/lab/study"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/sound"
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
	laptop *Laptop
	words  *study.Words
	steps  []study.Step
	at     int

	// What the present page holds.
	scale   widget.Scale // Given is also a background question's choice
	comment widget.Field
	drafted string // the comment as last sent to the disk
	draftAt time.Duration

	race, opening *visitRace   // a job is still opening the second
	world         *scene.World // built for the first race, and kept for the rest
	// aside is shown instead of the step: a break, a withdrawal or a failure.
	aside shell.Screen
}

// The shell finds these by their methods, so one that was misnamed would be passed over in silence.
var _ interface {
	shell.Binder
	shell.Closer
	shell.Sounder
} = (*visit)(nil)

func (l *Laptop) newVisit(saved *study.Visit) *visit {
	v := &visit{Visit: saved, laptop: l, words: &saved.Design.Words, steps: saved.Design.Steps()}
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
func (v *visit) turn(win *shell.Window, by int) func() {
	return func() {
		v.open(v.at + by)
		win.Refocus("")
	}
}

// setAside shows a page instead of the step, or with nil the step again.
func (v *visit) setAside(win *shell.Window, s shell.Screen) {
	v.aside = s
	win.Refocus("")
}

// save runs a job, and goes on when it has worked. If it fails, the participant is told, and can try it again.
func (v *visit) save(win *shell.Window, atLeast time.Duration, job func() error, then func()) {
	win.Jobs.Start(shell.Job{Kind: shell.Blocking, AtLeast: atLeast, Work: func(context.Context) error { return job() }, Then: func(err error) {
		if err == nil {
			then()
			return
		}
		v.setAside(win, &failurePage{v, v.words.SaveFailed, err, func() { v.save(win, answerShownFor, job, then) }})
	}})
}

// leavePage saves a comment in the making, whichever way its page is left.
func (v *visit) leavePage(win *shell.Window, passed bool, then func()) {
	step, text := v.step(), v.comment.String()
	if !passed && step.Page != study.CommentPage {
		then()
		return
	}
	v.save(win, 0, func() error {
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

func (v *visit) Update(win *shell.Window) {
	switch {
	case v.aside != nil:
		v.aside.Update(win)
	case v.race != nil:
		v.race.Update(win, v)
	default:
		v.layOut(win)
	}
}

func (v *visit) layOut(win *shell.Window) {
	l, w, step := newVisitPage(win), v.words, v.step()
	v.progress(l)
	exits := l.top.CutRight(2*page.ButtonWidth+page.Gap, page.SectionGap)
	l.caption(v.caption())
	// A race is driven once, so the way back ends at it.
	canGoBack := v.at > 0 && v.steps[v.at-1].Page != study.RacePage
	forward, hints := v.content(win, l)
	if canGoBack {
		if win.Form.Button("back", l.footer.CutLeft(largeButtonWidth, page.Gap), w.Back) || win.Form.Take(widget.Back) {
			v.leavePage(win, false, v.turn(win, -1))
		}
		hints = append(hints, widget.Hint{Key: "Esc", Does: w.Back})
	}
	if win.Form.Button(forwardID, l.footer.CutRight(largeButtonWidth, page.Gap), forward) {
		switch step.Page {
		case study.RacePage:
			v.startRace(win)
		case study.ThanksPage:
			win.Show(v.laptop.newOrganiser())
		default:
			v.leavePage(win, true, v.turn(win, 1))
		}
	}
	if pause := exits.CutLeft(page.ButtonWidth, page.Gap); step.Page != study.ThanksPage && win.Form.Button("break", pause, w.TakeBreak) {
		v.leavePage(win, false, func() { v.setAside(win, &onBreak{v}) })
	}
	v.withdrawButton(win, exits)
	l.hints(win, w, hints...)
}

func (v *visit) progress(l *visitPage) {
	bar := paint.Rect{X: l.top.X, Y: l.top.Y + l.top.H + 10, W: l.top.W, H: 4}
	l.f.Box(bar, 2, paint.Raised)
	bar.W *= float64(v.at+1) / float64(len(v.steps))
	l.f.Box(bar, 2, paint.Accent)
}

// withdrawButton is on every page, and comes back to it if the participant thinks again.
func (v *visit) withdrawButton(win *shell.Window, r paint.Rect) {
	if from := v.aside; win.Form.Button("withdraw", r, v.words.Withdraw) {
		v.setAside(win, &withdrawal{laptop: v.laptop, visit: v.Visit, kept: func() { v.setAside(win, from) }})
	}
}

// Close drops a race that is not over, and saves the last letters of a comment when the window closes.
func (v *visit) Close(win *shell.Window) {
	v.endRace(win)
	if step, text := v.step(), v.comment.String(); win.Closing {
		win.Jobs.Start(shell.Job{Kind: shell.Queued, Work: func(context.Context) error { return v.saveComment(step, text) }})
	}
}

// onBreak shows the code once more before a participant steps away.
type onBreak struct{ *visit }

func (b *onBreak) Update(win *shell.Window) {
	l, w := newVisitPage(win), b.words
	l.lead(80, w.TakeBreak)
	l.code(l.body.CutTop(150, page.SectionGap), b.Code)
	l.text(l.body.Inset(60, 0), w.BreakText, paint.Bright)
	carryOn, leave := l.pair(w.CarryOn, w.Leave)
	if carryOn || win.Form.Take(widget.Back) {
		b.setAside(win, nil)
	} else if leave {
		win.Show(b.laptop.newOrganiser())
	}
	b.withdrawButton(win, l.top.CutRight(page.ButtonWidth, 0))
	l.hints(win, w)
}

// failurePage says that something failed. What was to be saved is held until it is, or until the participant leaves.
type failurePage struct {
	visit *visit
	text  string
	cause error
	retry func()
}

func (p *failurePage) Update(win *shell.Window) {
	l, w := newVisitPage(win), p.visit.words
	l.f.Fit(l.body.CutBottom(110, 0), page.Sentence(p.cause.Error()), paint.Danger, paint.Centre, paint.Body, paint.Small)
	l.notice(w.FailedHeading, p.text)
	retry, leave := l.pair(w.TryAgain, w.Leave)
	if retry {
		p.retry()
	} else if leave {
		win.Show(p.visit.laptop.newOrganiserWith(p.cause))
	}
	p.visit.withdrawButton(win, l.top.CutRight(page.ButtonWidth, 0))
	l.hints(win, w)
}

func (v *visit) Heard(win *shell.Window) sound.Moment {
	if v.race == nil || v.race.view == nil {
		return sound.Moment{}
	}
	return v.race.view.Heard(win)
}

// Bindings are the default ones, which the instructions name.
func (v *visit) Bindings() device.Bindings { return device.Bindings{} }
