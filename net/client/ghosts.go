package client

import (
	"slices"

	"ghostline/game"
)

// ghost is a testing-mode ghost. It is predicted like a rival, in a world of its own, so that it is drawn at the
// same moment as its car.
type ghost struct {
	prediction
	of     int
	errorM float64
}

func hold(_ int, car *game.Car, _ game.Tick) game.Control { return car.Hold() }

func (r *race) followGhosts() {
	r.ghosts = slices.DeleteFunc(r.ghosts, func(g *ghost) bool { return r.cars.now.Tick-g.now.Tick > maxLeadTicks })
	for _, g := range r.ghosts {
		for g.now.Tick < r.cars.now.Tick {
			g.step(r.Race, []int{0}, hold)
		}
	}
}

// rebaseGhosts makes the ghosts those of the newest snapshot. A car that it leaves out keeps the ghost that it had.
func (r *race) rebaseGhosts() {
	r.followGhosts()
	known := r.ghosts
	r.ghosts = slices.DeleteFunc(slices.Clone(known), func(g *ghost) bool { return r.snapshot.Update(g.of) != nil })
	for _, sent := range r.snapshot.Ghosts {
		truth := game.State{Tick: r.snapshot.Tick, Grip: r.snapshot.Grip, Cars: []game.Car{sent.Car}}
		g := &ghost{of: sent.Of}
		if i := slices.IndexFunc(known, func(g *ghost) bool { return g.of == sent.Of }); i >= 0 {
			g = known[i]
			g.rebase(r.Race, &truth, []int{0}, r.share(), hold, func() {})
		} else {
			g.restart(&truth)
		}
		g.errorM = sent.ErrorM
		r.ghosts = append(r.ghosts, g)
	}
}
