package city

import (
	"math"

	"ghostline/game"
	"ghostline/internal/minheap"
)

const (
	// A trip ends within this many tiles each way, so that neither a search nor the load on the middle of the city
	// grows with its size.
	tripTiles = 8
	// A car gives up a trip after so many lanes, since the player may have shut its address off.
	tripLanes = 20

	// What a route counts as extra distance. A crowd costs by the square of its cars, and a left turn, which holds
	// up two lanes, by the same measure.
	junctionCostM, laneCrowdCostM, junctionCrowdCostM, leftCrowdCostM = 30, 4, 2, 2.5
	obstructedCostM, fullCostM                                        = 2000, 1e6
)

// mark is what a search has found out about a lane.
type mark struct {
	search uint64
	costM  float64
	first  *turn // how the best way to the lane starts
	done   bool
}

// router finds ways through the network as it is now, queues and all.
type router struct {
	search uint64
	open   minheap.Heap[*lane]
}

func (l *lane) costM() float64 {
	cars := float64(len(l.cars) + l.expected)
	cost := l.lengthM + junctionCostM + mul(cars*cars, laneCrowdCostM) + mul(l.ends.crowd(), junctionCrowdCostM)
	if l.obstructed() {
		cost += obstructedCostM
	}
	return cost
}

func (j *junction) crowd() float64 { return float64(j.cars * j.cars) }

func (t *turn) costM(now game.Tick) float64 {
	switch {
	case t.blockedUntil > now:
		return obstructedCostM
	case t.move.left():
		return mul(t.at.crowd(), leftCrowdCostM)
	}
	return 0
}

// firstTurn returns the turn at the end of one lane that starts the best way to another, by A*. Cars ask again
// before every junction, so they keep no route that could go stale.
func (r *router) firstTurn(from, goal *lane, now game.Tick) *turn {
	r.search++
	r.open = r.open[:0]
	for i := range from.turns {
		t := &from.turns[i]
		costM := t.costM(now)
		if !t.open(now) {
			costM = fullCostM
		}
		r.reach(t.to, goal, costM, t)
	}
	for len(r.open) > 0 {
		l := r.open.Pop()
		if l == goal {
			return l.mark.first
		}
		if !l.mark.done {
			l.mark.done = true
			for i := range l.turns {
				r.reach(l.turns[i].to, goal, l.mark.costM+l.turns[i].costM(now), l.mark.first)
			}
		}
	}
	return &from.turns[0]
}

func (r *router) reach(l, goal *lane, costM float64, first *turn) {
	const heuristicWeight = 1.4 // trusting the straight distance more than it deserves keeps a search narrow
	leftM := 0.0
	if l != goal { // every route pays for that one
		apart := goal.pieces[0].from.Sub(l.ends.cell.Middle())
		costM, leftM = costM+l.costM(), math.Abs(apart.X)+math.Abs(apart.Y)
	}
	if l.mark.search != r.search || !l.mark.done && costM < l.mark.costM {
		l.mark = mark{search: r.search, costM: costM, first: first}
		r.open.Push(costM+mul(heuristicWeight, leftM), l)
	}
}

// drawGoal returns an address for a trip that starts in a lane.
func (c *City) drawGoal(from *lane) place {
	const tries = 64
	for range tries {
		cell := from.ends.cell
		cell.X += c.rng.IntN(2*tripTiles+1) - tripTiles
		cell.Y += c.rng.IntN(2*tripTiles+1) - tripTiles
		if doors := c.net.block(cell).doors; len(doors) > 0 {
			if door := doors[c.rng.IntN(len(doors))]; door.lane != from {
				return door
			}
		}
	}
	return c.net.doors[c.rng.IntN(len(c.net.doors))]
}
