package shell

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ghostline/game/assist"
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
		if input.Tapped != 0 {
			w.Form.TakeDigit(9) // a number key that drives sends no quick message
		}
		w.Drivers[seat].Set(input.Driving, input.Tapped)
		w.Drivers[seat].SetAxes(input.Axes)
	}
}

// Assist gives so many players the aids that they have chosen. The first time that any is on, it says so, since a new
// player has them without asking.
func (w *Window) Assist(seats int) {
	for seat := range seats {
		chosen := w.Settings.Aids[seat]
		w.Drivers[seat].SetAids(assist.Aids{Steering: chosen.Steering, Braking: chosen.Braking})
		if (chosen.Steering || chosen.Braking) && !w.toldOfAids {
			w.toldOfAids = true
			w.Notify("Driving aids are on. To drive without them, press Esc and choose Settings.", NoticeFor)
		}
	}
}

// SeatInput returns what one of so many players is doing.
func (w *Window) SeatInput(seat, seats int) device.SeatInput { return w.Keys.Seat(seat, seats) }

// bindings returns the keys in force.
func (w *Window) bindings() device.Bindings {
	if own, ok := w.screen.(Binder); ok {
		return own.Bindings()
	}
	return w.Settings.Keys
}

// mappings returns the pads' bindings in force. A screen with keys of its own also has the standard pad's buttons.
func (w *Window) mappings() *device.Mappings {
	if _, own := w.screen.(Binder); own {
		return w.Settings.Pads.Unusual()
	}
	return &w.Settings.Pads
}

// noticePad tells a player who presses a wheel or an unusual pad why it does nothing.
func (w *Window) noticePad() {
	if name := w.Keys.UnknownPad; name != "" {
		w.Notify("To drive with "+name+", set it up under Pads and wheels, in Settings.", NoticeFor)
	}
}

// KeyName returns what the player's keyboard has on the key that is bound to an action.
func (w *Window) KeyName(action device.Action) string {
	keys := w.bindings()
	return cmp.Or(w.Keys.KeyNames[action], keys.Name(action))
}

// HintKey is KeyName, or the button if a gamepad is in use.
func (w *Window) HintKey(action device.Action) string {
	if w.Form.OnPad() {
		return w.Keys.PadButton(w.Keys.LastPad(), action)
	}
	return w.KeyName(action)
}

// ControlKey names the key or button that works a control of a seat's car.
func (w *Window) ControlKey(seat, seats int, control device.Controls) string {
	if seats <= 1 {
		return w.HintKey(device.ActionOf(0, control)) // the second seat's works too, and this is the easier to find
	}
	action := device.ActionOf(w.Keys.KeysOf(seat), control)
	if w.Keys.Seats[seat].HasPad {
		return w.Keys.PadButton(seat, action)
	}
	return w.KeyName(action)
}

// RescueKey is ControlKey for the rescue.
func (w *Window) RescueKey(seat, seats int) string { return w.ControlKey(seat, seats, device.Rescue) }

// SeatControls says in a word or two what one of several players drives with.
func (w *Window) SeatControls(seat int) string {
	if w.Keys.Seats[seat].HasPad {
		return fmt.Sprint("Gamepad ", seat+1)
	}
	var names []string
	for _, control := range [...]device.Controls{device.Throttle, device.SteerLeft, device.Brake, device.SteerRight} {
		names = append(names, w.KeyName(device.ActionOf(w.Keys.KeysOf(seat), control)))
	}
	if slices.Equal(names, []string{"↑", "←", "↓", "→"}) {
		return "Arrow keys"
	}
	if slices.Equal(names, []string{"Num 8", "Num 4", "Num 5", "Num 6"}) {
		return "Num 8 4 5 6"
	}
	return strings.Join(names, " ")
}
