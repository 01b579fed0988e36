package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"ghostline/game"
	"ghostline/game/replay"
)

const (
	maxUnpackedBytes = 32 << 20
	// maxCarTicks bounds the work of one replay: a full grid for an hour.
	maxCarTicks = game.MaxCars * 3600 * game.TicksPerSecond
	// A ghost may set its car's velocity to this share of its top speed, but not so as to throw another car down the road.
	maxOverrideShare = 1.5
)

// lap is a lap as the re-simulation timed it.
type lap struct {
	car, number int
	name        string
	ms          int32
	ghost       game.Tick
}

// verify re-simulates a race, and returns each player's best clean lap and their best lap with a ghost.
func verify(ctx context.Context, race *Race, file []byte, pause func()) (laps []lap, err error) {
	defer func() { // the queue outlasts a crash, so a replay that caused one would cause one at every start
		if fault := recover(); fault != nil {
			laps, err = nil, fmt.Errorf("the re-simulation failed: %v", fault)
		}
	}()
	r, err := replay.DecodePausing(file, maxUnpackedBytes, pause)
	if err != nil {
		return nil, err
	}
	switch pause(); {
	case TrackOf(r.Race) != race.Track || r.Race.Laps != race.Laps:
		return nil, errors.New("the replay's track or rules are not the race's")
	case !r.Race.SetsRecords():
		return nil, errors.New("the replay's mode or conditions set no records")
	case int(r.LastTick)*len(r.Entrants) > maxCarTicks:
		return nil, errors.New("the replay is longer than an hour of a full grid")
	}
	timer := lapTimer{race: r.Race, claim: race, cars: make([]timedCar, len(r.Entrants))}
	result, err := r.VerifyWatching(func(controls []game.Control, after *game.State) error {
		pause()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return timer.observe(controls, after)
	})
	if err != nil {
		return nil, err
	}
	if !sameResult(result, race.Result) {
		return nil, errors.New("the replay's result is not the race's")
	}
	for _, car := range race.Result.Cars {
		timed := &timer.cars[car.Car]
		for _, l := range []lap{timed.clean, timed.ghosted} {
			l.name = car.Name
			if l.ms > 0 && !timed.overridden && !r.Entrants[car.Car].Bot {
				laps = append(laps, l)
			}
		}
	}
	return laps, nil
}

// sameResult compares all that a re-simulation can tell. A replay's names have been made safe to print.
func sameResult(a, b game.Result) bool {
	return a.StateHash == b.StateHash && a.SimS == b.SimS && slices.EqualFunc(a.Cars, b.Cars, func(x, y game.CarResult) bool {
		x.Name, x.GhostErrorM = y.Name, y.GhostErrorM
		return x == y
	})
}

// lapTimer watches a re-simulation.
type lapTimer struct {
	race  *game.Race
	claim *Race
	cars  []timedCar
}

type timedCar struct {
	laps           int
	ghostBefore    game.Tick // the car's ghost ticks before its present lap
	ghostSeen      game.Tick // and as of the last tick
	overridden     bool
	clean, ghosted lap // the best of each kind
}

func (t *lapTimer) observe(controls []game.Control, after *game.State) error {
	if after.Grip != 1 {
		return errors.New("the replay's grip is not that of a race")
	}
	for i := range t.cars {
		timed, car, control := &t.cars[i], &after.Cars[i], &controls[i]
		if control.Mode != game.Driven && control.Mode != game.Parked {
			if possible := control.Ghost && control.Vel.Len() <= maxOverrideShare*t.race.Class.TopSpeedMPS; !possible { // which NaN is not
				return fmt.Errorf("at tick %d, car %d is moved as neither a driver nor a ghost could move it", after.Tick, i)
			}
			// The server itself overrides a car to bring it onto the path of its late inputs. That only marks the lap.
			timed.overridden = timed.overridden || !t.claim.wasLate(i)
		}
		if done := t.race.LapsDone(car); done > timed.laps {
			ghost := car.GhostTicks - timed.ghostBefore + t.claim.lateTicks(i, done)
			timed.complete(lap{car: i, number: done, ms: car.LastLapMS, ghost: ghost})
		}
		timed.ghostSeen = car.GhostTicks
	}
	return nil
}

func (c *timedCar) complete(l lap) {
	best := &c.clean
	if l.ghost > 0 {
		best = &c.ghosted
	}
	if best.ms == 0 || l.ms < best.ms {
		*best = l
	}
	c.laps, c.ghostBefore = l.number, c.ghostSeen // the tick that crosses the line is part of both laps
}
