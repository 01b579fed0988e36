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
	const mostTurn = 0.75 * tracks.MaxGridTurn // arcs turn a little more than the points that they are fitted to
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
	grid, runUp := p.bends(tracks.GridM, 0), p.bends(0, runUpM)
	if grid[start] <= mostTurn {
		return start
	}
	// A corner just after the line is bad too, but less so than one under the grid.
	cost := func(i int) float64 { return grid[i] + runUp[i]/4 }
	best := start
	for away := 1; away <= len(grid)/2 && cost(best) > mostTurn/2; away++ {
		for _, i := range [...]int{p.index(start + away), p.index(start - away)} {
			if cost(i) < cost(best) {
				best = i
			}
		}
	}
	if grid[best] > 0.9*grid[start] { // all of the loop bends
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
		turns[i] = math.Abs(p.turn(i+middle)) * float64(2*reach+1)
	}
	return p.averaged(turns, reach)
}
