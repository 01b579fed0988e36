// Package timedrun is the rules of a timed run across a city: where to, by which way, in what time and at what penalty.
// It watches one car and the lights. It knows nothing of traffic's drivers, input or drawing.
package timedrun

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"ghostline/game"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/laptime"
)

const (
	// A tour's runs grow from the first length by the second, up to the third.
	firstM, longerM, longestM = 450, 100, 1200
	// The destination is drawn from at most so many addresses, which come nearest to that length.
	candidates = 24

	// Par allows for setting off and stopping, and then for this mean speed on dry streets.
	parStandS, parMPS = 5, 11
)

// Trip is a destination, and the times to beat on the way there.
type Trip struct {
	Number  int      // in its tour, from 1
	Start   game.Car // at rest
	To      streets.Address
	LengthM float64
	Par     game.Tick
	Best    game.Tick // with penalties; 0 until the car has arrived once

	guide *guide
}

// Target returns the time that wins a medal, in whole seconds. Bronze is par.
func (t *Trip) Target(m laptime.Medal) game.Tick {
	return game.Ticks(math.Round(t.Par.Seconds() * [laptime.Medals]float64{laptime.Bronze: 1, laptime.Silver: 0.82, laptime.Gold: 0.68}[m]))
}

// Medal returns the best medal that a time wins, if it wins any.
func (t *Trip) Medal(time game.Tick) (laptime.Medal, bool) {
	for m := laptime.Gold; m >= laptime.Bronze; m-- {
		if time <= t.Target(m) {
			return m, true
		}
	}
	return 0, false
}

// Tour is a series of trips, each from where the one before ended. The city's seed picks the addresses.
type Tour struct {
	plan      *streets.Plan
	grip      float64
	addresses []streets.Address
	random    *rand.Rand
	trips     []*Trip
}

// NewTour refuses a city that has nowhere to go.
func NewTour(plan *streets.Plan, grip float64) (*Tour, error) {
	t := &Tour{plan: plan, grip: grip, addresses: plan.Addresses(), random: rand.New(rand.NewPCG(plan.Seed, uint64(plan.Size)))}
	if n := len(t.addresses); n == 0 || t.addresses[0].Cell == t.addresses[n-1].Cell {
		return nil, errors.New("this city has too few addresses for a timed run; choose another, or a larger one")
	}
	return t, nil
}

// Next returns a trip that starts where a car is.
func (t *Tour) Next(car *game.Car) *Trip {
	from, wantM := placeOf(t.plan, car, Place{}), float64(min(firstM+longerM*len(t.trips), longestM))
	e := &Trip{Number: len(t.trips) + 1, Start: game.Car{Pos: car.Pos, Heading: car.Heading}}
	for _, e.To = range t.draw(streets.CellAt(car.Pos), wantM) {
		e.guide = newGuide(t.plan, e.To.Cell)
		route := e.guide.route(from, nil)
		e.LengthM = aheadM(route, car.Pos)
		if advise(route, car.Pos).Turn != Round {
			break // a run should start with the throttle, if any can
		}
	}
	// Speed round a bend goes with the root of grip, and about half of a run is straight.
	e.Par = game.Ticks(math.Ceil(parStandS + e.LengthM/(parMPS*math.Sqrt(math.Sqrt(t.grip)))))
	if n := len(t.trips); n > 0 {
		t.trips[n-1].guide = nil // it cannot be run again
	}
	t.trips = append(t.trips, e)
	return e
}

// draw returns, in random order, the addresses that lie nearest to a distance away.
func (t *Tour) draw(from streets.Cell, wantM float64) []streets.Address {
	back := newGuide(t.plan, from)
	others := slices.DeleteFunc(slices.Clone(t.addresses), func(a streets.Address) bool { return a.Cell == from })
	missM := func(a streets.Address) float64 { return math.Abs(float64(*back.cost(Place{Cell: a.Cell})) - wantM) }
	slices.SortStableFunc(others, func(a, b streets.Address) int { return cmp.Compare(missM(a), missM(b)) })
	others = others[:min(candidates, (len(others)+3)/4)]
	t.random.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
	return others
}

// Score is how a tour has gone, by the best time of each trip.
type Score struct {
	Medals [laptime.Medals]int
	Streak int // trips in a row within par, up to the latest that was finished
}

// Score returns how the tour has gone so far.
func (t *Tour) Score() (s Score) {
	for i, e := range t.trips {
		switch medal, won := e.Medal(e.Best); {
		case e.Best > 0 && won:
			s.Medals[medal]++
			s.Streak++
		case e.Best > 0 || i < len(t.trips)-1:
			s.Streak = 0
		}
	}
	return s
}
