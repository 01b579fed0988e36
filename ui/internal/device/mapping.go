package device

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"ghostline/internal/geom"
)

const (
	// MaxDeadZone is the largest share of a lever's travel that can be ignored.
	MaxDeadZone = 0.5
	// maxMappings is how many kinds of device can be set up.
	maxMappings = 16
	// leastTravel is how far a lever must go to be bound: 45° on a wheel that turns 900°.
	leastTravel = 0.1
)

// Function is something that a pad's lever can be bound to: the car's controls in their order, and then the rest.
type Function int

const (
	accelerate Function = iota
	brake
	steerLeft
	steerRight
)

// The functions that are not a car's controls, and the number of all functions. From padAccept on, they do nothing in a race.
const (
	padCamera Function = controlCount + iota
	padGraph
	padHorn
	padBack
	padAccept
	padUp
	padDown
	padLeft
	padRight
	Functions
)

var functionNames = [Functions]struct{ stored, shown string }{
	{"accelerate", "Accelerate"}, {"brake", "Brake, reverse"}, {"left", "Steer left"}, {"right", "Steer right"},
	{"rescue", "Rescue"}, {"handbrake", "Handbrake"},
	{"camera", "Camera"}, {"network_graph", "Network graph"}, {"horn", "Horn"},
	{"back", "Pause, go back"}, {"choose", "Choose"},
	{"menu_up", "Menu up"}, {"menu_down", "Menu down"}, {"menu_left", "Menu left"}, {"menu_right", "Menu right"},
}

// String returns the function's name in the settings file.
func (f Function) String() string { return functionNames[f].stored }

// Label names the function for the player.
func (f Function) Label() string { return functionNames[f].shown }

// Steers reports whether the function is one side of the steering.
func (f Function) Steers() bool { return f == steerLeft || f == steerRight }

// Source is one way of moving a lever, from where it rests to where it counts in full. So it serves for a button, for
// either half of a wheel or of two pedals that share an axis, and for a pedal that rests at either end. Its zero
// value is no lever.
type Source struct {
	Lever Lever   `json:"lever"`
	Rest  float64 `json:"rest"`
	Full  float64 `json:"full"`
	Model string  `json:"device,omitempty"` // of the device that has the lever, if another: pedals may have a plug of their own
}

func button(lever Lever) Source { return Source{Lever: lever, Full: 1} }

// Name names the lever for the player.
func (s Source) Name() string {
	switch {
	case s.Lever == "":
		return "–"
	case s.Lever.isStick():
		return string(s.Lever[:len("LS")])
	}
	return strings.ToUpper(string(s.Lever[:1])) + string(s.Lever[1:])
}

// Direction is "+" or "−" for an axis, and otherwise empty.
func (s Source) Direction() string {
	switch {
	case !s.Lever.isAxis():
		return ""
	case s.Full < s.Rest:
		return "−"
	}
	return "+"
}

func (s Source) clashes(other Source) bool {
	return s.Lever == other.Lever && s.Model == other.Model && s.Direction() == other.Direction()
}

// travel returns how far the lever is from rest, from 0 to 1. A lever that is not plugged in is at rest.
func (s Source) travel(own *Pad, all []Pad) float64 {
	if s.Model != "" {
		i := slices.IndexFunc(all, func(p Pad) bool { return p.Model == s.Model })
		if i < 0 {
			return 0
		}
		own = &all[i]
	}
	value, present := own.Levers[s.Lever]
	if !present {
		return 0
	}
	return geom.Clamp((value-s.Rest)/(s.Full-s.Rest), 0, 1)
}

// Mapping says how one kind of device drives a car and works the menus.
type Mapping struct {
	Model string `json:"device"`
	Name  string `json:"name"`
	// A worn stick or pedal does not come back to exactly where it began, so this share of its travel is ignored.
	SteerDeadZone float64 `json:"steering_dead_zone"`
	PedalDeadZone float64 `json:"pedal_dead_zone"`
	// Curved makes small corrections finer, which suits a stick and not a wheel.
	Curved  bool              `json:"curved_steering"`
	Sources [Functions]Source `json:"-"`
}

var standardMapping = Mapping{
	SteerDeadZone: 0.15, PedalDeadZone: 0.05, Curved: true,
	Sources: [Functions]Source{
		button("RT"), button("LT"), {Lever: leftStickX, Full: -1}, {Lever: leftStickX, Full: 1}, button("Y"), button("RB"),
		button("X"), button("Back"), button("L3"),
		button("B"), button("A"), button("D-up"), button("D-down"), button("D-left"), button("D-right"),
	},
}

// DefaultMapping returns the mapping of a device that has not been set up. Without the standard layout, it is empty.
func DefaultMapping(pad *Pad) Mapping {
	m := Mapping{SteerDeadZone: 0.02, PedalDeadZone: standardMapping.PedalDeadZone}
	if pad.Standard {
		m = standardMapping
	}
	m.Model = pad.Model
	m.Name = pad.Name
	return m
}

// Bind gives a source to a function. If another function had it, that takes this one's old source, and is returned.
// A race's function and a menu's may share a source, since they are never used together.
func (m *Mapping) Bind(f Function, s Source) (other Function, swapped bool) {
	if s.Model == m.Model {
		s.Model = ""
	}
	for g := range Functions {
		apart := f < padBack && g > padBack || f > padBack && g < padBack
		if g != f && !apart && s.Lever != "" && s.clashes(m.Sources[g]) {
			m.Sources[g] = m.Sources[f]
			other, swapped = g, true
		}
	}
	m.Sources[f] = s
	return other, swapped
}

// racesWith reports whether a lever does something in a race.
func (m *Mapping) racesWith(lever Lever) bool {
	return slices.ContainsFunc(m.Sources[:padAccept], func(s Source) bool { return s.Lever == lever && s.Model == "" })
}

// Level returns what a function gives, from 0 to 1, once its dead zone and curve are applied.
func (m *Mapping) Level(f Function, own *Pad, all []Pad) float64 {
	const steerCurve = 1.5
	travel := m.Sources[f].travel(own, all)
	switch {
	case !f.Steers():
		return beyond(travel, m.PedalDeadZone)
	case m.Curved:
		return math.Pow(beyond(travel, m.SteerDeadZone), steerCurve)
	}
	return beyond(travel, m.SteerDeadZone)
}

// beyond stretches what lies outside a dead zone over 0 to 1.
func beyond(value, deadZone float64) float64 { return min(max(value-deadZone, 0)/(1-deadZone), 1) }

// Mappings holds the devices that the player has set up, the latest first. Its zero value is none.
type Mappings [maxMappings]Mapping

// Of returns a device's mapping.
func (ms *Mappings) Of(pad *Pad) Mapping {
	for i := range ms {
		if ms[i].Model == pad.Model && ms[i] != (Mapping{}) {
			return ms[i]
		}
	}
	return DefaultMapping(pad)
}

// Set keeps a device's mapping, unless it is the default one.
func (ms *Mappings) Set(pad *Pad, m Mapping) error {
	kept := ms.where(func(old *Mapping) bool { return old.Model != pad.Model })
	if m != DefaultMapping(pad) {
		kept = slices.Insert(kept, 0, m)
	}
	if len(kept) > maxMappings {
		return fmt.Errorf("%d kinds of device are set up already; restore the defaults of one", maxMappings)
	}
	*ms = Mappings{}
	copy(ms[:], kept)
	return nil
}

func (ms *Mappings) where(keep func(*Mapping) bool) []Mapping {
	return slices.DeleteFunc(slices.Clone(ms[:]), func(m Mapping) bool { return m == Mapping{} || !keep(&m) })
}

// Unusual returns only the mappings of devices without the standard layout, which would otherwise do nothing.
func (ms *Mappings) Unusual() *Mappings {
	var unusual Mappings
	copy(unusual[:], ms.where(func(m *Mapping) bool {
		return !slices.ContainsFunc(m.Sources[:], func(s Source) bool { return s.Lever.isStandard() })
	}))
	return &unusual
}

// borrows reports whether a device's levers are part of another's mapping.
func (ms *Mappings) borrows(pad *Pad) bool {
	for i := range ms {
		if slices.ContainsFunc(ms[i].Sources[:], func(s Source) bool { return s.Model != "" && s.Model == pad.Model }) {
			return true
		}
	}
	return false
}

// StoredMapping is a mapping as the settings file has it.
type StoredMapping struct {
	Mapping
	Levers map[string]Source `json:"levers"`
}

// Stored returns the mappings as the settings file has them.
func (ms *Mappings) Stored() (stored []StoredMapping) {
	for _, m := range ms.where(func(*Mapping) bool { return true }) {
		levers := map[string]Source{}
		for f, s := range m.Sources {
			if s.Lever != "" {
				levers[Function(f).String()] = s
			}
		}
		stored = append(stored, StoredMapping{m, levers})
	}
	return stored
}

// ParseMappings is the reverse of Stored. It skips each entry that it cannot use, and its error names the first.
func ParseMappings(stored []StoredMapping) (ms Mappings, problem error) {
	if len(stored) > maxMappings {
		problem = fmt.Errorf("only the first %d pads are kept", maxMappings)
		stored = stored[:maxMappings]
	}
	for i, entry := range stored {
		m := &ms[i]
		*m = entry.Mapping
		m.SteerDeadZone = geom.Clamp(m.SteerDeadZone, 0, MaxDeadZone)
		m.PedalDeadZone = geom.Clamp(m.PedalDeadZone, 0, MaxDeadZone)
		for _, name := range slices.Sorted(maps.Keys(entry.Levers)) {
			if err := m.parse(name, entry.Levers[name]); err != nil {
				problem = cmp.Or(problem, fmt.Errorf("%.30q of %.40q is skipped: %w", name, m.Name, err))
			}
		}
	}
	return ms, problem
}

func (m *Mapping) parse(name string, s Source) error {
	f := slices.IndexFunc(functionNames[:], func(n struct{ stored, shown string }) bool { return n.stored == name })
	switch {
	case f < 0:
		return errors.New("there is no such action")
	case !s.Lever.exists():
		return errors.New("there is no such axis or button")
	case math.Abs(s.Rest) > 1 || math.Abs(s.Full) > 1 || math.Abs(s.Full-s.Rest) < leastTravel:
		return fmt.Errorf("rest and full must be from -1 to 1, and at least %g apart", leastTravel)
	}
	m.Sources[f] = s
	return nil
}
