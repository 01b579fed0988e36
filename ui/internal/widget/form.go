// Package widget is the controls that every screen is made of. A screen calls them afresh each frame, in focus order;
// each one draws itself on a sheet and returns what the player did to it. Input is plain data, so the package needs
// no display and knows nothing of devices.
//
// A control is known by an id, which is unique on its screen and never shown, so its label may change or be translated.
package widget

import (
	"slices"
	"time"

	"ghostline/internal/geom"
	"ghostline/ui/internal/paint"
)

// Keys is a set of the actions that work a screen.
type Keys uint32

// The actions.
const (
	Up Keys = 1 << iota
	Down
	Left
	Right
	Next
	Previous
	Accept
	Back
	Backspace
	Delete
	Home
	End
	PageUp
	PageDown
	SelectAll
	Copy
	Cut
)

const (
	arrows      = Up | Down | Left | Right
	moving      = arrows | Next | Previous
	repeating   = moving | Backspace | Delete | PageUp | PageDown
	repeatAfter = 400 * time.Millisecond
	repeatEvery = 50 * time.Millisecond
)

// Input is what the player did during one frame.
type Input struct {
	Now           time.Duration
	Pressed, Held Keys
	Typed         []rune
	Composing     Composition
	Shift         bool     // held
	Repeating     bool     // keys are down, and none is new: what is typed comes from one that is held
	Digit         int      // the number key that was pressed, from 1 to 9, or 0
	Pad           bool     // the player is using a gamepad
	Pointer       geom.Vec // in the sheet's units
	Click         bool
	ButtonDown    bool    // the mouse's, for dragging
	Wheel         float64 // in notches, or parts of one; positive scrolls up
}

// Form is the state that outlives a frame: which control has the focus, and which key repeats.
type Form struct {
	*paint.Sheet
	in Input

	focus       string
	order       []string
	areas       []paint.Rect // of the controls in order
	wheel       wheel
	repeat      Keys
	repeatAt    time.Duration
	ignoreUntil time.Duration
	stale       bool // a key has been held since the screen before

	outcome
}

// outcome is what the controls of one frame have done so far.
type outcome struct {
	moved, pressed bool
	grid           bool
	editing        bool // a field has the focus
	textFocus      TextFocus
	copied         string
}

// Begin starts a frame.
func (f *Form) Begin(in Input) {
	if in.Now < f.ignoreUntil {
		in.Pressed, in.Digit, in.Click = 0, 0, false
	}
	if f.stale = f.stale && in.Repeating || in.Now < f.ignoreUntil; f.stale {
		in.Typed = nil
	}
	if in.Pressed != 0 {
		f.repeat, f.repeatAt = in.Pressed&repeating, in.Now+repeatAfter
	}
	if f.repeat &= in.Held; f.repeat != 0 && in.Now >= f.repeatAt {
		in.Pressed, f.repeatAt = f.repeat, in.Now+repeatEvery
	}
	f.in, f.order, f.areas = in, f.order[:0], f.areas[:0]
	f.outcome = outcome{}
}

// Worked reports whether the screen took a move or a press in this frame. Keys that nothing wanted do not count.
func (f *Form) Worked() (moved, pressed bool) { return f.moved, f.pressed }

// End moves the focus with the keys that no control took.
func (f *Form) End() {
	if len(f.order) == 0 {
		return
	}
	at := slices.Index(f.order, f.focus)
	switch {
	case at < 0:
		at = 0
	case f.grid && f.in.Pressed&arrows != 0:
		at = f.neighbour(at)
	case f.Take(Down | Right | Next):
		at++
	case f.Take(Up | Left | Previous):
		at += len(f.order) - 1
	}
	f.focus = f.order[at%len(f.order)]
}

// NewScreen readies the form for another screen, and ignores presses for a while. A key that is down already does nothing
// there until it is pressed again.
func (f *Form) NewScreen(ignoreFor time.Duration) {
	f.DropInput()
	f.stale = true
	f.focus, f.order, f.areas, f.repeat, f.ignoreUntil = "", f.order[:0], f.areas[:0], 0, f.in.Now+ignoreFor
}

// Take reports whether one of these keys was pressed, and keeps it from the controls that follow.
func (f *Form) Take(keys Keys) bool {
	taken := f.in.Pressed & keys
	f.in.Pressed &^= keys
	f.moved, f.pressed = f.moved || taken&moving != 0, f.pressed || taken&(Accept|Back) != 0
	return taken != 0
}

// TakeDigit is Take for the number keys from 1 to last. It returns the number, or 0.
func (f *Form) TakeDigit(last int) (digit int) {
	if f.in.Digit <= last {
		digit, f.in.Digit = f.in.Digit, 0
		f.pressed = f.pressed || digit > 0
	}
	return digit
}

// DropInput drops the presses of this frame, so that the controls that follow only show themselves.
func (f *Form) DropInput() { f.in = Input{Now: f.in.Now, Pointer: f.in.Pointer, Pad: f.in.Pad} }

// DropInputAndRepeat is DropInput that also keeps a key of this frame from repeating while it is held.
func (f *Form) DropInputAndRepeat() {
	f.DropInput()
	f.repeat = 0
}

// Editing reports whether a field had the focus in the last frame that was drawn.
func (f *Form) Editing() bool { return f.editing }

// TextFocus returns the field that had the focus in the last frame that was drawn, unless it is a secret.
func (f *Form) TextFocus() TextFocus { return f.textFocus }

// Copied returns what the player copied or cut from a field in the last frame that was drawn.
func (f *Form) Copied() string { return f.copied }

// Input returns what is left of this frame's input.
func (f *Form) Input() Input { return f.in }

// IgnoringPresses reports whether presses are being ignored, after NewScreen.
func (f *Form) IgnoringPresses() bool { return f.in.Now < f.ignoreUntil }

// OnPad reports whether the player is using a gamepad.
func (f *Form) OnPad() bool { return f.in.Pad }

// Focus gives the focus to a control.
func (f *Form) Focus(id string) { f.focus = id }

// Prefer gives the focus to a control if none has it yet.
func (f *Form) Prefer(id string) {
	if f.focus == "" {
		f.focus = id
	}
}

// PreferNone keeps the focus off the controls that follow until the player moves it, so that none of them is suggested.
func (f *Form) PreferNone() {
	const nowhere = "\x00"
	if f.focus == "" || f.focus == nowhere {
		f.Area(nowhere, paint.Rect{})
	}
}

// Typing reports whether the player typed anything but spaces.
func (f *Form) Typing() bool {
	return slices.ContainsFunc(f.in.Typed, func(r rune) bool { return r != ' ' })
}

// Focused returns the control that has the focus.
func (f *Form) Focused() string { return f.focus }

// Area adds a control to the focus order, for its caller to draw and work. A click takes the focus; hovering does not,
// so a nudged mouse interrupts no typing.
func (f *Form) Area(id string, r paint.Rect) (focused, clicked bool) {
	f.order, f.areas = append(f.order, id), append(f.areas, r)
	f.Prefer(id)
	if clicked = f.in.Click && r.Contains(f.in.Pointer); clicked {
		f.focus, f.in.Click, f.pressed = id, false, true
	}
	return f.focus == id, clicked
}
