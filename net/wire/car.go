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
//	1 bit    anything else changed, and if so
//	  for the slipstream, and the stutter less its countdown: 1 bit changed, and if so a change
//	  1 bit  any other field changed, and if so for each: 1 bit changed, and if so a change

// The grids of game.Packed. They only decide how small the numbers are: any car is sent exactly.
const perMetre, perRadian, perRadianS, perMPS, perAlongM, perWheel = 1024, 8192, 1024, 512, 128, 256

// moving reports whether a field of a moving car hardly ever has the value that is expected of it.
func moving(field int) bool { return field <= game.FieldAlong && field != game.FieldWheel }

// leastBits is how long a field's change usually is at the least.
func leastBits(field int) uint {
	switch field {
	case game.FieldVelX, game.FieldVelY, game.FieldSpin:
		return 5
	case game.FieldHeading, game.FieldWheel:
		return 3
	case game.FieldAlong:
		return 2
	}
	return 1
}

// expectedLead is how much further a car gets than the mean of two velocities takes it, since the step moves it at
// the velocity with which each tick ends.
func expectedLead(velocityChange int32) int32 {
	return velocityChange * (perMetre / perMPS) / (2 * game.TicksPerSecond)
}

// expectedTurn is how far the spins of so many ticks turn a car, if they change evenly.
func expectedTurn(base, delta *game.Packed, age game.Tick) int32 {
	spins := (2*base[game.FieldSpin]+delta[game.FieldSpin])*int32(age) + delta[game.FieldSpin]
	return spins * (perRadian / perRadianS) / (2 * game.TicksPerSecond)
}

// expectedSwing is how a car's velocity changes if it turns with the nose.
func expectedSwing(base, delta *game.Packed) (x, y int32) {
	turn := int64(delta[game.FieldHeading])
	if turn < -perRadian || turn > perRadian { // the heading has wrapped
		return 0, 0
	}
	return int32(-int64(base[game.FieldVelY]) * turn / perRadian), int32(int64(base[game.FieldVelX]) * turn / perRadian)
}

// expectedPush is about how the pedals change a car's velocity, if they move evenly from the base's to these.
func expectedPush(base *game.Packed, in game.Input, age game.Tick) (x, y int32) {
	const engineMPS2, brakingMPS2, dragMPS2 = 7, 14, 1
	before := base.Unpack().Input
	pedals := engineMPS2*(int64(before.Throttle)+int64(in.Throttle)) - brakingMPS2*(int64(before.Brake)+int64(in.Brake))
	push := (pedals - 2*game.FullPedal*dragMPS2) * int64(age) * perMPS / (2 * game.FullPedal * game.TicksPerSecond)
	velX, velY := int64(base[game.FieldVelX]), int64(base[game.FieldVelY])
	speed := max(length(velX, velY), perMPS)
	return int32(velX * push / speed), int32(velY * push / speed)
}

// length is that of a vector. A square root is the same on every CPU.
func length(x, y int64) int64 { return int64(math.Sqrt(float64(x*x + y*y))) }

// expectedSpin is about how a turn of the wheel changes the spin, at racing speeds.
func expectedSpin(wheelChange int32) int32 { return 2 * wheelChange }

// expectedAlong is how far the mean of two velocities carries a car.
func expectedAlong(base, delta *game.Packed, age game.Tick) int32 {
	x, y := int64(2*base[game.FieldVelX]+delta[game.FieldVelX])/2, int64(2*base[game.FieldVelY]+delta[game.FieldVelY])/2
	return int32(length(x, y) * int64(age) / (game.TicksPerSecond * perMPS / perAlongM))
}

// expectedWheel is where the wheel is once it has caught up with the steering.
func expectedWheel(in game.Input) int32 {
	return int32(math.Round(float64(int32(in.Steer)*perWheel) / game.FullSteer))
}

// expectedStutter is what is left of a stutter after so many ticks.
func expectedStutter(stutter int32, age game.Tick) int32 { return max(stutter-int32(max(age, 0)), 0) }

func (w *writer) car(c *game.Car, base game.Packed, age game.Tick) {
	packed := c.Pack()
	slipstream, stutter := packed.TakeSmall()
	baseSlipstream, baseStutter := base.TakeSmall()
	small := [...]int32{slipstream - baseSlipstream, stutter - expectedStutter(baseStutter, age)}
	delta := packed.Since(&base, age)
	delta[game.FieldWheel] = packed[game.FieldWheel] - expectedWheel(c.Input)
	delta[game.FieldX] -= expectedLead(delta[game.FieldVelX])
	delta[game.FieldY] -= expectedLead(delta[game.FieldVelY])
	delta[game.FieldAlong] -= expectedAlong(&base, &delta, age)
	x, y := expectedSwing(&base, &delta)
	pushX, pushY := expectedPush(&base, c.Input, age)
	delta[game.FieldVelX] -= x + pushX
	delta[game.FieldVelY] -= y + pushY
	delta[game.FieldHeading] -= expectedTurn(&base, &delta, age)
	delta[game.FieldSpin] -= expectedSpin(packed[game.FieldWheel] - base[game.FieldWheel])
	w.changes(delta[:game.BusyFields], 0)
	rest := delta[game.BusyFields:]
	restChanged := slices.ContainsFunc(rest, func(change int32) bool { return change != 0 })
	if !w.flag(restChanged || small != [len(small)]int32{}) {
		return
	}
	w.changes(small[:], game.BusyFields)
	if w.flag(restChanged) {
		w.changes(rest, game.BusyFields)
	}
}

// changes writes those of some fields in a row.
func (w *writer) changes(changes []int32, firstField int) {
	for i, change := range changes {
		if moving(firstField+i) || w.flag(change != 0) {
			w.change(change, leastBits(firstField+i))
		}
	}
}

func (r *reader) changes(changes []int32, firstField int) {
	for i := range changes {
		if moving(firstField+i) || r.flag() {
			changes[i] = r.change(leastBits(firstField + i))
		}
	}
}

func (r *reader) car(base game.Packed, age game.Tick) game.Car {
	var delta game.Packed
	var small [2]int32
	r.changes(delta[:game.BusyFields], 0)
	if r.flag() {
		r.changes(small[:], game.BusyFields)
		if r.flag() {
			r.changes(delta[game.BusyFields:], game.BusyFields)
		}
	}
	slipstream, stutter := base.TakeSmall()
	input := new(base.Plus(&delta, age)).Unpack().Input
	delta[game.FieldWheel] += expectedWheel(input) - base[game.FieldWheel]
	delta[game.FieldSpin] += expectedSpin(delta[game.FieldWheel])
	delta[game.FieldHeading] += expectedTurn(&base, &delta, age)
	x, y := expectedSwing(&base, &delta)
	pushX, pushY := expectedPush(&base, input, age)
	delta[game.FieldVelX] += x + pushX
	delta[game.FieldVelY] += y + pushY
	delta[game.FieldX] += expectedLead(delta[game.FieldVelX])
	delta[game.FieldY] += expectedLead(delta[game.FieldVelY])
	delta[game.FieldAlong] += expectedAlong(&base, &delta, age)
	packed := base.Plus(&delta, age)
	packed.PutSmall(slipstream+small[0], expectedStutter(stutter, age)+small[1])
	return packed.Unpack()
}
