package driver

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	seeBehindM, seeAheadM, seeAheadS = 9, 20, 2.8
	maxRivals                        = 8
	// Below this speed a car's direction is taken from its nose, since its velocity says little.
	rollingMPS = 4
)

// motion is how a car lies and moves, relative to the road.
type motion struct {
	along, offset float64
	speed         float64 // along the nose
	slant         float64 // the sine of the angle from the road's direction to the car's path
	spin          float64
}

// rival is a tangible car nearby, in the road's terms.
type rival struct {
	gap, offset  float64 // gap is from middle to middle, in metres driven
	speed, drift float64 // along the road and across it
	halfSpan     float64 // half of how much of the road's width it takes
}

// sight is what a driver knows at one tick.
type sight struct {
	motion
	nose     geom.Vec // X along the road, Y across it
	grip     float64  // of the weather
	surface  float64  // the grip of what is under the car
	touching bool     // a wall or a car
	rivals   [maxRivals]rival
	count    int
}

// look fills v with what one car's driver can see.
func (v *sight) look(course *tracks.Course, s *game.State, car int) {
	c := &s.Cars[car]
	road, nose := course.At(c.Along), c.Nose()
	v.motion = motion{along: c.Along, offset: road.Dir.Cross(c.Pos.Sub(road.Pos)), speed: c.Vel.Dot(nose), spin: c.Spin}
	v.nose = nose.Local(road.Dir)
	v.slant = v.nose.Y
	if v.speed > rollingMPS {
		v.slant = road.Dir.Cross(c.Vel) / c.Vel.Len()
	}
	v.grip, v.surface = s.Grip, game.SurfaceGrip(course.SurfaceAt(&road, v.offset))
	v.touching = max(c.Scrape, c.Bump) > game.ContactTicks-3
	v.count = 0
	if c.Shield > 1 { // it passes through others, which is how a rescue gets it past a blocked road
		return
	}
	reach := seeAheadM + mul(seeAheadS, math.Abs(v.speed))/max(s.Grip, wetGrip)
	from, roundM := c.Along, course.LengthM-reach-seeBehindM
	for i := range s.Cars {
		other := &s.Cars[i]
		if apart := other.Along - from; (apart < -seeBehindM || apart > reach) && math.Abs(apart) < roundM {
			continue // most of a large field: out of sight, and not across the start line either
		}
		gap := course.Gap(c.Along, other.Along)
		if gap < -seeBehindM || gap > reach || i == car || other.Intangible() {
			continue
		}
		if slot := v.slotFor(gap); slot != nil {
			*slot = seeRival(course, c, other, gap, v.offset)
		}
	}
}

// slotFor returns where to note a rival, or nil if the list is full of nearer ones.
func (v *sight) slotFor(gap float64) *rival {
	if v.count < maxRivals {
		v.count++
		return &v.rivals[v.count-1]
	}
	var furthest *rival
	for i := range v.rivals {
		if r := &v.rivals[i]; r.gap > gap {
			furthest, gap = r, r.gap
		}
	}
	return furthest
}

func seeRival(course *tracks.Course, own, other *game.Car, gap, ownOffset float64) rival {
	i, _ := course.Index(other.Along)
	road := &course.Points[i]
	offset, vel := road.Dir.Cross(other.Pos.Sub(road.Pos)), other.Vel.Local(road.Dir)
	if math.Abs(gap) < seeAheadM { // on the inside of a bend, cars are nearer than their distances along it say
		gap = mul(gap, geom.Clamp(1-mul(course.CurvatureAt(own.Along+mul(gap, 0.5)), (offset+ownOffset)/2), 0.3, 1.5))
	}
	turned := min(math.Abs(geom.WrapAngle(other.Heading-road.Heading)), 1)
	return rival{gap, offset, vel.X, vel.Y, geom.Lerp(game.CarWidthM/2, game.CarLengthM/2, turned)}
}
