package city

import (
	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks/streets"
)

// staleM is the furthest that a car of the traffic moves between two updates of its square.
const staleM = 2

// body is a car as others see it.
type body struct {
	car   *game.Car
	nose  geom.Vec // as of its last update
	stray bool     // it is the player, or has lost its lane

	square *square
	next   *body // in that square
}

type square struct{ first *body }

// grid finds the bodies in an area. Its squares are the plan's tiles.
type grid struct {
	size    int
	squares []square
}

func newGrid(plan *streets.Plan) grid { return grid{plan.Size, make([]square, plan.Size*plan.Size)} }

func (g *grid) index(metres float64) int {
	return min(max(int(mul(metres, 1.0/streets.TileM)+0.5), 0), g.size-1)
}

// update takes note of where a body now is.
func (g *grid) update(b *body) {
	b.nose = b.car.Nose()
	to := &g.squares[g.index(b.car.Pos.Y)*g.size+g.index(b.car.Pos.X)]
	if to == b.square {
		return
	}
	if b.square != nil {
		link := &b.square.first
		for *link != b {
			link = &(*link).next
		}
		*link = b.next
	}
	b.square, b.next, to.first = to, to.first, b
}

// within returns the bodies but one whose middles are in an area, reusing the memory of found.
func (g *grid) within(found []*body, area bounds, but *game.Car) []*body {
	found = found[:0]
	wide := area.grown(staleM)
	west, east := g.index(wide.lo.X), g.index(wide.hi.X)
	for y, south := g.index(wide.lo.Y), g.index(wide.hi.Y); y <= south; y++ {
		for _, s := range g.squares[y*g.size+west : y*g.size+east+1] {
			for b := s.first; b != nil; b = b.next {
				if b.car != but && area.holds(b.car.Pos) {
					found = append(found, b)
				}
			}
		}
	}
	return found
}

// bounds is a rectangle with its sides along the axes.
type bounds struct{ lo, hi geom.Vec }

func around(p geom.Vec, byM float64) bounds { return bounds{p, p}.grown(byM) }

func (b bounds) grown(byM float64) bounds {
	by := geom.Vec{X: byM, Y: byM}
	return bounds{b.lo.Sub(by), b.hi.Add(by)}
}

func (b *bounds) include(p geom.Vec) {
	b.lo = geom.Vec{X: min(b.lo.X, p.X), Y: min(b.lo.Y, p.Y)}
	b.hi = geom.Vec{X: max(b.hi.X, p.X), Y: max(b.hi.Y, p.Y)}
}

func (b bounds) holds(p geom.Vec) bool {
	return p.X >= b.lo.X && p.X <= b.hi.X && p.Y >= b.lo.Y && p.Y <= b.hi.Y
}
