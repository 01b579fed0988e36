// Package sight is what a driver sees at one tick, in the road's terms: their own car, the rivals nearby, and the
// room that those leave. It decides nothing about where to drive.
package sight

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	seeBehindM, seeAheadM, seeAheadS = 9, 20, 2.8
	wetGrip                          = 0.5 // a driver looks further ahead on a wet road, down to this grip
	maxRivals                        = 8
	// RollingMPS is the speed below which a car's direction is taken from its nose, since its velocity says little.
	RollingMPS = 4
)

// Motion is how a car lies and moves, relative to the road.
type Motion struct {
	Along, Offset float64
	Speed         float64 // along the nose
	Slant         float64 // the sine of the angle from the road's direction to the car's path
	Spin          float64
	Sideways      float64 // m/s, positive when the car slides to the left of its nose, as it does in a right-hand bend
}

// Rival is a tangible car nearby, in the road's terms.
type Rival struct {
	Gap, Offset  float64 // Gap is from middle to middle, in metres driven
	Speed, Drift float64 // along the road and across it
	halfSpan     float64 // half of how much of the road's width it takes
}

// View is what a driver knows at one tick.
type View struct {
	Motion
	Class      *game.Class
	Nose       geom.Vec // X along the road, Y across it
	Grip       float64  // of the weather
	Surface    float64  // the grip of what is under the car
	Loose      float64  // its game.Looseness
	Slipstream float64
	Touching   bool // a wall or a car
	Rivals     [maxRivals]Rival
	Count      int
}

// Look fills v with what one car's driver can see.
func (v *View) Look(race *game.Race, s *game.State, car int) {
	c, course := &s.Cars[car], race.Course
	v.Class = race.Class
	road, nose := course.At(c.Along), c.Nose()
	v.Motion = Motion{Along: c.Along, Offset: road.Dir.Cross(c.Pos.Sub(road.Pos)), Speed: c.Vel.Dot(nose), Spin: c.Spin, Sideways: c.Vel.Cross(nose)}
	v.Nose = nose.Local(road.Dir)
	v.Slant = v.Nose.Y
	if v.Speed > RollingMPS {
		v.Slant = road.Dir.Cross(c.Vel) / c.Vel.Len()
	}
	surface := course.SurfaceAt(&road, v.Offset)
	v.Grip, v.Surface, v.Loose = s.Grip, game.SurfaceGrip(surface), game.Looseness(surface)
	v.Slipstream = c.Slipstream
	v.Touching = max(c.Scrape, c.Bump) > game.ContactTicks-3
	v.Count = 0
	if c.Shield > 1 { // it passes through others, which is how a rescue gets it past a blocked road
		return
	}
	reach := seeAheadM + mul(seeAheadS, math.Abs(v.Speed))/max(s.Grip, wetGrip)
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
			*slot = seeRival(course, c, other, gap, v.Offset)
		}
	}
}

// slotFor returns where to note a rival, or nil if the list is full of nearer ones.
func (v *View) slotFor(gap float64) *Rival {
	if v.Count < maxRivals {
		v.Count++
		return &v.Rivals[v.Count-1]
	}
	var furthest *Rival
	for i := range v.Rivals {
		if r := &v.Rivals[i]; r.Gap > gap {
			furthest, gap = r, r.Gap
		}
	}
	return furthest
}

func seeRival(course *tracks.Course, own, other *game.Car, gap, ownOffset float64) Rival {
	i, _ := course.Index(other.Along)
	road := &course.Points[i]
	offset, vel := road.Dir.Cross(other.Pos.Sub(road.Pos)), other.Vel.Local(road.Dir)
	if math.Abs(gap) < seeAheadM { // on the inside of a bend, cars are nearer than their distances along it say
		gap = mul(gap, geom.Clamp(1-mul(course.CurvatureAt(own.Along+mul(gap, 0.5)), (offset+ownOffset)/2), 0.3, 1.5))
	}
	turned := min(math.Abs(geom.WrapAngle(other.Heading-road.Heading)), 1)
	return Rival{gap, offset, vel.X, vel.Y, geom.Lerp(game.CarWidthM/2, game.CarLengthM/2, turned)}
}

// mul multiplies, and keeps the CPU from fusing the product into a sum.
func mul(a, b float64) float64 { return float64(a * b) }
