package device

import (
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/game"
	"ghostline/ui/internal/widget"
)

// reading is a standard pad at one moment.
type reading struct {
	id                              ebiten.GamepadID
	down                            Lever
	stickX, stickY, throttle, brake float64
}

const buttonA Lever = "A"

func (r reading) pad() Pad {
	levers := map[Lever]float64{leftStickX: r.stickX, leftStickY: r.stickY, "RT": r.throttle, "LT": r.brake}
	if r.down != "" {
		levers[r.down] = 1
	}
	return Pad{ID: r.id, Model: "xbox", Standard: true, Levers: levers}
}

func (p *pads) frame(readings ...reading) (s State) {
	for _, r := range readings {
		s.Pads = append(s.Pads, r.pad())
	}
	p.merge(&s, &Mappings{})
	return s
}

func adopted() *pads {
	p := &pads{}
	p.frame(reading{})
	p.frame(reading{down: buttonA})
	return p
}

func TestAPadCountsOnlyFromItsFirstPress(t *testing.T) {
	var p pads
	stuck := reading{id: 1, down: buttonA, stickX: 1, throttle: 1}
	for range 2 {
		if s := p.frame(stuck, reading{id: 2}); s.Held != 0 || s.Axes != (Axes{}) {
			t.Fatalf("a device that nobody touched gives %+v", s)
		}
	}
	if s := p.frame(stuck, reading{id: 2, down: buttonA}); s.Pressed != widget.Accept || s.Axes != (Axes{}) {
		t.Errorf("the first press gives %+v", s)
	}
	if s := p.frame(stuck, reading{id: 2, down: buttonA}); s.Pressed != 0 || s.Held != widget.Accept {
		t.Errorf("holding it gives %+v", s)
	}
}

func TestAnUnpluggedPadLetsGoAndCanComeBack(t *testing.T) {
	p := adopted()
	if s := p.frame(); !s.PadLost || s.Axes != (Axes{}) || p.frame().PadLost {
		t.Errorf("unplugging gives %+v", s)
	}
	p.frame(reading{id: 7})
	if s := p.frame(reading{id: 7, down: buttonA, throttle: 1}); s.Axes.Throttle != 1 {
		t.Errorf("plugged in again, it gives %+v", s)
	}
}

func TestLeversRestAtNoughtAndReachTheirEnds(t *testing.T) {
	var d Driver
	p := &pads{}
	p.frame(reading{throttle: 0.5})
	for _, step := range []struct {
		reading
		want game.Input
	}{
		{reading{down: buttonA, stickX: 0.12, throttle: 0.5, brake: 0.03}, game.Input{}},
		{reading{stickX: -1, brake: 1}, game.NewInput(-1, 0, 1)},
		{reading{stickX: 0.15 + 0.85/4, throttle: 0.05 + 0.95/4}, game.NewInput(0.125, 0.25, 0)},
	} {
		d.SetAxes(p.frame(step.reading).Axes)
		expect(t, &d, step.want)
	}
}

func TestAShakyStickPressesAnArrowOnce(t *testing.T) {
	p, presses := adopted(), 0
	for _, y := range []float64{0.3, 0.62, 0.58, 0.63, 0.5, 0.9, 0.1, 0.7} {
		switch p.frame(reading{stickX: 0.4, stickY: y}).Pressed {
		case widget.Down:
			presses++
		case 0:
		default:
			t.Errorf("at %v another arrow was pressed", y)
		}
	}
	if presses != 2 {
		t.Errorf("two pushes pressed %d times", presses)
	}
}

func TestTwoPadsKeepASeatEachThroughUnplugging(t *testing.T) {
	var p pads
	first, second, third := reading{id: 5, stickX: -1}, reading{id: 2, stickX: 1}, reading{id: 9, throttle: 1}
	pressed := func(r reading) reading { r.down = buttonA; return r }
	p.frame(second, first)
	if s := p.frame(second, pressed(first)); s.Seats[0].Axes.Steer != -1 || s.Seats[1] != (SeatInput{}) {
		t.Errorf("one pad gives %+v", s.Seats)
	}
	if s := p.frame(pressed(second), first); s.Seats[0].Axes.Steer != -1 || s.Seats[1].Axes.Steer != 1 {
		t.Errorf("two pads give %+v", s.Seats)
	}
	if s := p.frame(second, third); !s.PadLost || s.Seats[0] != (SeatInput{}) || s.Seats[1].Axes.Steer != 1 || s.Axes.Steer != 1 {
		t.Errorf("without the first, they give %+v", s)
	}
	if s := p.frame(second, pressed(third)); s.Seats[0].Axes.Throttle != 1 || s.Seats[1].Axes != (Axes{Steer: 1}) {
		t.Errorf("with another in its place, they give %+v", s.Seats)
	}
}

func TestFourPadsDriveFourCarsAndAFifthWaits(t *testing.T) {
	var p pads
	var all []reading
	for id := range ebiten.GamepadID(Seats + 1) {
		all = append(all, reading{id: id})
	}
	p.frame(all...)
	for i := range all {
		all[i].down = [...]Lever{"RB", "Y", "LB", "D-left", "D-right"}[i]
	}
	s := p.frame(all...)
	for seat, want := range [Seats]Controls{Handbrake, Rescue, Handbrake, SteerLeft} {
		if got := s.Seat(seat, Seats); got.Driving != want || got.Tapped != want {
			t.Errorf("seat %d has %+v", seat, got)
		}
	}
	if s.Driving&SteerRight != 0 {
		t.Error("the fifth pad drives")
	}
}

func TestTheThirdPlayerBorrowsTheKeysOfAFirstWithAPad(t *testing.T) {
	s := strike(Bindings{}, ebiten.KeyW, ebiten.KeyArrowDown)
	s.Pads = []Pad{reading{down: "Y"}.pad()}
	adopted().merge(&s, &Mappings{})
	for seats, want := range map[int][Seats]Controls{
		1: {Throttle | Brake | Rescue},
		2: {Throttle | Rescue, Brake},
		3: {Rescue, Brake, Throttle},
		4: {Rescue, Brake, Throttle, 0},
	} {
		for seat := range want {
			if got := s.Seat(seat, seats).Driving; got != want[seat] {
				t.Errorf("seat %d of %d has %b", seat, seats, got)
			}
		}
	}
}
