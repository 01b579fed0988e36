package device

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"ghostline/ui/internal/widget"
)

const (
	muteKey, fullScreenKey = ebiten.KeyF10, ebiten.KeyF11
	// namesEvery is how many frames pass before a change of the keyboard's layout is noticed.
	namesEvery = 120
)

// State is all the input of one frame.
type State struct {
	widget.Input             // with the pointer in pixels
	Driving, Tapped Controls // held, and newly pressed, on any device that serves a player who is alone
	Axes            Axes
	Seats           [Seats]SeatInput // the same, by set of keys and by pad; see Seat
	Paste           bool
	Control         bool            // held; Cmd counts as Control
	Chord           string          // the letter that was pressed, as "C", "Ctrl+Z" or "Ctrl+Shift+Z"
	OnWheel         bool            // a device without the standard layout is in use, so hints name keys and not a pad's buttons
	PadLost         bool            // a gamepad in use has just been unplugged
	Pads            []Pad           // all that are plugged in, for binding
	UnknownPad      string          // the name of a device that was just pressed, and does nothing until it is set up
	Dropped         []string        // the paths of files dropped on the window
	PressedKeys     []ebiten.Key    // newly pressed, for binding
	KeyNames        [Actions]string // in the player's layout; empty where the system does not tell

	ToggleFullScreen, ToggleMute, ToggleCamera, ToggleGraph bool
	Horn                                                    bool // newly pressed

	lastPad int // the seat of the pad that was last used
}

// SeatInput is what one player does to a car.
type SeatInput struct {
	Driving, Tapped Controls
	Axes            Axes
	HasPad          bool
	Horn            bool // newly pressed

	padDriving, padTapped Controls // kept apart from the keys, which may be lent to another seat
	mapping               *Mapping
}

// KeysOf returns the seat whose keys are the handiest for a seat. The third and fourth players borrow the keys of the
// first and second when those have pads, since a laptop has no room for four pairs of hands.
func (s *State) KeysOf(seat int) int {
	if lender := seat - mainSeats; lender >= 0 && s.Seats[lender].HasPad && !s.Seats[seat].HasPad {
		return lender
	}
	return seat
}

// Seat returns what one of so many players is doing. One who is alone has both main sets of keys, and every pad.
func (s *State) Seat(seat, seats int) SeatInput {
	switch {
	case seat >= max(seats, 1):
		return SeatInput{}
	case seats <= 1:
		return SeatInput{Driving: s.Driving, Tapped: s.Tapped, Axes: s.Axes, Horn: s.Horn}
	}
	own := s.Seats[seat]
	in := SeatInput{Driving: own.padDriving, Tapped: own.padTapped, Axes: own.Axes, HasPad: own.HasPad, Horn: own.Horn}
	if borrower := seat + mainSeats; borrower >= seats || s.KeysOf(borrower) != seat {
		keys := s.Seats[s.KeysOf(seat)]
		in.Driving |= own.Driving | keys.Driving
		in.Tapped |= own.Tapped | keys.Tapped
	}
	return in
}

// PadButton names what does an action on a seat's pad.
func (s *State) PadButton(seat int, a Action) string {
	mapping := cmp.Or(s.Seats[seat].mapping, &standardMapping)
	return mapping.Sources[a.Function()].Name()
}

// LastPad returns the seat of the pad that was last used.
func (s *State) LastPad() int { return s.lastPad }

// Poller reads the devices in front of the player. Its zero value is ready to use.
type Poller struct {
	inputMethod inputMethod
	pads        pads
	onPad       bool // the last press was a gamepad's

	named   Bindings
	names   [Actions]string
	namesIn int // frames
}

// Poll reads the devices. Call it once in each Update.
func (p *Poller) Poll(keys Bindings, mappings *Mappings) State {
	var s State
	s.readKeys(&keys, inpututil.AppendPressedKeys(nil), inpututil.AppendJustPressedKeys(nil))
	s.readChord(inpututil.AppendPressedKeys(nil), ebiten.KeyName)
	s.Typed = ebiten.AppendInputChars(nil)
	s.Pointer.X, s.Pointer.Y = ebiten.CursorPositionF()
	s.Click = inpututil.IsMouseButtonJustPressed(ebiten.MouseButtonLeft)
	s.ButtonDown = ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft)
	_, s.Wheel = ebiten.Wheel()
	s.Dropped = dropped()
	p.inputMethod.read(&s)
	s.Pads = readPads()
	p.onPad = p.pads.merge(&s, mappings) || p.onPad && !s.PadLost && len(s.PressedKeys) == 0
	if p.namesIn--; p.namesIn < 0 || keys != p.named {
		p.named, p.names, p.namesIn = keys, layoutNames(&keys), namesEvery
	}
	s.Pad = p.onPad && p.pads.lastIsStandard
	s.OnWheel = p.onPad && !p.pads.lastIsStandard
	s.KeyNames = p.names
	return s
}

func (s *State) readKeys(keys *Bindings, held, pressed []ebiten.Key) {
	shifted := slices.Contains(held, ebiten.KeyShift)
	for _, key := range held {
		s.Held |= menuKey(key, shifted)
		if a, bound := keys.Action(key); bound {
			seat, control := a.Control()
			s.work(seat, control, 0)
		}
	}
	s.PressedKeys, s.Repeating = slices.DeleteFunc(pressed, eitherSide), len(held) > 0 && len(pressed) == 0
	for _, key := range s.PressedKeys {
		s.Pressed |= menuKey(key, shifted)
		s.Digit = max(s.Digit, digit(key))
		switch a, bound := keys.Action(key); {
		case key == muteKey:
			s.ToggleMute = true
		case key == fullScreenKey:
			s.ToggleFullScreen = true
		case !bound:
		case a == Camera:
			s.ToggleCamera = true
		case a == Graph:
			s.ToggleGraph = true
		case a == Horn:
			s.Horn = true
			s.Seats[0].Horn = true
		default:
			seat, control := a.Control()
			s.work(seat, 0, control)
		}
	}
}

// work adds the controls of a seat's keys, both to that seat and to those of a player who is alone.
func (s *State) work(seat int, held, tapped Controls) {
	s.Seats[seat].Driving |= held
	s.Seats[seat].Tapped |= tapped
	if seat < mainSeats {
		s.Driving |= held
		s.Tapped |= tapped
	}
}

// readChord names a letter by what its key types, or by its US place if that is no Latin letter.
func (s *State) readChord(held []ebiten.Key, types func(ebiten.Key) string) {
	down := func(key ebiten.Key) bool { return slices.Contains(held, key) }
	s.Shift, s.Control = down(ebiten.KeyShift), down(ebiten.KeyControl) || down(ebiten.KeyMeta)
	for _, key := range s.PressedKeys {
		name := strings.ToUpper(types(key))
		if len(name) != 1 {
			name = key.String()
		}
		switch {
		case len(name) != 1 || name < "A" || name > "Z" || down(ebiten.KeyAlt): // Windows reports AltGr as Ctrl+Alt
		case s.Control && s.Shift:
			s.Chord = "Ctrl+Shift+" + name
		case s.Control:
			s.Chord = "Ctrl+" + name
		default:
			s.Chord = name
		}
	}
	switch s.Chord {
	case "Ctrl+A":
		s.Pressed |= widget.SelectAll
	case "Ctrl+C":
		s.Pressed |= widget.Copy
	case "Ctrl+X":
		s.Pressed |= widget.Cut
	case "Ctrl+V", "Ctrl+Shift+V":
		s.Paste = true
	}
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

var menuKeys = map[ebiten.Key]widget.Keys{
	ebiten.KeyArrowUp:     widget.Up,
	ebiten.KeyArrowDown:   widget.Down,
	ebiten.KeyArrowLeft:   widget.Left,
	ebiten.KeyArrowRight:  widget.Right,
	ebiten.KeyTab:         widget.Next,
	ebiten.KeyEnter:       widget.Accept,
	ebiten.KeyNumpadEnter: widget.Accept,
	ebiten.KeySpace:       widget.Accept,
	ebiten.KeyEscape:      widget.Back,
	ebiten.KeyBackspace:   widget.Backspace,
	ebiten.KeyDelete:      widget.Delete,
	ebiten.KeyPageUp:      widget.PageUp,
	ebiten.KeyPageDown:    widget.PageDown,
	ebiten.KeyHome:        widget.Home,
	ebiten.KeyEnd:         widget.End,
}

func menuKey(key ebiten.Key, shifted bool) widget.Keys {
	if key == ebiten.KeyTab && shifted {
		return widget.Previous
	}
	return menuKeys[key]
}
