package cheats

import (
	"context"
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/replay"
	"ghostline/lab/internal/stats"
	"ghostline/server/race"
	"ghostline/server/spg"
)

// windowTicks is the thesis's 0.2 s between comparisons, as `--spg-threshold` has it.
const windowTicks = 10

// thresholds returns the values of `--spg-threshold` at which alarms are counted.
func thresholds() []float64 { return []float64{0.1, 0.2, 0.5, 1, 2, 3, 5, 10} }

// Alarms is how often the thesis's check would fire on one kind of driving, at each of the thresholds.
type Alarms struct {
	Driving string `json:"driving"`
	Windows int    `json:"windows"`
	// Share is of those windows: for honest driving the false-alarm rate, and for a cheat the hit rate.
	Share []float64 `json:"share"`
}

func countAlarms(driving string, races [][]float64) Alarms {
	errors := slices.Concat(races...)
	a := Alarms{Driving: driving, Windows: len(errors)}
	for _, threshold := range thresholds() {
		var alarms stats.Average
		for _, e := range errors {
			alarms.AddFlag(e > threshold)
		}
		a.Share = append(a.Share, alarms.Mean())
	}
	return a
}

// checker makes the collector's comparison without acting on it, so that one race serves every threshold.
type checker struct {
	*ghostCopy
	race   *game.Race
	car    int
	errors []float64 // one for each window
}

// see takes each state of a race in turn.
func (c *checker) see(s *game.State) {
	car := &s.Cars[c.car]
	c.watch(c.race, s, c.car, car)
	if s.Tick < game.StartTick || car.Finished() {
		return
	}
	if (s.Tick-game.StartTick)%windowTicks == 0 {
		if s.Tick > game.StartTick {
			c.errors = append(c.errors, spg.Compare(c.Car(), car).Mean())
		}
		c.Begin(c.race, s, c.car, &c.past)
	}
	c.predict(s)
	c.Step()
}

func checkReplay(r *replay.Replay, car int) ([]float64, error) {
	ghost, err := newGhostCopy()
	if err != nil {
		return nil, err
	}
	steps, err := r.Steps()
	if err != nil {
		return nil, err
	}
	c := checker{ghostCopy: ghost, race: r.Race, car: car}
	for s := range steps {
		c.see(s)
	}
	return c.errors, nil
}

// tampering is a cheat of the kind that the thesis had in mind, where a client owns its car's state. No client can do
// that here, so it is done to a simulated car directly.
type tampering struct {
	name         string
	everyWindows int
	// change acts on the car after each tick of those windows, counted from 1.
	change func(car *game.Car, tick int)
}

func tamperings() []tampering {
	leap := func(metres float64) func(*game.Car, int) {
		return func(car *game.Car, tick int) {
			if tick == 1 {
				car.Pos = car.Pos.Along(car.Nose(), metres)
			}
		}
	}
	boost := func(mps2 float64) func(*game.Car, int) {
		return func(car *game.Car, _ int) { car.Vel = car.Vel.Along(car.Nose(), mps2*game.TickSeconds) }
	}
	return []tampering{
		{"teleport 2 m", 25, leap(2)},
		{"teleport 10 m", 25, leap(10)},
		{"boost 5 m/s in 0.2 s", 25, boost(25)},
		{"boost 2 m/s² throughout", 1, boost(2)},
		{"10% further every tick", 1, func(car *game.Car, _ int) { car.Pos = car.Pos.Along(car.Vel, 0.1*game.TickSeconds) }},
	}
}

// tamper returns the errors of the windows in which a lone car was tampered with.
func (v raceSetup) tamper(ctx context.Context, seed uint64, t tampering) (errors []float64, err error) {
	ghost, err := newGhostCopy()
	if err != nil {
		return nil, err
	}
	rules := game.NewRace(v.course(seed), v.laps)
	rules.Class = v.class
	c, s := checker{ghostCopy: ghost, race: rules}, rules.Grid(1)
	chosen := func(window int) bool { return (window+1)%t.everyWindows == 0 }
	loop := race.Loop{
		Race: rules, State: s, Drivers: []driver.Driver{sloppy(seed)(driver.Seat{Race: rules, Seed: seed})},
		Before: func([]game.Control) error { c.see(s); return nil },
		After: func([]game.Control) {
			if since := int(s.Tick - 1 - game.StartTick); since >= 0 && chosen(since/windowTicks) {
				t.change(&s.Cars[0], since%windowTicks+1)
			}
		},
	}
	if err := loop.Run(ctx); err != nil {
		return nil, err
	}
	for window, e := range c.errors {
		if chosen(window) {
			errors = append(errors, e)
		}
	}
	return errors, nil
}
