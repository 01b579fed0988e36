package keyboard

import (
	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"ghostline/ui/internal/widget"
)

// State is all the input of one frame.
type State struct {
	widget.Input              // with the pointer in pixels
	Driving, Tapped  Controls // held, and newly pressed
	ToggleFullScreen bool
}

// Poll reads the devices. Call it once in each Update.
func Poll() State {
	var s State
	for _, key := range inpututil.AppendPressedKeys(nil) {
		s.Held |= action(key)
		s.Driving |= control(key)
	}
	for _, key := range inpututil.AppendJustPressedKeys(nil) {
		s.Pressed |= action(key)
		s.Tapped |= control(key)
	}
	s.Typed = ebiten.AppendInputChars(nil)
	s.Pointer.X, s.Pointer.Y = ebiten.CursorPositionF()
	s.Click = inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft)
	_, s.Wheel = ebiten.Wheel()
	s.ToggleFullScreen = inpututil.IsKeyJustPressed(ebiten.KeyF11)
	return s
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
