package scenery

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

const (
	// WantSliceM is about how far apart the slices are.
	WantSliceM = 2.5
	// WidestM is the farthest that a barrier can be from the centre line.
	WidestM = 55.0

	// HeadroomM is the least by which a bridge clears the road beneath.
	HeadroomM = 3.0
	// SameRoadM is how near along the road two slices are one stretch.
	SameRoadM   = 60.0
	deckSpreadM = 24.0 // a bridge goes on this far past the road that it crosses
	// A bridge can hide things on the lower road from this far away.
	beneathSpreadM = 50.0
)

// Slice is a cross-section of the road as it is drawn.
type Slice struct {
	tracks.Point
	Along   float64
	segment *tracks.Segment // of the road from here to the next slice
	Deck    bool            // it is part of a bridge
	Beneath bool            // it is under a bridge, or may be seen through one
}

// at returns the point of the road at an offset from its centre line.
func (s *Slice) at(offset float64) mesh.V { return mesh.At(s.Beside(offset), s.HeightAt(offset)) }

func (s *Slice) plane() mesh.Plane { return mesh.Plane{Origin: s.at(0), Rise: RiseOf(&s.Point)} }

// Wall returns the offset that is so far outside a barrier.
func (s *Slice) Wall(on art.Side, outM float64) float64 {
	if on < 0 {
		return s.LeftWall - outM
	}
	return s.RightWall + outM
}

// edge returns the offset that is so far outside the road's edge, but never beyond the barrier.
func (s *Slice) edge(on art.Side, outM float64) float64 {
	return geom.Clamp(float64(on)*(s.HalfWidth+outM), s.LeftWall, s.RightWall)
}

func (s *Slice) verge(on art.Side) *tracks.Side {
	if on < 0 {
		return &s.segment.Left
	}
	return &s.segment.Right
}

// nearest returns the point of the slice, from barrier to barrier, that is nearest to a place.
func (s *Slice) nearest(pos geom.Vec) mesh.V {
	return s.at(geom.Clamp(s.Dir.Cross(pos.Sub(s.Pos)), s.LeftWall, s.RightWall))
}

// onGround returns the layer for a road, mark or shadow on this slice.
func (s *Slice) onGround(layer mesh.Layer) mesh.Layer {
	if s.Deck {
		return layer + art.DeckLayer - art.RoadLayer
	}
	return layer
}

// Standing returns the layer for what stands on this slice.
func (s *Slice) Standing() mesh.Layer {
	if s.Beneath && !s.Deck {
		return art.BeneathLayer
	}
	return art.StandingLayer
}

// SliceAt returns the slice in which a distance along the road falls.
func (w *Site) SliceAt(along float64) *Slice {
	if w.Course == nil {
		return &w.Slices[0]
	}
	return &w.Slices[min(int(w.Course.Wrap(along)/w.sliceM), len(w.Slices)-2)]
}

// Decked reports whether the road is a bridge at both ends of a reach round a distance, and at either.
func (w *Site) Decked(along, reachM float64) (both, either bool) {
	behind, ahead := w.SliceAt(along-reachM).Deck, w.SliceAt(along+reachM).Deck
	return behind && ahead, behind || ahead
}

// cut returns the slice at exactly this distance.
func (w *Site) cut(along float64) Slice {
	s := *w.SliceAt(along)
	s.Point, s.Along = w.Course.At(along), along
	return s
}

// survey cuts the road into slices, and finds its bridges.
func (b *builder) survey() {
	// A multiple of four lets every pattern of stripes meet itself at the start line.
	count := 4 * int(math.Ceil(b.Course.LengthM/WantSliceM/4))
	b.sliceM, b.Slices = b.Course.LengthM/float64(count), make([]Slice, count+1)
	for i := range b.Slices {
		along := float64(i) * b.sliceM
		middle := b.Course.At(along + b.sliceM/2)
		b.Slices[i] = Slice{Point: b.Course.At(along), Along: along, segment: &b.Course.Track.Segments[middle.Segment]}
		b.road.add(b.Slices[i].Pos, &b.Slices[i])
	}
	if b.Course.Track.Closed {
		b.Slices[count].Point = b.Slices[0].Point
	}
	for i := range b.Slices {
		upper, crossing := &b.Slices[i], false
		for lower := range b.road.Near(upper.Pos, 2*WidestM) {
			if b.crosses(upper, lower) {
				crossing = true
				for d := -deckSpreadM; d <= deckSpreadM; d += b.sliceM / 2 {
					b.SliceAt(upper.Along + d).Deck = true
				}
				for d := -beneathSpreadM; d <= beneathSpreadM; d += b.sliceM / 2 {
					b.SliceAt(lower.Along + d).Beneath = true
				}
			}
		}
		if crossing {
			b.Bridges.add(upper.Pos, upper)
		}
	}
	for i := 0; i < len(b.Slices); i += anchorEvery {
		if s := &b.Slices[i]; !s.Deck || s.Beneath {
			b.anchors.add(s.Pos, s)
		}
	}
}

func (b *builder) crosses(upper, lower *Slice) bool {
	if upper.HeightM-lower.HeightM < HeadroomM || math.Abs(b.Course.Gap(upper.Along, lower.Along)) < SameRoadM {
		return false
	}
	over := upper.nearest(lower.Pos).Plan()
	return lower.nearest(over).Plan().Dist(over) < b.sliceM/2
}

// clearance returns how far a place is from the nearest slice, between its barriers. It looks no farther than a limit.
func (b *builder) clearance(pos geom.Vec, limitM float64) float64 {
	least := limitM
	for s := range b.road.Near(pos, limitM+WidestM) {
		least = min(least, s.nearest(pos).Plan().Dist(pos))
	}
	return least
}
