// Package device turns keys, the mouse and gamepads into a screen's input and a car's. It knows nothing of screens.
package device

import (
	"cmp"
	"math/bits"
	"sync/atomic"

	"ghostline/game"
	"ghostline/game/assist"
	"ghostline/game/driver"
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
	Handbrake
	controlCount = iota
)

func (c Controls) index() int { return bits.TrailingZeros32(uint32(c)) }

// Axes are a car's analogue controls.
type Axes struct{ Steer, Throttle, Brake float64 }

func (a Axes) with(b Axes) Axes {
	return Axes{cmp.Or(a.Steer, b.Steer), max(a.Throttle, b.Throttle), max(a.Brake, b.Brake)}
}

// Driver drives a car with keys and axes. The window sets them; the session reads them on its own goroutine.
type Driver struct {
	held, tapped atomic.Uint32
	axes         atomic.Pointer[Axes]
	aids         atomic.Pointer[assist.Aids]
}

// Set records the keys of one frame. A press counts for at least one tick, however soon it ends.
func (d *Driver) Set(held, pressed Controls) {
	d.held.Store(uint32(held))
	d.tapped.Or(uint32(pressed))
}

// SetAxes records the axes of one frame.
func (d *Driver) SetAxes(axes Axes) { d.axes.Store(&axes) }

// SetAids chooses the aids for the rest of the race. They act only on a driver that has been seated.
func (d *Driver) SetAids(aids assist.Aids) { d.aids.Store(&aids) }

// Drive returns the input for one tick, as the player gave it.
func (d *Driver) Drive(*game.State) (game.Input, error) {
	down := Controls(d.held.Load() | d.tapped.Swap(0))
	level := func(c Controls) float64 { return float64(min(down&c, 1)) }
	axes := cmp.Or(d.axes.Load(), &Axes{})
	input := game.NewInput(cmp.Or(level(SteerRight)-level(SteerLeft), axes.Steer),
		max(level(Throttle), axes.Throttle), max(level(Brake), axes.Brake))
	input.Rescue = down&Rescue != 0
	input.Handbrake = down&Handbrake != 0
	return input, nil
}

// Close lets go of every key, so that the driver can serve the next race.
func (d *Driver) Close() error {
	d.held.Store(0)
	d.tapped.Store(0)
	d.axes.Store(nil)
	d.aids.Store(nil)
	return nil
}

// In returns the driver in a seat of a race, where its aids can see the road.
func (d *Driver) In(seat driver.Seat) driver.Driver { return seated{d, seat} }

type seated struct {
	*Driver
	seat driver.Seat
}

func (d seated) Drive(s *game.State) (game.Input, error) {
	input, err := d.Driver.Drive(s)
	aids, race := d.aids.Load(), d.seat.Race
	if aids == nil || *aids == (assist.Aids{}) {
		return input, err
	}
	if s.Tick < game.StartTick {
		driver.LineOf(race.Course, race.Class) // or working it out would make the first input late
	}
	return aids.Apply(race, s, d.seat.Car, input), err
}
