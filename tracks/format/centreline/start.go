package centreline

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// start returns the point at which a loop is to start: the chosen one, or else its first. A line without widths is a
// recording or a sketch, which begins anywhere; if that is in a bend, the start moves to the nearest straight.
func (b *builder) start(p path, first geom.Vec) int {
	const movedM, runUpM = 2 * stepM, 48
	if b.options.Start != nil {
		return p.nearest(b.options.Start.Scale(b.options.Scale))
	}
	start := 0
	if p.points[0].Pos.Dist(first) > movedM {
		start = p.nearest(first)
	}
	if b.line.HasWidths {
		return start
	}
	if p.bends(tracks.GridM, 0)[start] <= tracks.MaxGridTurn {
		return start
	}
	bends, best := p.bends(tracks.GridM, runUpM), start
	for away := 1; away <= len(bends)/2 && bends[best] > tracks.MaxGridTurn/2; away++ {
		for _, i := range [...]int{p.index(start + away), p.index(start - away)} {
			if bends[i] < bends[best] {
				best = i
			}
		}
	}
	if bends[best] > 2*bends[start]/3 {
		return start
	}
	b.changes.Add("moved the start by %d m, to a straight", p.steps(start, best)*stepM)
	return best
}

// bends returns how much the road turns from some way behind each point to some way ahead of it.
func (p path) bends(behindM, aheadM int) []float64 {
	reach, middle := (behindM+aheadM)/2/stepM, (aheadM-behindM)/2/stepM
	turns := make([]float64, len(p.points))
	for i := range turns {
		turns[i] = math.Abs(p.turn(i+middle, 1)) * float64(2*reach+1)
	}
	return p.averaged(turns, reach)
}
