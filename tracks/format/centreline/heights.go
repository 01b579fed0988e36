package centreline

import (
	"math"
	"slices"
)

// withHeights fills in the heights that a traced lap lacks, and takes out their drift from its start to its end.
func (b *builder) withHeights(p path) path {
	const leastShare, steepestJoin = 0.5, 0.1
	if !b.line.Traced {
		return p
	}
	p = p.clone()
	var known []int
	for i := range p.points {
		if !math.IsNaN(p.points[i].HeightM) {
			known = append(known, i)
		}
	}
	if float64(len(known)) < leastShare*float64(len(p.points)) {
		if len(known) > 0 {
			b.changes.Add("dropped the heights, since most points have none")
		}
		return p.flattened()
	}
	for i := range p.points {
		if k, has := slices.BinarySearch(known, i); !has {
			before, after := known[max(k-1, 0)], known[min(k, len(known)-1)]
			p.points[i].HeightM = p.points[before].lerp(p.points[after], float64(i-before)/float64(max(after-before, 1))).HeightM
		}
	}
	if first, last := p.points[0], p.points[len(p.points)-1]; p.closed {
		riseM := last.HeightM - first.HeightM
		driftM := math.Copysign(max(0, math.Abs(riseM)-steepestJoin*first.Pos.Dist(last.Pos)), riseM)
		for i := range p.points {
			p.points[i].HeightM -= driftM * float64(i) / float64(len(p.points)-1)
		}
	}
	return p
}

// evenHeights smooths the heights of an even path until they roll no more than a road does. A receiver knows its
// height far less well than its place, so if that cannot be done, the road is made level.
func (b *builder) evenHeights(p path) path {
	const passes, widestStride, leastStride = 4, 32, 4
	const mostRoll, steepest = 1.0 / 1200, 0.3 // the root mean square of the slope's change in a metre, and a slope
	blurred := p
	for stride := 1; stride <= widestStride; stride *= 2 {
		blurred = blurred.blurred(passes, stride)
		var roll, slope float64
		for i := 1; i < len(p.points)-1; i++ {
			before := (blurred.points[i].HeightM - blurred.points[i-1].HeightM) / stepM
			after := (blurred.points[i+1].HeightM - blurred.points[i].HeightM) / stepM
			roll += (after - before) * (after - before) / (stepM * stepM)
			slope = max(slope, math.Abs(after))
		}
		if stride >= leastStride && slope <= steepest && roll <= mostRoll*mostRoll*float64(len(p.points)) {
			for i := range p.points {
				p.points[i].HeightM = blurred.points[i].HeightM
			}
			return p
		}
	}
	b.changes.Add("dropped the heights, which are too rough for a road")
	return p.flattened()
}

func (p path) flattened() path {
	for i := range p.points {
		p.points[i].HeightM = 0
	}
	return p
}
