package centreline

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// start returns the point at which a loop is to start: the chosen one, or else its first. A line without widths is a
// recording or a sketch, which begins anywhere; if that is in a bend, the start moves to the nearest straight.
func (b *builder) start(p path, first geom.Vec) int {
	const movedM, straightShare = 2 * stepM, 0.25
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
	bends := p.gridBends()
	if bends[start] <= tracks.MaxGridTurn {
		return start
	}
	best := start
	for away := 1; away <= len(bends)/2 && bends[best] > straightShare*tracks.MaxGridTurn; away++ {
		for _, i := range [...]int{p.index(start + away), p.index(start - away)} {
			if bends[i] < bends[best] {
				best = i
			}
		}
	}
	if bends[best] > bends[start]/2 {
		return start
	}
	b.changes.Add("moved the start by %d m, to a straight", p.steps(start, best)*stepM)
	return best
}

// gridBends returns how much the road turns along the grid, for a start at each point.
func (p path) gridBends() []float64 {
	const reach = tracks.GridM / 2 / stepM
	turns := make([]float64, len(p.points))
	for i := range turns {
		turns[i] = math.Abs(p.turn(i-reach, 1)) * (2*reach + 1)
	}
	return p.averaged(turns, reach)
}
