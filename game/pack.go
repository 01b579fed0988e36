package game

import (
	"math"

	"ghostline/internal/geom"
)

// The place of each of a car's values in a Packed. Those that change on most ticks come first.
const (
	FieldX = iota
	FieldY
	FieldVelX
	FieldVelY
	FieldHeading
	FieldSpin
	FieldWheel
	FieldAlong
	fieldSteer
	fieldThrottle
	fieldBrake
	fieldGates
	fieldFlags
	fieldShield
	fieldScrape
	fieldBump
	fieldGhostTicks
	fieldDamage
	fieldLapStart
	fieldLastLap
	fieldBestLap
	fieldFinish
	fieldWallHits
	fieldCarHits
	FieldCount

	// BusyFields is how many fields change on most ticks.
	BusyFields = fieldFlags
)

// The grids on which a car's floats lie, in steps per unit.
const (
	perMetre   = 1024
	perMPS     = 512
	perRadian  = 8192
	perRadianS = 1024
	perAlongM  = 128
	perShare   = 256
)

const (
	flagRescue = 1 << iota
	flagGhosted
	flagOverridden
	flagParked
	flagHandbrake
)

// Two small numbers share the field of the flags, where they are 0 for a classic car, so that its hash stands.
const slipstreamShift, stutterShift = 5, 13

// Packed is a car as whole numbers, for sending, saving and hashing.
type Packed [FieldCount]int32

// Pack returns the car as whole numbers. It loses nothing of a car that came from a step.
func (c *Car) Pack() Packed {
	return Packed{
		FieldX: steps(c.Pos.X, perMetre), FieldY: steps(c.Pos.Y, perMetre),
		FieldVelX: steps(c.Vel.X, perMPS), FieldVelY: steps(c.Vel.Y, perMPS),
		FieldHeading: steps(c.Heading, perRadian), FieldSpin: steps(c.Spin, perRadianS),
		FieldWheel: steps(c.Wheel, perShare), FieldAlong: steps(c.Along, perAlongM),
		fieldSteer: int32(c.Input.Steer), fieldThrottle: int32(c.Input.Throttle), fieldBrake: int32(c.Input.Brake),
		fieldGates: c.Gates,
		fieldFlags: flag(c.Input.Rescue, flagRescue) | flag(c.Ghosted, flagGhosted) |
			flag(c.Mode == Overridden, flagOverridden) | flag(c.Mode == Parked, flagParked) |
			flag(c.Input.Handbrake, flagHandbrake) |
			steps(c.Slipstream, slipstreamSteps)<<slipstreamShift | int32(c.Stutter)<<stutterShift,
		fieldShield: int32(c.Shield), fieldScrape: int32(c.Scrape), fieldBump: int32(c.Bump),
		fieldGhostTicks: int32(c.GhostTicks), fieldDamage: steps(c.Damage, perShare),
		fieldLapStart: c.LapStartMS, fieldLastLap: c.LastLapMS, fieldBestLap: c.BestLapMS, fieldFinish: c.FinishMS,
		fieldWallHits: c.WallHits, fieldCarHits: c.CarHits,
	}
}

// Unpack undoes Pack. Whatever the numbers are, the car is safe to step.
func (p *Packed) Unpack() Car {
	value := func(field int, perUnit float64) float64 { return float64(p[field]) / perUnit }
	within := func(field int, perUnit, lo, hi float64) float64 { return geom.Clamp(value(field, perUnit), lo, hi) }
	const fastest, spinning = 80, 32 // beyond what a step gives
	flags := p[fieldFlags]
	c := Car{
		Pos:     geom.Vec{X: value(FieldX, perMetre), Y: value(FieldY, perMetre)},
		Vel:     geom.Vec{X: within(FieldVelX, perMPS, -fastest, fastest), Y: within(FieldVelY, perMPS, -fastest, fastest)},
		Heading: value(FieldHeading, perRadian), Spin: within(FieldSpin, perRadianS, -spinning, spinning),
		Wheel: within(FieldWheel, perShare, -1, 1), Along: value(FieldAlong, perAlongM), Damage: within(fieldDamage, perShare, 0, 1),
		Input:      Input{int8(p[fieldSteer]), uint8(p[fieldThrottle]), uint8(p[fieldBrake]), flags&flagHandbrake != 0, flags&flagRescue != 0}.clamped(),
		Ghosted:    flags&flagGhosted != 0,
		Slipstream: min(float64(flags&(1<<stutterShift-1)>>slipstreamShift)/slipstreamSteps, 1), Stutter: uint8(flags >> stutterShift),
		Shield: uint8(p[fieldShield]), Scrape: uint8(p[fieldScrape]), Bump: uint8(p[fieldBump]),
		Gates: max(p[fieldGates], 0), LapStartMS: p[fieldLapStart], LastLapMS: p[fieldLastLap], BestLapMS: p[fieldBestLap],
		FinishMS: p[fieldFinish], WallHits: p[fieldWallHits], CarHits: p[fieldCarHits], GhostTicks: Tick(p[fieldGhostTicks]),
	}
	switch {
	case flags&flagOverridden != 0:
		c.Mode = Overridden
	case flags&flagParked != 0:
		c.Mode = Parked
	}
	return c
}

// TakeSmall takes the slipstream and the stutter out of the field that they share, so that each can be sent by itself.
func (p *Packed) TakeSmall() (slipstream, stutter int32) {
	flags := p[fieldFlags]
	p[fieldFlags] = flags & (1<<slipstreamShift - 1)
	return flags & (1<<stutterShift - 1) >> slipstreamShift, flags >> stutterShift
}

// PutSmall undoes TakeSmall.
func (p *Packed) PutSmall(slipstream, stutter int32) {
	p[fieldFlags] |= slipstream<<slipstreamShift | stutter<<stutterShift
}

// quantise rounds the car's floats to their grids. It goes through whole numbers, which have no negative zero.
func (c *Car) quantise() {
	round := func(x *float64, perUnit float64) { *x = float64(steps(*x, perUnit)) / perUnit }
	round(&c.Pos.X, perMetre)
	round(&c.Pos.Y, perMetre)
	round(&c.Vel.X, perMPS)
	round(&c.Vel.Y, perMPS)
	round(&c.Heading, perRadian)
	round(&c.Spin, perRadianS)
	round(&c.Wheel, perShare)
	round(&c.Along, perAlongM)
	round(&c.Damage, perShare)
}

func steps(x, perUnit float64) int32 { return int32(math.RoundToEven(x * perUnit)) }

func flag(set bool, bit int32) int32 {
	if set {
		return bit
	}
	return 0
}

// Since returns how p differs from base, which is so many ticks older. The position's part is what the mean of the
// two velocities does not explain, so all the numbers are small.
func (p *Packed) Since(base *Packed, age Tick) Packed {
	var delta Packed
	for i := range delta {
		delta[i] = p[i] - base[i]
	}
	x, y := travel(base, p, age)
	delta[FieldX] -= x
	delta[FieldY] -= y
	return delta
}

// Plus undoes Since.
func (p *Packed) Plus(delta *Packed, age Tick) Packed {
	var sum Packed
	for i := range sum {
		sum[i] = p[i] + delta[i]
	}
	x, y := travel(p, &sum, age)
	sum[FieldX] += x
	sum[FieldY] += y
	return sum
}

func travel(from, to *Packed, age Tick) (x, y int32) {
	const divisor = 2 * TicksPerSecond * perMPS / perMetre
	return (from[FieldVelX] + to[FieldVelX]) * int32(age) / divisor, (from[FieldVelY] + to[FieldVelY]) * int32(age) / divisor
}
