package timedrun

import (
	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks/streets"
)

// What a route's parts cost, as metres of straight road.
const turnCostM, turnRoundCostM = 12, 90

// Turn is a change of direction: so many quarters to the right.
type Turn uint8

// The turns.
const (
	Ahead Turn = iota
	Right
	Round
	Left
)

func turnOf(from, to streets.Side) Turn { return Turn((to + 4 - from) % 4) }

// costM is of the turn and the tile after it.
func (t Turn) costM() int32 {
	return streets.TileM + [...]int32{Right: turnCostM, Round: turnRoundCostM, Left: turnCostM}[t]
}

// Place is a tile, and the way in which a car travels over it.
type Place struct {
	Cell    streets.Cell
	Heading streets.Side
}

// nearestSide returns the side that lies most nearly in a direction.
func nearestSide(dir geom.Vec) (nearest streets.Side) {
	for _, side := range streets.Sides() {
		if side.Dir().Dot(dir) > nearest.Dir().Dot(dir) {
			nearest = side
		}
	}
	return nearest
}

// Arm returns the side of its tile towards which a point lies, unless it is in the square where streets meet.
func Arm(plan *streets.Plan, pos geom.Vec) (side streets.Side, ok bool) {
	cell := streets.CellAt(pos)
	out := pos.Sub(cell.Middle())
	side = nearestSide(out)
	return side, out.Dot(side.Dir()) >= streets.WallM && plan.At(cell).Linked(side)
}

// placeOf returns the square that a car is in, or is heading for. In a square it keeps the heading that it had before,
// until it faces back, so that advice does not change half-way round a corner.
func placeOf(plan *streets.Plan, car *game.Car, before Place) Place {
	const facingBack = -0.6
	cell, nose := streets.CellAt(car.Pos), car.Nose()
	switch side, inArm := Arm(plan, car.Pos); {
	case inArm && side.Dir().Dot(nose) > 0:
		return Place{cell.Next(side), side}
	case inArm:
		return Place{cell, side.Opposite()}
	case before.Cell == cell && before.Heading.Dir().Dot(nose) > facingBack:
		return before
	}
	return Place{cell, nearestSide(nose)}
}

// guide knows the best way to one tile from every place.
type guide struct {
	plan  *streets.Plan
	goal  streets.Cell
	costs []int32 // for each place, in metres plus one; 0 where there is no way
}

// cost returns a place's entry. Off the plan that is a corner's, which no street reaches.
func (g *guide) cost(p Place) *int32 {
	if size := g.plan.Size; min(p.Cell.X, p.Cell.Y) >= 0 && max(p.Cell.X, p.Cell.Y) < size {
		return &g.costs[4*(p.Cell.Y*size+p.Cell.X)+int(p.Heading)]
	}
	return &g.costs[0]
}

func newGuide(plan *streets.Plan, goal streets.Cell) *guide {
	g := &guide{plan, goal, make([]int32, 4*plan.Size*plan.Size)}
	var queue []Place
	for _, side := range streets.Sides() {
		*g.cost(Place{goal, side}), queue = 1, append(queue, Place{goal, side})
	}
	for ; len(queue) > 0; queue = queue[1:] {
		to := queue[0]
		if !plan.At(to.Cell).Linked(to.Heading.Opposite()) {
			continue
		}
		for _, side := range streets.Sides() {
			from, costM := Place{to.Cell.Next(to.Heading.Opposite()), side}, *g.cost(to)+turnOf(side, to.Heading).costM()
			if known := g.cost(from); *known == 0 || costM < *known {
				*known, queue = costM, append(queue, from)
			}
		}
	}
	return g
}

// route returns the places from one to the goal, or only that one if it is off the streets. It reuses into.
func (g *guide) route(from Place, into []Place) []Place {
	into = append(into[:0], from)
	for at := from; at.Cell != g.goal; into = append(into, at) {
		next, found := g.next(at)
		at = next
		if !found {
			break
		}
	}
	return into
}

func (g *guide) next(at Place) (next Place, found bool) {
	for _, side := range streets.Sides() {
		next = Place{at.Cell.Next(side), side}
		if g.plan.At(at.Cell).Linked(side) && *g.cost(at) == *g.cost(next)+turnOf(at.Heading, side).costM() {
			return next, true
		}
	}
	return at, false
}

// Advice is the next thing for the driver to do. Ahead means that no turn is left before the destination.
type Advice struct {
	Turn Turn
	InM  float64
	Onto Place // just after the turn, or the destination
}

func advise(route []Place, pos geom.Vec) Advice {
	for i := 1; i < len(route); i++ {
		if turn := turnOf(route[i-1].Heading, route[i].Heading); turn != Ahead {
			return Advice{turn, aheadM(route[:i], pos), route[i]}
		}
	}
	return Advice{Ahead, aheadM(route, pos), route[len(route)-1]}
}

// aheadM returns the distance from a point at or before a route's first square to the middle of its last.
func aheadM(route []Place, pos geom.Vec) float64 {
	toFirst := route[0].Cell.Middle().Sub(pos).Dot(route[0].Heading.Dir())
	if len(route) > 1 && route[1].Heading == route[0].Heading.Opposite() {
		toFirst = -toFirst
	}
	return max(toFirst+float64(len(route)-1)*streets.TileM, 0)
}
