package policy

import (
	"ghostline/game"
	"ghostline/internal/geom"
)

const (
	// Actions is how many values an answer has: the steering, and the pedals as one axis with the brake negative.
	Actions = 2
	// DecisionTicks is how long an answer stands.
	DecisionTicks = 5
	// NoLimitMPS is the speed limit of a car that may go as fast as it likes.
	NoLimitMPS = 2 * game.FastestMPS

	holdPedal, pedalPerMPS = 0.2, 0.5
	rollingMPS             = 1.0
)

// Controls turns answers into an input for every tick. The steering moves evenly from one answer to the next, so the
// wheel does not twitch ten times a second.
type Controls struct {
	Steer, Goal, Pedal float64
	Left               int // ticks until the steering reaches its goal
}

// Set takes an answer. Values beyond -1..1 count as the end values.
func (c *Controls) Set(steer, pedal float64) {
	c.Goal, c.Pedal, c.Left = geom.Clamp(steer, -1, 1), geom.Clamp(pedal, -1, 1), DecisionTicks
}

// Next returns the input for one more tick.
func (c *Controls) Next(speedMPS, limitMPS float64) game.Input {
	if c.Left > 0 {
		c.Steer += (c.Goal - c.Steer) / float64(c.Left)
		c.Left--
	}
	return Limit(game.NewInput(c.Steer, c.Pedal, -c.Pedal), speedMPS, limitMPS)
}

// Limit eases an input's pedals to keep a speed limit. It lets go of the brake before that would reverse the car.
func Limit(in game.Input, speedMPS, limitMPS float64) game.Input {
	pedal := holdPedal + mul(limitMPS-speedMPS, pedalPerMPS)
	most := game.NewInput(0, pedal, -pedal)
	in.Throttle, in.Brake = min(in.Throttle, most.Throttle), max(in.Brake, most.Brake)
	if speedMPS < rollingMPS {
		in.Brake = 0
	}
	return in
}
