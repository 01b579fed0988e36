package shell

import (
	"cmp"
	"slices"
	"strings"

	"ghostline/ui/internal/device"
)

// Binder is a screen that has keys of its own in place of the player's.
type Binder interface{ Bindings() device.Bindings }

// Drive passes this frame's controls to the cars of this window's players, or lets go of them.
func (w *Window) Drive(seats int, driving bool) {
	w.KeepAwake = w.KeepAwake || driving // a gamepad does not keep the display on
	for seat := range w.Drivers {
		var input device.SeatInput
		if driving {
			input = w.SeatInput(seat, seats)
		}
		w.Drivers[seat].Set(input.Driving, input.Tapped)
		w.Drivers[seat].SetAxes(input.Axes)
	}
}

// SeatInput returns what a seat's player is doing. One who is alone has every key and gamepad.
func (w *Window) SeatInput(seat, seats int) device.SeatInput {
	switch {
	case seats > 1:
		return w.Keys.Seats[seat]
	case seat == 0:
		return device.SeatInput{Driving: w.Keys.Driving, Tapped: w.Keys.Tapped, Axes: w.Keys.Axes}
	}
	return device.SeatInput{}
}

// bindings returns the keys in force.
func (w *Window) bindings() device.Bindings {
	if own, ok := w.screen.(Binder); ok {
		return own.Bindings()
	}
	return w.Settings.Keys
}

// KeyName returns what the player's keyboard has on the key that is bound to an action.
func (w *Window) KeyName(action device.Action) string {
	keys := w.bindings()
	return cmp.Or(w.Keys.KeyNames[action], keys.Name(action))
}

// HintKey is KeyName, or the button if a gamepad is in use.
func (w *Window) HintKey(action device.Action) string {
	if w.Form.OnPad() {
		return action.PadButton()
	}
	return w.KeyName(action)
}

// RescueKey names the key or button that rescues a seat's car.
func (w *Window) RescueKey(seat, seats int) string {
	if seats <= 1 {
		return w.HintKey(device.ActionOf(0, device.Rescue)) // either seat's works, and this is the easier to find
	}
	action := device.ActionOf(seat, device.Rescue)
	if w.Keys.Seats[seat].HasPad {
		return action.PadButton()
	}
	return w.KeyName(action)
}

// SeatControls says in a word or two what one of two players drives with.
func (w *Window) SeatControls(seat int) string {
	if w.Keys.Seats[seat].HasPad {
		return [...]string{"Gamepad 1", "Gamepad 2"}[seat]
	}
	var names []string
	for _, control := range [...]device.Controls{device.Throttle, device.SteerLeft, device.Brake, device.SteerRight} {
		names = append(names, w.KeyName(device.ActionOf(seat, control)))
	}
	if slices.Equal(names, []string{"↑", "←", "↓", "→"}) {
		return "Arrow keys"
	}
	return strings.Join(names, " ")
}
