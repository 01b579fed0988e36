package human

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/game/driver/sight"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

const memoryTicks = 21 // more than the longest delay

// eyes turns what is so into what a person believes.
type eyes struct {
	delay       game.Tick
	anticipates bool    // they carry what they saw on to the present
	foresight   float64 // the share that they foresee of what that misses of their own car, since they caused it
	byNose      float64 // 0..1: how far they take the car to be going where it points

	seen [memoryTicks]sight.View
	now  game.Tick
}

// drawEyes returns eyes that leave no more than mostBlindS of their delay unanticipated.
func drawEyes(d random.Source, delayS, mostBlindS float64) eyes {
	e := eyes{anticipates: d.Chance(0.6), byNose: geom.Clamp(d.Between(-1, 1.3), 0, 1)}
	if e.anticipates {
		e.foresight = max(d.Between(0.2, 1), 1-mostBlindS/max(delayS, game.TickSeconds))
	} else {
		delayS = min(delayS, mostBlindS)
	}
	e.delay = game.Ticks(delayS)
	return e
}

// blindS returns the part of the delay that slows a correction.
func (e *eyes) blindS() float64 {
	if e.anticipates {
		return mul(e.delay.Seconds(), mul(0.7, 1-e.foresight))
	}
	return e.delay.Seconds()
}

// behindS returns how far behind the car the person believes it to be.
func (e *eyes) behindS() float64 {
	if e.anticipates {
		return 0
	}
	return e.delay.Seconds()
}

func (e *eyes) perceive(course *tracks.Course, present, belief *sight.View) {
	e.seen[e.now%memoryTicks] = *present
	age := min(e.delay, e.now)
	*belief = e.seen[(e.now-age)%memoryTicks]
	e.now++
	driven := mul(belief.Speed, age.Seconds())
	switch {
	case math.Abs(course.Gap(belief.Along+driven, present.Along)) > 2*game.CarLengthM: // a rescue, or a hard crash
		*belief = *present
	case e.anticipates:
		e.anticipate(course, present, belief, age.Seconds())
	}
	byNose := mul(e.byNose, 0.6)
	if belief.Class.Slides() { // nobody takes a car that is plainly sideways to be going where it points
		byNose /= 1 + mul(8, math.Abs(belief.SlipTan()))
	}
	belief.Slant = geom.Lerp(belief.Slant, belief.Nose.Y, byNose)
}

func (e *eyes) anticipate(course *tracks.Course, present, v *sight.View, ageS float64) {
	driven := mul(v.Speed, ageS)
	road := course.CurvatureAt(v.Along + mul(driven, 0.5))
	turned := mul(v.Spin, ageS) - mul(driven, beside(road, v.Offset))
	for i := range v.Count {
		r := &v.Rivals[i]
		r.Gap += mul(r.Speed-v.Speed, ageS)
		r.Offset += mul(r.Drift, ageS)
	}
	foresee := func(guess, truth float64) float64 { return geom.Lerp(guess, truth, e.foresight) }
	v.Nose.Y = foresee(v.Nose.Y+turned, present.Nose.Y)
	v.Motion = sight.Motion{
		Along:  present.Along,
		Offset: foresee(v.Offset+mul(driven, v.Slant+mul(turned, 0.5)), present.Offset),
		Slant:  foresee(v.Slant+turned, present.Slant),
		Speed:  foresee(v.Speed, present.Speed),
		Spin:   foresee(v.Spin, present.Spin),
		// A slide is harder to foresee than the path.
		Sideways: geom.Lerp(v.Sideways, present.Sideways, mul(e.foresight, 0.5)),
	}
}
