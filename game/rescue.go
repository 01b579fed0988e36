package game

import (
	"math"

	"ghostline/internal/geom"
)

const (
	// RescueShieldTicks is how long other cars pass through one that has been put back on the road.
	RescueShieldTicks = 2 * TicksPerSecond
	parkedShield      = 2 // renewed on every tick, so it runs out as soon as the driver is back
	rescueClearM      = 5.0
	rescueRows        = 8

	// A parking car keeps this far inside the road's edge, and a finisher first rolls on at this speed.
	roadsideM, coolDownMPS = 1.3, 16.0
)

// rescue puts a car back at its last gate, on the nearest free spot at or behind it. That can never gain ground.
func (r *Race) rescue(cars []Car, i int) {
	c := &cars[i]
	c.Shield = RescueShieldTicks
	along := r.GateAlong(c.Gates - 1)
	if c.Gates == 0 { // it has no gate yet: where it is, or the last slot if it has gone further back
		along = r.Course.StartM + geom.Clamp(r.ProgressM(c), -r.formation(len(cars)).backM(len(cars)-1), -poleBackM)
	}
	if r.PitPhase(c) != OnRoad { // it stays in the lane, or a rescue would be a way round the limit
		r.Place(c, along, r.LaneOffset(new(r.Course.At(along))))
		return
	}
	for row := range rescueRows {
		along := along - float64(rescueClearM*float64(row))
		for _, side := range [...]float64{0, -0.5, 0.5} {
			r.Place(c, along, float64(side*r.Course.At(along).HalfWidth))
			if r.clear(cars, i, rescueClearM) {
				return
			}
		}
	}
}

// clear reports whether no other car is within a distance of car i.
func (r *Race) clear(cars []Car, i int, withinM float64) bool {
	for j := range cars {
		if j != i && r.ground.Close(&cars[i], &cars[j], withinM) {
			return false
		}
	}
	return true
}

// lowerShield makes a car tangible again, once its time is up and it is inside no other.
func lowerShield(g Ground, cars []Car, i int) {
	c := &cars[i]
	if c.Shield == 0 {
		return
	}
	for j := range cars {
		if c.Shield == 1 && j != i && g.Close(c, &cars[j], CarDiagonalM) && Overlap(c, &cars[j]) {
			return
		}
	}
	c.Shield--
}

// pullOver drives a car that has no driver. It is part of the step, so every client predicts it exactly.
func (r *Race) pullOver(c *Car, grip float64) Input {
	const lookS, minLookM, creepMPS, arrivedM = 0.45, 6, 4, 0.7
	at, speed := r.Bearing(c), c.Speed()
	ahead := r.Course.At(c.Along + max(minLookM, float64(speed*lookS)))
	offset := math.Copysign(ahead.HalfWidth-roadsideM, at.Offset)
	wantMPS := creepMPS * 1.0
	switch {
	case c.Finished() && r.Course.Track.Closed:
		offset, wantMPS = float64(offset*0.4), float64(coolDownMPS*grip*SurfaceGrip(r.Course.SurfaceAt(&ahead, 0)))
	case c.Finished() || math.Abs(at.Offset) > at.Road.HalfWidth-roadsideM-arrivedM || math.Abs(at.HeadingError) > 1:
		wantMPS = 0
	}
	if r.PitPhase(c) != OnRoad {
		offset = r.LaneOffset(&ahead)
	}
	aim := ahead.Beside(offset).Sub(c.Pos).Local(c.Nose())
	steer := r.Class.SteerFor(2*aim.Y/(aim.Dot(aim)+1), speed, grip)
	switch {
	case speed < -1:
		return NewInput(0, 1, 0)
	case wantMPS == 0 && speed < 1:
		return Input{} // the brake would now reverse
	}
	excess := speed - wantMPS
	return NewInput(steer, geom.Clamp(-excess/2, 0, 1), geom.Clamp(excess/3, 0, 1))
}

// runOut stops a finisher short of an open road's end, which is too near for the brakes of a fast car or a wet one.
// The car was moving at was. A classic car in the dry is left to its brakes, as stored replays need.
func (r *Race) runOut(c *Car, was geom.Vec) {
	if r.Class == Classic && r.Rain == 0 {
		return
	}
	leftM := max(r.Course.LengthM-CarLengthM-c.Along, 0)
	// Slowing evenly, the square of the speed falls in step with the distance that is left.
	stepM := float64(was.Len() * TickSeconds)
	if leftM <= stepM {
		c.limitSpeed(0)
	} else if stepM > 0 {
		c.limitSpeed(float64(was.Len() * math.Sqrt(1-stepM/leftM)))
	}
}

// Between returns the car a share t of the way from one state to a later one, for drawing. Across a rescue it
// gives the later state, so that the car is not smeared along the road. Along, which needs a road, is the later one.
func Between(from, to *Car, t float64) Car {
	c := *to
	if to.RescuedSince(from) {
		return c
	}
	c.Pos, c.Vel = from.Pos.Lerp(to.Pos, t), from.Vel.Lerp(to.Vel, t)
	c.Heading = geom.WrapAngle(from.Heading + float64(geom.WrapAngle(to.Heading-from.Heading)*t))
	c.Spin, c.Wheel = geom.Lerp(from.Spin, to.Spin, t), geom.Lerp(from.Wheel, to.Wheel, t)
	return c
}

// Between is the function of that name for a car on the race's road, whose Along it blends too.
func (r *Race) Between(from, to *Car, t float64) Car {
	c := Between(from, to, t)
	if !to.RescuedSince(from) {
		c.Along = r.Course.Wrap(from.Along + float64(r.Course.Gap(from.Along, to.Along)*t))
	}
	return c
}

// RescuedSince reports whether the car has been rescued since an earlier state.
func (c *Car) RescuedSince(earlier *Car) bool { return c.Shield > max(earlier.Shield, parkedShield) }

// JustRescued reports, to a Referee, whether the tick under review has rescued the car.
func (c *Car) JustRescued() bool { return c.Shield == RescueShieldTicks }
