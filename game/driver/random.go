package driver

import (
	"math/rand/v2"

	"ghostline/game"
	"ghostline/internal/geom"
)

// mul multiplies, and keeps the CPU from fusing the product into a sum, so that a seed gives one race everywhere.
func mul(a, b float64) float64 { return float64(a * b) }

// random is a seeded source of chance. It avoids rand's normal distribution, which calls math.Exp.
type random struct{ *rand.Rand }

func newRandom(seed, stream uint64) random {
	const spread = 0x9e3779b97f4a7c15 // sets neighbouring seeds far apart
	return random{rand.New(rand.NewPCG(seed*spread+stream, stream*spread+seed))}
}

func (s Seat) random() random { return newRandom(s.Seed, uint64(s.Car)) }

// share returns a number in 0..1. Float64 ends in a product, which is rounded here as mul would.
func (d random) share() float64 { return float64(d.Float64()) }

func (d random) between(lo, hi float64) float64 { return geom.Lerp(lo, hi, d.share()) }

func (d random) ticks(loS, hiS float64) game.Tick { return game.Ticks(d.between(loS, hiS)) }

// drift wanders smoothly within -1..1.
type drift struct {
	value, goal float64
	left        game.Tick
}

// advance moves on by a tick, towards a goal that changes about every periodS.
func (w *drift) advance(d random, periodS float64) float64 {
	if w.left--; w.left <= 0 {
		w.goal, w.left = d.between(-1, 1), d.ticks(mul(periodS, 0.5), mul(periodS, 1.5))
	}
	w.value = geom.Lerp(w.value, w.goal, 3*game.TickSeconds/periodS)
	return w.value
}
