package game

import (
	"math"

	"ghostline/internal/geom"
)

// SlipstreamM is how far behind a car its slipstream reaches.
const SlipstreamM = 28.0

const (
	slipstreamFullM                      = 16.0     // it is at its strongest up to here
	slipstreamCoreM, slipstreamEdgeM     = 1.3, 2.6 // to each side of the leader's path
	slipstreamFromMPS, slipstreamFullMPS = 15.0, 30.0

	// slipstreamMPS2 is what it adds at full throttle. It acts only then, so that it does not lengthen braking.
	slipstreamMPS2 = 3.5

	// Car.Slipstream moves in whole steps. It fades slowly enough for a car to pull out and draw level.
	slipstreamSteps                = 128
	slipstreamRise, slipstreamFade = 6.0 / slipstreamSteps, 1.0 / slipstreamSteps
	// slipstreamLevels is few, so that the value mostly stands still and costs a snapshot nothing.
	slipstreamLevels = 4
)

// draft moves each car's Slipstream towards what the cars ahead of it give.
func (r *Race) draft(cars []Car, controls []Control, traffic []Car, self int) {
	for i := range cars {
		c := &cars[i]
		if pin := controls[i].Pin; pin > 0 {
			c.Slipstream = min(float64(pin-1)/slipstreamSteps, 1)
			continue
		}
		want := float64(math.Round(r.shelter(c, traffic, self)*slipstreamLevels) / slipstreamLevels)
		c.Slipstream += geom.Clamp(want-c.Slipstream, -slipstreamFade, slipstreamRise)
	}
}

// Pinned returns a control that gives its car the Slipstream that it had after a tick. A server that moves one car in
// the past keeps the ticks of those behind it true in this way.
func (r *Race) Pinned(control Control, after *Car) Control {
	if r.Class.HasSlipstream() {
		control.Pin = uint8(after.Slipstream*slipstreamSteps) + 1
	}
	return control
}

// shelter returns how deep a car is in the slipstream of the best placed car ahead, 0..1.
func (r *Race) shelter(c *Car, traffic []Car, self int) (best float64) {
	if c.Intangible() {
		return 0
	}
	for j := range traffic {
		leader := &traffic[j]
		ahead := leader.Pos.Sub(c.Pos)
		if ahead.Dot(ahead) > SlipstreamM*SlipstreamM || ahead.Dot(c.Vel) <= 0 || j == self || leader.Intangible() {
			continue
		}
		// The mean of the two paths follows a bend.
		way := leader.Vel.Add(c.Vel).Scale(0.5)
		speed := way.Len()
		if speed < slipstreamFromMPS || !r.ground.Close(c, leader, SlipstreamM) {
			continue
		}
		at := ahead.Local(way.Scale(1 / speed))
		near := 1 - smoothStep(at.X, slipstreamFullM, SlipstreamM)
		inLine := 1 - smoothStep(math.Abs(at.Y), slipstreamCoreM, slipstreamEdgeM)
		best = max(best, float64(near*inLine*smoothStep(speed, slipstreamFromMPS, slipstreamFullMPS)))
	}
	return best
}
