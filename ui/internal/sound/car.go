package sound

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

// The gearbox is for the tracker alone: the simulation has none.
const (
	idleRPM, redRPM         = 1500.0, 7200.0
	gears                   = 5
	firstGearMPS, gearRatio = 11.5, 1.385 // the speed at the red line in first gear, and its growth with each gear
	downShare               = 0.86        // of the lower gear's top speed, below which the car changes down
	shiftS                  = 0.12        // the engine is unloaded for this long
)

const (
	// lagS is how far behind the car's velocity its remembered one trails. Their difference gives its acceleration.
	lagS                          = 0.08
	coastMPS2, pullMPS2           = -1.8, 1.2 // no load, and full load
	quietSlideMPS, loudSlideMPS   = 1.6, 4.5
	quietBrakeMPS2, loudBrakeMPS2 = 11.0, 24.0
	hardHitMPS                    = 10.0
	hitEveryS                     = 0.25 // a hit that a correction takes back and gives again sounds once
	jumpM                         = 8.0  // a car this far from where it was heading has been moved
)

// car is what the tracker remembers of one. It goes by motion and contacts alone, and never by the pedals, which are
// still under some predictors and so would give a ghost away.
type car struct {
	known             bool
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

func topMPS(gear int) float64 { return firstGearMPS * math.Pow(gearRatio, float64(gear)) }

// follow returns the car's tone, all but its level.
func (c *car) follow(now *game.Car, surface tracks.Surface, revving bool, dt float64) tone {
	if !c.known || now.Pos.Dist(c.pos) > jumpM+game.TopSpeedMPS*dt {
		*c = car{known: true, lagged: now.Vel, wallHits: now.WallHits, carHits: now.CarHits, sinceHitS: hitEveryS}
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
	t := tone{rpm: geom.Lerp(idleRPM, redRPM, max(speed/topMPS(c.gear), c.revs))}
	if c.shiftingS <= 0 {
		t.load = max(ramp(gain, coastMPS2, pullMPS2)*ramp(speed, 0, 2), blip)
	}
	slide := max(ramp(math.Abs(now.Vel.Cross(now.Nose())), quietSlideMPS, loudSlideMPS), ramp(-gain, quietBrakeMPS2, loudBrakeMPS2))
	rolling := ramp(speed, 0, game.TopSpeedMPS/2)
	switch surface {
	case tracks.Asphalt, tracks.Concrete:
		t.squeal, t.rough = slide*rolling, 0.12*speed/game.TopSpeedMPS
	case tracks.Kerb:
		t.squeal, t.rough = slide*rolling, 0.6*rolling
	default:
		t.rough = (0.7 + 0.3*slide) * rolling
	}
	t.scrape = ramp(float64(now.Scrape), game.ContactTicks-4, game.ContactTicks) * rolling
	return t
}

func (c *car) shift(speed, dt float64) {
	c.shiftingS -= dt
	for c.gear < gears-1 && speed > topMPS(c.gear) {
		c.gear, c.shiftingS = c.gear+1, shiftS
	}
	for c.gear > 0 && speed < downShare*topMPS(c.gear-1) {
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
