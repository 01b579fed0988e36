package game

import (
	"math"

	"ghostline/internal/geom"
)

const (
	// A slide comes on between these tangents of the rear tyres' slip angle, and between these speeds.
	slideFromTan, slideFullTan = 0.13, 0.32
	slideFromMPS, slideFullMPS = 3.5, 7.0

	counterSteerLoss = 0.7
	slideHalvedMPS   = 45.0 // the speed at which full lock asks for half of the angle
)

// Slip returns the angle in radians from the car's path to its nose, positive when the nose points to the right of the
// path, as it does in a slide round a right-hand bend. It is 0 for a car that is hardly moving.
func (c *Car) Slip() float64 {
	vel := c.Vel.Local(c.Nose())
	if vel.Len() < slideFromMPS {
		return 0
	}
	return geom.Atan2(-vel.Y, math.Abs(vel.X))
}

// slide is how far a car's rear has let go.
type slide struct {
	share float64 // 0 with full grip, 1 in a full slide
	side  float64 // 1 with the nose to the right of the path, or -1
	speed float64 // 0..1: whether the car is fast enough to slide
}

// slideOf takes the velocity in the car's frame.
func (k *Class) slideOf(vel geom.Vec, spin float64) slide {
	if !k.Slides() || vel.X <= 0 {
		return slide{}
	}
	across := float64(spin*axleM) - vel.Y
	tan := math.Abs(across) / vel.X
	speed := smoothStep(vel.Len(), slideFromMPS, slideFullMPS)
	return slide{
		share: float64(smoothStep(tan, slideFromTan, slideFullTan) * speed),
		side:  math.Copysign(1, across),
		speed: speed,
	}
}

// grip returns the tyres' cornering in the slide, as a share of their peak.
func (s slide) grip(t *tyreSpec, loose float64) float64 {
	return 1 - float64(geom.Lerp(t.falloff, t.looseFalloff, loose)*s.share)
}

// steered returns the share of the front's cornering that the steering leaves. Steering out of a slide widens the path
// at once, before the car has swung back.
func (s slide) steered(wheel float64) float64 {
	return 1 - float64(counterSteerLoss*s.share*(1-float64(wheel*s.side))/2)
}

// effort is how hard the controls work the tyres, each 0..1.
type effort struct {
	wheel, throttle float64 // the wheel is -1..1
	driven, braked  float64 // shares of what the tyres can take
	handbrake       bool
}

// yaw returns the angular acceleration that starts a slide, holds it and catches it. See slideSpec.
func (s slide) yaw(spec *slideSpec, vel geom.Vec, e effort, loose float64) float64 {
	provoked := float64(spec.looseStart*loose) + float64(spec.powerStart*e.driven*e.driven) + float64(spec.brakeStart*e.braked)
	started := max(s.share, float64(min(provoked, 1)*e.wheel*e.wheel*s.speed))
	steer := spec.steer / (1 + vel.Dot(vel)/(slideHalvedMPS*slideHalvedMPS))
	if e.handbrake {
		started, steer = s.speed, steer+spec.handbrake
	}
	if started == 0 {
		return 0
	}
	angle := geom.Atan2(-vel.Y, vel.X)
	return float64(started*steer*e.wheel) + float64(s.share*(float64(spec.power*e.throttle*s.side)-float64(spec.align*angle)))
}

// smoothStep rises from 0 to 1 as x goes from lo to hi.
func smoothStep(x, lo, hi float64) float64 {
	t := geom.Clamp((x-lo)/(hi-lo), 0, 1)
	return float64(t * t * (3 - float64(2*t)))
}
