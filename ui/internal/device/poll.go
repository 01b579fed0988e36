package device

import (
	"io/fs"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"ghostline/ui/internal/widget"
)

// State is all the input of one frame.
type State struct {
	widget.Input              // with the pointer in pixels
	Driving, Tapped  Controls // held, and newly pressed
	Levers           Levers
	PadLost          bool     // the gamepad in use has just been unplugged
	Dropped          []string // the paths of files dropped on the window
	ToggleFullScreen bool
}

// Desk is the devices in front of the player. Its zero value is ready to use.
type Desk struct {
	pads  pads
	onPad bool // the last press was a gamepad's
}

// Poll reads the devices. Call it once in each Update.
func (d *Desk) Poll() State {
	var s State
	for _, key := range inpututil.AppendPressedKeys(nil) {
		s.Held |= action(key)
		s.Repeating = true
		s.Driving |= control(key)
	}
	for _, key := range inpututil.AppendJustPressedKeys(nil) {
		s.Pressed |= action(key)
		s.Tapped |= control(key)
		s.Digit = max(s.Digit, digit(key))
		s.Repeating, d.onPad = false, false
	}
	s.Typed = ebiten.AppendInputChars(nil)
	s.Pointer.X, s.Pointer.Y = ebiten.CursorPositionF()
	s.Click = inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft)
	_, s.Wheel = ebiten.Wheel()
	s.ToggleFullScreen = inpututil.IsKeyJustPressed(ebiten.KeyF11)
	s.Dropped = dropped()
	d.onPad = d.pads.merge(&s, readPads()) || d.onPad && !s.PadLost
	s.Pad = d.onPad
	return s
}

func dropped() (paths []string) {
	files := ebiten.DroppedFiles()
	if files == nil {
		return nil
	}
	entries, _ := fs.ReadDir(files, ".") // what cannot be read is as if it had missed the window
	for _, entry := range entries {
		if file, ok := entry.(ebiten.AbsPather); ok {
			paths = append(paths, file.AbsPath())
		}
	}
	return paths
}

// digit goes by a key's place and not by what it types, which repeats, and on some layouts needs Shift.
func digit(key ebiten.Key) int {
	switch {
	case key >= ebiten.KeyDigit1 && key <= ebiten.KeyDigit9:
		return int(key-ebiten.KeyDigit1) + 1
	case key >= ebiten.KeyNumpad1 && key <= ebiten.KeyNumpad9:
		return int(key-ebiten.KeyNumpad1) + 1
	}
	return 0
}

func control(key ebiten.Key) Controls {
	switch key {
	case ebiten.KeyArrowUp, ebiten.KeyW:
		return Throttle
	case ebiten.KeyArrowDown, ebiten.KeyS:
		return Brake
	case ebiten.KeyArrowLeft, ebiten.KeyA:
		return SteerLeft
	case ebiten.KeyArrowRight, ebiten.KeyD:
		return SteerRight
	case ebiten.KeyR:
		return Rescue
	}
	return 0
}

func action(key ebiten.Key) widget.Keys {
	switch key {
	case ebiten.KeyArrowUp:
		return widget.Up
	case ebiten.KeyArrowDown:
		return widget.Down
	case ebiten.KeyArrowLeft:
		return widget.Left
	case ebiten.KeyArrowRight:
		return widget.Right
	case ebiten.KeyTab:
		if ebiten.IsKeyPressed(ebiten.KeyShift) {
			return widget.Previous
		}
		return widget.Next
	case ebiten.KeyEnter, ebiten.KeyNumpadEnter, ebiten.KeySpace:
		return widget.Accept
	case ebiten.KeyEscape:
		return widget.Back
	case ebiten.KeyBackspace:
		return widget.Backspace
	case ebiten.KeyDelete:
		return widget.Delete
	case ebiten.KeyHome:
		return widget.Home
	case ebiten.KeyEnd:
		return widget.End
	}
	return 0
}
