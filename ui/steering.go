package ui

import "ghostline/ui/internal/device"

// drive passes this frame's controls to the cars of this window's players, or lets go of them.
func (a *app) drive(_ int, handsOn bool) {
	var controls device.State
	if handsOn {
		controls = a.keys
	}
	a.drivers[0].Set(controls.Driving, controls.Tapped)
	a.drivers[0].Lean(controls.Levers)
}
