package anticipating

import (
	"math"
	"slices"

	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/game/driver/sight"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	crawlMPS    = 6  // nobody brakes for a bend below this speed
	memoryTicks = 16 // more than the longest reaction time
	mindedCars  = 3
)

// tightestTurn returns the curvature that full lock gives.
func (v *scene) tightestTurn(speed float64) float64 {
	return min(v.class.CorneringMPS2*v.class.GripAt(speed)*v.grip/(mul(speed, speed)+1), 0.2)
}

// lagS returns how long the car's path takes to follow its wheels, which is longer on a slippery road.
func lagS(grip float64) float64 { return 0.13 / max(grip, 0.3) }

// feel is a person's rough idea of how the car answers the steering.
type feel struct {
	wheel float64
	turn  float64 // the curvature of the car's path
	slide float64 // the tangent of its slide
}

// steer follows the car through some seconds of one steering input, with the grip of a scene.
func (f *feel) steer(v *scene, input, speed, seconds float64) {
	const locksPerS = 5.5
	reach := mul(locksPerS, seconds)
	f.wheel += geom.Clamp(input-f.wheel, -reach, reach)
	// At speed, the first part of the wheel's travel does most of the turning.
	eager := mul(speed, speed) / 400
	share := f.wheel * (1 + eager) / (1 + mul(eager, math.Abs(f.wheel)))
	if v.class.Slides() {
		share = f.slideOn(v, share, seconds)
	}
	f.turn = geom.Lerp(f.turn, mul(share, v.tightestTurn(speed)), seconds/(lagS(v.grip)+mul(seconds, 0.5)))
}

// scene is what a person believes at one tick.
type scene struct {
	pose
	feel
	class   *game.Class
	speed   float64
	slipTan float64 // of the slide that was seen
	unfelt  float64 // the curvature that a slide adds, beyond what the steering accounts for
	trail   bool
	loose   bool    // the ground
	weather float64 // its share of dry grip
	grip    float64 // of the weather and the ground together
	pace    float64 // how hard the person is trying, where 1 is as usual
	towM    float64 // the offset of a slipstream that is within reach
	towed   bool    // whether there is one
	rivals  [mindedCars]sight.Rival
	count   int
}

func (v *scene) near() []sight.Rival { return v.rivals[:v.count] }

// settled returns where the car will be when the steering that it has had so far has taken effect.
func (v *scene) settled(course *tracks.Course) pose {
	const wheelReturnS = 0.04
	p := v.pose
	p.advance(course, v.turn, mul(v.speed, lagS(v.grip)+wheelReturnS+v.slideLastsS()))
	return p
}

// crowding returns how near the rivals would be to a pose some seconds from now: about 1 for each that it is on top of.
func (v *scene) crowding(p *pose, inS float64) float64 {
	sum := 0.0
	for i := range v.count {
		r := &v.rivals[i]
		apart := geom.Vec{
			X: mul(v.along+r.Gap+mul(r.Speed, inS)-p.along, 1.0/8),
			Y: mul(r.Offset+mul(r.Drift, min(inS, 0.4))-p.offset, 1/2.6),
		}
		squared := apart.Dot(apart)
		sum += 1 / (1 + mul(squared, mul(squared, squared)) + mul(squared, 0.5))
	}
	return sum
}

// threat returns the share of the brakes that it takes to stay a headway behind the cars in the way.
func (v *scene) threat(headwayS float64) float64 {
	const inTheWayM = game.CarWidthM + 0.4
	sideways := mul(v.speed, v.road.Dir.Cross(v.dir))
	most := 0.0
	for _, r := range v.near() {
		beside := r.Offset - v.offset
		soon := beside + mul(r.Drift-sideways, 0.4)
		if v.trail && r.Gap > 0 && r.Speed > max(mul(v.speed, 0.7), crawlMPS) {
			// There is no room to run abreast, so they drop back.
			most = max(most, geom.Clamp(mul(v.speed-r.Speed+2, 1.5)/max(r.Gap, 4), 0, 0.7))
		}
		if r.Gap < game.CarLengthM/2 || min(math.Abs(beside), math.Abs(soon)) > inTheWayM {
			continue
		}
		// Nobody waits behind a car that has stopped: they creep round it.
		closing := v.speed - max(r.Speed, sight.StoppedMPS)
		roomM := r.Gap - game.CarLengthM - 1.5 - mul(headwayS, v.speed)
		closing = max(closing+mul(max(1-roomM, 0), min(mul(v.speed, 0.05), 0.8)), 0)
		most = max(most, mul(closing, closing)/mul(mul(2*v.class.BrakingMPS2, v.grip), max(roomM-mul(closing, 0.25), 1)))
	}
	return most
}

// senses sees the world a reaction time late and a little wrongly, and makes up for the delay with what the person's
// own hands and feet have done since.
type senses struct {
	delay   int     // ticks
	blur    float64 // scales the errors of judgement
	memory  [memoryTicks]scene
	newest  int
	feel    feel
	turned  [memoryTicks]float64 // the running sum of the curvature felt
	gained  [memoryTicks]float64 // and of the change of speed
	present scene

	placeError, headingError, speedError random.Drift
}

func newSenses(p *person) senses {
	return senses{delay: int(game.Ticks(p.bySkill(0.29, 0.18))), blur: p.bySkill(1.3, 0.6)}
}

func (s *senses) perceive(course *tracks.Course, chance random.Source, c *game.Car, view *sight.View) *scene {
	s.remember(course, c, view)
	delay := min(s.delay, s.newest-1)
	then, now := (s.newest-delay)%memoryTicks, s.newest%memoryTicks
	v := &s.present
	*v = s.memory[then]
	v.feelAgain(s.feel)
	v.pos = v.pos.Along(v.road.Dir.Right(), mul(mul(0.6, s.blur), s.placeError.Advance(chance, 3)))
	v.dir = geom.Dir(mul(mul(0.014, s.blur), s.headingError.Advance(chance, 1.1))).World(v.dir)

	lateS := mul(float64(delay), game.TickSeconds)
	gained := s.gained[now] - s.gained[then]
	goneM := mul(max(v.speed+mul(gained, 0.5), 0), lateS)
	v.advance(course, (s.turned[now]-s.turned[then])/float64(max(delay, 1))+v.unfelt, goneM)
	v.speed = mul(max(v.speed+gained, 0), 1+mul(mul(0.035, s.blur), s.speedError.Advance(chance, 4)))
	for i := range v.count {
		r := &v.rivals[i]
		r.Gap += mul(r.Speed, lateS) - goneM
		r.Offset += mul(r.Drift, lateS)
	}
	return v
}

// remember notes what the eyes take in at this tick, and what the car is felt to do.
func (s *senses) remember(course *tracks.Course, c *game.Car, view *sight.View) {
	before := s.newest % memoryTicks
	s.newest++
	now := s.newest % memoryTicks

	seen := &s.memory[now]
	seen.pose = pose{pos: c.Pos, dir: c.Nose(), road: pointAt(course, c.Along), along: c.Along, offset: view.Offset}
	if view.Speed > sight.RollingMPS {
		seen.dir = c.Vel.Scale(1 / c.Vel.Len())
	}
	seen.class = view.Class
	seen.speed = view.PathSpeed()
	seen.slipTan = view.SlipTan()
	seen.trail = sight.Trail(course, c.Along)
	seen.loose = view.Loose == 1
	seen.weather = view.Grip
	seen.grip = mul(view.Grip, view.Surface)
	seen.towM, seen.towed = view.Tow()
	seen.mind(view)

	steer, throttle, brake := c.Input.Axes()
	s.feel.steer(seen, steer, seen.speed, game.TickSeconds)
	seen.feel = s.feel
	s.turned[now] = s.turned[before] + s.feel.turn
	push := mul(throttle, 4.5*view.Class.EngineMPS2/game.Classic.EngineMPS2) - 1 - mul(brake, mul(view.Class.BrakingMPS2, seen.grip))
	s.gained[now] = s.gained[before] + mul(push, game.TickSeconds)
}

// mind keeps the few rivals that are most pressing: those that are alongside, or soon will be.
func (v *scene) mind(view *sight.View) {
	var distances [mindedCars]float64
	v.count = 0
	for _, r := range view.Rivals[:view.Count] {
		if r.Gap < -game.CarLengthM-1 {
			continue
		}
		distance := math.Abs(r.Gap) - mul(max(view.Speed-r.Speed, 0), 1.5) + mul(math.Abs(r.Offset-view.Offset), 2)
		slot := v.count
		if slot == mindedCars {
			slot = slices.Index(distances[:], slices.Max(distances[:]))
			if distances[slot] < distance {
				continue
			}
		} else {
			v.count++
		}
		v.rivals[slot], distances[slot] = r, distance
	}
}
