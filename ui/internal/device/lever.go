package device

import (
	"strconv"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// Lever names one button or axis of a pad: by its number, as in "axis 2" and "button 7", or in the standard layout by
// what an Xbox pad has there. A button reads from 0 to 1, and an axis from -1 to 1.
type Lever string

const axisPrefix, buttonPrefix = "axis ", "button "

// The axes of the standard layout, which are positive to the right and down.
const (
	leftStickX, leftStickY   Lever = "LS x", "LS y"
	rightStickX, rightStickY Lever = "RS x", "RS y"
)

var standardAxes = map[Lever]ebiten.StandardGamepadAxis{
	leftStickX:  ebiten.StandardGamepadAxisLeftStickHorizontal,
	leftStickY:  ebiten.StandardGamepadAxisLeftStickVertical,
	rightStickX: ebiten.StandardGamepadAxisRightStickHorizontal,
	rightStickY: ebiten.StandardGamepadAxisRightStickVertical,
}

var standardButtons = map[Lever]ebiten.StandardGamepadButton{
	"A":       ebiten.StandardGamepadButtonRightBottom,
	"B":       ebiten.StandardGamepadButtonRightRight,
	"X":       ebiten.StandardGamepadButtonRightLeft,
	"Y":       ebiten.StandardGamepadButtonRightTop,
	"LB":      ebiten.StandardGamepadButtonFrontTopLeft,
	"RB":      ebiten.StandardGamepadButtonFrontTopRight,
	"LT":      ebiten.StandardGamepadButtonFrontBottomLeft,
	"RT":      ebiten.StandardGamepadButtonFrontBottomRight,
	"Back":    ebiten.StandardGamepadButtonCenterLeft,
	"Start":   ebiten.StandardGamepadButtonCenterRight,
	"Guide":   ebiten.StandardGamepadButtonCenterCenter,
	"L3":      ebiten.StandardGamepadButtonLeftStick,
	"R3":      ebiten.StandardGamepadButtonRightStick,
	"D-up":    ebiten.StandardGamepadButtonLeftTop,
	"D-down":  ebiten.StandardGamepadButtonLeftBottom,
	"D-left":  ebiten.StandardGamepadButtonLeftLeft,
	"D-right": ebiten.StandardGamepadButtonLeftRight,
}

func (l Lever) isStick() bool {
	_, stick := standardAxes[l]
	return stick
}

func (l Lever) isAxis() bool { return l.isStick() || strings.HasPrefix(string(l), axisPrefix) }

func (l Lever) isStandard() bool {
	_, button := standardButtons[l]
	return button || l.isStick()
}

// exists reports whether a pad could have the lever.
func (l Lever) exists() bool {
	for _, prefix := range [...]string{axisPrefix, buttonPrefix} {
		if number, found := strings.CutPrefix(string(l), prefix); found {
			n, err := strconv.Atoi(number)
			return err == nil && n >= 0 && l == numbered(prefix, n)
		}
	}
	return l.isStandard()
}

func numbered(prefix string, n int) Lever { return Lever(prefix + strconv.Itoa(n)) }

// Pad is one gamepad, wheel or set of pedals at one moment.
type Pad struct {
	ID       ebiten.GamepadID
	Model    string // SDL's identifier, which devices of one kind share
	Name     string
	Standard bool // it has the standard layout, beside its numbered levers
	Levers   map[Lever]float64
}

func readPads() (pads []Pad) {
	for _, id := range ebiten.AppendGamepadIDs(nil) {
		pad := Pad{
			ID: id, Model: ebiten.GamepadSDLID(id), Name: ebiten.GamepadName(id),
			Standard: ebiten.IsStandardGamepadLayoutAvailable(id), Levers: map[Lever]float64{},
		}
		for axis := range ebiten.GamepadAxisCount(id) {
			pad.Levers[numbered(axisPrefix, axis)] = ebiten.GamepadAxisValue(id, axis)
		}
		for button := range ebiten.GamepadButtonCount(id) {
			value := 0.0
			if ebiten.IsGamepadButtonPressed(id, ebiten.GamepadButton(button)) {
				value = 1
			}
			pad.Levers[numbered(buttonPrefix, button)] = value
		}
		if pad.Standard {
			for lever, axis := range standardAxes {
				pad.Levers[lever] = ebiten.StandardGamepadAxisValue(id, axis)
			}
			for lever, button := range standardButtons {
				pad.Levers[lever] = ebiten.StandardGamepadButtonValue(id, button)
			}
		}
		pads = append(pads, pad)
	}
	return pads
}

// pressedSince reports whether any button has gone down since an earlier reading.
func (p *Pad) pressedSince(before *Pad) bool {
	for lever, value := range p.Levers {
		if !lever.isAxis() && value > pressAt && before.Levers[lever] <= pressAt {
			return true
		}
	}
	return false
}
