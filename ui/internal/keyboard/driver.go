// Package keyboard turns keys and the mouse into a screen's input and a car's. It knows nothing of screens or races.
package keyboard

import (
	"sync/atomic"

	"ghostline/game"
)

// Controls is a set of a car's controls.
type Controls uint32

// The controls.
const (
	Throttle Controls = 1 << iota
	Brake
	SteerLeft
	SteerRight
	Rescue
)

// Driver drives a car with the keys. The window sets them, and the session reads them from its own goroutine.
type Driver struct {
	held, tapped atomic.Uint32
}

// Set records the keys of one frame. A press counts for at least one tick, however soon it ends.
func (d *Driver) Set(held, pressed Controls) {
	d.held.Store(uint32(held))
	d.tapped.Or(uint32(pressed))
}

// Drive returns the input for one tick.
func (d *Driver) Drive(*game.State) (game.Input, error) {
	down := Controls(d.held.Load() | d.tapped.Swap(0))
	level := func(c Controls) float64 { return float64(min(down&c, 1)) }
	input := game.NewInput(level(SteerRight)-level(SteerLeft), level(Throttle), level(Brake))
	input.Rescue = down&Rescue != 0
	return input, nil
}

// Close lets go of every key, so that the driver can serve the next race.
func (d *Driver) Close() error {
	d.held.Store(0)
	d.tapped.Store(0)
	return nil
}
