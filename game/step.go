package game

import (
	"math"

	"ghostline/tracks/geom"
)

// Step advances s by one tick, with one control for each car. Its result depends on its arguments alone, and it
// allocates only when something touches.
func (r *Race) Step(s *State, controls []Control) {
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
	var nearWall []int
	for i := range s.Cars {
		if r.move(&s.Cars[i], &controls[i], s.Grip) {
			nearWall = append(nearWall, i)
		}
	}
	r.ground.collide(s.Cars, nearWall, r.Damage)
	for i := range s.Cars {
		c := &s.Cars[i]
		from := c.Along
		r.settle(c)
		r.passGates(c, from, s.Tick)
	}
	for i := range s.Cars {
		r.lowerShield(s.Cars, i)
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
	c.Input, c.Mode, c.Ghosted = control.clamped(), control.Mode, control.Ghost
	c.Scrape, c.Bump = max(c.Scrape, 1)-1, max(c.Bump, 1)-1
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

// move lets a car travel for a tick as if it were alone, and reports whether it may then be touching a wall.
func (r *Race) move(c *Car, control *Control, grip float64) (nearWall bool) {
	was := c.Vel
	if c.Mode == Overridden {
		c.override(control)
	} else {
		spot := r.Spot(c)
		c.drive(&spot, grip)
		c.Heading += float64(c.Spin * TickSeconds)
	}
	if r.Damage {
		c.dragDamage()
	}
	if r.Course.Lane != nil {
		r.serve(c, was)
	}
	c.Pos = c.Pos.Along(c.Vel, TickSeconds)
	spot := r.keepInside(c)
	return spot.WallM < carDiagonalM/2+wallMarginM && spot.WallM < reach(c.Nose(), spot.ToWall)+wallMarginM
}

func (c *Car) override(control *Control) {
	// A predictor may give anything; a car takes only numbers.
	if size := control.Vel.Len() + math.Abs(control.Heading); size < 1e6 {
		c.Spin = geom.Clamp(geom.WrapAngle(control.Heading-c.Heading)*TicksPerSecond, -maxHitSpin, maxHitSpin)
		c.Vel, c.Heading = control.Vel, control.Heading
		c.limitSpeed(TopSpeedMPS)
	}
}

// keepInside is the last guard against tunnelling: the middle of a car never gets beyond a barrier.
func (r *Race) keepInside(c *Car) Spot {
	const clearanceM = 0.3
	spot := r.Spot(c)
	for tries := 0; tries < 2 && spot.WallM < clearanceM; tries++ { // twice, for a corner between two walls
		c.Pos = c.Pos.Along(spot.ToWall, spot.WallM-clearanceM)
		spot = r.Spot(c)
	}
	return spot
}

// settle finds where a car has ended up, and rounds its state.
func (r *Race) settle(c *Car) {
	c.Along = r.keepInside(c).Along
	c.Heading = geom.WrapAngle(c.Heading)
	c.quantise()
}
