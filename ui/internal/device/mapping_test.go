package device

import (
	"encoding/json"
	"maps"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/ui/internal/widget"
)

// desk is a player's devices, read 50 times a second.
type desk struct {
	devices  []Pad
	mappings Mappings
	pads     pads
	now      time.Duration
}

func (d *desk) plug(model string, levers map[Lever]float64) {
	d.devices = append(d.devices, Pad{ID: ebiten.GamepadID(len(d.devices)), Model: model, Name: "The " + model, Levers: levers})
}

func (d *desk) frame() (s State) {
	d.now += 20 * time.Millisecond
	for _, pad := range d.devices {
		pad.Levers = maps.Clone(pad.Levers)
		s.Pads = append(s.Pads, pad)
	}
	d.pads.merge(&s, &d.mappings)
	return s
}

func (d *desk) set(device int, lever Lever, value float64) State {
	d.devices[device].Levers[lever] = value
	return d.frame()
}

// bind moves a lever through some values, holding each, and binds it to a function of the first device.
func (d *desk) bind(t *testing.T, f Function, device int, lever Lever, path ...float64) Source {
	t.Helper()
	const holdFrames = 25
	var c Capture
	c.Watch(d.frame().Pads, d.now)
	for i, value := range path {
		for range holdFrames {
			source, done := c.Watch(d.set(device, lever, value).Pads, d.now)
			if !done {
				continue
			}
			if i < len(path)-1 {
				t.Fatalf("%v was bound at %v of %v", f, value, path)
			}
			m := d.mappings.Of(&d.devices[0])
			m.Bind(f, source)
			if err := d.mappings.Set(&d.devices[0], m); err != nil {
				t.Fatal(err)
			}
			return source
		}
	}
	t.Fatalf("%v was not bound by %v", f, path)
	return Source{}
}

func TestAnyPedalGivesNothingAtRestAndAllWhenPressed(t *testing.T) {
	for name, c := range map[string]struct {
		first      float64 // as it reads before it is touched
		path       []float64
		rest, full float64
	}{
		"rests at -1":           {-1, []float64{-0.5, 1, -1}, -1, 1},
		"rests at +1":           {1, []float64{0.5, -1, 0.98}, 1, -1},
		"half of a shared axis": {0.01, []float64{-0.4, -1, 0}, 0, -1},
		"short of both ends":    {0.8, []float64{0, -0.7, 0.8}, 0.8, -0.7},
		"0 until it moves":      {0, []float64{0.97, 0.3, -1, 1}, 1, -1},
		"an axis with no steps": {0, []float64{1, 0}, 0, 1},
	} {
		t.Run(name, func(t *testing.T) {
			var d desk
			d.plug("wheel", map[Lever]float64{"axis 0": 0.03, "axis 1": c.first, "button 0": 1})
			if got := d.bind(t, accelerate, 0, "axis 1", c.path...); got.Rest != c.rest || got.Full != c.full {
				t.Errorf("found %+v", got)
			}
			for _, share := range []float64{1, 0, 0.525, 0.04} {
				got := d.set(0, "axis 1", c.rest+share*(c.full-c.rest)).Axes.Throttle
				if want := max(share-0.05, 0) / 0.95; math.Abs(got-want) > 1e-9 {
					t.Errorf("at %v of its travel it gives %v", share, got)
				}
			}
		})
	}
}

func TestAWheelWithSeparatePedalsDrivesOneCar(t *testing.T) {
	var d desk
	d.plug("wheel", map[Lever]float64{"axis 0": 0, "button 4": 0, "button 5": 0})
	d.plug("pedals", map[Lever]float64{"axis 0": 0, "button 0": 0})
	d.frame()
	if s := d.set(0, "button 4", 1); s.UnknownPad != "The wheel" || s.Seats[0].HasPad {
		t.Errorf("before it is set up, a press gives %+v", s)
	}
	d.bind(t, steerLeft, 0, "axis 0", 0.25, 0) // inverted, and with full lock at a quarter of its turn
	d.bind(t, steerRight, 0, "axis 0", -0.25, 0.01)
	d.bind(t, accelerate, 1, "axis 0", 1, 0)
	d.bind(t, brake, 1, "axis 0", -1, 0)
	d.bind(t, ActionOf(0, Handbrake).Function(), 0, "button 4", 0, 1, 0)
	d.bind(t, padBack, 0, "button 5", 1, 0)

	d.set(0, "axis 0", -0.6)
	d.set(1, "axis 0", -1)
	s := d.set(0, "button 4", 1)
	if in := s.Seat(0, 2); in.Axes != (Axes{Steer: 1, Brake: 1}) || in.Driving != Handbrake || s.PadButton(0, ActionOf(0, Handbrake)) != "Button 4" {
		t.Errorf("it gives %+v", in)
	}
	if s := d.set(1, "button 0", 1); s.Seats[1].HasPad || s.UnknownPad != "" {
		t.Errorf("the pedals pass for a player: %+v", s)
	}
	if s := d.set(0, "button 5", 1); s.Pressed != widget.Back {
		t.Errorf("the button for going back presses %b", s.Pressed)
	}
	data, err := json.Marshal(d.mappings.Stored())
	var stored []StoredMapping
	if err != nil || json.Unmarshal(data, &stored) != nil {
		t.Fatal(err)
	}
	if read, err := ParseMappings(stored); read != d.mappings || err != nil {
		t.Errorf("%s is read as %+v, with %v", data, read[0], err)
	}
	d.devices = d.devices[:1]
	if s := d.frame(); s.Axes.Brake != 0 {
		t.Errorf("unplugged pedals give %+v", s.Axes)
	}
}

func TestAReboundStandardButtonDoesOneThingInARace(t *testing.T) {
	handbrake := ActionOf(0, Handbrake).Function()
	for lever, keys := range map[Lever]widget.Keys{"B": 0, "Start": 0, "X": 0, "A": widget.Accept, "D-left": widget.Left} {
		d := desk{devices: []Pad{reading{}.pad()}}
		d.devices[0].Levers[lever] = 0
		d.bind(t, handbrake, 0, lever, 1, 0)
		d.frame()
		if s := d.set(0, lever, 1); s.Driving != Handbrake || s.Pressed != keys || s.ToggleCamera {
			t.Errorf("%s gives %+v", lever, s)
		}
		if *d.mappings.Unusual() != (Mappings{}) {
			t.Error("a study would keep it")
		}
	}
}

func TestAStandardLeverIsBoundByNameAndNotByNumber(t *testing.T) {
	var c Capture
	var found Source
	for _, pulled := range []float64{0, 0.2, 1, 0} {
		pad := reading{throttle: pulled}.pad()
		pad.Levers["axis 5"] = 2*pulled - 1
		found, _ = c.Watch([]Pad{pad}, 0)
	}
	if found.Lever != "RT" {
		t.Errorf("found %+v", found)
	}
}

func TestALeverThatCannotBeUsedIsNamedAndSkipped(t *testing.T) {
	for cause, entry := range map[string]map[string]Source{
		"no such action": {"boost": button("A")},
		"no such axis":   {"brake": button("axis -1")},
		"apart":          {"brake": {Lever: "axis 1"}},
	} {
		entry["horn"] = button("button 2")
		ms, err := ParseMappings([]StoredMapping{{Mapping{Model: "wheel", PedalDeadZone: 7}, entry}})
		want := Mapping{Model: "wheel", PedalDeadZone: MaxDeadZone, Sources: [Functions]Source{padHorn: button("button 2")}}
		if ms[0] != want || err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%v is read as %+v, with %v", entry, ms[0], err)
		}
	}
}

func TestAMappingBeyondTheLimitIsRefusedAndLosesNoOther(t *testing.T) {
	var ms Mappings
	for i := range maxMappings + 1 {
		before := ms
		pad := &Pad{Model: strings.Repeat("x", i+1)}
		err := ms.Set(pad, Mapping{Model: pad.Model, Curved: true})
		if full := i == maxMappings; (err != nil) != full || (ms == before) != full {
			t.Fatalf("mapping %d gives %v", i, err)
		}
	}
}
