package game

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	// The middle of the pit wall, from the road's edge, and half of its thickness.
	pitWallM, pitWallHalfM = (tracks.PitWallNearM + tracks.PitWallFarM) / 2, (tracks.PitWallFarM - tracks.PitWallNearM) / 2

	limiterMPS2 = 12.0 // how hard the limiter brakes on the way in
	// The crew takes hold of a car that is slower than this, so that a brake held down does not reverse it.
	caughtMPS, squareRad = 2.0, 0.5
)

// PitPhase is what the pit lane is doing to a car. It follows from where the car is and how it moves, so the state
// holds nothing for it.
type PitPhase uint8

// The phases, in the order of a stop.
const (
	OnRoad PitPhase = iota
	PitEntry
	PitLimited // between the two lines
	PitRepair
	PitExit
)

// PitPhase returns what the pit lane is doing to a car.
func (r *Race) PitPhase(c *Car) PitPhase {
	lane := r.Course.Lane
	if lane == nil {
		return OnRoad
	}
	into := r.Course.IntoLane(c.Along)
	if into <= 0 || into >= lane.LengthM {
		return OnRoad
	}
	at := r.Bearing(c)
	beyond := float64(lane.Side*at.Offset) - at.Road.HalfWidth
	switch {
	case beyond < pitWallM || !lane.Limited(into) && beyond > math.Abs(at.Road.ApronM):
		return OnRoad
	case into < lane.LimitFromM:
		return PitEntry
	case into > lane.LimitToM:
		return PitExit
	case c.Damage > 0 && c.Vel.Len() < stoppedMPS:
		return PitRepair
	}
	return PitLimited
}

// obeyLane makes a car in the pit lane intangible, so that nobody queues or is blocked. It also takes the wheel from
// a ghost, since no predictor knows the lane.
func (r *Race) obeyLane(c *Car, grip float64) {
	if r.PitPhase(c) != OnRoad {
		c.Shield = max(c.Shield, parkedShield)
	}
	if c.Ghosted && r.BoundForPit(c, c.Damage >= worthStopping) {
		c.Mode, c.Input = Driven, r.DriveLane(c, grip, r.Course.Lane.Boxes()/2)
	}
}

// serve applies the limiter and the crew to a car that was moving at was, and has since been driven for a tick.
func (r *Race) serve(c *Car, was geom.Vec) {
	phase, lane := r.PitPhase(c), r.Course.Lane
	if phase == OnRoad || phase == PitExit {
		return
	}
	limit, speed := lane.LimitMPS(), c.Vel.Len()
	if toLineM := lane.LimitFromM - r.Course.IntoLane(c.Along) - float64(2*TickSeconds*speed); toLineM > 0 {
		arriving := math.Sqrt(float64(limit*limit) + float64(2*limiterMPS2*toLineM))
		limit = max(arriving, speed-2*limiterMPS2*TickSeconds)
	}
	c.limitSpeed(limit)
	// An undamaged car that stands askew may need to reverse.
	if phase == PitEntry || c.Input.Throttle > 0 || was.Len() >= caughtMPS ||
		c.Damage == 0 && math.Abs(r.Bearing(c).HeadingError) > squareRad {
		return
	}
	c.Vel, c.Spin, c.Damage = geom.Vec{}, 0, max(c.Damage-repairPerTick, 0)
}

// toPitWall returns the direction and the distance to the pit wall from an offset at p, which is at the distance along.
func (g road) toPitWall(p *tracks.Point, along, offset float64) (geom.Vec, float64) {
	lane, into := g.course.Lane, g.course.IntoLane(along)
	ahead, pastEndM := p.Dir, lane.LimitFromM-into
	if into-lane.LimitToM > pastEndM {
		ahead, pastEndM = p.Dir.Scale(-1), into-lane.LimitToM
	}
	toMiddle := float64(lane.Side*(p.HalfWidth+pitWallM)) - offset
	across, toFaceM := p.Dir.Right().Scale(math.Copysign(1, toMiddle)), math.Abs(toMiddle)-pitWallHalfM
	switch {
	case pastEndM > 0 && toFaceM > 0:
		to := ahead.Scale(pastEndM).Along(across, toFaceM)
		return to.Scale(1 / to.Len()), to.Len()
	case pastEndM > toFaceM:
		return ahead, pastEndM
	}
	return across, toFaceM
}

// pitWalls adds to chains what a car at pos could touch of the pit wall: the face on its side, and an end.
func (g road) pitWalls(chains [][]geom.Vec, pos geom.Vec, along float64) [][]geom.Vec {
	const reachM, everyM = 4.2, 2.0
	lane, into, here := g.course.Lane, g.course.IntoLane(along), g.course.At(along)
	offset := here.Dir.Cross(pos.Sub(here.Pos))
	if _, distance := g.toPitWall(&here, along, offset); distance > reachM {
		return chains
	}
	corner := func(intoM, beyondM float64) geom.Vec {
		p := g.course.At(lane.EntryM + intoM)
		return p.Beside(float64(lane.Side * (p.HalfWidth + beyondM)))
	}
	faceM := tracks.PitWallNearM
	if float64(lane.Side*offset) > here.HalfWidth+pitWallM {
		faceM = tracks.PitWallFarM
	}
	var face []geom.Vec
	for k := math.Floor((into - reachM) / everyM); k <= math.Ceil((into+reachM)/everyM); k++ {
		next := corner(geom.Clamp(float64(k*everyM), lane.LimitFromM, lane.LimitToM), faceM)
		if len(face) == 0 || next.Dist(face[len(face)-1]) > 0.05 {
			face = append(face, next)
		}
	}
	chains = append(chains, face)
	for _, end := range [...]float64{lane.LimitFromM, lane.LimitToM} {
		if math.Abs(into-end) < reachM {
			chains = append(chains, []geom.Vec{corner(end, tracks.PitWallNearM), corner(end, tracks.PitWallFarM)})
		}
	}
	return chains
}
