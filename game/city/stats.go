package city

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
)

const (
	// A car stands, and its wait begins, when it is slower than this.
	standingMPS = 2.0
	// settleTicks is how long cars have to move off from where they start, before standing counts.
	settleTicks = game.TicksPerSecond

	// A car is gridlocked if it stays within gridlockM of one spot for gridlockTicks.
	gridlockM, gridlockTicks = 10, 90 * game.TicksPerSecond
)

// Stats are the figures of a city's traffic since its start.
type Stats struct {
	Seed uint64  `json:"seed"`
	Size int     `json:"size"`
	Cars int     `json:"cars"` // the player's aside
	Rain float64 `json:"rain"`
	SimS float64 `json:"sim_s"`

	// Collisions counts the step's contacts between two cars, the player's included.
	Collisions int `json:"collisions"`
	WallHits   int `json:"wall_hits"` // by traffic
	// A wait lasts from when a car first stands on its way to a junction until it enters it. LongestWaitS includes
	// those that have not ended. MeanWaitS is over all crossings, with a wait or without.
	LongestWaitS float64 `json:"longest_wait_s"`
	MeanWaitS    float64 `json:"mean_wait_s"`
	Trips        int     `json:"trips"`
	Crossings    int     `json:"crossings"`
	// Gridlock says whether any car has ever stayed within 10 m of one spot for 90 s.
	Gridlock     bool    `json:"gridlock"`
	MeanSpeedMPS float64 `json:"mean_speed_mps"`
	// OffLaneM is the furthest that a car has been from its line while following it.
	OffLaneM float64 `json:"off_lane_m"`
	// Recoveries counts the times that a car left its lane to drive back into one, and Rescues those that it could not.
	Recoveries int `json:"recoveries"`
	Rescues    int `json:"rescues"`
}

// watch is what is measured of one car, from its motion alone.
type watch struct {
	waitFrom game.Tick // or 0
	spot     geom.Vec
	spotFrom game.Tick // since when it has been near spot
}

type tally struct {
	trips, crossings, recoveries, rescues int
	longestWait                           game.Tick
	waitedS, drivenM, offLaneM            float64
	gridlock                              bool
}

func (t *tally) observe(d *driver, speed float64, now game.Tick) {
	w := &d.watch
	t.drivenM += mul(math.Abs(speed), decideSeconds)
	if speed < standingMPS && w.waitFrom == 0 && now > settleTicks {
		w.waitFrom = now
	}
	if moved := d.car.Pos.Sub(w.spot); moved.Dot(moved) > gridlockM*gridlockM {
		w.spot, w.spotFrom = d.car.Pos, now
	}
	t.gridlock = t.gridlock || now-w.spotFrom >= gridlockTicks
}

func (w *watch) waited(now game.Tick) game.Tick {
	if w.waitFrom == 0 {
		return 0
	}
	return now - w.waitFrom
}

func (t *tally) endWait(w *watch, now game.Tick) {
	t.crossings++
	t.longestWait = max(t.longestWait, w.waited(now))
	t.waitedS += w.waited(now).Seconds()
	w.waitFrom = 0
}

// Stats returns the figures so far.
func (c *City) Stats() Stats {
	t, now := &c.tally, c.state.Tick
	s := Stats{
		Seed: c.config.Seed, Size: c.net.plan.Size, Cars: len(c.drivers), Rain: c.config.Rain, SimS: now.Seconds(),
		Trips: t.trips, Crossings: t.crossings, Gridlock: t.gridlock, OffLaneM: t.offLaneM,
		Recoveries: t.recoveries, Rescues: t.rescues,
		MeanWaitS:    t.waitedS / float64(max(t.crossings, 1)),
		MeanSpeedMPS: t.drivenM / max(float64(len(c.drivers))*now.Seconds(), game.TickSeconds),
	}
	hits, longest := 0, t.longestWait
	for i := range c.state.Cars {
		hits += int(c.state.Cars[i].CarHits)
	}
	for i := range c.drivers {
		s.WallHits += int(c.drivers[i].car.WallHits)
		longest = max(longest, c.drivers[i].watch.waited(now))
	}
	s.Collisions, s.LongestWaitS = (hits+1)/2, longest.Seconds() // both cars count a hit
	return s
}
