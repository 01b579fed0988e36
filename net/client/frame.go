package client

import (
	"slices"
	"time"

	"ghostline/game"
	"ghostline/net/wire"
)

// Frame is one moment of a race, ready to draw.
type Frame struct {
	Race     *game.Race // a new pointer for each race
	Entrants []game.Entrant
	Mine     []int // this client's cars; empty if it only watches

	Tick   float64    // the moment shown
	Cars   []game.Car // predicted, interpolated and smoothed: for drawing only
	Ghosts []wire.Ghost
	// Confirmed is the server's newest word. Laps, times, ranks and the finish are to be shown from it alone.
	Confirmed game.State

	Covered bool // a ghost drives a car whose inputs are missing
	Paused  bool
	Silence time.Duration // since the server was last heard
	Stats   Stats
}

// Frame fills f with the moment of the last Advance, reusing its memory. After a race it gives that race's last
// moment, and before the first race it reports false.
func (c *Client) Frame(f *Frame) bool {
	r := c.race
	if r == nil {
		return false
	}
	share := r.share()
	f.Race, f.Entrants, f.Mine, f.Covered = r.Race, r.entrants, r.mine, r.covered
	f.Tick, f.Paused, f.Silence = float64(r.cars.now.Tick-1)+share, r.paused, r.clock.local-r.heardAt
	r.journal.read(&f.Stats, f.Silence)
	f.Confirmed.CopyFrom(&r.snapshot.State)
	f.Cars, f.Ghosts = f.Cars[:0], f.Ghosts[:0]
	for i := range r.entrants {
		f.Cars = append(f.Cars, r.cars.car(r.Race, i, share))
	}
	for _, g := range r.ghosts {
		f.Ghosts = append(f.Ghosts, wire.Ghost{Of: g.of, Car: g.car(r.Race, 0, share), ErrorM: g.errorM})
	}
	return true
}

// ghost is a testing-mode ghost. It is predicted like a rival, in a world of its own, so that it is drawn at the
// same moment as its car.
type ghost struct {
	prediction
	of     int
	errorM float64
}

func (g *ghost) predict(race *game.Race) { g.step(race, []game.Control{g.now.Cars[0].Hold()}) }

func (r *race) followGhosts() {
	r.ghosts = slices.DeleteFunc(r.ghosts, func(g *ghost) bool { return r.cars.now.Tick-g.now.Tick > maxLeadTicks })
	for _, g := range r.ghosts {
		for g.now.Tick < r.cars.now.Tick {
			g.predict(r.Race)
		}
	}
}

// rebaseGhosts makes the ghosts those of the newest snapshot.
func (r *race) rebaseGhosts() {
	r.followGhosts()
	known := r.ghosts
	r.ghosts = nil
	for _, sent := range r.snapshot.Ghosts {
		truth := game.State{Tick: r.snapshot.State.Tick, Grip: r.snapshot.State.Grip, Cars: []game.Car{sent.Car}}
		g := &ghost{of: sent.Of}
		if i := slices.IndexFunc(known, func(g *ghost) bool { return g.of == sent.Of }); i >= 0 {
			g = known[i]
			g.rebase(r.Race, &truth, r.share(), func() { g.predict(r.Race) })
		} else {
			g.restart(&truth)
		}
		g.errorM = sent.ErrorM
		r.ghosts = append(r.ghosts, g)
	}
}

func (r *race) fade(elapsed time.Duration) {
	r.cars.fade(elapsed)
	for _, g := range r.ghosts {
		g.fade(elapsed)
	}
}
