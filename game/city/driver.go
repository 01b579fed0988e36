package city

import (
	"math"
	"slices"

	"ghostline/game"
	"ghostline/internal/geom"
)

const (
	decideEvery   = 5 // ticks; each car has its own one of them
	decideSeconds = decideEvery * game.TickSeconds

	standingGapM = 1.6                     // between bumpers in a queue
	wideGapM     = 5.0                     // behind anything that is not traffic in its lane, to leave a way round
	stopShortM   = game.CarLengthM/2 + 1.0 // from the middle of a waiting car to the line
	askWithinM   = 4.0                     // a car asks to be admitted this far before it would have to brake

	rearAxleM = 1.3 // behind the middle of a car

	stoppedMPS = 0.3 // below this, the brake is reverse gear and no pedal holds the car
	rollMPS2   = 0.7 // what a car loses with no pedal down, at town speeds
)

// style is how traffic drives on a road with so much grip.
type style struct {
	grip                   float64
	cruiseMPS              float64
	pullMPS2, brakingMPS2  float64
	corneringMPS2, headway float64 // the headway is in seconds
}

func styleFor(grip float64) style {
	root := math.Sqrt(grip)
	return style{grip, 14 * root, 6 * root, 8 * grip, 8 * grip, 0.45 / root}
}

// safeMPS returns the speed from which a car can still stop behind something that is gapM ahead, moves at leadMPS
// and might brake at any moment. It is P. G. Gipps's rule for following a car.
func (s *style) safeMPS(gapM, leadMPS float64) float64 {
	lag := mul(s.brakingMPS2, s.headway)
	return math.Sqrt(max(mul(lag, lag)+mul(2*s.brakingMPS2, gapM)+mul(leadMPS, leadMPS), 0)) - lag
}

// stoppingM is the gap at which safeMPS starts to slow a car for something that stands.
func (s *style) stoppingM(speed float64) float64 {
	return mul(speed, s.headway) + speed*speed/(2*s.brakingMPS2)
}

// driver drives one car. It is in a lane, in a junction on its turn, or astray.
type driver struct {
	body
	control *game.Control

	lane   *lane // nil unless it is in one
	turn   *turn // at the end of that lane, or the one that it is making; nil if it is astray
	piece  int   // of the lane or turn
	alongM float64

	admitted   bool
	asked      game.Tick // when it reached the point of needing admission, or 0
	obstructed bool      // by something that is not traffic in its lane

	goal    place
	lanes   int     // that it has entered on its way there
	arriveM float64 // where in this lane its trip ends, or 0

	stood, pushed game.Tick // how long it has stood still, and how long with the throttle down
	recovery      recovery
	watch         watch
}

func (d *driver) inLane() bool { return d.lane != nil }

func (d *driver) toLineM() float64 { return d.lane.lengthM - stopShortM - d.alongM }

func (d *driver) path() *path {
	if d.inLane() {
		return &d.lane.path
	}
	return &d.turn.path
}

// enter puts a driver into a lane's order, and chooses its turn at the end.
func (c *City) enter(d *driver, at place) {
	l := at.lane
	d.lane, d.alongM, d.piece, d.asked, d.arriveM = l, at.alongM, l.pieceAt(at.alongM), 0, 0
	i := len(l.cars)
	for ; i > 0 && l.cars[i-1].alongM < d.alongM; i-- {
		l.cars[i-1].release() // it cannot go before the newcomer
	}
	l.cars = slices.Insert(l.cars, i, d)
	if d.goal.lane == l && d.goal.alongM > d.alongM {
		d.arriveM, d.goal.lane = d.goal.alongM, nil
	}
	if d.lanes++; d.goal.lane == nil || d.lanes > tripLanes {
		d.goal, d.lanes = c.drawGoal(l), 0
	}
	d.turn = c.router.firstTurn(l, d.goal.lane, c.state.Tick)
}

// track finds how far along its way a car has come, and returns the piece that it is on.
func (c *City) track(d *driver) *piece {
	for {
		pieces := d.path().pieces
		p := &pieces[d.piece]
		d.alongM = p.startM + d.car.Pos.Sub(p.from).Dot(p.dir)
		switch {
		case d.alongM <= p.endM:
			return p
		case d.piece+1 < len(pieces):
			d.piece++
		case !d.inLane():
			d.release()
			c.enter(d, place{d.turn.to, 0})
		case !d.admitted: // it was pushed, or slid, over the line
			return p
		default:
			d.lane.cars = without(d.lane.cars, d)
			d.lane, d.piece = nil, 0
			c.tally.endWait(&d.watch, c.state.Tick)
		}
	}
}

// decide sets a car's input until its next decision.
func (c *City) decide(d *driver) {
	c.grid.update(&d.body)
	speed := d.car.Vel.Dot(d.nose)
	c.tally.observe(d, speed, c.state.Tick)
	if !d.stray {
		p := c.track(d)
		offM := math.Abs(p.dir.Cross(d.car.Pos.Sub(p.from)))
		c.tally.offLaneM = max(c.tally.offLaneM, offM)
		if d.lost(p, offM) {
			c.stray(d, goalLanes{})
		}
	}
	if d.stray {
		d.control.Input = c.recover(d, speed)
	} else {
		d.control.Input = c.drive(d, speed)
	}
}

// drive returns the input of a car that is in its lane or turn.
func (c *City) drive(d *driver, speed float64) game.Input {
	if d.arriveM > 0 && d.alongM >= d.arriveM {
		d.arriveM = 0
		c.tally.trips++
	}
	v := &c.view
	c.look(v, d, speed)
	wantMPS := v.limitMPS
	d.obstructed = v.hit != nil && v.hit.stray
	if v.hit != nil {
		wantMPS = min(wantMPS, c.followMPS(v))
	}
	if d.inLane() && !d.admitted {
		wantMPS = min(wantMPS, c.style.safeMPS(d.toLineM(), 0))
		if d.obstructed {
			d.asked = 0
		} else if d.asked == 0 && d.toLineM() < c.style.stoppingM(speed)+askWithinM {
			c.ask(d)
		}
	}
	if speed < stillMPS {
		c.wait(d, v, wantMPS)
	} else {
		d.stood, d.pushed = 0, 0
	}
	return c.style.input(d.pursue(v.aim), speed, max(wantMPS, 0))
}

// followMPS returns the speed that is safe behind what a ray has hit.
func (c *City) followMPS(v *view) float64 {
	gapM := v.gapM - standingGapM
	if v.hit.stray {
		gapM = v.gapM - wideGapM
	}
	if v.hitMPS < 0 { // it is coming this way, and needs room to stop too
		return c.style.safeMPS(gapM-c.style.stoppingM(-v.hitMPS), 0)
	}
	return c.style.safeMPS(gapM, v.hitMPS)
}

// pursue returns the curvature that takes the rear axle through a point.
func (b *body) pursue(aim geom.Vec) float64 {
	to := aim.Sub(b.car.Pos).Local(b.nose)
	to.X += rearAxleM
	return 2 * to.Y / (to.Dot(to) + 0.01)
}

// input returns the controls that hold a curvature and bring a car to a speed, which is negative for reverse.
func (s *style) input(curvature, speed, wantMPS float64) game.Input {
	const responseS, engineMPS2, reverseMPS2 = 0.16, 9.5, 6.0
	steer := game.Classic.SteerFor(curvature, speed, s.grip)
	pull := (wantMPS - speed) / responseS
	// Braking must not end below stoppedMPS before the next decision, or the car would set off the other way.
	mostBraking := (math.Abs(speed)-stoppedMPS)/decideSeconds - rollMPS2
	braking := func(mps2 float64) float64 {
		return min(mps2-rollMPS2, mostBraking) / mul(game.Classic.BrakingMPS2, s.grip)
	}
	switch {
	case speed < -stoppedMPS && pull > 0:
		return game.NewInput(steer, braking(pull), 0)
	case speed > stoppedMPS && pull < -rollMPS2:
		return game.NewInput(steer, 0, braking(-pull))
	case wantMPS < -stoppedMPS && speed <= stoppedMPS:
		return game.NewInput(steer, 0, (min(-pull, s.pullMPS2)+rollMPS2)/reverseMPS2)
	case wantMPS > 2*stoppedMPS:
		return game.NewInput(steer, (min(pull, s.pullMPS2)+rollMPS2)/engineMPS2, 0)
	}
	return game.NewInput(steer, 0, 0)
}
