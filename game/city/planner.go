package city

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/internal/minheap"
	"ghostline/tracks"
	"ghostline/tracks/streets"
)

const (
	arcM, arcCurvature = 1.5, 0.18 // a little short of full lock, which leaves some for corrections

	// To the planner a car is three discs in a row, which cover it with a margin.
	discM, discApartM = 1.35, 1.2

	// A search tries one pose in each cell of this many squares each way, and this many headings.
	searchSquares, searchSquareM, searchHeadings = 96, 0.75, 24
	mostPoses                                    = 6000

	// What an arc costs, besides its length.
	reverseCostM, gearCostM, steerCostM, pavementCostM, boxCostM = 0.7, 2.5, 0.3, 2.0, 1.5
)

// pose is where a car stands.
type pose struct{ axle, nose geom.Vec }

func (p pose) middle() geom.Vec { return p.axle.Along(p.nose, rearAxleM) }

func (p pose) discs() [3]geom.Vec {
	m := p.middle()
	return [3]geom.Vec{m.Along(p.nose, -discApartM), m, m.Along(p.nose, discApartM)}
}

// pressM returns how deep the pose's discs, at some radius, are in another car, in all.
func (p pose) pressM(pos, nose geom.Vec, radiusM float64) (sum float64) {
	if !within(p.middle(), pos, discApartM+radiusM+game.CarDiagonalM/2) {
		return 0
	}
	for _, disc := range p.discs() {
		at := disc.Sub(pos).Local(nose)
		out := geom.Vec{X: max(math.Abs(at.X)-game.CarLengthM/2, 0), Y: max(math.Abs(at.Y)-game.CarWidthM/2, 0)}
		sum += max(radiusM-out.Len(), 0)
	}
	return sum
}

// arc is arcM of driving with the wheel held.
type arc struct {
	from      pose
	curvature float64
	gear      float64 // 1 forwards, -1 in reverse
}

func (a *arc) after(distanceM float64) pose {
	distanceM = mul(distanceM, a.gear)
	if a.curvature == 0 {
		return pose{a.from.axle.Along(a.from.nose, distanceM), a.from.nose}
	}
	turned := geom.Dir(mul(distanceM, a.curvature))
	moved := geom.Vec{X: turned.Y, Y: 1 - turned.X}.Scale(1 / a.curvature)
	return pose{a.from.axle.Add(moved.World(a.from.nose)), turned.World(a.from.nose)}
}

func (a *arc) progressM(p pose) float64 { return mul(p.axle.Sub(a.from.axle).Dot(a.from.nose), a.gear) }

// goalLanes narrows the lanes that a manoeuvre may end in.
type goalLanes struct {
	beyond place // that lane only, near there
	leave  *lane // any but this
}

// leftM guesses how far a car has still to drive. Unguided, a search spends all its poses before it has turned round.
func (w goalLanes) leftM(at pose) float64 {
	switch {
	case w.beyond.lane != nil:
		goal, _ := w.beyond.lane.at(w.beyond.alongM)
		return goal.Dist(at.middle())
	case w.leave != nil:
		_, _, dir := w.leave.nearest(at.middle())
		return (math.Pi - math.Abs(at.nose.Local(dir).Angle())) / arcCurvature
	}
	return 0
}

// node is a pose that a search has reached.
type node struct {
	pose
	by            arc
	parent        int32
	costM, pressM float64
}

// planner finds a way into a lane round walls and standing cars. It is hybrid A* at its plainest: poses are exact,
// but only the first to reach each cell of a grid is kept.
type planner struct {
	next      game.Tick
	obstacles []*body
	nodes     []node
	open      minheap.Heap[int32]
	tried     [searchSquares * searchSquares]uint32 // a bit for each heading
}

// ready spreads searches out, so that a pile-up does not cost one frame many of them.
func (p *planner) ready(now game.Tick) bool {
	if now < p.next {
		return false
	}
	p.next = now + decideEvery + 1 // so the next chance goes to other cars
	return true
}

// plan returns the arcs that lead a car into a lane, the first one last, or none if it finds no way.
func (p *planner) plan(c *City, arcs []arc, car *game.Car, from pose, w goalLanes) []arc {
	p.obstacles = p.obstacles[:0]
	c.near = c.grid.within(c.near, around(car.Pos, searchSquares*searchSquareM/2), car)
	for _, b := range c.near {
		if b.car.Vel.Len() < standingMPS {
			p.obstacles = append(p.obstacles, b)
		}
	}
	clear(p.tried[:])
	p.nodes, p.open = append(p.nodes[:0], node{pose: from, pressM: p.pressM(c, from)}), p.open[:0]
	p.open.Push(0, 0)
	for len(p.open) > 0 {
		i := p.open.Pop()
		if i > 0 && p.arrived(c, &p.nodes[i], w) {
			for ; i > 0; i = p.nodes[i].parent {
				arcs = append(arcs, p.nodes[i].by)
			}
			break
		}
		if len(p.nodes) < mostPoses {
			p.branch(c, i, w)
		}
	}
	return arcs
}

func (p *planner) branch(c *City, parent int32, w goalLanes) {
	const heuristicWeight, roundingM = 1.5, 0.01
	from := p.nodes[parent]
	for _, gear := range [...]float64{1, -1} {
		for _, curvature := range [...]float64{0, arcCurvature, -arcCurvature} {
			n := node{by: arc{from.pose, curvature, gear}, parent: parent}
			if n.pose = n.by.after(arcM); !p.firstTry(n.pose) {
				continue
			}
			// A car that is already against something may move in any way that takes it no deeper.
			if n.pressM = p.pressM(c, n.pose); n.pressM > from.pressM+roundingM {
				continue
			}
			n.costM = from.costM + c.arcCostM(&n, &from.by)
			p.open.Push(n.costM+mul(heuristicWeight, w.leftM(n.pose)), int32(len(p.nodes)))
			p.nodes = append(p.nodes, n)
		}
	}
}

func (c *City) arcCostM(n *node, before *arc) float64 {
	costM, cell := arcM+n.pressM, streets.CellAt(n.middle())
	if n.by.gear < 0 {
		costM += reverseCostM
	}
	if n.by.gear == -before.gear {
		costM += gearCostM
	}
	if n.by.curvature != before.curvature {
		costM += steerCostM
	}
	if c.ground.Spot(n.middle(), 0).Surface != tracks.Asphalt {
		costM += pavementCostM
	}
	if c.net.block(cell).junction != nil && around(cell.Middle(), boxM).holds(n.middle()) {
		costM += boxCostM
	}
	return costM
}

// firstTry reports whether a pose is within the search, and the first in its cell.
func (p *planner) firstTry(at pose) bool {
	square := at.axle.Sub(p.nodes[0].axle).Scale(1 / searchSquareM)
	x, y := int(square.X+searchSquares/2), int(square.Y+searchSquares/2)
	if min(x, y) < 1 || max(x, y) >= searchSquares {
		return false
	}
	tried, bit := &p.tried[y*searchSquares+x], uint32(1)<<int((at.nose.Angle()+math.Pi)*(searchHeadings/(2*math.Pi)))
	first := *tried&bit == 0
	*tried |= bit
	return first
}

// pressM returns how deep a pose's discs are in walls and obstacles.
func (p *planner) pressM(c *City, at pose) (sum float64) {
	if c.ground.Spot(at.middle(), 0).WallM < discApartM+discM {
		for _, disc := range at.discs() {
			sum += max(discM-c.ground.Spot(disc, 0).WallM, 0)
		}
	}
	for _, b := range p.obstacles {
		sum += at.pressM(b.car.Pos, b.nose, discM)
	}
	return sum
}

// arrived reports whether a car could drive on in a lane from a pose.
func (p *planner) arrived(c *City, n *node, w goalLanes) bool {
	const alignedM, alignedAlong, shortOfM = 0.7, 0.96, 30
	at, offM := c.net.nearestLane(n.middle(), n.nose)
	l := at.lane
	if l == nil || offM > alignedM || n.pressM > 0 || l == w.leave || w.beyond.lane != nil && l != w.beyond.lane {
		return false
	}
	if _, dir := l.at(at.alongM); dir.Dot(n.nose) < alignedAlong || at.alongM > l.lengthM-stopShortM ||
		l.obstructed() && at.alongM < l.clearM && at.alongM > l.clearM-shortOfM {
		return false
	}
	for _, b := range p.obstacles {
		if b.stray && b.stops(&ray{n.middle(), n.nose, wideGapM + game.CarLengthM}) {
			return false
		}
	}
	return true
}
