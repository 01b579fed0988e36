package city

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks/streets"
)

// queueSpaceM is the length of lane that is set aside for each car, a little more than it takes in a queue.
const queueSpaceM = game.CarLengthM + standingGapM + 0.5

// lane leads from one junction to the stop line of the next, round any corners and dead ends between them.
type lane struct {
	path
	ends  *junction
	way   streets.Side // in which it arrives there
	turns []turn

	cars     []*driver // the furthest along first
	expected int       // cars that have been let into the junction before it, and have not yet reached it
	clearM   float64   // how far along it the player stands, or its length
	mark     mark      // the router's
}

// obstructed reports whether the player stands in the lane.
func (l *lane) obstructed() bool { return l.clearM < l.lengthM }

// hasRoom reports whether one more car could stand in the lane, clear of the junction behind it.
func (l *lane) hasRoom() bool {
	fits := func(cars int, lengthM float64) bool { return mul(float64(cars+l.expected+1), queueSpaceM) < lengthM }
	if l.obstructed() {
		past := 0
		for past < len(l.cars) && l.cars[past].alongM > l.clearM {
			past++
		}
		if !fits(len(l.cars)-past, l.clearM-wideGapM) {
			return false
		}
	}
	return fits(len(l.cars), l.lengthM-stopShortM)
}

// turn is one way across a junction.
type turn struct {
	path
	at   *junction
	to   *lane
	move move
	// blockedUntil is renewed while the player, or a car that is astray, is in the way.
	blockedUntil game.Tick
}

// open reports whether a car that took the turn could leave the junction.
func (t *turn) open(now game.Tick) bool { return t.blockedUntil <= now && t.to.hasRoom() }

// move numbers a turn by the ways in which it arrives and leaves.
type move uint8

const moves = 16

func moveOf(in, out streets.Side) move { return move(4*in + out) }

func (m move) left() bool { return streets.Side(m/4).Left() == streets.Side(m%4) }

// place is a point in a lane.
type place struct {
	lane   *lane
	alongM float64
}

// block is what the network has on one tile.
type block struct {
	junction *junction
	lanes    []*lane // that run over it
	doors    []place // its addresses
}

// network is a plan as traffic sees it.
type network struct {
	plan      *streets.Plan
	blocks    []block
	junctions []*junction
	lanes     []*lane
	doors     []place
	// clearM says how far through its move a car must be before it is out of the way of another move.
	clearM [moves][moves]float64
}

func newNetwork(plan *streets.Plan) *network {
	n := &network{plan: plan, blocks: make([]block, plan.Size*plan.Size)}
	for cell, tile := range plan.Tiles() {
		if tile.Junction() {
			n.block(cell).junction = &junction{cell: cell, holders: make([]*driver, 0, mostHolders)}
			n.junctions = append(n.junctions, n.block(cell).junction)
		}
	}
	exits := make([][4]*lane, len(n.junctions))
	for i, j := range n.junctions {
		for _, out := range streets.Sides() {
			if plan.At(j.cell).Linked(out) {
				exits[i][out] = n.addLane(j.cell, out)
			}
		}
	}
	for i, j := range n.junctions {
		j.join(exits[i])
	}
	for _, address := range plan.Addresses() {
		door, _ := n.nearestLane(address.Pos, geom.Vec{})
		n.doors = append(n.doors, door)
		n.block(address.Cell).doors = append(n.block(address.Cell).doors, door)
	}
	n.findConflicts()
	return n
}

// block returns what is on a cell, or on the nearest cell of the plan.
func (n *network) block(c streets.Cell) *block {
	last := n.plan.Size - 1
	return &n.blocks[min(max(c.Y, 0), last)*n.plan.Size+min(max(c.X, 0), last)]
}

// addLane follows the road out of a junction as far as the next.
func (n *network) addLane(cell streets.Cell, way streets.Side) *lane {
	l, p := &lane{}, penAt(cell, way, boxM)
	p.straight(armM)
	for {
		n.block(cell).lanes = append(n.block(cell).lanes, l)
		if cell = cell.Next(way); n.plan.At(cell).Junction() {
			break
		}
		out := way.Opposite()
		for _, side := range [...]streets.Side{way, way.Left(), way.Right()} {
			if n.plan.At(cell).Linked(side) {
				out = side
			}
		}
		p.crossTile(way, out)
		way = out
	}
	p.straight(armM)
	end := n.block(cell)
	l.path, l.clearM, l.ends, l.way = p.path, p.lengthM, end.junction, way
	l.cars = make([]*driver, 0, int(l.lengthM/game.CarLengthM))
	end.lanes, end.junction.approaches = append(end.lanes, l), append(end.junction.approaches, l)
	n.lanes = append(n.lanes, l)
	return l
}

// join lays the turns from each approach to each exit but the one beside it.
func (j *junction) join(exits [4]*lane) {
	for _, l := range j.approaches {
		for _, out := range [...]streets.Side{l.way, l.way.Right(), l.way.Left()} {
			if exits[out] != nil {
				l.turns = append(l.turns, turn{path: turnPath(j.cell, l.way, out), at: j, to: exits[out], move: moveOf(l.way, out)})
			}
		}
	}
}

func turnPath(cell streets.Cell, in, out streets.Side) path {
	p := penAt(cell, in, -boxM)
	p.cross(in, out)
	return p.path
}

// findConflicts fills clearM. Moves from one approach do not conflict, since their cars simply follow each other.
func (n *network) findConflicts() {
	const apartM, stepM = 4.0, 0.5 // paths that come closer than apartM conflict
	var paths [moves]path
	for _, in := range streets.Sides() {
		for _, out := range streets.Sides() {
			paths[moveOf(in, out)] = turnPath(streets.Cell{}, in, out)
		}
	}
	for a := range paths {
		for b := range paths {
			for alongM := 0.0; a/4 != b/4 && alongM < paths[a].lengthM; alongM += stepM {
				pos, _ := paths[a].at(alongM)
				if _, offM, _ := paths[b].nearest(pos); offM < apartM {
					n.clearM[a][b] = alongM + game.CarLengthM/2
				}
			}
		}
	}
}

// nearestLane returns the place in a lane that best suits a car at pos, and how far away it is. A lane counts as
// nearer the more it runs the way of nose, which may be zero. There is none if pos is not on a road tile.
func (n *network) nearestLane(pos, nose geom.Vec) (best place, offM float64) {
	const turningM = 4
	least := math.Inf(1)
	for _, l := range n.block(streets.CellAt(pos)).lanes {
		alongM, off, dir := l.nearest(pos)
		if cost := off - mul(turningM, dir.Dot(nose)); cost < least {
			best, offM, least = place{l, alongM}, off, cost
		}
	}
	return best, offM
}
