// Package anticipating holds four families of simulated people who see the world late, and make up for it with a feel
// for what their own steering has done since. They share no line, steering law, choice of speed or hands with the
// families of package human.
package anticipating

import (
	"ghostline/game"
	"ghostline/game/driver/human"
	"ghostline/game/driver/internal/random"
	"ghostline/internal/geom"
)

// Families returns the four families.
func Families() []human.Family {
	return []human.Family{
		family(human.Person{Family: "fuzzy", Device: human.Keys, Habits: true}, newFuzzy),
		family(human.Person{Family: "rehearsal", Device: human.Keys}, newRehearsal),
		family(human.Person{Family: "attractor", Device: human.Stick, Habits: true}, newAttractor),
		family(human.Person{Family: "risk-field", Device: human.Wheel}, newRiskField),
	}
}

// family returns the people who are of a kind and drive by a model.
func family(kind human.Person, newModel func(person) model) human.Family {
	draw := func(seed uint64) human.Person {
		skill := random.New(seed, 0).Share()
		drawn := kind
		drawn.Pace = geom.Lerp(0.7, 0.88, skill)
		drawn.TopMPS = game.Classic.TopSpeedMPS
		drawn.Start = func(seat human.Seat) human.Controller {
			p := person{course: seat.Race.Course, class: seat.Race.Class, skill: skill, traits: random.New(seed, 1), chance: random.New(seat.Seed, 2)}
			p.slides = newSlides(&p, random.New(seed, 3))
			return newController(p, seat.Car, newModel(p))
		}
		return drawn
	}
	return human.Family{Name: kind.Family, Draw: draw}
}

// mul multiplies, and keeps the CPU from fusing the product into a sum, so that a seed gives one race everywhere.
func mul(a, b float64) float64 { return float64(a * b) }
