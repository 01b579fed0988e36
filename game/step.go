package game

import (
	"math"

	"ghostline/internal/geom"
)

// Step advances s by one tick, with one control for each car. Its result depends on its arguments alone, and it
// allocates only when something touches.
func (r *Race) Step(s *State, controls []Control) { r.StepBehind(s, controls, s.Cars, -1) }

// StepBehind is Step for cars that stand apart from a race, such as a ghost beside its car. They touch none of the
// traffic, but get its slipstream, except from traffic[self].
func (r *Race) StepBehind(s *State, controls []Control, traffic []Car, self int) {
	s.Tick++
	if s.Tick <= StartTick {
		for i := range s.Cars {
			s.Cars[i].waitOnGrid(controls[i].Input)
		}
		return
	}
	for i := range s.Cars {
		r.obey(s, i, &controls[i])
	}
	if r.Class.HasSlipstream() {
		r.draft(s.Cars, controls, traffic, self)
	}
	var nearWall []int
	reached := make([]float64, 0, MaxCars) // each car's new Along, on the stack
	for i := range s.Cars {
		along, near := r.move(&s.Cars[i], &controls[i], s.Grip)
		reached = append(reached, along)
		if near {
			nearWall = append(nearWall, i)
		}
	}
	for _, group := range collide(r.ground, r.Class, s.Cars, nearWall, r.Damage) {
		for _, i := range group {
			reached[i] = s.Cars[i].keepInside(r.ground).Along
		}
	}
	for i := range s.Cars {
		c := &s.Cars[i]
		from := c.Along
		c.settle(reached[i])
		r.passGates(c, from, s.Tick)
		if r.Referee != nil {
			*c = r.Referee.Review(*c, from, s.Tick)
		}
	}
	for i := range s.Cars {
		lowerShield(r.ground, s.Cars, i)
	}
}

// Roam is Step on any ground and without a race: cars move and collide in the same way, but there is no start, gate,
// slipstream, damage or finish. Rescue and parking need a road, so they are left to the caller.
func Roam(g Ground, k *Class, s *State, controls []Control) {
	s.Tick++
	var nearWall []int
	for i := range s.Cars {
		c := &s.Cars[i]
		c.record(&controls[i])
		c.accelerate(g, k, &controls[i], s.Grip)
		// In a square corner, a car's nose can touch a wall that is not the nearest.
		if c.travel(g).WallM < CarDiagonalM/2+wallMarginM {
			nearWall = append(nearWall, i)
		}
	}
	collide(g, k, s.Cars, nearWall, false)
	for i := range s.Cars {
		c := &s.Cars[i]
		c.settle(c.keepInside(g).Along)
	}
	for i := range s.Cars {
		lowerShield(g, s.Cars, i)
	}
}

// waitOnGrid lets a driver rev the engine and turn the wheels before the start.
func (c *Car) waitOnGrid(in Input) {
	c.Input = in.clamped()
	steer, _, _ := c.Input.Axes()
	c.turnWheel(steer)
	c.quantise()
}

// obey records a control in its car, and does what it asks besides driving.
func (r *Race) obey(s *State, i int, control *Control) {
	c := &s.Cars[i]
	asksRescue := control.Rescue && !c.Input.Rescue
	c.record(control)
	switch {
	case c.Finished() || c.Mode == Parked:
		c.Mode, c.Ghosted, c.Shield = Parked, false, parkedShield
		c.Input = r.pullOver(c, s.Grip)
	case asksRescue && c.Shield <= 1:
		r.rescue(s.Cars, i)
	}
	if r.Course.Lane != nil {
		r.obeyLane(c, s.Grip)
	}
	if c.Ghosted {
		c.GhostTicks++
	}
}

// record notes a tick's control in its car, and counts down the last contacts.
func (c *Car) record(control *Control) {
	c.Input, c.Mode, c.Ghosted = control.clamped(), control.Mode, control.Ghost
	c.Scrape, c.Bump = max(c.Scrape, 1)-1, max(c.Bump, 1)-1
	c.Stutter = max(c.Stutter, 1) - 1
}

// move lets a car travel for a tick as if it were alone. It returns how far along the road the car then is, and
// whether it may be touching a wall.
func (r *Race) move(c *Car, control *Control, grip float64) (along float64, nearWall bool) {
	was := c.Vel
	c.accelerate(r.ground, r.Class, control, grip)
	if r.Damage {
		c.dragDamage()
	}
	if r.Course.Lane != nil {
		r.serve(c, was)
	}
	if c.Finished() && !r.Course.Track.Closed {
		r.runOut(c, was)
	}
	spot := c.travel(r.ground)
	return spot.Along, spot.WallM < CarDiagonalM/2+wallMarginM && spot.WallM < Reach(c.Nose(), spot.ToWall)+wallMarginM
}

// accelerate changes a car's velocity and heading for a tick.
func (c *Car) accelerate(g Ground, k *Class, control *Control, grip float64) {
	if c.Mode == Overridden {
		c.override(control, k.capMPS)
		return
	}
	spot := g.Spot(c.Pos, c.Along)
	c.drive(k, &spot, grip)
	c.Heading += float64(c.Spin * TickSeconds)
}

func (c *Car) travel(g Ground) Spot {
	c.Pos = c.Pos.Along(c.Vel, TickSeconds)
	return c.keepInside(g)
}

func (c *Car) override(control *Control, capMPS float64) {
	// A predictor may give anything; a car takes only numbers.
	if size := control.Vel.Len() + math.Abs(control.Heading); size < 1e6 {
		c.Spin = geom.Clamp(geom.WrapAngle(control.Heading-c.Heading)*TicksPerSecond, -maxHitSpin, maxHitSpin)
		c.Vel, c.Heading = control.Vel, control.Heading
		c.limitSpeed(capMPS)
	}
}

// keepInside is the last guard against tunnelling: the middle of a car never gets beyond a barrier.
func (c *Car) keepInside(g Ground) Spot {
	const clearanceM = 0.3
	spot := g.Spot(c.Pos, c.Along)
	for tries := 0; tries < 2 && spot.WallM < clearanceM; tries++ { // twice, for a corner between two walls
		c.Pos = c.Pos.Along(spot.ToWall, spot.WallM-clearanceM)
		spot = g.Spot(c.Pos, c.Along)
	}
	return spot
}

// settle notes where a car has ended up, and rounds its state.
func (c *Car) settle(along float64) {
	c.Along = along
	c.Heading = geom.WrapAngle(c.Heading)
	c.quantise()
}
