package studyguest

import (
	"ghostline/net/guest"
	"ghostline/net/questionnaire"
	"ghostline/ui/internal/page"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/participant"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/sound"
	"ghostline/ui/internal/studyrace"
	"ghostline/ui/internal/widget"
)

// stage is one of a visit's races: the wait for the group, the race itself, and the news that it must be repeated.
type stage struct {
	*joined
	entry *guest.Race
	phase guest.Phase

	screen    *studyrace.Screen // nil until the race appears
	organiser shell.Screen      // shown in place of the wait, if it is open
	told      bool              // that the race was broken off
}

func (j *joined) newStage(win *shell.Window, _ *participant.Visit) shell.Screen {
	win.Refocus("")
	j.race = &stage{joined: j}
	j.race.enter()
	return j.race
}

func (s *stage) enter() {
	*s = stage{joined: s.joined}
	s.entry = s.state.Enter(s.pages.Step(), func() *questionnaire.Observed {
		observed := &questionnaire.Observed{}
		if s.screen != nil {
			observed = s.screen.Observed()
		}
		if s.owner.connector.Autopilot {
			observed.Device = questionnaire.Autopilot
		}
		return observed
	})
}

// follow keeps up with the race, even while another page covers it.
func (s *stage) follow() {
	if s.phase != guest.Interrupted {
		s.phase = s.entry.Follow(&s.view)
	}
}

func (s *stage) Update(win *shell.Window) {
	switch {
	case s.phase == guest.Waiting && s.organiser != nil:
		s.organiser.Update(win)
	case s.phase == guest.Waiting:
		s.wait(win)
	case s.phase == guest.Driving:
		s.drive(win)
	case s.phase == guest.Interrupted:
		s.offerRepeat(win)
	case s.phase == guest.Over:
		s.backToPages(win)
		fallthrough
	default:
		participant.PleaseWait(win, s.words())
	}
}

func (s *stage) backToPages(win *shell.Window) { s.pages.Complete(win, func() error { return nil }) }

func (s *stage) wait(win *shell.Window) {
	w, l := s.words(), participant.NewPage(win)
	l.Caption(s.script.Title)
	l.Notice(w.WaitingHeading, w.WaitingText)
	if state := &s.view.State; state.Needed > 0 {
		l.Text(l.Body, participant.Fill(participant.Fill(w.ReadyCount, "ready", state.Present), "needed", state.Needed), paint.Accent)
	}
	l.Form.PreferNone() // one Enter too many must not take them out of the queue
	if l.Form.Button("back", l.Footer.CutLeft(participant.ButtonWidth, page.Gap), w.Back) || l.Form.Take(widget.Back) {
		s.backToPages(win)
	}
	if s.owner.Organiser != nil && l.Form.Button("organiser", l.Footer.CutRight(participant.ButtonWidth, 0), "Organiser") {
		s.organiser = s.owner.Organiser(func() {
			s.organiser = nil
			win.Refocus("")
		})
		win.Refocus("")
	}
	l.Hints(win, w, widget.Hint{Key: "Esc", Does: w.Back})
}

func (s *stage) drive(win *shell.Window) {
	if !s.game.Session.Frame(&s.game.Frame) {
		participant.PleaseWait(win, s.words())
		return
	}
	if s.screen == nil {
		world := s.owner.connector.Scenery(s.game.Frame.Race.Course, art.WeatherOf(s.game.Frame.Race))
		s.screen = studyrace.New(s.game, world, &s.script.Form, s.pages.Step().Race != questionnaire.WarmUp)
		win.Refocus("")
	}
	s.screen.Update(win, s.pages.WithdrawButton)
}

func (s *stage) offerRepeat(win *shell.Window) {
	if !s.told {
		s.told = true
		win.RefocusAfterRace()
	}
	w, l := s.words(), participant.NewPage(win)
	l.Caption(s.script.Title)
	l.Notice(w.InterruptedHeading, w.InterruptedText)
	l.Form.Prefer("again")
	if l.Form.Button("back", l.Footer.CutLeft(participant.ButtonWidth, page.Gap), w.Back) {
		s.backToPages(win)
	}
	if l.Form.Button("again", l.Footer.CutRight(participant.ButtonWidth, 0), w.Start) {
		s.enter()
		win.Refocus("")
	}
	l.Hints(win, w)
}

func (s *stage) Heard(win *shell.Window) sound.Moment {
	if s.phase != guest.Driving || s.screen == nil {
		return sound.Moment{}
	}
	return s.screen.Heard(win)
}

// Close takes the participant out of a race that they wait for, or are in.
func (s *stage) Close(*shell.Window) {
	if s.phase == guest.Waiting || s.phase == guest.Driving {
		s.entry.Cancel()
	}
	s.race = nil
}
