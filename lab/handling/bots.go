package handling

import (
	"context"
	"errors"
	"fmt"
	"math"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/server/race"
)

const (
	// A lead counts once it is a car's length.
	leadM     = game.CarLengthM
	duelLaps  = 3
	easyBot   = "scripted:easy"
	mediumBot = "scripted:medium"
	hardBot   = "scripted:hard"
)

// raceBots runs a race to its end, with a driver for each seat. The loop may have its hooks set.
func raceBots(ctx context.Context, loop race.Loop, spec string, seats ...driver.Seat) (err error) {
	for _, seat := range seats {
		d, failed := driver.New(spec, seat)
		if failed != nil {
			return failed
		}
		defer func() { err = errors.Join(err, d.Close()) }()
		loop.Drivers = append(loop.Drivers, d)
	}
	return loop.Run(ctx)
}

// soloS returns a bot's time for a race alone, or the time limit if it does not finish. change may alter its inputs.
func soloS(ctx context.Context, rules *game.Race, spec string, seed uint64, change func(*game.Car, *game.Input)) (float64, error) {
	loop := race.Loop{Race: rules, State: rules.Grid(1)}
	c := &loop.State.Cars[0]
	if change != nil {
		loop.Before = func(controls []game.Control) error {
			change(c, &controls[0].Input)
			return nil
		}
	}
	if err := raceBots(ctx, loop, spec, driver.Seat{Race: rules, Seed: seed}); err != nil || !c.Finished() {
		return (loop.State.Tick - game.StartTick).Seconds(), err
	}
	return float64(c.FinishMS) / 1000, nil
}

// unbrakedS returns the times of three bots that never brake. One stays flat out, one lifts where it would have
// braked, and one lifts early enough to coast down to each bend's speed. All may still reverse from a wall.
func unbrakedS(ctx context.Context, rules *game.Race, seed uint64) (timesS [3]float64, err error) {
	const movingMPS = 1
	coasting := coastingSpeeds(rules)
	throttles := [...]func(*game.Car, uint8) uint8{
		func(*game.Car, uint8) uint8 { return game.FullPedal },
		func(_ *game.Car, usual uint8) uint8 { return usual },
		func(c *game.Car, usual uint8) uint8 {
			if c.Speed() > coasting[min(int(c.Along), len(coasting)-1)] {
				return 0
			}
			return usual
		},
	}
	for i, throttle := range throttles {
		timesS[i], err = soloS(ctx, rules, hardBot, seed, func(c *game.Car, in *game.Input) {
			if c.Speed() > movingMPS {
				in.Throttle, in.Brake = throttle(c, in.Throttle), 0
			}
		})
		if err != nil {
			break
		}
	}
	return timesS, err
}

// coastingSpeeds returns, for each metre of a loop, the most speed from which drag alone slows a car for every bend.
func coastingSpeeds(rules *game.Race) []float64 {
	line := driver.LineOf(rules.Course, rules.Class)
	speeds := make([]float64, int(rules.Course.LengthM))
	speed := rules.Class.TopSpeedMPS
	for i := 2*len(speeds) - 1; i >= 0; i-- { // twice round, for the bends beyond the line
		along := i % len(speeds)
		speed = min(math.Sqrt(speed*speed+2*rules.Class.Drag(speed)), line.Speed(float64(along)))
		speeds[along] = speed
	}
	return speeds
}

// duel races two bots of one level, and returns how often the lead changed and whether pole won.
func duel(ctx context.Context, rules *game.Race, spec string, seed uint64) (swaps int, poleWon bool, err error) {
	loop := race.Loop{Race: rules, State: rules.Grid(2)}
	cars, ahead := loop.State.Cars, 1.0 // pole leads
	loop.After = func([]game.Control) {
		gapM := rules.ProgressM(&cars[0]) - rules.ProgressM(&cars[1])
		if !cars[0].Finished() && !cars[1].Finished() && gapM*ahead < -leadM {
			swaps, ahead = swaps+1, -ahead
		}
	}
	if err := raceBots(ctx, loop, spec, driver.Seat{Race: rules, Seed: seed}, driver.Seat{Race: rules, Car: 1, Seed: seed}); err != nil {
		return 0, false, err
	}
	if !cars[0].Finished() && !cars[1].Finished() {
		return 0, false, fmt.Errorf("neither bot finished duel %d", seed)
	}
	return swaps, rules.Rank(loop.State, nil)[0] == 0, nil
}
