package scene

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/mesh"
)

const (
	wantSliceM = 2.5
	// widestM is the farthest that a barrier can be from the centre line.
	widestM = 55.0

	headroomM   = 3.0  // a road that crosses another by less than this is no bridge
	sameRoadM   = 60.0 // nearer than this along the road, two slices are one stretch
	deckSpreadM = 24.0 // a bridge goes on this far past the road that it crosses
	// A bridge can hide things on the lower road from this far away.
	beneathSpreadM = 50.0
)

// slice is a cross-section of the road as it is drawn.
type slice struct {
	tracks.Point
	along   float64
	segment *tracks.Segment // of the road from here to the next slice
	deck    bool            // it is part of a bridge
	beneath bool            // it is under a bridge, or may be seen through one
}

// side is -1 for the left of the road, and 1 for the right.
type side float64

func bothSides() [2]side { return [2]side{-1, 1} }

func (s *slice) at(offset float64) mesh.V { return mesh.At(s.Beside(offset), s.HeightAt(offset)) }

func (s *slice) plane() mesh.Plane { return mesh.Plane{Origin: s.at(0), Rise: riseOf(&s.Point)} }

// wall returns the offset that is so far outside a barrier.
func (s *slice) wall(on side, outM float64) float64 {
	if on < 0 {
		return s.LeftWall - outM
	}
	return s.RightWall + outM
}

// edge returns the offset that is so far outside the road's edge, but never beyond the barrier.
func (s *slice) edge(on side, outM float64) float64 {
	return geom.Clamp(float64(on)*(s.HalfWidth+outM), s.LeftWall, s.RightWall)
}

func (s *slice) verge(on side) *tracks.Side {
	if on < 0 {
		return &s.segment.Left
	}
	return &s.segment.Right
}

// nearest returns the point of the slice, from barrier to barrier, that is nearest to a place.
func (s *slice) nearest(pos geom.Vec) mesh.V {
	return s.at(geom.Clamp(s.Dir.Cross(pos.Sub(s.Pos)), s.LeftWall, s.RightWall))
}

// onGround returns the layer for a road, mark or shadow on this slice.
func (s *slice) onGround(layer mesh.Layer) mesh.Layer {
	if s.deck {
		return layer + deckLayer - roadLayer
	}
	return layer
}

// standing returns the layer for what stands on this slice.
func (s *slice) standing() mesh.Layer {
	if s.beneath && !s.deck {
		return beneathLayer
	}
	return standingLayer
}

func (w *World) sliceAt(along float64) *slice {
	if w.course == nil {
		return &w.slices[0]
	}
	return &w.slices[min(int(w.course.Wrap(along)/w.sliceM), len(w.slices)-2)]
}

// decked reports whether the road is a bridge at both ends of a reach round a distance, and at either.
func (w *World) decked(along, reachM float64) (both, either bool) {
	behind, ahead := w.sliceAt(along-reachM).deck, w.sliceAt(along+reachM).deck
	return behind && ahead, behind || ahead
}

// cut returns the slice at exactly this distance.
func (w *World) cut(along float64) slice {
	s := *w.sliceAt(along)
	s.Point, s.along = w.course.At(along), along
	return s
}

// survey cuts the road into slices, and finds its bridges.
func (b *builder) survey() {
	// A multiple of four lets every pattern of stripes meet itself at the start line.
	count := 4 * int(math.Ceil(b.course.LengthM/wantSliceM/4))
	b.sliceM, b.slices = b.course.LengthM/float64(count), make([]slice, count+1)
	for i := range b.slices {
		along := float64(i) * b.sliceM
		middle := b.course.At(along + b.sliceM/2)
		b.slices[i] = slice{Point: b.course.At(along), along: along, segment: &b.course.Track.Segments[middle.Segment]}
		b.road.add(b.slices[i].Pos, &b.slices[i])
	}
	if b.course.Track.Closed {
		b.slices[count].Point = b.slices[0].Point
	}
	for i := range b.slices {
		upper, crossing := &b.slices[i], false
		for lower := range b.road.near(upper.Pos, 2*widestM) {
			if b.crosses(upper, lower) {
				crossing = true
				for d := -deckSpreadM; d <= deckSpreadM; d += b.sliceM / 2 {
					b.sliceAt(upper.along + d).deck = true
				}
				for d := -beneathSpreadM; d <= beneathSpreadM; d += b.sliceM / 2 {
					b.sliceAt(lower.along + d).beneath = true
				}
			}
		}
		if crossing {
			b.bridges.add(upper.Pos, upper)
		}
	}
	for i := 0; i < len(b.slices); i += anchorEvery {
		if s := &b.slices[i]; !s.deck || s.beneath {
			b.anchors.add(s.Pos, s)
		}
	}
}

func (b *builder) crosses(upper, lower *slice) bool {
	if upper.HeightM-lower.HeightM < headroomM || math.Abs(b.course.Gap(upper.along, lower.along)) < sameRoadM {
		return false
	}
	over := upper.nearest(lower.Pos).Plan()
	return lower.nearest(over).Plan().Dist(over) < b.sliceM/2
}

// clearance returns how far a place is from the nearest slice, between its barriers. It looks no farther than a limit.
func (b *builder) clearance(pos geom.Vec, limitM float64) float64 {
	least := limitM
	for s := range b.road.near(pos, limitM+widestM) {
		least = min(least, s.nearest(pos).Plan().Dist(pos))
	}
	return least
}
