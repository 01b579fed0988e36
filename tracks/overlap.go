package tracks

import (
	"math"

	"ghostline/internal/geom"
)

const (
	// BridgeClearanceM is the least difference in height at which one stretch may pass over another.
	BridgeClearanceM = 7

	// slabPoints is how many of a course's steps are checked as one four-sided slab.
	slabPoints = 2
)

// Overlap is a stretch of a course that shares ground with a later one.
type Overlap struct {
	FromM, ToM float64  // the stretch
	OtherM     float64  // the part of the later stretch that it meets first
	Pos        geom.Vec // the centre line at FromM
}

// Overlaps returns, in order, the places where the ground between the barriers is used twice, bridges apart.
func (c *Course) Overlaps() []Overlap {
	slabs := c.slabs()
	tree := make(boxTree, 4*len(slabs))
	tree.build(slabs, 1, 0, len(slabs))
	var found []Overlap
	for i := range slabs {
		s := &slabs[i]
		// A slab shares an edge with its neighbours, across the start line too.
		search := slabSearch{tree: tree, slabs: slabs, slab: s, from: i + 2, to: len(slabs)}
		if i == 0 && c.Track.Closed {
			search.to--
		}
		other := search.first(1, 0, len(slabs))
		if other == nil {
			continue
		}
		if n := len(found); n > 0 && found[n-1].ToM == s.fromM {
			found[n-1].ToM = s.toM
			continue
		}
		found = append(found, Overlap{s.fromM, s.toM, other.fromM, c.At(s.fromM).Pos})
	}
	return found
}

// slab is the ground between two cross-sections, from barrier to barrier.
type slab struct {
	corners    [4]geom.Vec
	box        box
	fromM, toM float64
}

func (c *Course) slabs() []slab {
	last := len(c.Points) - 1
	slabs := make([]slab, 0, last/slabPoints+1)
	for i := 0; i < last; i += slabPoints {
		j := min(i+slabPoints, last)
		a, b := &c.Points[i], &c.Points[j]
		s := slab{
			corners: [4]geom.Vec{a.Beside(a.LeftWall), b.Beside(b.LeftWall), b.Beside(b.RightWall), a.Beside(a.RightWall)},
			fromM:   float64(i) * c.SpacingM, toM: float64(j) * c.SpacingM,
		}
		s.box = box{s.corners[0], s.corners[0], a.HeightM, a.HeightM}
		for _, corner := range s.corners[1:] {
			s.box = s.box.join(box{corner, corner, b.HeightM, b.HeightM})
		}
		slabs = append(slabs, s)
	}
	return slabs
}

// shutsOut reports whether one of the slab's edges has all of the other slab beyond it.
func (s *slab) shutsOut(other *slab) bool {
	for i, corner := range s.corners {
		edge := s.corners[(i+1)%len(s.corners)].Sub(corner)
		deepest := math.Inf(-1)
		for _, p := range other.corners {
			deepest = max(deepest, edge.Cross(p.Sub(corner)))
		}
		if deepest <= 0 {
			return true
		}
	}
	return false
}

type box struct {
	lo, hi      geom.Vec
	lowM, highM float64
}

func (b box) join(o box) box {
	return box{
		geom.Vec{X: min(b.lo.X, o.lo.X), Y: min(b.lo.Y, o.lo.Y)}, geom.Vec{X: max(b.hi.X, o.hi.X), Y: max(b.hi.Y, o.hi.Y)},
		min(b.lowM, o.lowM), max(b.highM, o.highM),
	}
}

func (b *box) meets(o *box) bool {
	return b.lo.X < o.hi.X && o.lo.X < b.hi.X && b.lo.Y < o.hi.Y && o.lo.Y < b.hi.Y &&
		b.lowM < o.highM+BridgeClearanceM && o.lowM < b.highM+BridgeClearanceM
}

// boxTree bounds ever shorter runs of slabs. Node 1 holds them all, and nodes 2n and 2n+1 hold the halves of node n.
type boxTree []box

func (t boxTree) build(slabs []slab, node, from, to int) box {
	if to-from == 1 {
		t[node] = slabs[from].box
	} else {
		middle := (from + to) / 2
		t[node] = t.build(slabs, 2*node, from, middle).join(t.build(slabs, 2*node+1, middle, to))
	}
	return t[node]
}

// slabSearch looks among slabs[from:to] for one that overlaps slab.
type slabSearch struct {
	tree     boxTree
	slabs    []slab
	slab     *slab
	from, to int
}

func (s *slabSearch) first(node, from, to int) *slab {
	if to <= s.from || from >= s.to || !s.tree[node].meets(&s.slab.box) {
		return nil
	}
	if to-from == 1 {
		if other := &s.slabs[from]; !s.slab.shutsOut(other) && !other.shutsOut(s.slab) {
			return other
		}
		return nil
	}
	middle := (from + to) / 2
	if other := s.first(2*node, from, middle); other != nil {
		return other
	}
	return s.first(2*node+1, middle, to)
}
