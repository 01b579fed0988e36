package mode

import (
	"cmp"
	"slices"

	"ghostline/game"
)

const (
	// finalists is how many cars are left after the last cut, to race to the line.
	finalists = 2
	// leastBetweenCutsM leaves time to gain a place. A field too large for that loses several cars at each cut.
	leastBetweenCutsM = 400
)

// elimination is a race from which the last cars are put out. A Judge says who; these are the rules that follow.
type elimination struct{ plain }

func (e elimination) Review(c game.Car, _ float64, tick game.Tick) game.Car {
	if c.Mode == game.Retired {
		c.Mode = game.Parked
		c.FinishMS = cmp.Or(c.FinishMS, tick.RaceMS())
	}
	return c
}

// Compare puts those who are out last, in the order of how long they lasted.
func (e elimination) Compare(a, b *game.Car) int {
	switch aOut, bOut := e.race.Out(a), e.race.Out(b); {
	case aOut && bOut:
		return cmp.Compare(b.FinishMS, a.FinishMS)
	case aOut:
		return 1
	case bOut:
		return -1
	}
	return e.race.CompareOnRoad(a, b)
}

func (e elimination) Score(result *game.Result, s *game.State, _ []game.Entrant) {
	for i := range result.Cars {
		if car := &result.Cars[i]; e.race.Out(&s.Cars[car.Car]) {
			car.OutS = car.RaceTimeS
			car.RaceTimeS = result.SimS
			car.Finished = false
		}
	}
}

// Cut is a point of an elimination race at which cars drop out: those who are last when the leader reaches it.
type Cut struct {
	Left     int     // cars that are not out
	Dropping int     // of those, at this cut; 0 once only the finalists are left
	AheadM   float64 // from the leader; 0 or less if the cut is due, and has yet to be judged
	LengthM  float64 // from the cut before, or from the start
}

// NextCut returns the first cut of an elimination race that has yet to take all its cars.
func NextCut(r *game.Race, s *game.State) Cut {
	out := 0
	for i := range s.Cars {
		if r.Out(&s.Cars[i]) {
			out++
		}
	}
	return cutAfter(r, s, out)
}

// cutAfter returns the next cut once so many cars are out. Cuts are evenly spaced over the race, but the first comes
// after two spaces, so that the back of the grid has a chance.
func cutAfter(r *game.Race, s *game.State, out int) Cut {
	cut := Cut{Left: len(s.Cars) - out}
	losers := len(s.Cars) - finalists
	if out >= losers {
		return cut
	}
	raceM := float64(r.Laps) * (r.Course.FinishM - r.Course.StartM)
	cuts := min(losers, max(int(raceM/leastBetweenCutsM)-2, 1))
	next := 1
	for losers*next/cuts <= out {
		next++
	}
	cut.Dropping = losers*next/cuts - out
	cut.LengthM = raceM / float64(cuts+2)
	cut.AheadM = float64(cut.LengthM*float64(next+1)) - leaderM(r, s, raceM)
	if next == 1 {
		cut.LengthM *= 2
	}
	return cut
}

func leaderM(r *game.Race, s *game.State, raceM float64) (mostM float64) {
	for i := range s.Cars {
		switch c := &s.Cars[i]; {
		case !c.Finished():
			mostM = max(mostM, r.ProgressM(c))
		case !r.Out(c):
			return raceM
		}
	}
	return mostM
}

// Judge decides who drops out of an elimination race. Only the authority has one: the others learn its verdicts from
// the controls that it gives.
type Judge struct {
	race    *game.Race
	dropped []int // in the order of the verdicts
	served  int   // how many of those Next has handed out
}

// NewJudge returns the judge of a race that goes on from a state.
func NewJudge(r *game.Race, from *game.State) *Judge {
	j := &Judge{race: r}
	for i := range from.Cars {
		if r.Out(&from.Cars[i]) {
			j.dropped = append(j.dropped, i)
		}
	}
	j.served = len(j.dropped)
	return j
}

// Observe must be given every state in turn, once no late input can change it. So nobody is put out for where a ghost
// had their car. Of two cars that are exactly level, the one that started behind drops out.
func (j *Judge) Observe(final *game.State) {
	cut := cutAfter(j.race, final, len(j.dropped))
	if cut.Dropping == 0 || cut.AheadM > 0 {
		return
	}
	for _, car := range slices.Backward(j.race.Rank(final, nil)) {
		if cut.Dropping > 0 && !slices.Contains(j.dropped, car) {
			j.dropped = append(j.dropped, car)
			cut.Dropping--
		}
	}
}

// Next returns a car to be given the control game.Retired in the coming tick. It names one a tick, the last car first,
// so that the state alone tells their order.
func (j *Judge) Next() (car int, ok bool) {
	if j.served == len(j.dropped) {
		return 0, false
	}
	j.served++
	return j.dropped[j.served-1], true
}
