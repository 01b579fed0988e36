package scene

import (
	"cmp"
	"image"
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
	"ghostline/ui/internal/render/scenery"
)

// The camera's tuning. Each pair is for a car at rest and at top speed.
const (
	restRangeM, fastRangeM = 25.0, 34.0
	restDipRad, fastDipRad = 0.80, 0.87 // from level down to the car
	restLeadRad            = 0.17       // how far below the middle of the view the car sits
	fastLeadRad            = 0.23
	// A class that is faster than classic needs a longer view. These are added for each m/s more.
	rangePerMPS, dipPerMPS = 0.16, -0.0024

	turnRate, zoomRate, tiltRate = 3.0, 1.2, 1.5 // 1/s

	lookAheadS    = 1.1  // the camera turns towards the road this far ahead,
	lookShare     = 0.45 // by this share of the angle
	slideLookCut  = 0.6  // less this share of that in a full slide
	fullSlideRad  = 0.6
	slopeAheadM   = 55.0
	slopeShare    = 0.8
	maxTiltRad    = 0.2
	townTiltRad   = 0.1 // with no course to follow, the driver needs to see the next junction
	maxRiseRad    = 0.3
	travelFromMPS = 6.0  // below this, the nose says more than the travel does
	spunShare     = -0.5 // of its speed along its nose: a car that has spun this far is going backwards
	snapM         = 8.0  // a car that is this far from where it was heading has been moved
)

// The north-up camera's tuning.
const (
	northRad                 = -math.Pi / 2
	restHeightM, fastHeightM = 48.0, 80.0
	heightPerMPS             = 1.2  // for a class that is faster than classic
	northDipRad              = 1.38 // a little short of straight down, so that things still show their height
	leadShare                = 0.6  // of the way to the viewport's edge, by which a fast car sits behind its middle
	leadRate                 = 1.6  // 1/s
)

// The limits of a spectator's distance from the target.
const (
	MinRangeM = 40.0
	MaxRangeM = 220.0
)

const hoverDipRad, hoverSightShare = 1.05, 1.5

// A calm camera stays as far away as for this share of top speed, and swings at this share of the usual rate.
const calmPace, calmShare = 0.8, 0.6

// Camera chases a car from above and behind, or looks down on it. Changing NorthUp cuts to the other view.
// Its zero value is ready to use.
type Camera struct {
	NorthUp bool // it looks down as on a map, and never turns
	Calm    bool // for reduced motion: it neither zooms nor tilts, and turns slowly
	// Lively lets a crash shake it and scatter debris, and swings it round a car that finishes. A field test's is not.
	Lively    bool
	Trackside bool    // it watches from beside the road, as television would
	Distance  float64 // from the car, as a share of the usual; 0 is 1
	LineGrip  float64 // the State.Grip for which it shows the braking line; 0 shows none
	Followed  int     // which of a picture's cars it follows, for when several are in one place

	rangeM float64 // of a spectator from the focus; 0 while a car is followed

	world     *World
	focus     mesh.V
	along     float64
	car       game.Car // at the last frame
	shaking   shaking
	finishedS float64

	aim      // smoothed
	want aim // what that was heading for at the last frame
}

// aim is where the camera would be if it had no lag.
type aim struct {
	heading, pace, tilt float64
	lead                geom.Vec // where the north-up view looks, from the car; its length is at most 1
}

// Follow moves the camera on by dtSeconds. It snaps to a car that is new to it, or has been rescued.
func (c *Camera) Follow(w *World, car *game.Car, dtSeconds float64) {
	dt, want := max(dtSeconds, 0), aimAt(w, car)
	swing := dt
	if c.Calm {
		want.pace, want.tilt, swing = calmPace, 0, dt*calmShare
	}
	const shieldJump = game.TicksPerSecond // a rescue raises the shield by more; a correction, by less
	moved := car.Pos.Dist(c.focus.Plan()) > snapM+w.class().TopSpeedMPS*dt || int(car.Shield) > int(c.car.Shield)+shieldJump
	if c.world != w || moved || c.rangeM > 0 {
		c.aim, c.want, c.rangeM = want, want, 0
		c.car, c.shaking = *car, shaking{}
	}
	c.shaking.follow(&c.car, car, dt)
	want.heading = c.want.heading + geom.WrapAngle(want.heading-c.want.heading)
	c.heading = c.want.heading + geom.WrapAngle(c.heading-c.want.heading)
	c.heading = ease(c.heading, c.want.heading, want.heading, turnRate*swing)
	c.lead.X = ease(c.lead.X, c.want.lead.X, want.lead.X, leadRate*swing)
	c.lead.Y = ease(c.lead.Y, c.want.lead.Y, want.lead.Y, leadRate*swing)
	c.pace = ease(c.pace, c.want.pace, want.pace, zoomRate*dt)
	c.tilt = ease(c.tilt, c.want.tilt, want.tilt, tiltRate*dt)
	c.world, c.car, c.want = w, *car, want
	c.focus, c.along = mesh.At(car.Pos, w.HeightOf(car)), car.Along
	c.finishedS += dt
	if !c.celebrates() {
		c.finishedS = 0
	}
}

// Hover places the camera high over a city, as a spectator: rangeM away from a target on the ground, which it faces
// along a heading. The range is kept from MinRangeM to MaxRangeM. Nothing is smoothed, and Follow cuts back to a car.
func (c *Camera) Hover(w *World, target geom.Vec, heading, rangeM float64) {
	c.world, c.focus, c.heading, c.rangeM = w, mesh.At(target, 0), heading, geom.Clamp(rangeM, MinRangeM, MaxRangeM)
}

// sight returns how far from its focus the camera sees.
func (c *Camera) sight() float64 {
	if c.world != nil && c.world.Theme.Wooded {
		return scenery.ForestSightM
	}
	if c.Trackside {
		return tracksideSightM
	}
	return max(art.SightM, hoverSightShare*c.rangeM)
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
	if w.class().Slides() { // it stays behind the car's path, so that a slide is seen side on, and the road stays ahead
		forward = car.Vel.Len() * art.Smoothstep(spunShare, 0, car.Speed()/max(car.Vel.Len(), crawlMPS))
	}
	travel := nose.Scale(travelFromMPS).Along(car.Vel, min(forward/travelFromMPS, 1))
	want := aim{heading: travel.Angle(), pace: min(car.Vel.Len()/w.class().TopSpeedMPS, 1), tilt: townTiltRad}
	if w.Course != nil {
		here := w.Course.At(car.Along)
		// The road ahead matters only to a car that is driving along it.
		onward := max(travel.Dot(here.Dir)/travel.Len(), 0)
		bend := w.Course.At(car.Along + 10 + forward*lookAheadS).Pos.Sub(here.Pos).Local(here.Dir).Angle()
		rise := (w.Course.At(car.Along+slopeAheadM).HeightM - here.HeightM) / slopeAheadM
		if w.class().Slides() { // turning with the nose would hide a slide
			bend *= 1 - slideLookCut*art.Smoothstep(0, fullSlideRad, math.Abs(car.Slip()))
		}
		want.heading += bend * lookShare * onward * min(forward/travelFromMPS, 1)
		want.tilt = geom.Clamp(rise*slopeShare*onward, -maxTiltRad, maxTiltRad)
	}
	want.lead = geom.Dir(want.heading).Scale(geom.Lerp(0.3, 1, min(forward/w.class().TopSpeedMPS, 1)))
	return want
}

// view is where a camera stands behind a car, and how far above the car it looks.
type view struct{ heading, dip, lead, rangeM float64 }

func (c *Camera) lens(viewport image.Rectangle) mesh.Lens {
	if c.rangeM > 0 {
		return c.lensFor(view{heading: c.heading, dip: hoverDipRad, rangeM: c.rangeM}, viewport)
	}
	if c.Trackside && c.world != nil {
		if lens, ok := c.tracksideLens(viewport); ok {
			return lens
		}
	}
	spread := mesh.Spread(viewport)
	lens := c.lensFor(c.swung(c.chasing(spread)), viewport)
	if c.NorthUp {
		lens = c.northUpLens(viewport, spread)
	}
	if c.Lively {
		return c.shaking.moved(lens)
	}
	return lens
}

func (c *Camera) chasing(spread geom.Vec) view {
	// A tall viewport would gain only haze at its top, so the camera rises to spend the room on the road.
	taller := math.Atan(spread.Y) - math.Atan(min(spread.X, spread.Y))
	return view{
		heading: c.heading,
		dip:     geom.Lerp(restDipRad, fastDipRad+dipPerMPS*c.extraMPS(), c.pace) - c.tilt + min(taller, maxRiseRad),
		lead:    geom.Lerp(restLeadRad, fastLeadRad, c.pace),
		rangeM:  geom.Lerp(restRangeM, fastRangeM+rangePerMPS*c.extraMPS(), c.pace) * cmp.Or(c.Distance, 1),
	}
}

// extraMPS returns how much faster than classic the followed car's class is.
func (c *Camera) extraMPS() float64 {
	if c.world == nil {
		return 0
	}
	return c.world.class().TopSpeedMPS - game.Classic.TopSpeedMPS
}

func (c *Camera) lensFor(v view, viewport image.Rectangle) mesh.Lens {
	eye := c.focus.Along(mesh.At(geom.Dir(v.heading).Scale(-math.Cos(v.dip)), math.Sin(v.dip)), v.rangeM)
	return mesh.NewLens(eye, v.heading, v.dip-v.lead, viewport)
}

func (c *Camera) northUpLens(viewport image.Rectangle, spread geom.Vec) mesh.Lens {
	height := geom.Lerp(restHeightM, fastHeightM+heightPerMPS*c.extraMPS(), c.pace) * cmp.Or(c.Distance, 1)
	// The car keeps to a circle, so that it is clear of the panels in the corners, and of the haze.
	middle := c.focus.Plan().Along(c.lead, leadShare*height*min(spread.X, spread.Y))
	middle.Y += height / math.Tan(northDipRad)
	return mesh.NewLens(mesh.At(middle, c.focus.Z+height), northRad, northDipRad, viewport)
}

// Project returns the pixel at which a point is drawn, and whether that is in the viewport.
func (c *Camera) Project(pos geom.Vec, heightM float64, viewport image.Rectangle) (x, y float64, visible bool) {
	lens := c.lens(viewport)
	x, y, visible = lens.Project(mesh.At(pos, heightM))
	return x, y, visible && pos.Dist(c.focus.Plan()) < c.sight()
}
