package editor

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// Handle is a measure of a segment's plan, which has a place on the segment to drag it by.
type Handle uint8

// The handles.
const (
	Length Handle = iota
	Angle
	Radius
	EndRadius
)

// HandlesOf returns the handles that a shape has.
func HandlesOf(shape tracks.Shape) []Handle {
	return [...][]Handle{tracks.Straight: {Length}, tracks.Arc: {Angle, Radius}, tracks.Spiral: {Angle, Radius, EndRadius}}[shape]
}

// Value returns the measure, in metres or degrees. It is 0 if the segment does not have it.
func (h Handle) Value(s *tracks.Segment) float64 { return math.Abs(*h.field(s)) }

func (h Handle) field(s *tracks.Segment) *float64 {
	return [...]*float64{Length: &s.LengthM, Angle: &s.TurnDeg, Radius: &s.RadiusM, EndRadius: &s.EndRadiusM}[h]
}

// Set changes the measure, if the segment has it. A turn keeps its direction.
func (h Handle) Set(s *tracks.Segment, value float64) {
	if field := h.field(s); *field != 0 {
		*field = value * math.Copysign(1, *field)
	}
}

// Range returns the values that a drag or a step may reach.
func (h Handle) Range() (least, most float64) {
	switch h {
	case Length:
		return 1, tracks.MaxLengthM
	case Angle:
		return 1, 360
	}
	return tracks.MinRadiusM, tracks.MaxRadiusM
}

// Pos returns where the handle is, on a segment that begins at start.
func (h Handle) Pos(s tracks.Segment, start tracks.Pose) geom.Vec {
	switch {
	case h == EndRadius:
		s = cut(s, 0.7)[0]
	case h == Radius && s.Shape == tracks.Spiral:
		s = cut(s, 0.35)[0]
	case h == Radius:
		s = cut(s, 0.5)[0]
	}
	return s.End(start).Pos
}

// Towards returns the whole value that brings the handle nearest to a place. It searches from the handle's present
// value, so that a turn follows the pointer right round.
func (h Handle) Towards(s tracks.Segment, start tracks.Pose, pos geom.Vec) float64 {
	const mostTries, mostM = 64, 5000 // a long spiral is slow to follow
	least, most := h.Range()
	miss := func(value float64) float64 {
		tried := s
		if h.Set(&tried, value); tried.Shape == tracks.Spiral && tried.Length() > max(mostM, s.Length()) {
			return math.Inf(1)
		}
		return h.Pos(tried, start).Dist(pos)
	}
	best := geom.Clamp(math.Round(h.Value(&s)), least, most)
	nearest := miss(best)
	for stride, tries := 16.0, 0; stride >= 1 && tries < mostTries; tries++ {
		from := best
		for _, by := range [...]float64{-stride, stride} {
			value := geom.Clamp(from+by, least, most)
			if m := miss(value); m < nearest {
				best, nearest = value, m
			}
		}
		if best == from {
			stride /= 2
		}
	}
	return best
}
