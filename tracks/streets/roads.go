package streets

import "ghostline/tracks/internal/random"

// layRoads starts from an uneven grid, joins some of its blocks, and runs side streets into the larger ones.
func (p *Plan) layRoads(d random.Source) {
	columns, rows := drawLines(d, p.Size), drawLines(d, p.Size)
	for _, x := range columns {
		p.pave(Cell{x, 1}, South, p.Size-3)
	}
	for _, y := range rows {
		p.pave(Cell{1, y}, East, p.Size-3)
	}
	p.joinBlocks(d, columns, rows)
	for range len(p.tiles) / 5 {
		p.trySideStreet(d, p.cell(d.IntN(len(p.tiles))), Side(d.IntN(4)))
	}
}

// drawLines returns where the grid's streets lie along one axis. The first and last make a ring road.
func drawLines(d random.Source, size int) []int {
	const narrowest = 3
	last := size - 2
	lines := []int{1}
	for at := 1; last-at >= 2*narrowest; {
		at = min(at+random.Pick(d, 3, 3, 3, 4, 4, 5), last-narrowest)
		lines = append(lines, at)
	}
	return append(lines, last)
}

// joinBlocks takes away stretches of the grid, but none of an avenue, which is every third street. One of the two
// blocks beside a stretch must be whole, so that the way round that block keeps the roads connected.
func (p *Plan) joinBlocks(d random.Source, columns, rows []int) {
	const avenueEvery, joinPercent = 3, 30
	joined := map[Cell]bool{} // a block goes by the column and row of its north-west corner
	whole := func(b Cell) bool {
		return b.X >= 0 && b.Y >= 0 && b.X < len(columns)-1 && b.Y < len(rows)-1 && !joined[b]
	}
	for _, i := range d.Perm(2 * len(columns) * len(rows)) {
		node, way := Cell{i / 2 % len(columns), i / 2 / len(columns)}, Side(i%2)
		next, across, street := node.Next(way), node.Next(North), node.Y
		if way == South {
			across, street = node.Next(West), node.X
		}
		if next.X == len(columns) || next.Y == len(rows) || street%avenueEvery == 1 || !d.Chance(joinPercent) {
			continue
		}
		from, to := Cell{columns[node.X], rows[node.Y]}, Cell{columns[next.X], rows[next.Y]}
		if (whole(node) || whole(across)) && p.At(from).Junction() && p.At(to).Junction() {
			joined[node], joined[across] = true, true
			for c := from; c != to; c = c.Next(way) {
				p.toggleLink(c, way)
			}
		}
	}
}

// trySideStreet runs a street from a cell, if there is room: through to the next road, or to a dead end.
func (p *Plan) trySideStreet(d random.Source, from Cell, way Side) {
	const shortest, longest, deadEndPercent = 2, 5, 60
	if !p.canBranch(from) {
		return
	}
	free, end := 0, from.Next(way)
	for free < longest && p.within(end, 1) &&
		!p.At(end).Road() && !p.At(end.Next(way.Left())).Road() && !p.At(end.Next(way.Right())).Road() {
		free, end = free+1, end.Next(way)
	}
	switch {
	case free > shortest && d.Chance(deadEndPercent):
		p.pave(from, way, shortest+d.IntN(free-shortest)) // stops a tile short of whatever is ahead
	case free > shortest && p.canBranch(end):
		p.pave(from, way, free+1)
	}
}

// canBranch reports whether a cell could become a junction with room to queue on each side.
func (p *Plan) canBranch(c Cell) bool {
	for _, s := range Sides() {
		if t := p.At(c.Next(s)); t.Junction() || t.Shape() == DeadEnd {
			return false
		}
	}
	return p.At(c).Shape() == Straight
}

// pave lays new road from a cell for a number of steps.
func (p *Plan) pave(c Cell, way Side, steps int) {
	for range steps {
		p.toggleLink(c, way)
		c = c.Next(way)
	}
}

func (p *Plan) toggleLink(c Cell, way Side) {
	p.tiles[p.index(c)].Links ^= 1 << way
	p.tiles[p.index(c.Next(way))].Links ^= 1 << way.Opposite()
}
