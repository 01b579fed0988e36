// Package policy is what a learned driver senses, and how its answers move the controls. Training and racing both
// use it, so the two cannot drift apart. It knows nothing of models, rewards or the racing line.
package policy

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	// Version changes whenever the meaning of a sensor or an action does.
	Version = 1
	// VersionKey is the metadata in which a model records it.
	VersionKey = "cockpit"
)

// Where each group of sensors begins in a reading. docs/research/drivers.md gives every value.
const (
	ownAt   = 0
	roadAt  = ownAt + 16
	wallsAt = roadAt + len(aheadS)*perPlace
	gatesAt = wallsAt + len(wallRays)
	carsAt  = gatesAt + len(gateRays)

	// Sensors is how many values a reading has.
	Sensors = carsAt + 2*len(lanesM) + 2*perSide
)

const (
	perPlace   = 5
	slowestMPS = 8.0 // a slower car still looks as far ahead as at this speed
	leastGrip  = 0.1
)

// aheadS is when the car would reach the places at which it reads the road, in the dry. Spacing them in time shows
// each bend as early as its braking needs.
var aheadS = [...]float64{0.2, 0.45, 0.75, 1.1, 1.5, 2, 2.6, 3.3, 4.2}

// view is a car, and where it is on the road.
type view struct {
	game.Bearing
	course *tracks.Course
	class  *game.Class
	car    *game.Car
	nose   geom.Vec
	vel    geom.Vec // along the road and across it
	speed  float64
	grip   float64 // of the weather
}

// Read fills out, which has Sensors values, for one car that is held to a speed limit. Bends, braking and the limit
// are read as shares of what the race's class can do, so that a model that has learned in one class can drive another.
func Read(out []float32, race *game.Race, s *game.State, car int, limitMPS float64) {
	c := &s.Cars[car]
	v := view{Bearing: race.Bearing(c), course: race.Course, class: race.Class, car: c, nose: c.Nose(), grip: max(s.Grip, leastGrip)}
	v.vel, v.speed = c.Vel.Local(v.Road.Dir), c.Vel.Dot(v.nose)
	v.own(out[ownAt:roadAt], limitMPS)
	v.road(out[roadAt:wallsAt])
	v.walls(out[wallsAt:gatesAt])
	v.gates(out[gatesAt:carsAt], race.GateAlong(c.Gates))
	v.cars(out[carsAt:Sensors], s.Cars)
}

// mul keeps the CPU from fusing a product into a sum, so that a reading is the same everywhere.
func mul(a, b float64) float64 { return float64(a * b) }

// soft is x near 0, and never beyond ±2.
func soft(x float64) float32 { return float32(x / math.Sqrt(1+mul(x, x/4))) }

// near is 1 at no distance, and a half at halfM.
func near(distanceM, halfM float64) float32 { return float32(halfM / (halfM + max(distanceM, 0))) }

// lost says how much of asphalt's grip is missing.
func lost(grip float64) float32 { return float32(2 * (1 - grip)) }

func (v *view) own(out []float32, limitMPS float64) {
	c, road := v.car, &v.Road
	_, throttle, brake := c.Input.Axes()
	copy(out, []float32{
		float32((v.speed - 25) / 10),
		soft(v.nose.Cross(c.Vel) / 2),
		soft(c.Spin * 1.5),
		float32(c.Wheel),
		float32(throttle - brake),
		soft(v.vel.Y / 4),
		soft(v.HeadingError * 4),
		soft(v.Offset / road.HalfWidth),
		soft((road.HalfWidth+v.Offset)/2 - 1),
		soft((road.HalfWidth-v.Offset)/2 - 1),
		lost(v.grip),
		lost(game.SurfaceGrip(v.course.SurfaceAt(road, v.Offset))),
		float32(c.Damage),
		soft(road.Slope * 8),
		soft(road.Bank * 6),
		float32(max(1-limitMPS/v.class.TopSpeedMPS, 0) * 2),
	})
}

// road reads the centre line at each place ahead: its direction, where it lies, how hard it bends, its grip and width.
func (v *view) road(out []float32) {
	speed := max(v.speed, slowestMPS)
	metresPerS := speed / math.Sqrt(v.grip)
	cornering := v.class.CorneringMPS2 * v.class.GripAt(speed)
	heading, turned, lastM := v.Road.Heading, -v.HeadingError, 0.0
	for i, seconds := range aheadS {
		aheadM := mul(seconds, metresPerS)
		p := v.at(aheadM)
		turn := geom.WrapAngle(p.Heading - heading)
		surface := game.SurfaceGrip(v.course.Track.Segments[p.Segment].Surface)
		const gravityMPS2 = 9.81
		sideways := mul(turn/(aheadM-lastM), speed*speed) - mul(gravityMPS2, p.Bank)
		heading, turned, lastM = p.Heading, turned+turn, aheadM
		to := p.Pos.Sub(v.car.Pos).Local(v.nose)

		place := out[i*perPlace:][:perPlace]
		place[0] = soft(turned * 2 / math.Sqrt(seconds+0.3))
		place[1] = soft(3 * to.Y / (to.Len() + 1))
		place[2] = soft(sideways / (cornering * v.grip * surface) / (1 + seconds/2))
		place[3] = lost(surface)
		place[4] = float32(p.HalfWidth/5 - 1.5)
	}
}

// at returns the road at a distance ahead of the car. An open road seems to run straight on past its end.
func (v *view) at(aheadM float64) tracks.Point {
	along := v.car.Along + aheadM
	p := v.course.At(along)
	if beyond := along - v.course.LengthM; beyond > 0 && !v.course.Track.Closed {
		p.Pos = p.Pos.Along(p.Dir, beyond)
	}
	return p
}
