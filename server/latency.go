package server

import (
	"math/rand/v2"

	"ghostline/game"
)

// Level is a latency level: how often, and for how long, a bot's inputs never arrive.
type Level string

// The levels of the thesis's field test.
const (
	L1 Level = "L1" // never
	L2 Level = "L2" // for 0.3 s, every 10±2 s
	L3 Level = "L3" // for 0.6 s, every 8±2 s
)

const (
	outageSpread game.Tick = 2 * game.TicksPerSecond
	outageStream           = 0x1a7e0000 // plus the car: keeps each schedule apart from other uses of the seed
)

// Outage returns how long the level's outages last, and the mean time from the start of one to the next.
func (l Level) Outage() (length, every game.Tick) {
	switch l {
	case L2:
		return game.Ticks(0.3), game.Ticks(10)
	case L3:
		return game.Ticks(0.6), game.Ticks(8)
	}
	return 0, 0
}

// outages is one car's schedule of lost inputs.
type outages struct {
	level Level
	rng   *rand.Rand
	start game.Tick // of the present or next outage
}

func newOutages(level Level, seed uint64, car int) outages {
	o := outages{level, rand.New(rand.NewPCG(seed, outageStream+uint64(car))), game.StartTick}
	o.schedule()
	return o
}

func (o *outages) schedule() {
	_, every := o.level.Outage()
	o.start += every - outageSpread + game.Tick(o.rng.IntN(int(2*outageSpread)+1))
}

// lost reports whether a tick's input is discarded. Ticks must be asked about in order.
func (o *outages) lost(tick game.Tick) bool {
	length, _ := o.level.Outage()
	if length == 0 {
		return false
	}
	if tick >= o.start+length {
		o.schedule()
	}
	return tick >= o.start
}
