package wire

import (
	"math"
	"slices"

	"ghostline/game"
)

// A car is sent as its difference from a base (game.Packed.Since), less what its other fields explain:
//
//	changes  place, velocity, heading, spin and distance along the road
//	then for the wheel, each input and the gates: 1 bit changed, and if so a change
//	1 bit    any other field changed, and if so for each: 1 bit changed, and if so a change

// The grids of game.Packed. They only decide how small the numbers are: any car is sent exactly.
const perRadian, perRadianS, perMPS, perAlongM, perWheel = 8192, 1024, 512, 128, 256

// moving reports whether a field of a moving car hardly ever has the value that is expected of it.
func moving(field int) bool { return field <= game.FieldAlong && field != game.FieldWheel }

// leastBits is how long a field's change usually is at the least.
func leastBits(field int) uint {
	switch field {
	case game.FieldVelX, game.FieldVelY, game.FieldSpin:
		return 4
	case game.FieldHeading, game.FieldWheel:
		return 3
	}
	return 1
}

// expectedTurn is how far the mean of two spins turns a car in so many ticks.
func expectedTurn(base, delta *game.Packed, age game.Tick) int32 {
	return (2*base[game.FieldSpin] + delta[game.FieldSpin]) * int32(age) * (perRadian / perRadianS) / (2 * game.TicksPerSecond)
}

// expectedSwing is how a car's velocity changes if it turns with the nose.
func expectedSwing(base, delta *game.Packed) (x, y int32) {
	turn := int64(delta[game.FieldHeading])
	if turn < -perRadian || turn > perRadian { // the heading has wrapped
		return 0, 0
	}
	return int32(-int64(base[game.FieldVelY]) * turn / perRadian), int32(int64(base[game.FieldVelX]) * turn / perRadian)
}

// expectedAlong is how far the mean of two velocities carries a car. A square root is the same on every CPU.
func expectedAlong(base, delta *game.Packed, age game.Tick) int32 {
	x, y := int64(2*base[game.FieldVelX]+delta[game.FieldVelX])/2, int64(2*base[game.FieldVelY]+delta[game.FieldVelY])/2
	return int32(int64(math.Sqrt(float64(x*x+y*y))) * int64(age) / (game.TicksPerSecond * perMPS / perAlongM))
}

// expectedWheel is where the wheel is once it has caught up with the steering.
func expectedWheel(in game.Input) int32 {
	return int32(math.Round(float64(int32(in.Steer)*perWheel) / game.FullSteer))
}

func (w *writer) car(c *game.Car, base game.Packed, age game.Tick) {
	packed := c.Pack()
	delta := packed.Since(&base, age)
	delta[game.FieldWheel] = packed[game.FieldWheel] - expectedWheel(c.Input)
	delta[game.FieldAlong] -= expectedAlong(&base, &delta, age)
	x, y := expectedSwing(&base, &delta)
	delta[game.FieldVelX], delta[game.FieldVelY] = delta[game.FieldVelX]-x, delta[game.FieldVelY]-y
	delta[game.FieldHeading] -= expectedTurn(&base, &delta, age)
	for field, change := range delta {
		if field == game.BusyFields && !w.flag(slices.ContainsFunc(delta[field:], func(change int32) bool { return change != 0 })) {
			return
		}
		if moving(field) || w.flag(change != 0) {
			w.change(change, leastBits(field))
		}
	}
}

func (r *reader) car(base game.Packed, age game.Tick) game.Car {
	var delta game.Packed
	for field := range delta {
		if field == game.BusyFields && !r.flag() {
			break
		}
		if moving(field) || r.flag() {
			delta[field] = r.change(leastBits(field))
		}
	}
	delta[game.FieldHeading] += expectedTurn(&base, &delta, age)
	x, y := expectedSwing(&base, &delta)
	delta[game.FieldVelX], delta[game.FieldVelY] = delta[game.FieldVelX]+x, delta[game.FieldVelY]+y
	delta[game.FieldAlong] += expectedAlong(&base, &delta, age)
	packed := base.Plus(&delta, age)
	packed[game.FieldWheel] = delta[game.FieldWheel] + expectedWheel(packed.Unpack().Input)
	return packed.Unpack()
}
