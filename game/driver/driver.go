// Package driver gives cars their inputs: scripted and learned racers, simulated people and outside programs. A driver
// sees only the state, and acts only through an Input, as a player does. The package knows nothing of networks, drawing
// or training.
package driver

import (
	"fmt"
	"slices"
	"strings"

	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/internal/geom"
)

// Driver drives one car for one race. It is not safe for concurrent use.
type Driver interface {
	// Drive is called once a tick, also during the countdown. Ticks may now and then skip or repeat, as they do in
	// a client's predicted states. It neither changes nor keeps s.
	Drive(s *game.State) (game.Input, error)
	// Close frees whatever the driver holds. It may be called more than once.
	Close() error
}

// Seat says which car a driver has.
type Seat struct {
	Race *game.Race
	Car  int
	Nth  int    // of the cars that one client drives, from 0
	Seed uint64 // the race's: each car draws its own numbers from it
	Live bool   // the race runs against the clock, so Drive must not wait
	// LimitsMPS, if any, holds a scripted or learned driver to these speeds, which are evenly spaced from the road's
	// beginning to its end.
	LimitsMPS []float64
	// Limit, if set, stands for LimitsMPS, and gives the limit of the moment.
	Limit func() (mps float64)
	// Cancel, once closed, ends any wait in Drive. It may be nil.
	Cancel <-chan struct{}
}

func (s Seat) random() random.Source { return random.New(s.Seed, uint64(s.Car)) }

// mul multiplies, and keeps the CPU from fusing the product into a sum, so that a seed gives one race everywhere.
func mul(a, b float64) float64 { return float64(a * b) }

// Builtins returns the spec of every driver that needs no file or program, without the single families of people.
func Builtins() []string {
	specs := []string{"scripted", "scripted:easy", "scripted:medium", "scripted:hard", "human-like", "learned"}
	for _, style := range ShippedStyles() {
		specs = append(specs, "learned:"+style)
	}
	return specs
}

// IsBuiltin reports whether a spec is one of Builtins, or names a family of people.
func IsBuiltin(spec string) bool {
	draw, _ := namedPeople(spec)
	return draw != nil || slices.Contains(Builtins(), spec)
}

// Check reports whether New would take a spec, without starting anything.
func Check(spec string) error {
	_, err := parse(spec, game.Classic)
	return err
}

// New returns the driver that a spec names: one of Builtins, human-like:FAMILY, onnx:FILE or exec:COMMAND.
func New(spec string, seat Seat) (Driver, error) {
	start, err := parse(spec, seat.Race.Class)
	if err != nil {
		return nil, err
	}
	return start(seat)
}

func parse(spec string, class *game.Class) (start func(Seat) (Driver, error), err error) {
	if command, ok := strings.CutPrefix(spec, "exec:"); ok {
		words, err := findProgram(command)
		return func(seat Seat) (Driver, error) { return startProgram(words, seat) }, err
	}
	if skill, ok := namedSkill(spec); ok {
		return func(seat Seat) (Driver, error) {
			d := newScripted(skill(seat.random()), seat)
			return withPitStops(d, seat, geom.Lerp(easyPace, hardPace, d.skill), d.style.topMPS), nil
		}, nil
	}
	if models, err := namedModels(spec, class); len(models) > 0 || err != nil {
		return func(seat Seat) (Driver, error) {
			model := models[(seat.Seed+uint64(seat.Car))%uint64(len(models))]
			return withPitStops(newLearned(model, seat), seat, hardPace, seat.Race.Class.TopSpeedMPS), nil
		}, err
	}
	if draw, err := namedPeople(spec); draw != nil || err != nil {
		return func(seat Seat) (Driver, error) { return NewPerson(draw(seat.random()), seat), nil }, err
	}
	return nil, fmt.Errorf("there is no driver called %.60q; use %s, human-like:FAMILY, onnx:FILE or exec:COMMAND", spec, strings.Join(Builtins(), ", "))
}
