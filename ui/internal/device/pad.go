package device

import (
	"cmp"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/ui/internal/widget"
)

const (
	// A worn stick or trigger does not come back to exactly nought.
	stickDeadZone, triggerDeadZone = 0.15, 0.05
	// A stick presses an arrow beyond stickPress, and lets it go within stickRelease, so that it cannot flutter.
	stickPress, stickRelease = 0.6, 0.35
	// steerCurve above 1 makes small corrections finer.
	steerCurve = 1.5
)

// buttons has a bit for each ebiten.StandardGamepadButton.
type buttons uint32

const (
	cameraButton buttons = 1 << ebiten.StandardGamepadButtonRightLeft
	graphButton  buttons = 1 << ebiten.StandardGamepadButtonCenterLeft
)

// PadButton returns what an Xbox pad has on the button or axis for an action.
func (a Action) PadButton() string {
	if a >= Camera {
		return [...]string{"X", "Back"}[a-Camera]
	}
	return [...]string{"RT", "LT", "Stick", "Stick", "Y"}[a%controlCount]
}

// reading is one gamepad at one moment, in the standard layout.
type reading struct {
	id              ebiten.GamepadID
	down            buttons
	stickX, stickY  float64 // -1 to 1, positive right and down
	throttle, brake float64 // 0 to 1
}

// readPads leaves out whatever has no standard layout, such as a touchpad that calls itself a gamepad.
func readPads() (readings []reading) {
	for _, id := range ebiten.AppendGamepadIDs(nil) {
		if !ebiten.IsStandardGamepadLayoutAvailable(id) {
			continue
		}
		r := reading{
			id:       id,
			stickX:   ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickHorizontal),
			stickY:   ebiten.StandardGamepadAxisValue(id, ebiten.StandardGamepadAxisLeftStickVertical),
			throttle: ebiten.StandardGamepadButtonValue(id, ebiten.StandardGamepadButtonFrontBottomRight),
			brake:    ebiten.StandardGamepadButtonValue(id, ebiten.StandardGamepadButtonFrontBottomLeft),
		}
		for b := range ebiten.StandardGamepadButtonMax + 1 {
			if ebiten.IsStandardGamepadButtonPressed(id, b) {
				r.down |= 1 << b
			}
		}
		readings = append(readings, r)
	}
	return readings
}

// pads gives each gamepad the first free seat when a button on it is first pressed. It keeps that seat until it is
// unplugged, so that nobody changes cars in a race.
type pads struct {
	seats  [Seats]pad
	before map[ebiten.GamepadID]buttons
}

// pad is a seat's gamepad.
type pad struct {
	adopted bool
	id      ebiten.GamepadID
	leaning widget.Keys
	// A trigger that has never moved may read half way, so each counts only once it has been seen at rest.
	throttleRested, brakeRested bool
}

// merge adds the adopted gamepads to a frame's input, and reports whether anything on them was pressed.
func (p *pads) merge(s *State, readings []reading) (used bool) {
	now := map[ebiten.GamepadID]buttons{}
	for _, r := range readings {
		now[r.id] = r.down
	}
	for i, seated := range p.seats {
		if _, present := now[seated.id]; seated.adopted && !present {
			p.seats[i], s.PadLost = pad{}, true
		}
	}
	for _, r := range readings {
		before, known := p.before[r.id]
		pressed := r.down &^ before
		seat := slices.IndexFunc(p.seats[:], func(seated pad) bool { return seated.adopted && seated.id == r.id })
		if free := slices.Index(p.seats[:], pad{}); seat < 0 && free >= 0 && known && pressed != 0 {
			seat, p.seats[free] = free, pad{adopted: true, id: r.id}
		}
		if seat >= 0 {
			used = p.seats[seat].apply(s, seat, r, pressed) || used
		}
	}
	p.before = now
	return used
}

func (p *pad) apply(s *State, seat int, r reading, pressed buttons) (used bool) {
	heldKeys, driving := r.down.meaning()
	pressedKeys, tapped := pressed.meaning()
	leaning := p.lean(r)
	pressedKeys, p.leaning = pressedKeys|leaning&^p.leaning, leaning
	s.Held, s.Pressed = s.Held|heldKeys|leaning, s.Pressed|pressedKeys
	s.ToggleCamera = s.ToggleCamera || pressed&cameraButton != 0
	s.ToggleGraph = s.ToggleGraph || pressed&graphButton != 0
	s.work(seat, driving, tapped)
	axes := Axes{
		Steer:    math.Copysign(math.Pow(beyond(math.Abs(r.stickX), stickDeadZone), steerCurve), r.stickX),
		Throttle: trigger(r.throttle, &p.throttleRested), Brake: trigger(r.brake, &p.brakeRested),
	}
	s.Seats[seat].Axes, s.Seats[seat].HasPad = axes, true
	s.Axes = Axes{cmp.Or(s.Axes.Steer, axes.Steer), max(s.Axes.Throttle, axes.Throttle), max(s.Axes.Brake, axes.Brake)}
	return pressed != 0 || pressedKeys != 0
}

// lean returns the one arrow that the stick holds down, if any.
func (p *pad) lean(r reading) widget.Keys {
	push := map[widget.Keys]float64{widget.Left: -r.stickX, widget.Right: r.stickX, widget.Up: -r.stickY, widget.Down: r.stickY}
	if push[p.leaning] > stickRelease {
		return p.leaning
	}
	var furthest widget.Keys
	for _, key := range [...]widget.Keys{widget.Left, widget.Right, widget.Up, widget.Down} {
		if push[key] > max(stickPress, push[furthest]) {
			furthest = key
		}
	}
	return furthest
}

func trigger(value float64, rested *bool) float64 {
	const pulled = 0.9 // no trigger rests here
	if *rested = *rested || value <= triggerDeadZone || value >= pulled; !*rested {
		return 0
	}
	return beyond(value, triggerDeadZone)
}

// beyond stretches what lies outside a dead zone over 0 to 1.
func beyond(value, deadZone float64) float64 { return min(max(value-deadZone, 0)/(1-deadZone), 1) }

// meaning keeps the button that chooses away from the car, so that no driver answers a screen by accident.
func (b buttons) meaning() (keys widget.Keys, controls Controls) {
	for _, m := range [...]struct {
		button  ebiten.StandardGamepadButton
		key     widget.Keys
		control Controls
	}{
		{ebiten.StandardGamepadButtonRightBottom, widget.Accept, 0},
		{ebiten.StandardGamepadButtonRightRight, widget.Back, 0},
		{ebiten.StandardGamepadButtonCenterRight, widget.Back, 0},
		{ebiten.StandardGamepadButtonRightTop, 0, Rescue},
		{ebiten.StandardGamepadButtonFrontTopLeft, widget.Previous, 0},
		{ebiten.StandardGamepadButtonFrontTopRight, widget.Next, 0},
		{ebiten.StandardGamepadButtonLeftTop, widget.Up, 0},
		{ebiten.StandardGamepadButtonLeftBottom, widget.Down, 0},
		{ebiten.StandardGamepadButtonLeftLeft, widget.Left, SteerLeft},
		{ebiten.StandardGamepadButtonLeftRight, widget.Right, SteerRight},
	} {
		if b&(1<<m.button) != 0 {
			keys, controls = keys|m.key, controls|m.control
		}
	}
	return keys, controls
}
