package game

import (
	"math"

	"ghostline/internal/geom"
)

// The end values of an input, which keys give.
const (
	FullSteer = 63
	FullPedal = 31
)

// Input is what a driver does during one tick.
type Input struct {
	Steer     int8  // -FullSteer..FullSteer, positive to the right
	Throttle  uint8 // 0..FullPedal
	Brake     uint8 // 0..FullPedal; it reverses a car that has stopped
	Handbrake bool  // locks the rear wheels, and cuts the drive
	Rescue    bool  // acts when it turns true
}

// NewInput quantises steering in -1..1 and pedals in 0..1. Values beyond are clamped, and NaN counts as 0.
func NewInput(steer, throttle, brake float64) Input {
	level := func(x, lo, full float64) float64 {
		if math.IsNaN(x) {
			return 0
		}
		return math.Round(geom.Clamp(x, lo, 1) * full)
	}
	return Input{
		Steer:    int8(level(steer, -1, FullSteer)),
		Throttle: uint8(level(throttle, 0, FullPedal)),
		Brake:    uint8(level(brake, 0, FullPedal)),
	}
}

// Axes returns the steering in -1..1 and the pedals in 0..1.
func (in Input) Axes() (steer, throttle, brake float64) {
	return float64(in.Steer) / FullSteer, float64(in.Throttle) / FullPedal, float64(in.Brake) / FullPedal
}

// clamped keeps an input from any source within what a real control can give.
func (in Input) clamped() Input {
	return Input{min(max(in.Steer, -FullSteer), FullSteer), min(in.Throttle, FullPedal), min(in.Brake, FullPedal), in.Handbrake, in.Rescue}
}

// Mode says what moves a car.
type Mode uint8

const (
	// Driven cars obey an Input.
	Driven Mode = iota
	// Overridden cars are given a velocity and a heading, by a predictor that outputs state.
	Overridden
	// Parked cars turn intangible and stop at the roadside.
	Parked
	// Retired takes a car out of an elimination race, for good. It is Parked from then on.
	Retired
)

// Control is what acts on one car during one tick.
type Control struct {
	Input
	Mode    Mode
	Ghost   bool     // a ghost gave it, not the car's driver
	Vel     geom.Vec // when Overridden
	Heading float64  // when Overridden
	// Pin, unless it is 0, sets the car's Slipstream whatever is ahead of it. See Pinned.
	Pin uint8
}

// Override returns a control that sets a car's velocity and heading.
func Override(vel geom.Vec, heading float64) Control {
	return Control{Mode: Overridden, Vel: vel, Heading: heading}
}
