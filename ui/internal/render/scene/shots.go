package scene

import (
	"image"
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// The finish camera swings round to the front of the car, and comes down close to it.
const (
	finishSwingS, finishTurnRad = 1.8, 2.45
	finishRangeM, finishDipRad  = 15.0, 0.55
	finishHoldS                 = 0.7 // before anything may cut away from it
	finishLeadRad               = 0.06
)

// A trackside camera stands at a share of the way along each stretch of road, and zooms to keep the car at one size.
const (
	stretchM, postShare = 120.0, 0.62
	postM               = 8.5 // its height, which clears a gantry
	tracksideRangeM     = 21.0
	tracksideSightM     = 150.0 // it looks along the ground, and would otherwise draw twice what a chase does
	widestZoom          = 0.75
	tracksideLeadS      = 0.1
)

// A crash shakes the camera by up to shakeM, which dies away at shakeRate a second.
const shakeM, shakeRate = 0.55, 6.0

// shaking is how hard the camera is being shaken.
type shaking struct{ strength, clockS float64 }

// follow takes in whatever part of a car's change of velocity its tyres cannot explain.
func (s *shaking) follow(was, car *game.Car, dt float64) {
	const tyresMPS2 = 40
	s.clockS += dt
	s.strength *= math.Exp(-shakeRate * dt)
	if inContact(car) {
		s.strength = min(s.strength+max(car.Vel.Dist(was.Vel)-tyresMPS2*dt, 0)/crashFullMPS, 1)
	}
}

func (s *shaking) moved(lens mesh.Lens) mesh.Lens {
	const acrossRadPerS, downRadPerS = 61, 47
	facing, byM := lens.Facing(lens.Eye), shakeM*s.strength
	lens.Eye = facing.Place(mesh.P(byM*math.Sin(acrossRadPerS*s.clockS), byM*math.Cos(downRadPerS*s.clockS), 0))
	return lens
}

// celebrates reports whether the finish camera is on. It is not for a car that a mode has put out.
func (c *Camera) celebrates() bool {
	race := c.world.race
	return c.Lively && !c.NorthUp && race != nil && c.car.Finished() && !race.Out(&c.car)
}

// Finishing reports whether the camera is in the middle of its swing round a car that has finished.
func (c *Camera) Finishing() bool {
	return c.world != nil && c.celebrates() && c.finishedS < finishSwingS+finishHoldS
}

// low reports whether the camera is so near the ground that scenery may come between it and the car.
func (c *Camera) low() bool { return c.finishedS > 0 || c.Trackside }

// swung returns a view that has gone some of the way to the finish camera's.
func (c *Camera) swung(v view) view {
	share := art.Smoothstep(0, finishSwingS, c.finishedS)
	return view{
		heading: v.heading + share*finishTurnRad,
		dip:     geom.Lerp(v.dip, finishDipRad, share),
		lead:    geom.Lerp(v.lead, finishLeadRad, share),
		rangeM:  geom.Lerp(v.rangeM, finishRangeM, share),
	}
}

// tracksideLens returns the view from the post that covers the followed car. There is none where a bridge would be in
// the way.
func (c *Camera) tracksideLens(viewport image.Rectangle) (mesh.Lens, bool) {
	course := c.world.Course
	if course == nil {
		return mesh.Lens{}, false
	}
	lengthM := course.LengthM / max(math.Round(course.LengthM/stretchM), 1)
	fromM := lengthM * math.Floor(c.along/lengthM)
	for along := fromM; along <= fromM+lengthM; along += game.CarLengthM {
		if s := c.world.SliceAt(along); s.Deck || s.Beneath {
			return mesh.Lens{}, false
		}
	}
	// It stands on the outside of the bend, where the cars come towards it.
	s := c.world.SliceAt(fromM + postShare*lengthM)
	outside := art.Side(math.Copysign(1, course.At(s.Along+stretchM/4).Dir.Cross(course.At(s.Along-stretchM/4).Dir)))
	offset := s.Wall(outside, 0)
	eye := mesh.At(s.Beside(offset), s.HeightAt(offset)+postM)
	eye.Z = max(eye.Z, c.focus.Z+postM) // it rises on a hill, since the scenery is drawn for an eye above it
	sight := c.focus.Along(mesh.At(c.car.Vel, 0), tracksideLeadS).Sub(eye)
	lens := mesh.NewLens(eye, sight.Plan().Angle(), math.Atan2(-sight.Z, sight.Plan().Len()), viewport)
	return lens.Zoomed(max(sight.Len()/tracksideRangeM, widestZoom)), true
}
