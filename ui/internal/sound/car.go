package sound

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	downShare = 0.86 // of the lower gear's top speed, below which the car changes down
	// lagS is how far behind the car's velocity its remembered one trails. Their difference gives its acceleration.
	lagS                        = 0.08
	coastMPS2, pullMPS2         = -1.8, 1.2 // no load, and full load
	quietSlideMPS, loudSlideMPS = 1.6, 4.5
	quietSlipRad, loudSlipRad   = 0.1, 0.4             // in a class whose slides can be held
	quietBraking, loudBraking   = 11.0 / 14, 24.0 / 14 // as shares of what its brakes give
	flareShare, flareLoad       = 0.14, 0.85           // of the engine, while the wheels spin in a slide
	rollingMPS                  = 20.0                 // the tyres are at their loudest from this speed
	misfireTicks, misfireShare  = 4, 0.78              // of its speed
	parkingMPS                  = 4.0                  // so slowly, a car is at an angle to its path without sliding
	hardHitMPS                  = 10.0
	hitEveryS                   = 0.25 // a hit that a correction takes back and gives again sounds once
	jumpM                       = 8.0  // a car this far from where it was heading has been moved
)

// car is what the tracker remembers of one. It goes by motion and contacts alone, and never by the pedals, which are
// still under some predictors and so would give a ghost away.
type car struct {
	class             *game.Class // nil until it is first heard
	pos, lagged       geom.Vec
	wallHits, carHits int32
	gear              int
	shiftingS, revs   float64
	hit               Cue
	hitDue            bool
	sinceHitS         float64
}

// ramp is 0 at from and 1 at to, and stays within those.
func ramp(x, from, to float64) float64 { return geom.Clamp((x-from)/(to-from), 0, 1) }

// follow returns the car's tone, all but its level.
func (c *car) follow(class *game.Class, now *game.Car, surface tracks.Surface, revving bool, dt float64) tone {
	if c.class != class || now.Pos.Dist(c.pos) > jumpM+class.TopSpeedMPS*dt {
		*c = car{class: class, lagged: now.Vel, wallHits: now.WallHits, carHits: now.CarHits, sinceHitS: hitEveryS}
		c.shift(now.Vel.Len(), 0)
		c.shiftingS = 0 // it was in that gear already
	}
	c.pos, c.lagged = now.Pos, c.lagged.Lerp(now.Vel, dt/(lagS+dt))
	speed := now.Vel.Len()
	gain := (speed - c.lagged.Len()) / lagS
	c.shift(speed, dt)
	c.noteHits(now, dt)

	blip := 0.0
	if revving {
		blip = 0.8
	}
	c.revs += (blip - c.revs) * min(4*dt, 1)
	slide, held := ramp(math.Abs(now.Vel.Cross(now.Nose())), quietSlideMPS, loudSlideMPS), 0.0
	if class.Slides() {
		held = ramp(math.Abs(now.Slip()), quietSlipRad, loudSlipRad) * ramp(speed, parkingMPS, 2*parkingMPS)
		slide = held
	}
	slide = max(slide, ramp(-gain/(class.BrakingMPS2*class.GripAt(speed)), quietBraking, loudBraking))

	t := tone{engine: engineOf(class), wind: now.Slipstream}
	e := &engines[t.engine]
	t.rpm = geom.Lerp(e.idleRPM, e.redRPM, max(speed/e.topMPS(c.gear)+flareShare*held, c.revs))
	if c.shiftingS <= 0 {
		t.load = max(ramp(gain, coastMPS2, pullMPS2)*ramp(speed, 0, 2), blip, flareLoad*held)
	}
	if now.Stutter/misfireTicks%2 == 1 { // after a hit, it cuts in and out
		t.load, t.rpm = 0, misfireShare*t.rpm
	} else if now.Stutter > 0 {
		t.load = 1
	}
	rolling := ramp(speed, 0, rollingMPS)
	switch surface {
	case tracks.Asphalt, tracks.Concrete:
		t.squeal, t.rough = slide*rolling, 0.12*speed/class.TopSpeedMPS
	case tracks.Kerb:
		t.squeal, t.rough = slide*rolling, 0.6*rolling
	default:
		t.rough, t.spray = (0.7+0.3*slide)*rolling, held*rolling
	}
	t.scrape = ramp(float64(now.Scrape), game.ContactTicks-4, game.ContactTicks) * rolling
	return t
}

func (c *car) shift(speed, dt float64) {
	e := &engines[engineOf(c.class)]
	c.shiftingS -= dt
	for c.gear < e.gears-1 && speed > e.topMPS(c.gear) {
		c.gear, c.shiftingS = c.gear+1, e.shiftS
	}
	for c.gear > 0 && speed < downShare*e.topMPS(c.gear-1) {
		c.gear--
	}
}

func (c *car) noteHits(now *game.Car, dt float64) {
	c.sinceHitS += dt
	if wall := now.WallHits > c.wallHits; (wall || now.CarHits > c.carHits) && c.sinceHitS >= hitEveryS {
		c.hit, c.hitDue, c.sinceHitS = carHit, true, 0
		if wall {
			c.hit = wallHit
		}
	}
	c.wallHits, c.carHits = now.WallHits, now.CarHits
}

// takeHit returns the strength of a hit that is to sound now, or 0. A hit waits a tick, for its jolt to show.
func (c *car) takeHit(now *game.Car) float64 {
	if !c.hitDue || c.sinceHitS < game.TickSeconds {
		return 0
	}
	c.hitDue = false
	return geom.Lerp(0.3, 1, ramp(now.Vel.Dist(c.lagged), 0, hardHitMPS))
}
