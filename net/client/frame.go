package client

import (
	"math"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/net/wire"
)

// Frame is one moment of a race, ready to draw.
type Frame struct {
	// Unsmoothed is set by the caller, and has the cars drawn where they are predicted, however they jump.
	Unsmoothed bool

	Race     *game.Race     // a new pointer for each race
	Entrants []game.Entrant // more may come during a hot-lap round, and so may more of Cars
	Mine     []int          // this client's cars; empty if it only watches

	Tick   float64    // the moment shown
	Cars   []game.Car // predicted, interpolated and smoothed: for drawing only
	Ghosts []wire.Ghost
	// speedsMPS are the cars' predicted speeds, without what a correction adds to those of Cars.
	speedsMPS []float64
	// Confirmed is the server's newest word. Laps, times, ranks and the finish are to be shown from it alone.
	// Far cars are carried on to its tick, and so are this client's while their inputs are late, but never over the line.
	Confirmed game.State
	Splits    []game.Splits // by car, as the server timed them

	Covered bool // a ghost drives a car whose inputs are missing
	Paused  bool
	Silence time.Duration // since the server was last heard
	Late    []Lateness    // of each of Mine, while the race runs
	// Reconnecting is set while the server is lost, and being looked for.
	Reconnecting bool
	Stats        Stats
}

// Frame fills f with the moment of the last Advance, reusing its memory. After a race it gives that race's last
// moment, and before the first race it reports false. A client guesses at its rivals with more care once it is drawn.
func (c *Client) Frame(f *Frame) bool {
	r := c.shown()
	if r == nil {
		return false
	}
	r.guesser.drawn = true
	share := r.share()
	f.Race, f.Entrants, f.Mine, f.Covered = r.Race, r.taken(), r.mine, r.covered
	f.Tick = float64(r.cars.now.Tick-1) + share
	f.Paused = r.paused || c.status.Lobby.Wait == wire.Skipping
	f.Silence = r.silence()
	f.Late = f.Late[:0]
	for _, s := range r.seats {
		if s.bot == nil {
			f.Late = append(f.Late, s.late.Lateness)
		}
	}
	f.Reconnecting = r != c.race
	r.log.read(&f.Stats, f.Silence)
	f.Confirmed.CopyFrom(&r.confirmed)
	f.Splits = append(f.Splits[:0], r.splits...)
	f.Cars, f.Ghosts = f.Cars[:0], f.Ghosts[:0]
	f.speedsMPS = f.speedsMPS[:0]
	for i := range r.entrants {
		f.speedsMPS = append(f.speedsMPS, f.reading(&r.cars.now.Cars[i]))
		if f.Unsmoothed {
			f.Cars = append(f.Cars, r.cars.between(r.Race, i, share))
		} else {
			f.Cars = append(f.Cars, r.cars.car(r.Race, i, share))
		}
	}
	if !f.Unsmoothed {
		r.spacer.separate(r.Race, f.Cars, &r.cars, r.clock.local)
		r.jumps.limit(r.Race, f.Cars, r.cars.blends, f.Tick, r.clock.local)
	}
	f.Cars = f.Cars[:len(f.Entrants)]
	f.Confirmed.Cars = f.Confirmed.Cars[:len(f.Entrants)]
	for _, g := range r.ghosts {
		if g.of >= len(f.Entrants) {
			continue
		}
		f.Ghosts = append(f.Ghosts, wire.Ghost{Of: g.of, Car: g.car(r.Race, 0, share), ErrorM: g.errorM})
	}
	return true
}

// SpeedMPS returns what a car's speedometer reads. A car that is drawn catching up with its place moves much faster.
func (f *Frame) SpeedMPS(car int) float64 {
	if car < len(f.speedsMPS) {
		return f.speedsMPS[car]
	}
	return f.reading(&f.Cars[car]) // no client filled this frame, so it has no corrections
}

// reading is the speed along a car's path in a class that slides, so that it does not dip as the nose turns away.
func (f *Frame) reading(car *game.Car) float64 {
	if f.Race.Class.Slides() {
		return car.Vel.Len()
	}
	return math.Abs(car.Speed())
}

// shown returns the race to draw. One that has been rejoined would be on its grid until its clock is set.
func (c *Client) shown() *race {
	if c.previous != nil && !c.race.clock.synced {
		return c.previous
	}
	c.previous = nil
	return c.race
}

// Watch says which car the camera follows, so that the server sends the cars around it most often.
func (c *Client) Watch(car int) {
	if r := c.race; r != nil && car >= 0 && car < len(r.entrants) {
		r.inputs.Watching, r.inputs.Watched = !slices.Contains(r.mine, car), car
	}
}
