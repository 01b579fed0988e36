package client

import (
	"time"

	"ghostline/game"
	"ghostline/tracks/geom"
)

const (
	// An error fades as a critically damped spring, so that neither a drawn car's place nor its speed jumps.
	fadeRate = 9.0 // 1/s
	// maxFadeMPS keeps even a large error from moving a car by 0.1 m in a frame at 60 Hz.
	maxFadeMPS = 5.0
	// maxFadeMPS2 keeps a rival who brakes unforeseen from being jerked back: it is 1 m/s in a frame at 60 Hz.
	maxFadeMPS2 = 60.0
	// An error beyond maxHiddenM would be on screen for many seconds, and is corrected at once instead.
	maxHiddenM = 25.0
	fadeStep   = 5 * time.Millisecond
)

// prediction is some cars as the client expects them to be now, and what is left of its past mistakes.
type prediction struct {
	before, now game.State // the last two ticks; the screen is between them
	errors      []fading
	drawn       []game.Car // scratch for rebase
}

// fading is how far from its prediction a car is drawn.
type fading struct {
	offset, rate geom.Vec
	heading      float64
}

func (p *prediction) restart(s *game.State) {
	p.before.CopyFrom(s)
	p.now.CopyFrom(s)
	if p.errors == nil {
		p.errors = make([]fading, len(s.Cars))
	}
}

func (p *prediction) step(race *game.Race, controls []game.Control) {
	p.before.CopyFrom(&p.now)
	race.Step(&p.now, controls)
	for i := range p.errors {
		if p.now.Cars[i].RescuedSince(&p.before.Cars[i]) {
			p.errors[i] = fading{}
		}
	}
}

// rebase predicts the present again from a newer truth, by calling step for each tick between. What is drawn at this
// moment does not change: the difference becomes an error that fades.
func (p *prediction) rebase(race *game.Race, truth *game.State, share float64, step func()) {
	p.drawn = p.drawn[:0]
	for i := range p.errors {
		p.drawn = append(p.drawn, p.car(race, i, share))
	}
	present := p.now.Tick
	for p.restart(truth); p.now.Tick < present; {
		step()
	}
	for i := range p.errors {
		old, car := &p.drawn[i], race.Between(&p.before.Cars[i], &p.now.Cars[i], share)
		e := &p.errors[i]
		e.offset, e.heading = old.Pos.Sub(car.Pos), geom.WrapAngle(old.Heading-car.Heading)
		e.rate = e.rate.Add(old.Vel.Sub(car.Vel))
		if e.offset.Len() > maxHiddenM || car.RescuedSince(old) {
			*e = fading{}
		}
	}
}

// car returns car i as it is drawn, a share of the way through the present tick.
func (p *prediction) car(race *game.Race, i int, share float64) game.Car {
	car := race.Between(&p.before.Cars[i], &p.now.Cars[i], share)
	if e := &p.errors[i]; *e != (fading{}) {
		car.Pos, car.Heading = car.Pos.Add(e.offset), geom.WrapAngle(car.Heading+e.heading)
		car.Along = race.Spot(&car).Along
	}
	return car
}

func (p *prediction) fade(elapsed time.Duration) {
	for left := min(elapsed, stall); left > 0; left -= fadeStep {
		for i := range p.errors {
			p.errors[i].fade(min(left, fadeStep).Seconds())
		}
	}
}

func (e *fading) fade(seconds float64) {
	pull := e.offset.Scale(-fadeRate*fadeRate).Along(e.rate, -2*fadeRate)
	e.rate = e.rate.Along(pull, seconds*maxFadeMPS2/max(pull.Len(), maxFadeMPS2))
	if speed := e.rate.Len(); speed > maxFadeMPS {
		e.rate = e.rate.Scale(maxFadeMPS / speed)
	}
	e.offset = e.offset.Along(e.rate, seconds)
	e.heading -= e.heading * fadeRate * seconds
	if e.offset.Len()+e.rate.Len()+max(e.heading, -e.heading) < 1e-5 {
		*e = fading{}
	}
}
