// Package heldout holds the families of simulated people on which predictors are given their final scores. No predictor
// may be trained, tuned or chosen on them, and whoever works on one should not read this package. They share no line,
// perception, steering law or hands with the other families, and were written without sight of any predictor.
//
// Each borrows an idea from the work that it names, and not its equations or fitted values. A change to how they drive
// changes every published score, so a test pins their races.
package heldout

import (
	"ghostline/game"
	"ghostline/game/driver/human"
	"ghostline/game/driver/internal/random"
	"ghostline/internal/geom"
)

// Families returns the held-out families.
func Families() []human.Family {
	return []human.Family{
		family("exemplar", human.Keys, true, newExemplar),
		family("oscillator", human.Keys, false, newOscillator),
		family("optic-flow", human.Stick, false, newOpticFlow),
		family("minimum-jerk", human.Wheel, true, newMinimumJerk),
	}
}

func family(name string, device human.Device, habits bool, newStyle func(*player) style) human.Family {
	draw := func(seed uint64) human.Person {
		const practiceStream, natureStream, luckStream, tailStream = 20, 21, 22, 23
		practice := random.New(seed, practiceStream).Share()
		start := func(seat human.Seat) human.Controller {
			p := newPlayer(seat, practice, random.New(seed, natureStream), random.New(seat.Seed, luckStream))
			p.tail = newTail(p, device, random.New(seed, tailStream))
			p.style = newStyle(p)
			return p
		}
		pace := geom.Lerp(0.64, 0.8, practice)
		return human.Person{Family: name, Device: device, Habits: habits, Pace: pace, TopMPS: game.Classic.TopSpeedMPS, Start: start}
	}
	return human.Family{Name: name, HeldOut: true, Draw: draw}
}

// mul multiplies, and keeps the CPU from fusing the product into a sum, so that a seed gives one race everywhere.
func mul(a, b float64) float64 { return float64(a * b) }
