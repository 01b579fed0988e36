package participant

import (
	"context"
	"slices"
	"time"

	"ghostline/net/questionnaire"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/sound"
	"ghostline/ui/internal/widget"
)

// Record is where a visit's answers are kept. Next and Response are called while drawing, and must not wait. The
// others are called in the background, one at a time, and return once what they were given is safe.
type Record interface {
	Next() questionnaire.Step
	Response(questionnaire.Step) questionnaire.Response
	Save(questionnaire.Step, questionnaire.Response) error
	Pass(questionnaire.Step) error
	Withdraw() error
}

// Options say whose visit it is, and what lies beyond its pages.
type Options struct {
	Script    *questionnaire.Script
	Code      string
	Simulated bool
	Record    Record
	// Stage returns the screen of a race, when Start is pressed, or of the trials, when they are reached. That screen
	// ends with Complete or Fail. It is closed and heard if it is a shell.Closer and a shell.Sounder.
	Stage func(*shell.Window, *Visit) shell.Screen
	// Leave shows whatever follows the visit. The cause is nil unless a failure ended it.
	Leave func(win *shell.Window, cause error)
}

// Visit leads a participant through a study's steps. It moves on only once what they gave is safe.
type Visit struct {
	Options
	steps []questionnaire.Step
	at    int
	// seen holds the races whose questions this screen has shown. Those of a race that was missed are never asked.
	seen map[int]bool

	// What the present page holds.
	answering  *answering
	debriefing widget.Reader
	shown      bool // it has been in view since shownAt
	shownAt    time.Duration

	stage shell.Screen
	// aside is shown instead of the step or the stage: a break, a withdrawal or a failure.
	aside shell.Screen
}

// The shell finds these by their methods, so one that was misnamed would be passed over in silence.
var _ interface {
	shell.Binder
	shell.Closer
	shell.Sounder
} = (*Visit)(nil)

// NewVisit returns a visit at the first step that its record does not show as done.
func NewVisit(options Options) *Visit {
	v := &Visit{Options: options, steps: options.Script.Steps(), seen: map[int]bool{}}
	v.openNext()
	return v
}

// Step returns the step that the participant is at.
func (v *Visit) Step() questionnaire.Step { return v.steps[v.at] }

// Words returns the study's words.
func (v *Visit) Words() *questionnaire.Words { return &v.Script.Words }

// Staged returns the screen that Stage gave, or nil if none is open.
func (v *Visit) Staged() shell.Screen { return v.stage }

func (v *Visit) openNext() { v.open(max(slices.Index(v.steps, v.Record.Next()), 0)) }

func (v *Visit) open(at int) {
	v.at = at
	v.aside = nil
	v.shown = false
	v.answering = newAnswering(v.Script.Question(v.Step()), v.Record.Response(v.Step()))
	v.debriefing = withContact(&v.Script.Form, "debriefing", v.Script.Debriefing)
}

// turn returns what goes so many pages on.
func (v *Visit) turn(win *shell.Window, by int) func() {
	return func() {
		v.open(v.at + by)
		win.Refocus("")
	}
}

// setAside shows a page instead of the step, or with nil the step again.
func (v *Visit) setAside(win *shell.Window, s shell.Screen) {
	v.aside = s
	v.shown = false
	win.Refocus("")
}

// Save runs a job, and goes on when it has worked. If it fails, the participant is told, and can try it again.
func (v *Visit) Save(win *shell.Window, job func() error, then func()) { v.save(win, 0, job, then) }

func (v *Visit) save(win *shell.Window, atLeast time.Duration, job func() error, then func()) {
	before := v.aside
	var try func(atLeast time.Duration)
	try = func(atLeast time.Duration) {
		win.Jobs.Start(shell.Job{Kind: shell.Blocking, AtLeast: atLeast, Work: func(context.Context) error { return job() }, Then: func(err error) {
			if err != nil {
				v.setAside(win, &failurePage{v, v.Words().SaveFailed, err, func() { try(answerShownFor) }})
				return
			}
			if _, failed := v.aside.(*failurePage); failed {
				v.setAside(win, before)
			}
			then()
		}})
	}
	try(atLeast)
}

// Complete closes the stage, saves what came of it, and goes to the record's next step, which may be this one again.
func (v *Visit) Complete(win *shell.Window, save func() error) {
	v.setAside(win, &waiting{v.Words()})
	v.Save(win, save, func() {
		v.openNext()
		win.RefocusAfterRace()
	})
	v.closeStage(win)
}

// Fail closes the stage, and tells the participant that it could not be run. They can then try it again.
func (v *Visit) Fail(win *shell.Window, cause error) {
	v.closeStage(win)
	v.setAside(win, &failurePage{v, v.Words().RaceFailed, cause, func() { v.setAside(win, nil) }})
}

func (v *Visit) closeStage(win *shell.Window) {
	if closer, ok := v.stage.(shell.Closer); ok {
		closer.Close(win)
	}
	v.stage = nil
}

// Update shows the visit's present page.
func (v *Visit) Update(win *shell.Window) {
	switch {
	case v.aside != nil:
		v.aside.Update(win)
	case v.stage != nil:
		v.stage.Update(win)
	case v.Step().Page == questionnaire.TrialsPage:
		PleaseWait(win, v.Words())
		v.stage = v.Stage(win, v)
	default:
		v.layOut(win)
	}
}

// canGoBack reports whether the page before may be seen again. A race is driven once, so the way back ends at it. It
// also ends at the debriefing, after which no answer would be given in the same ignorance.
func (v *Visit) canGoBack() bool {
	if v.at == 0 {
		return false
	}
	before := v.steps[v.at-1]
	switch {
	case before.Page == questionnaire.RacePage, before.Page == questionnaire.TrialsPage, v.Step().Page == questionnaire.DebriefingPage:
		return false
	case before.Race != questionnaire.WarmUp:
		return v.seen[before.Race]
	}
	return true
}

func (v *Visit) layOut(win *shell.Window) {
	l, w, step := NewPage(win), v.Words(), v.Step()
	if !v.shown {
		v.shown, v.shownAt = true, win.Now
	}
	if v.answering != nil {
		v.seen[step.Race] = true
	}
	l.Progress(float64(v.at+1) / float64(len(v.steps)))
	exits := l.Top.CutRight(2*page.ButtonWidth+page.Gap, page.SectionGap)
	l.Caption(v.caption())
	forward, hints := v.content(win, l)
	if v.canGoBack() {
		if win.Form.Button("back", l.Footer.CutLeft(ButtonWidth, page.Gap), w.Back) || win.Form.Take(widget.Back) {
			v.Save(win, v.saveTyped(win), v.turn(win, -1))
		}
		hints = append(hints, widget.Hint{Key: "Esc", Does: w.Back})
	}
	if win.Form.Button(forwardID, l.Footer.CutRight(ButtonWidth, page.Gap), forward) {
		v.goOn(win)
	}
	if pause := exits.CutLeft(page.ButtonWidth, page.Gap); step.Page != questionnaire.ThanksPage && win.Form.Button("break", pause, w.TakeBreak) {
		v.TakeBreak(win)
	}
	v.WithdrawButton(win, exits)
	l.Hints(win, w, hints...)
}

// goOn does what the page's forward button says.
func (v *Visit) goOn(win *shell.Window) {
	step := v.Step()
	if a := v.answering; a != nil && a.Kind == questionnaire.Number {
		if _, ok := a.number(); !ok {
			a.refused = true
			return
		}
	}
	switch step.Page {
	case questionnaire.RacePage:
		v.stage = v.Stage(win, v)
	case questionnaire.ThanksPage:
		v.Leave(win, nil)
	default:
		saveTyped := v.saveTyped(win)
		v.Save(win, func() error {
			if err := saveTyped(); err != nil {
				return err
			}
			return v.Record.Pass(step)
		}, v.turn(win, 1))
	}
}

// TakeBreak shows the participant's code, and lets them carry on or stop for now.
func (v *Visit) TakeBreak(win *shell.Window) {
	v.Save(win, v.saveTyped(win), func() { v.setAside(win, &onBreak{v}) })
}

// WithdrawButton is on every page, and comes back to it if the participant thinks again.
func (v *Visit) WithdrawButton(win *shell.Window, r paint.Rect) {
	if from := v.aside; win.Form.Button("withdraw", r, v.Words().Withdraw) {
		v.setAside(win, &Withdrawal{
			Words: v.Words(), Withdraw: v.Record.Withdraw,
			Kept: func() { v.setAside(win, from) },
			Done: func() { v.Leave(win, nil) },
		})
	}
}

// Close drops a race that is not over, and saves the last letters of a text when the window closes.
func (v *Visit) Close(win *shell.Window) {
	v.closeStage(win)
	if win.Closing && v.answering != nil && v.answering.Kind == questionnaire.Text {
		save := v.saveTyped(win)
		win.Jobs.Start(shell.Job{Kind: shell.Queued, Work: func(context.Context) error { return save() }})
	}
}

// Heard is what the stage sounds like.
func (v *Visit) Heard(win *shell.Window) sound.Moment {
	if sounder, ok := v.stage.(shell.Sounder); ok {
		return sounder.Heard(win)
	}
	return sound.Moment{}
}

// Bindings are the default ones, which the instructions name.
func (v *Visit) Bindings() device.Bindings { return device.StudyBindings() }
