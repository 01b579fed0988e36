package centreline

import (
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// neighbours finds the places where an even path passes near itself.
type neighbours struct {
	path
	reachM float64
	cells  map[[2]int][]int // the points in each square of that side, in order
	dirs   []geom.Vec
	flat   bool // heights are no evidence that two stretches are apart
}

func (b *builder) neighbours(p path, reachM float64) *neighbours {
	n := &neighbours{path: p, reachM: reachM, cells: map[[2]int][]int{}, dirs: make([]geom.Vec, len(p.points)), flat: b.line.Traced}
	for i := range p.points {
		cell := n.cell(i)
		n.cells[cell] = append(n.cells[cell], i)
		n.dirs[i] = p.direction(i)
	}
	return n
}

func (n *neighbours) cell(i int) [2]int {
	pos := n.points[i].Pos
	return [2]int{int(math.Floor(pos.X / n.reachM)), int(math.Floor(pos.Y / n.reachM))}
}

// visit calls a function with the points from index least on that are within reach of point i. They come in runs
// that are each in order, and the function ends a run by returning false.
func (n *neighbours) visit(i, least int, see func(j int, awayM float64) bool) {
	const longestRun = 200 // bounds the work on a recording of very many laps
	here, cell := &n.points[i], n.cell(i)
	for k := range 9 {
		run := n.cells[[2]int{cell[0] + k%3 - 1, cell[1] + k/3 - 1}]
		first, _ := slices.BinarySearch(run, least)
		for _, j := range run[first:min(first+longestRun, len(run))] {
			awayM := here.Pos.Dist(n.points[j].Pos)
			level := n.flat || math.Abs(here.HeightM-n.points[j].HeightM) < tracks.BridgeClearanceM
			if awayM <= n.reachM && level && !see(j, awayM) {
				break
			}
		}
	}
}

// offset returns where point j lies from point i: X ahead, and Y to the right.
func (n *neighbours) offset(i, j int) geom.Vec {
	return n.points[j].Pos.Sub(n.points[i].Pos).Local(n.dirs[i])
}
