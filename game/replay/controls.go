package replay

import (
	"math"

	"ghostline/game"
)

// A control is a byte of these bits, and then each part that has changed since the tick before, in this order.
const (
	newSteer    = 1 << iota // a byte: the difference
	newThrottle             // a byte
	newBrake                // a byte
	newMode                 // a byte, and if it has hasPin, another
	newOverride             // three floats: the velocity and the heading
	isRescue
	isGhost
	isHandbrake
)

const hasPin = 1 << 7

// writeControls appends one tick's controls, and makes last equal to them.
func writeControls(data []byte, last, controls []game.Control) []byte {
	for i := range last {
		was, c := &last[i], &controls[i]
		head := len(data)
		data = append(data, bit(c.Rescue, isRescue)|bit(c.Ghost, isGhost)|bit(c.Handbrake, isHandbrake))
		put := func(changed bool, part, value byte) {
			if changed {
				data[head] |= part
				data = append(data, value)
			}
		}
		put(c.Steer != was.Steer, newSteer, byte(c.Steer-was.Steer))
		put(c.Throttle != was.Throttle, newThrottle, c.Throttle)
		put(c.Brake != was.Brake, newBrake, c.Brake)
		modeChanged := c.Mode != was.Mode || c.Pin != was.Pin
		put(modeChanged, newMode, byte(c.Mode)|bit(c.Pin > 0, hasPin))
		put(modeChanged && c.Pin > 0, newMode, c.Pin)
		if overrideBits(c) != overrideBits(was) {
			data[head] |= newOverride
			data = appendFloat(appendFloat(appendFloat(data, c.Vel.X), c.Vel.Y), c.Heading)
		}
		*was = *c
	}
	return data
}

// readControls turns the last tick's controls into the next tick's.
func readControls(in *reader, controls []game.Control) {
	for i := range controls {
		c, head := &controls[i], in.byte()
		c.Rescue = head&isRescue != 0
		c.Ghost = head&isGhost != 0
		c.Handbrake = head&isHandbrake != 0
		if head&newSteer != 0 {
			c.Steer += int8(in.byte())
		}
		if head&newThrottle != 0 {
			c.Throttle = in.byte()
		}
		if head&newBrake != 0 {
			c.Brake = in.byte()
		}
		if head&newMode != 0 {
			mode := in.byte()
			c.Mode, c.Pin = game.Mode(mode&^hasPin), 0
			if mode&hasPin != 0 {
				c.Pin = in.byte()
			}
		}
		if head&newOverride != 0 {
			c.Vel.X, c.Vel.Y, c.Heading = in.float(), in.float(), in.float()
		}
	}
}

// overrideBits lets overrides be compared exactly, where == would confuse 0 with -0, and NaN with itself.
func overrideBits(c *game.Control) [3]uint64 {
	return [...]uint64{math.Float64bits(c.Vel.X), math.Float64bits(c.Vel.Y), math.Float64bits(c.Heading)}
}

func bit(set bool, value byte) byte {
	if set {
		return value
	}
	return 0
}
