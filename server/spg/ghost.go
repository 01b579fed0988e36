package spg

import (
	"ghostline/game"
	"ghostline/game/ghost"
	"ghostline/internal/geom"
)

// Ghost is a car's double. From Begin on, it is driven by predictions alone.
type Ghost struct {
	Of  int       // which car it doubles
	Age game.Tick // since Begin
	// OpenLoop shows the predictor the real car instead of the ghost, so that errors do not feed back.
	OpenLoop bool
	// Control is its prediction for the coming tick.
	Control game.Control

	subject  Subject
	past     *ghost.History // own, or the real car's while the ghost drives that
	own      *ghost.History // nil until the ghost first drives apart from its car
	alone    game.State     // the ghost in a world of its own, where it touches walls but no cars
	controls [1]game.Control
}

// Begin makes the ghost a copy of a car, with that car's history. The two share the Memory, which a ghost only reads.
func (g *Ghost) Begin(race *game.Race, s *game.State, car int, past *ghost.History) {
	if g.own == nil {
		g.own = new(ghost.History)
	}
	*g.own = *past
	g.begin(race, s, car, g.own)
}

// begin is Begin without a copy of the history, which is most of a race's memory. A ghost that drives the real car
// needs none, since the two have one past.
func (g *Ghost) begin(race *game.Race, s *game.State, car int, past *ghost.History) {
	g.Of, g.Age, g.past = car, 0, past
	g.alone = game.State{Tick: s.Tick, Grip: s.Grip, Cars: append(g.alone.Cars[:0], s.Cars[car])}
	g.subject = Subject{Race: race, Index: car, plan: g.subject.plan}
}

// rest lets go of the ghost's plan, which holds a copy of the driver's laps.
func (g *Ghost) rest() {
	if g.past != nil && g.subject.plan != nil {
		*g.subject.plan = ghost.Plan{}
	}
	g.past = nil
}

// Car returns the ghost's state.
func (g *Ghost) Car() *game.Car { return &g.alone.Cars[0] }

// Step moves the ghost on its Control, apart from the race.
func (g *Ghost) Step() {
	g.controls[0] = g.Control
	var traffic []game.Car
	if world := g.subject.World; world != nil {
		traffic = world.Cars
	}
	g.subject.Race.StepBehind(&g.alone, g.controls[:], traffic, g.Of)
	g.Follow(g.Car())
}

// Follow takes the state of the real car, which the ghost's Control has just driven.
func (g *Ghost) Follow(car *game.Car) {
	*g.Car() = *car
	if g.Age++; g.past == g.own { // the dispatcher adds to the real car's
		g.past.Add(car)
	}
}

// Batch asks a predictor about many ghosts at once, and reuses its memory from one call to the next.
type Batch struct {
	ghosts   []*Ghost
	subjects []*Subject
	controls []game.Control
}

// Predict sets each ghost's Control. The world gives the other cars, and the dispatcher the real histories, which
// only an open loop reads.
func (b *Batch) Predict(p Predictor, ghosts []*Ghost, world *game.State, d *Dispatcher) {
	for _, g := range ghosts {
		var driven *ghost.History
		if g.OpenLoop {
			driven = d.History(g.Of)
		}
		b.Add(g, world, driven)
	}
	b.Run(p)
}

// Add puts a ghost in the batch, with a world of its own. Only an open loop reads the real car's history.
func (b *Batch) Add(g *Ghost, world *game.State, driven *ghost.History) {
	g.subject.World, g.subject.Age, g.subject.Past = world, g.Age, g.past
	if g.OpenLoop {
		g.subject.Past = driven
	}
	b.ghosts = append(b.ghosts, g)
}

// Run sets the Control of each ghost that was added, and empties the batch.
func (b *Batch) Run(p Predictor) {
	ghosts := b.ghosts
	if len(ghosts) == 0 {
		return
	}
	b.ghosts, b.subjects, b.controls = b.ghosts[:0], b.subjects[:0], b.controls[:0]
	for _, g := range ghosts {
		b.subjects, b.controls = append(b.subjects, &g.subject), append(b.controls, game.Control{})
	}
	p.Predict(b.subjects, b.controls)
	for i, g := range ghosts {
		g.Control = b.controls[i]
		g.Control.Ghost, g.Control.Rescue = true, false
		if stop := g.Control.Vel == (geom.Vec{}); g.OpenLoop && g.Control.Mode == game.Overridden && !stop {
			// What was predicted for the real car is a change, which the ghost makes from where it is.
			from := g.subject.Car()
			g.Control.Vel = g.Car().Vel.Add(g.Control.Vel.Sub(from.Vel))
			g.Control.Heading += g.Car().Heading - from.Heading
		}
	}
}
