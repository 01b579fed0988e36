package ui

import (
	"ghostline/game"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/trial"
	"ghostline/ui/internal/widget"
)

// ghostHiddenM is how near the ghost may come before it is hidden, since it would wash out the player's own car.
const ghostHiddenM = 0.6 * game.CarLengthM

// trialRace is the screen of a time trial, from the grid to a restart.
type trialRace struct {
	*timeTrial
	view        *racing
	earlierLaps int // how many the session had at the start
	shown       game.State
}

func (r *trialRace) raceView() *racing { return r.view }

func (r *trialRace) update(a *app) {
	g := a.party
	frame := &g.frame
	r.trials.tellProblems(a)
	r.enter(a, r.timer.Observe(frame.Confirmed.Tick, &frame.Confirmed.Cars[r.view.followed]))
	r.view.steer(a, g)
	r.view.dress(a, frame)
	r.addGhost(g)
	if a.form.Take(widget.Backspace) && !a.settings.Keys.UsesBackspace() && frame.Confirmed.Tick > game.StartTick {
		g.restart()
	}
	if r.view.menuOpen {
		r.menu(a, g)
		return
	}
	// The server's best lap may be one that does not count here.
	counted := *frame
	r.shown.CopyFrom(&frame.Confirmed)
	r.shown.Cars[r.view.followed].BestLapMS = int32(r.session[r.mainStart()].Record.MS())
	counted.Confirmed = r.shown
	view := r.view.view(a, g, 0)
	view.Frame, view.Trial = &counted, true
	r.view.hud.Draw(a.form.Sheet, a.form.Bounds, view, a.locate)
	r.drawTiming(a, frame)
}

// addGhost goes by the car as it is drawn, which is a little ahead of the server's word, so that the two leave the
// line together.
func (r *trialRace) addGhost(g *party) {
	frame, s := &g.frame, &r.view.stage
	own := &frame.Cars[r.view.followed]
	rival := r.rival(trial.StartOf(frame.Race, own))
	if rival == nil || own.Finished() {
		return
	}
	car, ok := rival.Ghost.At(frame.Race, trial.RaceMS(frame.Tick)-float64(own.LapStartMS))
	if ok && car.Pos.Dist(own.Pos) > ghostHiddenM {
		s.cars = append(s.cars, render.Car{Car: car, Colour: frame.Entrants[r.view.followed].Colour, Ghost: true})
	}
}

func (r *trialRace) menu(a *app, g *party) {
	end := func() {
		if a.leave(); r.laps == 0 {
			from, _ := r.origin()
			a.show(from)
		} else {
			a.show(newTrialSummary(r.timeTrial))
		}
	}
	r.view.offer(a, g, "Paused", "The clock waits for you.", pauseItem{"Restart", g.restart}, settingsItem(a), pauseItem{"End the trial", end})
}
