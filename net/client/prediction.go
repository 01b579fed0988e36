package client

import (
	"slices"
	"time"

	"ghostline/game"
	"ghostline/internal/geom"
)

// prediction is some cars as the client expects them to be now, and what is left of its past mistakes.
type prediction struct {
	before, now game.State // the last two ticks; the screen is between them
	blends      []blend
	// The last rebase was from a truth of basedOn, when the present was rebasedAt.
	basedOn, rebasedAt game.Tick
	followed           []int // the cars that a camera is on

	subset   game.State // the cars that are being stepped
	controls []game.Control
	old      []game.Car // scratch for rebase
}

// controlFunc gives the control of a car, which is in this state, for a tick.
type controlFunc func(car int, state *game.Car, tick game.Tick) game.Control

func (p *prediction) restart(s *game.State) {
	p.before.CopyFrom(s)
	p.now.CopyFrom(s)
	p.blends = make([]blend, len(s.Cars))
}

// step predicts one more tick. The listed cars, in car order, go through the step together; the others coast.
func (p *prediction) step(race *game.Race, cars []int, drive controlFunc) {
	p.before.CopyFrom(&p.now)
	p.stepSubset(race, cars, drive)
	for i := range p.now.Cars {
		if len(cars) > 0 && cars[0] == i {
			cars = cars[1:]
		} else {
			coast(race, &p.now.Cars[i], 1)
		}
		if p.now.Cars[i].RescuedSince(&p.before.Cars[i]) {
			p.blends[i] = blend{}
		}
	}
}

func (p *prediction) stepSubset(race *game.Race, cars []int, drive controlFunc) {
	p.subset = game.State{Tick: p.now.Tick, Grip: p.now.Grip, Cars: p.subset.Cars[:0]}
	p.controls = p.controls[:0]
	for _, i := range cars {
		car := &p.now.Cars[i]
		p.subset.Cars = append(p.subset.Cars, *car)
		p.controls = append(p.controls, drive(i, car, p.now.Tick+1))
	}
	race.Step(&p.subset, p.controls)
	p.now.Tick++
	for k, i := range cars {
		p.now.Cars[i] = p.subset.Cars[k]
	}
}

// rebase predicts the listed cars' present again from a newer truth, and calls stepped after each tick. What is drawn
// at this moment does not change: the difference blends away.
func (p *prediction) rebase(race *game.Race, truth *game.State, cars []int, share float64, drive controlFunc, stepped func()) {
	p.old = p.old[:0]
	for _, i := range cars {
		p.old = append(p.old, race.Between(&p.before.Cars[i], &p.now.Cars[i], share))
		p.before.Cars[i], p.now.Cars[i] = truth.Cars[i], truth.Cars[i]
	}
	present := p.now.Tick
	p.basedOn, p.rebasedAt = truth.Tick, present
	p.now.Tick, p.now.Grip = truth.Tick, truth.Grip
	for p.now.Tick < present {
		for _, i := range cars {
			p.before.Cars[i] = p.now.Cars[i]
		}
		p.stepSubset(race, cars, drive)
		stepped()
	}
	for k, i := range cars {
		old, b := &p.old[k], &p.blends[i]
		car := race.Between(&p.before.Cars[i], &p.now.Cars[i], share)
		switch {
		case car.RescuedSince(old):
			*b = blend{}
		case car.Pos != old.Pos || car.Vel != old.Vel || car.Heading != old.Heading:
			leastS := quickS
			if slices.Contains(p.followed, i) {
				leastS = gentleS
			}
			b.restart(b.offset().Add(old.Pos).Sub(car.Pos), old.Vel.Sub(car.Vel), geom.WrapAngle(b.heading+old.Heading-car.Heading), leastS)
		}
	}
}

// car returns car i as it is drawn, a share of the way through the present tick.
func (p *prediction) car(race *game.Race, i int, share float64) game.Car {
	car := race.Between(&p.before.Cars[i], &p.now.Cars[i], share)
	if b := &p.blends[i]; b.active() {
		car.Pos, car.Heading = car.Pos.Add(b.offset()), geom.WrapAngle(car.Heading+b.heading)
		car.Along = race.Spot(&car).Along
	}
	return car
}

func (p *prediction) fade(elapsed time.Duration) {
	for i := range p.blends {
		p.blends[i].advance(min(elapsed, stall))
	}
}
