package driver

import (
	"fmt"
	"slices"
	"strings"

	"ghostline/game"
	"ghostline/game/driver/human"
	"ghostline/game/driver/human/anticipating"
	"ghostline/game/driver/human/heldout"
	"ghostline/game/driver/internal/random"
	"ghostline/game/driver/sight"
)

// fieldPace is that of the people whom the driver "human-like" draws. With people of any pace, a third of a field
// would still be on its way when the race ends.
const fieldPace = 0.85

// Families returns every family of simulated people, with the held-out ones last.
func Families() []human.Family {
	return slices.Concat(human.Families(), anticipating.Families(), heldout.Families())
}

// FamilyNamed returns one of Families.
func FamilyNamed(name string) (human.Family, error) {
	var names []string
	for _, family := range Families() {
		if family.Name == name {
			return family, nil
		}
		names = append(names, family.Name)
	}
	return human.Family{}, fmt.Errorf("there is no family of human-like drivers called %.60q; use %s", name, strings.Join(names, ", "))
}

// namedPeople returns how a spec draws a car's person, or nil if it is not a human-like driver's.
func namedPeople(spec string) (draw func(random.Source) human.Person, err error) {
	if spec == "human-like" {
		return func(d random.Source) human.Person { return random.Pick(d, Families()...).AtPace(d.Uint64(), fieldPace) }, nil
	}
	name, ok := strings.CutPrefix(spec, "human-like:")
	if !ok {
		return nil, nil
	}
	family, err := FamilyNamed(name)
	if err != nil {
		return nil, err
	}
	return func(d random.Source) human.Person { return family.Draw(d.Uint64()) }, nil
}

// NewPerson seats a simulated person. Like every built-in driver, they recover from crashes and make pit stops.
// The seat's seed decides their noise and their mistakes.
func NewPerson(person human.Person, seat Seat) Driver {
	seed := random.New(seat.random().Uint64(), 1).Uint64()
	controller := person.Start(human.Seat{Race: seat.Race, Car: seat.Car, Seed: seed, Line: LineOf(seat.Race.Course, seat.Race.Class)})
	topMPS := mul(person.TopMPS, seat.Race.Class.TopSpeedMPS/game.Classic.TopSpeedMPS)
	return withPitStops(&seated{seat: seat, controller: controller}, seat, person.Pace, topMPS)
}

// seated runs a person's controller once for each tick of the race, and takes over after a crash.
type seated struct {
	seat       Seat
	controller human.Controller
	clock      clock
	recovery   recovery
	view       sight.View
	last       game.Input
}

func (d *seated) Drive(s *game.State) (game.Input, error) {
	passed := d.clock.advance(s.Tick)
	if s.Tick < game.StartTick || s.Cars[d.seat.Car].Finished() {
		return game.Input{}, nil
	}
	d.view.Look(d.seat.Race, s, d.seat.Car)
	for range passed {
		d.last = d.tick(s)
	}
	return d.last, nil
}

func (d *seated) tick(s *game.State) game.Input {
	in := d.controller.Control(s, &d.view)
	steer, _, _ := in.Axes()
	if steer == 0 { // a car that backs off has to swing one way
		steer = -d.view.Offset
	}
	if help, troubled := d.recovery.recover(d.seat.Race.Course, &d.view, steer, 1); troubled {
		return help
	}
	return forwards(in, d.view.Speed)
}

func (d *seated) Close() error { return nil }

// forwards lets go of the brake before it would put the car into reverse.
func forwards(in game.Input, speed float64) game.Input {
	if speed < stuckMPS {
		in.Brake = 0
	}
	return in
}
