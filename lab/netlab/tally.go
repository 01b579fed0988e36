package netlab

import (
	"iter"
	"math"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/internal/geom"
	"ghostline/server/race"
)

const (
	// A player is back in control once their inputs act, on a car that they predict to within controlM. Their screen
	// has settled once it shows the car within settledM.
	controlM, settledM = 0.05, 0.3
	// aftermathTicks is for how long after a blackout a correction or a jump is blamed on it.
	aftermathTicks = 2 * game.TicksPerSecond
)

// tally is what the races of a case add up to.
type tally struct {
	races, agreed int
	raced         game.Tick
	timesS        [][]float64 // by race, then player; NaN for one who did not finish
	traffic       traffic

	due, onTime, filled game.Tick
	waited              time.Duration

	// Each tick that a player drove adds one to correctionsM, and each frame one to nearM or farM for each rival.
	correctionsM, nearM, farM       []float32
	corrected, closeTicks, contacts int

	frames                        int
	ownJumps, nearJumps, farJumps int
	blackouts                     Outages
	victim                        victimTally
}

// truth is every final state of a race, by tick.
type truth [][]game.Car

func newTruth(r *replay.Replay) (truth, error) {
	steps, err := r.Steps()
	if err != nil {
		return nil, err
	}
	var t truth
	for state := range steps {
		t = append(t, slices.Clone(state.Cars))
	}
	return t, nil
}

// place returns where a car was at a moment between two ticks.
func (t truth) place(race *game.Race, tick float64, car int) geom.Vec {
	whole, share := math.Modf(tick)
	return race.Between(&t[int(whole)][car], &t[int(whole)+1][car], share).Pos
}

// racing reports whether the race has a moment, and a car has yet to finish then.
func (t truth) racing(tick float64, car int) bool {
	return int(tick)+1 < len(t) && !t[int(tick)][car].Finished()
}

func (y *tally) add(c *raceCase, report *race.Report, players []*player, outages []outage) error {
	final, err := newTruth(report.Replay)
	if err != nil {
		return err
	}
	y.races, y.raced = y.races+1, y.raced+report.Replay.LastTick-game.StartTick
	y.addInputs(report)
	var timesS []float64
	for _, p := range players {
		if own := p.Status().Last; len(own.Mine) > 0 {
			timeS := math.NaN()
			if own.Own().Finished {
				timeS = own.Own().RaceTimeS
			}
			timesS = append(timesS, timeS)
		}
		if p.predictions != nil {
			y.addPredictions(final, p.predictions)
		}
		y.addFrames(report.Replay.Race, final, &p.screen)
	}
	y.timesS = append(y.timesS, timesS)
	for _, car := range final[len(final)-1] {
		y.contacts += int(car.CarHits)
	}
	if len(outages) > 0 {
		y.addOutages(report, final, players, outages)
	}
	if len(c.Traces) == 1 {
		y.victim.add(report, final, players, c.Victim)
	}
	return nil
}

func (y *tally) addInputs(report *race.Report) {
	filled, unused := make([]game.Tick, len(report.Links)), make([]game.Tick, len(report.Links))
	for _, gap := range report.Gaps {
		if gap.Fate == race.Filled {
			filled[gap.Car] += ticksAfterStart(gap)
		} else {
			unused[gap.Car] += ticksAfterStart(gap)
		}
	}
	for car, l := range report.Links {
		y.due += l.Due
		y.onTime += l.OnTime
		y.waited += l.Waited
		// A gap may hold ticks that were on time, or that came after the finish.
		y.filled += min(filled[car], max(l.Due-l.OnTime-unused[car], 0))
	}
}

// correction returns how far what a driver saw at a tick was from the final state, and whether it differed at all.
// A tick that the client skipped is judged by the last one that it showed.
func (w *predictionLog) correction(final truth, tick int) (byM float64, differs bool) {
	seen := min(tick, len(w.own)-1)
	for seen > 0 && !w.shown[seen] {
		seen--
	}
	return w.own[seen].Pos.Dist(final[tick][w.car].Pos), w.own[seen] != final[tick][w.car]
}

func (y *tally) addPredictions(final truth, w *predictionLog) {
	for tick := int(game.StartTick) + 1; final.racing(float64(tick), w.car); tick++ {
		byM, differs := w.correction(final, tick)
		y.correctionsM = append(y.correctionsM, float32(byM))
		if differs {
			y.corrected++
		}
		if hasNear(final[tick], w.car) {
			y.closeTicks++
		}
	}
}

func (y *tally) addFrames(race *game.Race, final truth, e *screen) {
	y.frames, y.ownJumps, y.nearJumps, y.farJumps = y.frames+len(e.ticks), y.ownJumps+e.ownJumps, y.nearJumps+e.nearJumps, y.farJumps+e.farJumps
	for frame := range e.ticks {
		for rival := range e.rivals(race, final, frame) {
			if rival.near {
				y.nearM = append(y.nearM, float32(rival.errorM))
			} else {
				y.farM = append(y.farM, float32(rival.errorM))
			}
		}
	}
}

// drawnRival is how far a rival was drawn from its final place.
type drawnRival struct {
	car    int
	near   bool
	errorM float64
}

// rivals yields those of a frame that are still racing, if the camera's car is.
func (e *screen) rivals(race *game.Race, final truth, frame int) iter.Seq[drawnRival] {
	return func(yield func(drawnRival) bool) {
		tick := e.ticks[frame]
		if !final.racing(tick, e.car) {
			return
		}
		own := final.place(race, tick, e.car)
		for car, drawn := range e.drawn(frame) {
			if car == e.car || !final.racing(tick, car) {
				continue
			}
			place := final.place(race, tick, car)
			if !yield(drawnRival{car, place.Dist(own) <= nearM, place.Dist(drawn)}) {
				return
			}
		}
	}
}

func (y *tally) addOutages(report *race.Report, final truth, players []*player, outages []outage) {
	victim := players[0]
	w, e := victim.predictions, &victim.screen
	count := func(jumps []jump) (n int) {
		for _, j := range jumps {
			if j.car == w.car && slices.ContainsFunc(outages, func(o outage) bool { return j.tick >= o.from && j.tick < o.to+aftermathTicks }) {
				n++
			}
		}
		return n
	}
	for _, p := range players[1:] {
		if p.predictions != nil {
			y.blackouts.RawJumps += count(p.predictions.jumps)
		}
		y.blackouts.Jumps += count(p.screen.jumps)
		y.blackouts.SlowJumps += count(slices.DeleteFunc(slices.Clone(p.screen.jumps), func(j jump) bool { return !j.slow }))
	}
	for _, o := range outages {
		y.blackouts.Count++
		for tick := int(o.from); tick < int(o.to)+aftermathTicks && final.racing(float64(tick), w.car); tick++ {
			if _, differs := w.correction(final, tick); differs {
				y.blackouts.Corrected++
			}
		}
		tick, apartM := int(o.to)+1, 0.0
		for ; final.racing(float64(tick), w.car); tick++ {
			byM, _ := w.correction(final, tick)
			apartM = max(apartM, byM)
			if byM <= controlM && obeyed(report, w.car, game.Tick(tick+1)) {
				break
			}
		}
		controlS := (float64(tick) - o.to) * game.TickSeconds
		y.blackouts.ControlS = max(y.blackouts.ControlS, controlS)
		y.blackouts.ApartM = max(y.blackouts.ApartM, apartM)
		y.blackouts.ControlLessClosingS = max(y.blackouts.ControlLessClosingS, controlS-apartM/race.LeastClosingMPS)
		if obeyed(report, w.car, game.Tick((o.from+o.to)/2)) {
			y.blackouts.ControlIfFilledS = max(y.blackouts.ControlIfFilledS, controlS)
		}
		for frame := e.frameAt(float64(tick)); frame < len(e.ticks) && final.racing(e.ticks[frame], e.car); frame++ {
			y.blackouts.SettledS = max(y.blackouts.SettledS, (e.ticks[frame]-o.to)*game.TickSeconds)
			if e.drawn(frame)[e.car].Dist(final.place(report.Replay.Race, e.ticks[frame], e.car)) <= settledM {
				break
			}
		}
	}
}

// obeyed reports whether a car's own input drove it on a tick. Without the rewind there is no record of gaps, and the
// prediction alone tells.
func obeyed(report *race.Report, car int, tick game.Tick) bool {
	return !slices.ContainsFunc(report.Gaps, func(g race.Gap) bool {
		return g.Car == car && g.Fate != race.Filled && tick >= g.Start && tick < g.Start+g.Ticks
	})
}
