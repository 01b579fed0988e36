package scene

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

func cellOf(pos geom.Vec, sizeM float64) [2]int32 {
	return [2]int32{int32(math.Floor(pos.X / sizeM)), int32(math.Floor(pos.Y / sizeM))}
}

func (g grid[T]) add(pos geom.Vec, item T) {
	cell := cellOf(pos, g.cellM)
	g.cells[cell] = append(g.cells[cell], item)
}

// near yields everything within a distance of a place, and some things beyond, always in the same order.
func (g grid[T]) near(pos geom.Vec, withinM float64) iter.Seq[T] {
	return func(yield func(T) bool) {
		reach := geom.Vec{X: withinM, Y: withinM}
		lo, hi := cellOf(pos.Sub(reach), g.cellM), cellOf(pos.Add(reach), g.cellM)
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
