package policy

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
)

const (
	wallReachM, wallHalfM = 80.0, 8.0
	gateHalfM             = 10.0

	carReachM, carHalfM = 70.0, 10.0
	laneHalfM           = 2.8 // a ray sees a car fully when it passes through its middle, and not at all from here
	sideReachM          = 6.0
	perSide             = 4
)

func ray(degrees float64) geom.Vec { return geom.Dir(geom.Radians(degrees)) }

var (
	// Rays go from left to right, and are measured from the nose.
	wallRays = [...]geom.Vec{ray(-90), ray(-45), ray(-20), ray(-8), ray(0), ray(8), ray(20), ray(45), ray(90)}
	gateRays = [...]geom.Vec{ray(-30), ray(0), ray(30)}
	// Rays for cars bend with the road, since a straight one loses a car as soon as that turns in. These run ahead
	// from beside the car, and those of besideM run across the road from before and behind it.
	lanesM  = [...]float64{-5, -2.5, 0, 2.5, 5}
	besideM = [perSide - 1]float64{-game.CarLengthM, 0, game.CarLengthM}
)

// walls walks along the road once for all rays. As it goes, the left barrier cuts off rays from the left, and the
// right one from the right, so the cost is that of the walk, and a bridge overhead is never seen.
func (v *view) walls(out []float32) {
	const behindM, leastStepM, stepShare = 6.0, 3.0, 0.15
	lo, hi := 0, len(wallRays)-1
	left, right := v.barriers(-behindM)
	for aheadM := 0.0; aheadM < wallReachM && lo <= hi; aheadM += leastStepM + mul(aheadM, stepShare) {
		nextLeft, nextRight := v.barriers(aheadM)
		for ; lo <= hi && wallRays[lo].Cross(nextLeft) > 0; lo++ {
			out[lo] = 2 * near(crossing(wallRays[lo], left, nextLeft), wallHalfM)
		}
		for ; lo <= hi && wallRays[hi].Cross(nextRight) < 0; hi-- {
			out[hi] = 2 * near(crossing(wallRays[hi], right, nextRight), wallHalfM)
		}
		left, right = nextLeft, nextRight
	}
	for ; lo <= hi; lo++ {
		out[lo] = 2 * near(wallReachM, wallHalfM)
	}
}

// barriers returns where the two barriers are at a distance ahead, as the car sees them.
func (v *view) barriers(aheadM float64) (left, right geom.Vec) {
	i, _ := v.course.Index(v.car.Along + aheadM)
	p := &v.course.Points[i]
	centre, across := p.Pos.Sub(v.car.Pos).Local(v.nose), p.Dir.Right().Local(v.nose)
	return centre.Along(across, p.LeftWall), centre.Along(across, p.RightWall)
}

// crossing returns how far from the car a ray meets the edge from a to b, or that edge's nearer end if it misses.
func crossing(ray, a, b geom.Vec) float64 {
	from, to := ray.Cross(a), ray.Cross(b)
	if from == to {
		return a.Len()
	}
	return a.Lerp(b, geom.Clamp(from/(from-to), 0, 1)).Len()
}

// gates reads how far each ray runs to the next gate.
func (v *view) gates(out []float32, along float64) {
	i, _ := v.course.Index(along)
	gate := &v.course.Points[i]
	through := gate.Dir.Local(v.nose)
	distanceM := gate.Pos.Sub(v.car.Pos).Dot(gate.Dir)
	for i, ray := range gateRays {
		out[i] = 0
		if closing := ray.Dot(through); closing > 0 {
			out[i] = near(distanceM/closing, gateHalfM)
		}
	}
}

// cars reads the tangible cars nearby. Each ray keeps the strongest answer.
func (v *view) cars(out []float32, cars []game.Car) {
	clear(out)
	if v.car.Shield > 1 { // it passes through others, which is how a rescue gets it past a blocked road
		return
	}
	braking := v.class.BrakingMPS2 * v.grip * game.SurfaceGrip(v.course.Track.Segments[v.Road.Segment].Surface)
	for i := range cars {
		other := &cars[i]
		gap := v.course.Gap(v.car.Along, other.Along)
		if gap < -3*game.CarLengthM || gap > carReachM/v.grip || other == v.car || other.Intangible() {
			continue
		}
		at, _ := v.course.Index(other.Along)
		road := &v.course.Points[at]
		offset, vel := road.Dir.Cross(other.Pos.Sub(road.Pos)), other.Vel.Local(road.Dir)
		if math.Abs(gap) < 3*game.CarLengthM { // on the inside of a bend, cars are nearer than the centre line says
			gap = other.Pos.Sub(v.car.Pos).Dot(road.Dir.Add(v.Road.Dir)) / 2
		}
		if gap > game.CarLengthM/2 {
			roomM := max(gap-game.CarLengthM, 0)
			closing := max(v.vel.X-vel.X, 0)
			// The share of the brakes that it would take to stay behind.
			urgency := soft(3 * closing * (closing + 4) / (2 * braking * (roomM + 1)))
			seeAhead(out, offset-v.Offset, 2*near(roomM, carHalfM), urgency)
		}
		seeBeside(out[2*len(lanesM):], gap, offset-v.Offset, vel.Y-v.vel.Y)
	}
}

func seeAhead(out []float32, acrossM float64, nearness, urgency float32) {
	for i, lane := range lanesM {
		if cover := float32(min(2*(1-math.Abs(acrossM-lane)/laneHalfM), 1)); cover > 0 {
			out[2*i], out[2*i+1] = max(out[2*i], cover*nearness), max(out[2*i+1], cover*urgency)
		}
	}
}

func seeBeside(out []float32, gap, acrossM, driftMPS float64) {
	if acrossM > 0 {
		out, driftMPS = out[perSide:], -driftMPS
	}
	// A car that is straight ahead or behind is on neither side.
	nearness := min(math.Abs(acrossM)/game.CarWidthM, (sideReachM-math.Abs(acrossM))/(sideReachM-game.CarWidthM))
	for i, from := range besideM {
		if cover := 1 - math.Abs(gap-from)/game.CarLengthM; cover > 0 && nearness > 0 {
			out[i] = max(out[i], float32(2*cover*nearness))
			out[perSide-1] = max(out[perSide-1], soft(cover*nearness*driftMPS))
		}
	}
}
