package device

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/ui/internal/widget"
)

const (
	// A lever counts as pressed beyond pressAt of its travel.
	pressAt = 0.5
	// A stick presses an arrow beyond stickPress, and lets it go within stickRelease, so that it cannot flutter.
	stickPress, stickRelease = 0.6, 0.35
)

// pads gives each pad the first free seat when something on it is first pressed. It keeps that seat until it is
// unplugged, so that nobody changes cars in a race.
type pads struct {
	seats  [Seats]seatedPad
	before []Pad
	// The seat whose pad was last used, and whether that has the standard layout.
	last           int
	lastIsStandard bool
}

// seatedPad is a seat's pad.
type seatedPad struct {
	adopted bool
	id      ebiten.GamepadID
	leaning widget.Keys
	// A pedal that has never moved may read half way, so each lever counts only once it has been seen at an end.
	trusted [Functions]bool
	held    presses
}

// presses is what a pad's buttons mean.
type presses struct {
	functions uint32 // a bit for each
	keys      widget.Keys
	controls  Controls
}

func (p presses) has(f Function) bool { return p.functions&(1<<f) != 0 }

func (p presses) without(q presses) presses {
	return presses{p.functions &^ q.functions, p.keys &^ q.keys, p.controls &^ q.controls}
}

func find(pads []Pad, id ebiten.GamepadID) *Pad {
	if i := slices.IndexFunc(pads, func(p Pad) bool { return p.ID == id }); i >= 0 {
		return &pads[i]
	}
	return nil
}

// merge adds the adopted pads among a frame's to its input, and reports whether anything on them was pressed.
func (p *pads) merge(s *State, mappings *Mappings) (used bool) {
	for i := range p.seats {
		if p.seats[i].adopted && find(s.Pads, p.seats[i].id) == nil {
			p.seats[i] = seatedPad{}
			s.PadLost = true
		}
	}
	for i := range s.Pads {
		pad := &s.Pads[i]
		mapping := mappings.Of(pad)
		unbound := mapping.Sources == [Functions]Source{}
		seat := slices.IndexFunc(p.seats[:], func(seated seatedPad) bool { return seated.adopted && seated.id == pad.ID })
		switch {
		case seat >= 0 && unbound:
			p.seats[seat] = seatedPad{}
			continue
		case seat >= 0:
		case !p.touched(pad, s.Pads, &mapping) || !pad.Standard && mappings.borrows(pad):
			continue
		case unbound:
			s.UnknownPad = pad.Name
			continue
		default:
			seat = slices.Index(p.seats[:], seatedPad{})
			if seat < 0 {
				continue
			}
			p.seats[seat] = seatedPad{adopted: true, id: pad.ID}
		}
		if p.seats[seat].apply(s, seat, pad, &mapping) {
			used = true
			p.last = seat
			p.lastIsStandard = pad.Standard
		}
	}
	p.before = s.Pads
	s.lastPad = p.last
	return used
}

// touched reports whether a button or the accelerator has just been pressed. Whatever was down when it was plugged in
// does not count, nor does any other axis: a touchpad may call itself a gamepad.
func (p *pads) touched(pad *Pad, all []Pad, m *Mapping) bool {
	before := find(p.before, pad.ID)
	if before == nil {
		return false
	}
	pedal := m.Sources[accelerate]
	return pad.pressedSince(before) || pedal.travel(pad, all) > pressAt && pedal.travel(before, p.before) <= pressAt
}

func (p *seatedPad) apply(s *State, seat int, pad *Pad, m *Mapping) (used bool) {
	levels := p.levels(pad, s.Pads, m)
	held := meaning(&levels, pad, m)
	p.leaning = p.lean(pad)
	held.keys |= p.leaning
	pressed := held.without(p.held)
	p.held = held

	s.Held |= held.keys
	s.Pressed |= pressed.keys
	s.ToggleCamera = s.ToggleCamera || pressed.has(padCamera)
	s.ToggleGraph = s.ToggleGraph || pressed.has(padGraph)
	s.Horn = s.Horn || pressed.has(padHorn)

	in := &s.Seats[seat]
	in.HasPad = true
	in.mapping = m
	in.Horn = in.Horn || pressed.has(padHorn)
	in.Axes = Axes{Steer: levels[steerRight] - levels[steerLeft], Throttle: levels[accelerate], Brake: levels[brake]}
	in.padDriving = held.controls
	in.padTapped = pressed.controls
	s.Axes = s.Axes.with(in.Axes)
	s.Driving |= held.controls
	s.Tapped |= pressed.controls
	return pressed != presses{}
}

func (p *seatedPad) levels(pad *Pad, all []Pad, m *Mapping) (levels [Functions]float64) {
	const nearEnd = 0.1 // of the travel
	for f := range Functions {
		travel := m.Sources[f].travel(pad, all)
		p.trusted[f] = p.trusted[f] || f.Steers() || travel <= max(nearEnd, m.PedalDeadZone) || travel >= 1-nearEnd
		if p.trusted[f] {
			levels[f] = m.Level(f, pad, all)
		}
	}
	return levels
}

// lean returns the one arrow that the standard layout's stick holds down, if any.
func (p *seatedPad) lean(pad *Pad) widget.Keys {
	x, y := pad.Levers[leftStickX], pad.Levers[leftStickY]
	push := map[widget.Keys]float64{widget.Left: -x, widget.Right: x, widget.Up: -y, widget.Down: y}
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

var menuFunctions = [Functions]widget.Keys{
	padBack: widget.Back, padAccept: widget.Accept,
	padUp: widget.Up, padDown: widget.Down, padLeft: widget.Left, padRight: widget.Right,
}

// spareButtons are second ways to do things on a standard pad. Those that act in a race give way to a binding.
var spareButtons = [...]struct {
	lever   Lever
	key     widget.Keys
	control Controls
	inRace  bool
}{
	{"LB", widget.Previous, 0, false},
	{"RB", widget.Next, 0, false},
	{"Start", widget.Back, 0, true},
	{"LB", 0, Handbrake, true},
	{"D-left", 0, SteerLeft, true},
	{"D-right", 0, SteerRight, true},
}

func meaning(levels *[Functions]float64, pad *Pad, m *Mapping) (p presses) {
	for f := range Functions {
		if levels[f] <= pressAt || f.Steers() {
			continue
		}
		p.functions |= 1 << f
		p.keys |= menuFunctions[f]
		p.controls |= Controls(1<<f) & (Rescue | Handbrake) // the others are axes
	}
	for _, spare := range spareButtons {
		if pad.Levers[spare.lever] > pressAt && (!spare.inRace || !m.racesWith(spare.lever)) {
			p.keys |= spare.key
			p.controls |= spare.control
		}
	}
	return p
}
