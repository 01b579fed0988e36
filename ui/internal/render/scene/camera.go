package scene

import (
	"image"
	"math"

	"ghostline/game"
	"ghostline/tracks/geom"
	"ghostline/ui/internal/render/mesh"
)

// The camera's tuning. Each pair is for a car at rest and at top speed.
const (
	restRangeM, fastRangeM = 25.0, 34.0
	restDipRad, fastDipRad = 0.80, 0.87 // from level down to the car
	restLeadRad            = 0.17       // how far below the middle of the view the car sits
	fastLeadRad            = 0.23

	turnRate, zoomRate, tiltRate = 3.0, 1.2, 1.5 // 1/s

	lookAheadS    = 1.1  // the camera turns towards the road this far ahead,
	lookShare     = 0.45 // by this share of the angle
	slopeAheadM   = 55.0
	slopeShare    = 0.8
	maxTiltRad    = 0.2
	travelFromMPS = 6.0 // below this, the nose says more than the travel does
	snapM         = 8.0 // a car that is this far from where it was heading has been moved
)

// Camera chases a car from above and behind. Its zero value is ready to use.
type Camera struct {
	NorthUp bool // it looks down as on a map, and never turns
	Calm    bool // for reduced motion: it neither zooms nor tilts, and turns slowly

	world  *World
	focus  mesh.V
	along  float64
	shield uint8

	heading, pace, tilt float64 // smoothed
	want                aim     // what they were heading for at the last frame
}

// aim is where the camera would be if it had no lag.
type aim struct{ heading, pace, tilt float64 }

// Follow moves the camera on by dtSeconds. It snaps to a car that is new to it, or has been rescued.
func (c *Camera) Follow(w *World, car *game.Car, dtSeconds float64) {
	dt, want := max(dtSeconds, 0), aimAt(w, car)
	const shieldJump = game.TicksPerSecond // a rescue raises the shield by more; a correction, by less
	moved := car.Pos.Dist(c.focus.Plan()) > snapM+game.TopSpeedMPS*dt || int(car.Shield) > int(c.shield)+shieldJump
	if c.world != w || moved {
		c.heading, c.pace, c.tilt, c.want = want.heading, want.pace, want.tilt, want
	}
	want.heading = c.want.heading + geom.WrapAngle(want.heading-c.want.heading)
	c.heading = c.want.heading + geom.WrapAngle(c.heading-c.want.heading)
	c.heading = ease(c.heading, c.want.heading, want.heading, turnRate*dt)
	c.pace = ease(c.pace, c.want.pace, want.pace, zoomRate*dt)
	c.tilt = ease(c.tilt, c.want.tilt, want.tilt, tiltRate*dt)
	c.world, c.focus, c.along, c.shield, c.want = w, mesh.At(car.Pos, w.HeightOf(car)), car.Along, car.Shield, want
}

// ease is the exact lag of x behind a target that moves evenly during a frame, so frame rate does not change it.
func ease(x, from, to, lags float64) float64 {
	if lags < 1e-9 {
		return x
	}
	kept := math.Exp(-lags)
	return to + (x-from)*kept - (to-from)*(1-kept)/lags
}

func aimAt(w *World, car *game.Car) aim {
	nose, forward := car.Nose(), max(car.Speed(), 0)
	travel := nose.Scale(travelFromMPS).Along(car.Vel, min(forward/travelFromMPS, 1))
	here := w.course.At(car.Along)
	// The road ahead matters only to a car that is driving along it.
	onward := max(travel.Dot(here.Dir)/travel.Len(), 0)
	bend := w.course.At(car.Along + 10 + forward*lookAheadS).Pos.Sub(here.Pos).Local(here.Dir).Angle()
	pace := min(car.Vel.Len()/game.TopSpeedMPS, 1)
	rise := (w.course.At(car.Along+slopeAheadM).HeightM - here.HeightM) / slopeAheadM
	return aim{
		heading: travel.Angle() + bend*lookShare*onward*min(forward/travelFromMPS, 1),
		pace:    pace,
		tilt:    geom.Clamp(rise*slopeShare*onward, -maxTiltRad, maxTiltRad),
	}
}

func (c *Camera) lens(viewport image.Rectangle) mesh.Lens {
	dip, distance := geom.Lerp(restDipRad, fastDipRad, c.pace)-c.tilt, geom.Lerp(restRangeM, fastRangeM, c.pace)
	eye := c.focus.Along(mesh.At(geom.Dir(c.heading).Scale(-math.Cos(dip)), math.Sin(dip)), distance)
	return mesh.NewLens(eye, c.heading, dip-geom.Lerp(restLeadRad, fastLeadRad, c.pace), viewport)
}

// Project returns the pixel at which a point is drawn, and whether that is in the viewport.
func (c *Camera) Project(pos geom.Vec, heightM float64, viewport image.Rectangle) (x, y float64, visible bool) {
	lens := c.lens(viewport)
	x, y, visible = lens.Project(mesh.At(pos, heightM))
	return x, y, visible && pos.Dist(c.focus.Plan()) < sightM
}
