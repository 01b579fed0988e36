// Package assist holds the beginners' aids. They change a player's input before it is sent or recorded, so the server,
// the step and replays know nothing of them. An aid never adds throttle, and takes some away whenever it steers: it
// keeps a car on the road, and wins no race.
package assist

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	gravityMPS2 = 9.81
	leadS       = 0.2  // the wheel and the tyres take about this long to answer
	rollingMPS  = 4    // below this speed, a car's direction is that of its nose
	facingRoad  = -0.2 // the cosine of the widest angle to the road at which the aids act

	// The steering aid keeps the middle of the car this far from the road's edge, and from a barrier.
	edgeM, wallM = 1.0, 2.4
	// It lets the car close on an edge over the first distance, and corrects its direction over the second.
	closeM, closeS = 3.0, 0.8
	alignM, alignS = 1.0, 0.3
	steepest       = 0.45 // the sine of the sharpest angle at which a car may cross the road
	spinDamping    = 0.35 // how much of an excess of spin is steered against
	// While it steers, the throttle is held to this share of a bend's speed and of the car's top speed.
	steeredPace, steeredTop = 0.6, 0.4
	fullHelp                = 0.08 // the change of steering at which that holds fully

	// The braking aid allows this share of a bend's speed.
	brakedPace  = 0.88
	crawlMPS    = 7 // no aid slows a car below this speed
	pedalPerMPS = 0.6

	pitApproachM = 100
)

// Aids says which aids a player has switched on.
type Aids struct {
	// Steering holds back steering that would leave the road, and adds what it takes to stay on it.
	Steering bool
	// Braking slows the car for each bend, and when it is running wide.
	Braking bool
}

// Apply returns the input that a car gets when its player gives in. It depends on its arguments alone, and allocates
// nothing once the course has its racing line. A car that is reversing, faces the wrong way or is in the pit lane is left
// to its player, and so is the steering while no control is touched.
func (a Aids) Apply(race *game.Race, s *game.State, car int, in game.Input) game.Input {
	c := &s.Cars[car]
	if a == (Aids{}) || s.Tick < game.StartTick || c.Finished() || race.PitPhase(c) != game.OnRoad {
		return in
	}
	v := look(race, c, s.Grip)
	reversing := c.Speed() < rollingMPS && in.Brake > in.Throttle || c.Speed() < -1
	if reversing || c.Nose().Dot(v.Road.Dir) < facingRoad {
		return in
	}
	bendMPS := driver.LineOf(race.Course, race.Class).LaneSpeed(c.Along+mul(v.speed, leadS), s.Grip)
	if a.Steering && in != (game.Input{}) {
		in = v.steer(in, bendMPS)
	}
	if a.Braking && c.Speed() > rollingMPS { // the brake would reverse a car that slides sideways
		in = v.brake(in, min(mul(brakedPace, bendMPS), v.runningWideMPS()))
	}
	return in
}

// view is how a car lies and moves, relative to the road.
type view struct {
	game.Bearing
	class       *game.Class
	speed, spin float64
	slant       float64 // the sine of the angle from the road's direction to the car's path
	grip        float64
	bend        float64 // the curvature of a path that runs parallel to the road, just ahead
	left, right float64 // the offsets between which the car is kept
}

func look(race *game.Race, c *game.Car, weather float64) view {
	v := view{Bearing: race.Bearing(c), class: race.Class, speed: c.Vel.Len(), spin: c.Spin}
	v.slant = v.Road.Dir.Cross(c.Nose())
	if v.speed > rollingMPS {
		v.slant = v.Road.Dir.Cross(c.Vel) / v.speed
	}
	course := race.Course
	v.grip = max(mul(weather, game.SurfaceGrip(course.SurfaceAt(&v.Road, v.Offset))), 0.1)
	road := course.CurvatureAt(c.Along + mul(v.speed, leadS))
	v.bend = road / max(1-mul(road, v.Offset), 0.45)

	soon := course.At(c.Along + mul(v.speed, closeS)) // the road may narrow
	v.left = min(max(leftmost(&v.Road), leftmost(&soon)), 0)
	v.right = max(min(rightmost(&v.Road), rightmost(&soon)), 0)
	if lane := course.Lane; lane != nil {
		if into := course.IntoLane(c.Along); into > -pitApproachM && into < lane.LimitFromM {
			entry := race.LaneOffset(&soon)
			v.left, v.right = min(v.left, entry), max(v.right, entry)
		}
	}
	return v
}

func leftmost(p *tracks.Point) float64  { return max(edgeM-p.HalfWidth, p.LeftWall+wallM) }
func rightmost(p *tracks.Point) float64 { return min(p.HalfWidth-edgeM, p.RightWall-wallM) }

// steer keeps the steering between the hardest to the left and to the right that stay on the road.
func (v *view) steer(in game.Input, bendMPS float64) game.Input {
	wanted, _, _ := in.Axes()
	steer := geom.Clamp(wanted, v.steerTowards(v.left), v.steerTowards(v.right))
	in.Steer = game.NewInput(steer, 0, 0).Steer
	help := min(math.Abs(steer-wanted)/fullHelp, 1)
	if help == 1 {
		in.Handbrake = false
	}
	if help > 0 {
		mostMPS := max(min(mul(steeredPace, bendMPS), mul(steeredTop, v.class.TopSpeedMPS)), crawlMPS)
		throttle := geom.Lerp(1, geom.Clamp(mul(mostMPS-v.speed, pedalPerMPS), 0, 1), help)
		in.Throttle = min(in.Throttle, game.NewInput(0, throttle, 0).Throttle)
	}
	return in
}

// steerTowards returns the steering that closes on an offset as fast as it can without crossing it.
func (v *view) steerTowards(offset float64) float64 {
	speed := max(v.speed, rollingMPS)
	slant := geom.Clamp((offset-v.Offset)/(closeM+mul(speed, closeS)), -steepest, steepest)
	curvature := v.bend + (slant-v.slant)/(alignM+mul(speed, alignS))
	curvature += mul(spinDamping, curvature-v.spin/speed)
	curvature -= gravityMPS2 * v.Road.Bank / max(mul(speed, speed), 50) // banking does part of the turning
	return v.class.SteerFor(curvature, speed, v.grip)
}

// runningWideMPS returns the most speed at which a car that is heading for an edge can still be turned from it.
func (v *view) runningWideMPS() float64 {
	const spareM = 1.5
	roomM, bend := v.right-v.Offset, -v.bend
	if v.slant < 0 {
		roomM, bend = v.Offset-v.left, v.bend
	}
	need := mul(v.slant, v.slant)/(2*max(roomM+spareM, spareM/2)) + bend
	return math.Sqrt(v.class.CorneringMPS2 * v.class.GripAt(v.speed) * v.grip / max(need, 1e-4))
}

// brake eases the throttle and then brakes, to keep a speed.
func (v *view) brake(in game.Input, mostMPS float64) game.Input {
	const holding = 0.4 // the throttle that is left at that speed
	pedal := holding + mul(max(mostMPS, crawlMPS)-v.speed, pedalPerMPS)
	most := game.NewInput(0, pedal, -pedal)
	in.Throttle = min(in.Throttle, most.Throttle)
	in.Brake = max(in.Brake, most.Brake)
	return in
}

// mul multiplies, and keeps the CPU from fusing the product into a sum.
func mul(a, b float64) float64 { return float64(a * b) }
