package mode

import (
	"cmp"
	"math"

	"ghostline/game"
)

const (
	// runUpM is how far before a loop's line a car restarts, so as to cross it at speed.
	runUpM = 200
	// stageRunUpM is the same on an open road, where a run begins from a standstill.
	stageRunUpM = 6
	// A car that backs up beyond that by rollBackM is put back, or it could cross the line at any speed.
	rollBackM = 0.05

	// After the flag, a lap may go on for so many times the fastest one, and at least for leastGraceS. Until there is
	// a fastest one, the round allows for a crawl.
	graceLaps, leastGraceS, crawlMPS = 2, 45, 3
)

// hotLap is a timed round that the best lap wins. Cars pass through each other, a lap is timed from the line, and a
// rescue begins it again. A car is Finished once the flag has fallen and it has no lap left that could count.
type hotLap struct{ plain }

// Flag returns the tick after which no lap of a hot-lap round begins.
func Flag(r *game.Race) game.Tick { return game.StartTick + game.Ticks(60*float64(r.RoundMinutes())) }

// RunningUp reports whether a car in a hot-lap round has yet to reach the line at which its clock starts.
func RunningUp(c *game.Car) bool { return c.Gates == 0 }

// Start gives everyone the same run-up on an open road, where the first run may be the only one.
func (h hotLap) Start(c game.Car) game.Car {
	if course := h.race.Course; !course.Track.Closed {
		h.race.Place(&c, course.StartM-stageRunUpM, 0)
	}
	c.Shield = 1
	return c
}

func (h hotLap) Review(c game.Car, fromM float64, tick game.Tick) game.Car {
	course := h.race.Course
	flagMS, nowMS := Flag(h.race).RaceMS(), tick.RaceMS()
	switch {
	case nowMS < flagMS && (c.Finished() || c.JustRescued()):
		h.restart(&c, nowMS)
	case !course.Track.Closed && c.Along < course.StartM-stageRunUpM-rollBackM:
		h.race.Place(&c, course.StartM-stageRunUpM, h.race.Bearing(&c).Offset)
	case c.Gates == 1 && !c.JustRescued():
		if ms, crossed := h.race.Crossing(fromM, c.Along, course.StartM, tick); crossed {
			c.LapStartMS = ms
		}
	}
	if nowMS >= flagMS && !c.Finished() && !canImprove(&c, flagMS, nowMS) {
		c.FinishMS = nowMS
	}
	c.Shield = max(c.Shield, 2) // the step counts it down to 1, at which a rescue is allowed
	return c
}

// canImprove reports whether a car is on a lap that began before the flag, and may still be its best.
func canImprove(c *game.Car, flagMS, nowMS int32) bool {
	stopped := RunningUp(c) || c.JustRescued() || c.Mode == game.Parked
	return !stopped && c.LapStartMS < flagMS && (c.BestLapMS == 0 || nowMS-c.LapStartMS < c.BestLapMS)
}

// restart takes a car back to its run-up, repaired. It keeps its times.
func (h hotLap) restart(c *game.Car, nowMS int32) {
	course := h.race.Course
	backM := float64(stageRunUpM)
	if course.Track.Closed {
		backM = min(runUpM, course.LengthM/3)
	}
	h.race.Place(c, course.StartM-backM, 0)
	c.Shield = game.RescueShieldTicks
	c.Gates = 0
	c.LapStartMS = nowMS
	c.FinishMS = 0
	c.Damage = 0
	c.Stutter = 0
}

// Compare goes by best laps. Equal ones stay in the order of the grid.
func (hotLap) Compare(a, b *game.Car) int {
	return cmp.Compare(cmp.Or(a.BestLapMS, math.MaxInt32), cmp.Or(b.BestLapMS, math.MaxInt32))
}

func (h hotLap) Deadline(s *game.State) (game.Tick, bool) {
	flag, course := Flag(h.race), h.race.Course
	fastestMS := FastestLapMS(s)
	if fastestMS == 0 {
		return flag + game.Ticks((course.FinishM-course.StartM)/crawlMPS), false
	}
	return flag + game.Ticks(max(graceLaps*float64(fastestMS)/1000, leastGraceS)), s.Tick >= flag
}

// FastestLapMS returns the best of all laps so far, or 0.
func FastestLapMS(s *game.State) (fastestMS int32) {
	for i := range s.Cars {
		if ms := s.Cars[i].BestLapMS; ms > 0 && (fastestMS == 0 || ms < fastestMS) {
			fastestMS = ms
		}
	}
	return fastestMS
}

// Score counts a car as a finisher if it has set a time, which is then its race time.
func (hotLap) Score(result *game.Result, _ *game.State, _ []game.Entrant) {
	for i := range result.Cars {
		car := &result.Cars[i]
		car.Finished = car.BestLapS > 0
		car.RaceTimeS = cmp.Or(car.BestLapS, result.SimS)
		if car.Finished {
			car.Laps = max(car.Laps, 1) // a restart forgets the count
		}
	}
}
