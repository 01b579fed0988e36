package ghost

import (
	"math"
	"slices"

	"ghostline/game"
	"ghostline/game/ghost/sense"
)

// Pilot runs a model for any number of cars, in batches. One value serves one goroutine.
//
// Give it each tick of a driver with Watch. When a ghost takes over, call TakeOver. Then, in each tick, call Ask for
// every ghost, Decide once, and each plan's Input.
type Pilot struct {
	// OnExample, if set, is given each forecaster's input once its outcome is known. It is for training.
	OnExample func(car int, f Forecaster, input []float32, outcome Forecast)

	model   *Model
	scene   sense.Scene
	hands   sense.Hands
	summary sense.Summary
	scratch []float32 // a forecaster's input
	output  [ForecasterOutputs]float32

	asked   []*Plan
	in, out []float32
	failure error // since the last Decide
}

// NewPilot returns a pilot for a model.
func NewPilot(model *Model) *Pilot { return &Pilot{model: model} }

// Plan is what a Pilot keeps for one ghost.
type Plan struct {
	briefing Briefing
	race     *game.Race
	last     game.Input // the driver's
	// What the driver was doing: backing up or turning round, or nothing at all.
	manoeuvre, away bool

	age          game.Tick
	car          *game.Car // when it last asked
	steer, pedal float64
}

// TakeOver begins a plan from the end of a car's history.
func (p *Pilot) TakeOver(plan *Plan, race *game.Race, world *game.State, car int, h *History) {
	now := h.Ago(0)
	plan.race, plan.last = race, now.Input
	plan.manoeuvre, plan.away = p.model.Adapts() && Manoeuvring(race, now), Away(h, world.Tick)
	if err := p.Brief(&plan.briefing, race, world, car, h); err != nil {
		p.failure = err
	}
}

// Ask tells the pilot where a ghost is, so many ticks after it took over. It stands in for world.Cars[index]. The car
// must stay as it is until Decide.
func (p *Pilot) Ask(plan *Plan, world *game.State, index int, car *game.Car, age game.Tick) {
	plan.age = age
	if age%sense.EveryTicks != 0 {
		return
	}
	plan.car, p.asked = car, append(p.asked, plan)
	p.scene.Look(plan.race, world, index, car)
	if !p.model.Adapts() {
		p.in = plan.briefing.AppendBasic(p.in, &p.scene, car, age)
		return
	}
	from := len(p.in)
	p.in = plan.briefing.Append(p.in, &p.scene, car, age)
	p.scratch = AppendRoadInput(p.scratch[:0], p.in[from:])
	if err := p.model.forecasters[Road].Run(p.scratch, p.output[:], 1); err != nil {
		p.failure = err
	}
	forecast := plan.briefing.Road.Apply(p.output[:])
	p.in = append(p.in, forecast[:]...)
}

// Decide runs the model once, for all the ghosts that are due a decision. After an error their plans are of no use.
func (p *Pilot) Decide() error {
	asked, in, err := p.asked, p.in, p.failure
	p.asked, p.in, p.failure = p.asked[:0], p.in[:0], nil
	if err != nil || len(asked) == 0 {
		return err
	}
	outputs := sense.Outputs
	if p.model.Adapts() {
		outputs = Outputs
	}
	p.out = slices.Grow(p.out[:0], len(asked)*outputs)[:len(asked)*outputs]
	if err := p.model.policy.Run(in, p.out, len(asked)); err != nil {
		return err
	}
	for i, plan := range asked {
		if !p.model.Adapts() {
			plan.steer, plan.pedal = sense.Decide(p.out[i*outputs:], plan.car)
			continue
		}
		answer := Weigh(in[i*Inputs:], p.out[i*outputs:])
		steer, pedal := sense.Decide(answer[:], plan.car)
		steer, pedal = plan.briefing.hedge(steer, pedal, plan.age)
		plan.steer, plan.pedal = steer, plan.briefing.launch(pedal, plan.age)
	}
	return nil
}

// Input returns what the ghost does in the coming tick.
func (plan *Plan) Input(car *game.Car) game.Input {
	const manoeuvreTicks = 35 // how long a manoeuvre goes on, as a rule
	switch {
	case plan.manoeuvre && plan.age < manoeuvreTicks:
		return game.Input{Steer: plan.last.Steer, Throttle: plan.last.Throttle, Brake: plan.last.Brake}
	case plan.away || Lost(plan.race, car):
		return game.Input{}
	}
	return sense.Input(plan.steer, plan.pedal, plan.briefing.Handbrake(plan.age), car)
}

// Away reports whether a driver has left their car standing for a second. A guess would then only do harm.
func Away(h *History, tick game.Tick) bool {
	const stoodTicks = game.TicksPerSecond
	standing := func(c *game.Car) bool { return c.Vel.Len() < 1 && c.Input.Throttle == 0 }
	return standing(h.Ago(0)) && standing(h.Ago(stoodTicks)) && tick > game.StartTick+stoodTicks
}

// Lost reports whether a car faces too far from the road's direction to drive on.
func Lost(race *game.Race, car *game.Car) bool {
	const lostRad = 1.3
	astray := race.Bearing(car).HeadingError
	if race.Class.Slides() && car.Speed() > 0 { // in a slide it is the path that counts
		astray -= car.Slip()
	}
	return math.Abs(astray) > lostRad
}

// Manoeuvring reports whether a car is being backed up or turned round.
func Manoeuvring(race *game.Race, car *game.Car) bool {
	speed := car.Speed()
	return speed < -1 || speed < 1 && car.Input.Brake > car.Input.Throttle || Lost(race, car)
}
