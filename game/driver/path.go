package driver

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	nodeEveryM   = 3.0
	widestStride = 8  // the line is first laid through every eighth node
	roundsPerRow = 40 // times the stride: a wide stride has few nodes, and the most to settle

	edgeMarginM, wallMarginM = 1.1, 2.0
	deepestCut               = 0.55 // the share of a bend's radius by which the line may cut it
)

// path is a racing line while it is being found. It follows Rémi Coulom's method for the K1999 robot: move each
// node across the road until its curvature is the mean of its neighbours', from coarse to fine.
type path struct {
	course   *tracks.Course
	stations []station // the last is at the course's end, which on a loop is the first again
	spacingM float64
}

type station struct {
	road           tracks.Point
	pos            geom.Vec
	offset, lo, hi float64
}

func newPath(course *tracks.Course) *path {
	count := widestStride * int(math.Ceil(course.LengthM/(nodeEveryM*widestStride)))
	p := &path{course, make([]station, count+1), course.LengthM / float64(count)}
	for i := range p.stations {
		s := &p.stations[i]
		s.road = course.At(mul(float64(i), p.spacingM))
		s.pos = s.road.Pos
		s.lo = min(max(edgeMarginM-s.road.HalfWidth, s.road.LeftWall+wallMarginM), 0)
		s.hi = max(min(s.road.HalfWidth-edgeMarginM, s.road.RightWall-wallMarginM), 0)
		switch k := s.road.Curvature; {
		case k > 0:
			s.hi = min(s.hi, deepestCut/k)
		case k < 0:
			s.lo = max(s.lo, deepestCut/k)
		}
	}
	return p
}

// at returns a station by its number: round a loop, or at the nearer end of an open road.
func (p *path) at(i int) *station {
	last := len(p.stations) - 1
	switch {
	case i >= 0 && i < last:
	case !p.course.Track.Closed:
		i = min(max(i, 0), last)
	case i < 0:
		i += last
	default:
		i -= last
	}
	return &p.stations[i]
}

// bend returns the curvature of the circle through a station and those a stride to each side.
func (p *path) bend(i, stride int) float64 {
	here := p.at(i).pos
	in, out := here.Sub(p.at(i-stride).pos), p.at(i+stride).pos.Sub(here)
	chord := in.Add(out)
	sides := in.Dot(in) * out.Dot(out) * chord.Dot(chord)
	if sides == 0 { // an open road's end
		return 0
	}
	return 2 * in.Cross(out) / math.Sqrt(sides)
}

func (p *path) straighten() {
	last := len(p.stations) - 1
	for stride := widestStride; stride >= 1; stride /= 2 {
		for range roundsPerRow * stride {
			for i := 0; i < last; i += stride {
				p.shift(i, stride, stride)
			}
		}
		// The nodes in between join in, on the curve through those that are settled.
		for i := stride / 2; i < last && stride > 1; i += stride {
			for range 3 {
				p.shift(i, stride/2, stride)
			}
		}
	}
}

// shift moves a station towards the curvature of its neighbours, which are near away and measured over a stride.
func (p *path) shift(i, near, stride int) {
	s := p.at(i)
	before, after := s.pos.Dist(p.at(i-near).pos), s.pos.Dist(p.at(i+near).pos)
	if before == 0 || after == 0 {
		return
	}
	want := (mul(after, p.bend(i-near, stride)) + mul(before, p.bend(i+near, stride))) / (before + after)
	s.offset = geom.Clamp(s.offset+mul(p.bend(i, near)-want, before*after/2), s.lo, s.hi)
	s.pos = s.road.Beside(s.offset)
}

// nodes returns the line's shape, without its speeds.
func (p *path) nodes() []node {
	nodes := make([]node, len(p.stations))
	for i := range nodes {
		s, chord := p.at(i), p.at(i+1).pos.Sub(p.at(i-1).pos)
		nodes[i] = node{
			offset: s.offset, slant: s.road.Dir.Cross(chord) / chord.Len(), lo: s.lo, hi: s.hi,
			curvature: (p.bend(i-1, 1) + p.bend(i, 1) + p.bend(i+1, 1)) / 3,
		}
	}
	return nodes
}
