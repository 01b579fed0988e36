// Package sense is what the learned ghost sees and does: the numbers that go into its model, and the input that its
// answer means. Training and racing share it. It knows nothing of models. docs/research/ghost.md lists the numbers.
//
// Each is scaled to about -1..1, and changes smoothly with the car's state, because training follows its slope.
package sense

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/geom"
)

// EveryTicks is how long the ghost holds each decision.
const EveryTicks = 5

// Every model's input begins with NowSize numbers about the present, then pastSize about the driver's last 10 s.
const (
	NowSize  = carSize + roadSize + trafficSize
	pastSize = ageSize + handsSize + habitsSize
	Inputs   = NowSize + pastSize
	// Outputs are the turn of the steering wheel, and both pedals as one number: throttle above 0 and brake below.
	Outputs = 2
)

// TurnScale is how much of a full lock a model's first output is worth.
const TurnScale = 0.4

// Decide returns the steering and the pedal that a model's answer asks of a car.
func Decide(answer []float32, car *game.Car) (steer, pedal float64) {
	return car.Wheel + TurnScale*float64(answer[0]), float64(answer[1])
}

// Input returns the input that holds a decision. The brake never reverses the car: a ghost does not manoeuvre.
func Input(steer, pedal float64, handbrake bool, car *game.Car) game.Input {
	if car.Speed() < 1 {
		pedal = max(pedal, 0)
	}
	in := game.NewInput(steer, pedal, -pedal)
	in.Handbrake = handbrake
	return in
}

// Scene is a race at one moment, as a ghost sees it.
type Scene struct {
	race   *game.Race
	line   *driver.Line
	bends  bends
	limits game.Limits
	grip   float64
	tick   game.Tick
	rivals []rival
}

// Look takes in the weather, and the tangible cars around one that stands in for world.Cars[self].
func (s *Scene) Look(race *game.Race, world *game.State, self int, car *game.Car) {
	if s.race != race {
		s.race, s.limits = race, race.Class.Limits
		s.line, s.bends = driver.LineOf(race.Course, race.Class), courseBends.Of(race.Course, findBends)
	}
	s.grip, s.tick = world.Grip, world.Tick
	s.findRivals(world, self, car)
}

// Now appends the NowSize numbers that depend on the car's present state.
func (s *Scene) Now(to []float32, car *game.Car, usual *Usual) []float32 {
	at := s.race.Bearing(car)
	f := numbers(to)
	s.car(&f, car, &at, usual)
	s.road(&f, car, &at, usual)
	s.traffic(&f, car, &at)
	return f
}

// numbers is a model's input while it is being written.
type numbers []float32

// add keeps every number within reach of what training saw, whatever has happened to the car.
func (f *numbers) add(values ...float64) {
	const limit = 4
	for _, v := range values {
		*f = append(*f, float32(geom.Clamp(v, -limit, limit)))
	}
}

// near is 1 at no distance, and fades to a half at scale.
func near(distance, scale float64) float64 { return 1 / (1 + distance*distance/(scale*scale)) }

// soft is x while that is small, and levels off at ±2.
func soft(x float64) float64 { return x / math.Sqrt(1+x*x/4) }

func (s *Scene) scaledSpeed(speed float64) float64 { return speed/(0.375*s.limits.TopSpeedMPS) - 1.6 }

// asClassic scales a speed by the top speeds, so that one model knows it in every class.
func (s *Scene) asClassic(speed float64) float64 {
	return speed * (game.Classic.TopSpeedMPS / s.limits.TopSpeedMPS)
}

const carSize = 18

func (s *Scene) car(f *numbers, car *game.Car, at *game.Bearing, usual *Usual) {
	vel, onRoad := car.Vel.Local(car.Nose()), car.Vel.Local(at.Road.Dir)
	onLine := s.line.Offset(car.Along)
	f.add(
		s.scaledSpeed(vel.X), vel.Y/2, car.Spin*1.5, car.Spin*vel.X/(0.8*s.limits.CorneringMPS2), car.Wheel*1.5, car.Damage,
		at.Offset/4, (at.Offset-onLine)/4, (at.Offset-usual.offset(onLine))/2, onRoad.Y/3, at.HeadingError*5,
		2*near(max(at.Road.HalfWidth-at.Offset, 0), 2), 2*near(max(at.Road.HalfWidth+at.Offset, 0), 2),
		2*near(at.Road.RightWall-at.Offset, 2.5), 2*near(at.Offset-at.Road.LeftWall, 2.5),
		at.Road.HalfWidth/4-1.7, at.Road.Slope*10, at.Road.Bank*8,
	)
}

const roadSize = 2 + 6 + 4*2 + 3 + 7 + 3

// road describes the road by the time until the car gets there, which is what a driver's timing goes by.
func (s *Scene) road(f *numbers, car *game.Car, at *game.Bearing, usual *Usual) {
	course, speed := s.race.Course, max(car.Vel.Len(), 5)
	in := func(seconds float64) float64 { return car.Along + speed*seconds }
	surface := func(along float64) float64 {
		i, _ := course.Index(along)
		return s.grip * game.SurfaceGrip(course.Track.Segments[course.Points[i].Segment].Surface)
	}
	grip := surface(car.Along)
	f.add(4*(1-grip), 4*(1-surface(in(1))))

	// Bends count by the share of the grip that they would take at this speed.
	load := func(curvature float64) float64 {
		share := curvature * speed * speed / (s.limits.CorneringMPS2 * grip * s.race.Class.GripAt(speed))
		return 2 * share / math.Sqrt(1+share*share/2)
	}
	fromS, fromHeading := 0.0, at.Road.Heading
	for _, toS := range [...]float64{0.15, 0.3, 0.55, 0.9, 1.4, 2.1} {
		i, t := course.Index(in(toS))
		heading := geom.Lerp(course.Points[i].Heading, course.Points[i+1].Heading, t)
		f.add(load(geom.WrapAngle(heading-fromHeading) / (speed * (toS - fromS))))
		fromS, fromHeading = toS, heading
	}
	onLine := s.line.Offset(car.Along)
	for _, seconds := range [...]float64{0.1, 0.3, 0.6, 1.1} {
		f.add(load(s.line.Curvature(in(seconds))), (s.line.Offset(in(seconds))-onLine)/(4*seconds))
	}
	// The steering that would take the car to the driver's usual place, a little and a long way ahead.
	for _, seconds := range [...]float64{0.35, 0.6, 1} {
		road := course.At(in(seconds) + 2)
		aim := road.Beside(usual.offset(s.line.Offset(in(seconds) + 2))).Sub(car.Pos).Local(car.Nose())
		f.add(1.5 * s.race.Class.SteerFor(2*aim.Y/(aim.Dot(aim)+1), speed, grip))
	}
	for i, seconds := range [...]float64{0, 0.2, 0.4, 0.6, 0.85, 1.2, 1.8} {
		limit := s.line.SpeedWithGrip(in(seconds), s.grip)
		f.add(4 * (speed/limit - 0.8))
		if i%2 == 0 && i < 6 {
			f.add(math.Tanh((speed - usual.pace*limit) / 3))
		}
	}
}
