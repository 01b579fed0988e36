package scenery

import (
	"iter"
	"math"

	"ghostline/internal/geom"
)

// grid files things by place, so that a search costs the same however long the track is.
type grid[T any] struct {
	cellM float64
	cells map[[2]int32][]T
}

func newGrid[T any](cellM float64) grid[T] { return grid[T]{cellM, map[[2]int32][]T{}} }

// CellOf returns the square of some size in which a place lies.
func CellOf(pos geom.Vec, sizeM float64) [2]int32 {
	return [2]int32{int32(math.Floor(pos.X / sizeM)), int32(math.Floor(pos.Y / sizeM))}
}

func (g grid[T]) add(pos geom.Vec, item T) {
	cell := CellOf(pos, g.cellM)
	g.cells[cell] = append(g.cells[cell], item)
}

// Near yields everything within a distance of a place, and some things beyond, always in the same order.
func (g grid[T]) Near(pos geom.Vec, withinM float64) iter.Seq[T] {
	return func(yield func(T) bool) {
		reach := geom.Vec{X: withinM, Y: withinM}
		lo, hi := CellOf(pos.Sub(reach), g.cellM), CellOf(pos.Add(reach), g.cellM)
		for y := lo[1]; y <= hi[1]; y++ {
			for x := lo[0]; x <= hi[0]; x++ {
				for _, item := range g.cells[[2]int32{x, y}] {
					if !yield(item) {
						return
					}
				}
			}
		}
	}
}
