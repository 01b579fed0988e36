package ui

import (
	"cmp"
	"slices"
	"strings"

	"ghostline/ui/internal/device"
)

// drive passes this frame's controls to the cars of this window's players, or lets go of them.
func (a *app) drive(seats int, handsOn bool) {
	for seat := range a.drivers {
		var hands device.Hands
		if handsOn {
			hands = a.hands(seat, seats)
		}
		a.drivers[seat].Set(hands.Driving, hands.Tapped)
		a.drivers[seat].Lean(hands.Levers)
	}
}

// hands returns what a seat's player is doing. One who is alone has every key and gamepad.
func (a *app) hands(seat, seats int) device.Hands {
	switch {
	case seats > 1:
		return a.keys.Seats[seat]
	case seat == 0:
		return device.Hands{Driving: a.keys.Driving, Tapped: a.keys.Tapped, Levers: a.keys.Levers}
	}
	return device.Hands{}
}

// bindings returns the keys in force. A field test has the default ones, which its instructions name.
func (a *app) bindings() device.Bindings {
	if _, testing := a.screen.(*visit); testing {
		return device.Bindings{}
	}
	return a.settings.Keys
}

// keyName returns what the player's keyboard has on the key that is bound to an action.
func (a *app) keyName(action device.Action) string {
	keys := a.bindings()
	return cmp.Or(a.keys.KeyNames[action], keys.Name(action))
}

// hintKey is keyName, or the button if a gamepad is in use.
func (a *app) hintKey(action device.Action) string {
	if a.form.OnPad() {
		return action.PadButton()
	}
	return a.keyName(action)
}

// rescueKey names the key or button that rescues a seat's car.
func (a *app) rescueKey(seat, seats int) string {
	if seats <= 1 {
		return a.hintKey(device.ActionOf(0, device.Rescue)) // either seat's works, and this is the easier to find
	}
	action := device.ActionOf(seat, device.Rescue)
	if a.keys.Seats[seat].HasPad {
		return action.PadButton()
	}
	return a.keyName(action)
}

// seatControls says in a word or two what one of two players drives with.
func (a *app) seatControls(seat int) string {
	if a.keys.Seats[seat].HasPad {
		return [...]string{"Gamepad 1", "Gamepad 2"}[seat]
	}
	var names []string
	for _, control := range [...]device.Controls{device.Throttle, device.SteerLeft, device.Brake, device.SteerRight} {
		names = append(names, a.keyName(device.ActionOf(seat, control)))
	}
	if slices.Equal(names, []string{"↑", "←", "↓", "→"}) {
		return "Arrow keys"
	}
	return strings.Join(names, " ")
}
