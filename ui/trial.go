package ui

import (
	"fmt"
	"time"

	"ghostline/game"
	"ghostline/server"
	"ghostline/server/spg"
	"ghostline/ui/internal/hud"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/trial"
)

// keptVerdicts is how many laps a summary lists. Its bests are of all laps.
const keptVerdicts = 1000

// timeTrial is the mode of one player on one track, through any number of restarts.
type timeTrial struct {
	trials *trials
	venue  *venue
	world  *render.World
	timer  *trial.Timer // of the present race
	// standings, if any, are where the trial was started from, in place of the list of tracks.
	standings origin

	session  trial.Book // of these laps alone
	laps     int
	verdicts []verdict // oldest first
}

// verdict is a lap, and how it compared with what stood before it.
type verdict struct {
	trial.Lap               // without its ghost
	rival     *trial.Lap    // nil if there was nothing to chase
	against   string        // whose lap the rival is; empty for the player's own record
	bestEver  trial.Splits  // before it
	record    bool          // it set one
	at        time.Duration // when it ended
}

// origin returns the screen that the trial leads back to, and what a button calls it.
func (t *timeTrial) origin() (origin, string) {
	if t.standings != nil {
		return t.standings, "Standings"
	}
	return t.trials, "Tracks"
}

func (t *timeTrial) start(a *app) {
	course := t.venue.course
	t.trials.fresh = false
	from, _ := t.origin()
	a.show(&connecting{from: from, raceAtOnce: true, plan: plan{kind: solo, mode: t, unrecorded: true, adjust: func(s *server.Settings) {
		// Outages and ghost modes from the command line would spoil every lap.
		s.Course, s.Laps, s.Bots, s.Level, s.Damage = course, game.MaxLaps, 0, server.L1, false
		s.Ghosts = spg.Config{Mode: spg.RealCase, Predictor: spg.DefaultPredictor}
		if t.world == nil { // this is away from the frame, which next reads it in race
			t.world = render.NewWorld(course)
		}
	}}})
}

func (t *timeTrial) race(a *app, g *party) screen {
	var spoil trial.Fault
	if a.options.Autopilot {
		spoil = trial.Autopilot
	}
	t.timer = trial.NewTimer(g.frame.Race, spoil)
	labels := hud.English()
	labels.Race, labels.Finished = "TOTAL", func(int) string { return "FINISH" }
	return &trialRace{timeTrial: t, view: newRacing(&g.frame, t.world, labels), earlierLaps: t.laps}
}

func (t *timeTrial) ended(a *app, g *party) screen {
	if result := g.status.Last.Result; result != nil && t.timer != nil {
		t.enter(a, t.timer.Finish(&result.Cars[0]))
	}
	a.leave()
	return newTrialSummary(t)
}

// mainStart returns the kind of lap that the session's best is taken from: flying, once one has counted.
func (t *timeTrial) mainStart() trial.Start {
	if t.session[trial.Flying].Record == nil {
		return trial.Standing
	}
	return trial.Flying
}

// rival returns the lap to chase: a downloaded record's, the player's own, or else the bronze target. It may be nil.
func (t *timeTrial) rival(start trial.Start) *trial.Lap {
	if c := t.venue.challenge; c != nil && c.rival.Laps[start] != nil {
		return c.rival.Laps[start]
	}
	record, targets := t.venue.book[start].Record, t.venue.targets.Load()
	if record == nil && targets != nil {
		return targets[start][trial.Bronze]
	}
	return record
}

// judge compares a lap, complete or not, with the records as they stand.
func (t *timeTrial) judge(lap *trial.Lap) verdict {
	v := verdict{Lap: *lap, rival: t.rival(lap.Start), bestEver: t.venue.book[lap.Start].BestSectors}
	if v.Ghost = nil; v.rival != t.venue.book[lap.Start].Record {
		v.against = "bronze"
		if c := t.venue.challenge; c != nil && v.rival == c.rival.Laps[lap.Start] {
			v.against = c.name
		}
	}
	return v
}

// enter takes a lap that has just ended, if one has, and saves whatever it has improved.
func (t *timeTrial) enter(a *app, lap *trial.Lap) {
	if lap == nil {
		return
	}
	lap.Name, lap.Set = a.profile().Name, time.Now()
	v, board := t.judge(lap), &t.venue.book[lap.Start]
	improved := board.Add(lap)
	v.record, v.at = board.Record == lap, a.now
	t.session[lap.Start].Add(lap)
	t.laps, t.verdicts = t.laps+1, append(t.verdicts[max(len(t.verdicts)+1-keptVerdicts, 0):], v)
	if !improved || t.trials.store == nil {
		return
	}
	a.later(func() {
		if err := t.trials.store.Save(t.venue.key, lap); err != nil {
			a.unsaved = fmt.Errorf("could not save the lap of %s: %w", hud.Clock(lap.MS()), err)
			t.trials.report(a.unsaved)
		}
	})
}

// bestSector reports whether a sector was the player's quickest so far.
func (v *verdict) bestSector(i int) bool {
	return v.Fault == "" && v.Splits[i] > 0 && v.Splits[i] < v.bestEver[i]
}
