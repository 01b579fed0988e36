// Package streets lays out cities from seeds: roads on a grid of tiles, with buildings, parks and trees between them,
// and racing circuits through them. A seed gives the same city on every CPU. The package knows nothing of cars.
package streets

import (
	"fmt"
	"iter"

	"ghostline/tracks"
	"ghostline/tracks/internal/random"
)

// Sizes of a city, in tiles along a side.
const (
	MinSize     = tracks.MinCityTiles
	DefaultSize = 25
	MaxSize     = tracks.MaxCityTiles
)

// Plan is a city. Its roads are all connected and keep off the outermost ring of tiles. Road tiles that lie side by
// side are linked, and neither a junction nor a dead end lies beside a junction.
type Plan struct {
	Seed uint64
	Size int // cells run from 0 to Size-1 each way

	tiles []Tile
	names []string // see Street
}

// Generate returns the city of a seed, size tiles along each side. From DefaultSize up it has all five shapes of road.
func Generate(seed uint64, size int) (*Plan, error) {
	if size < MinSize || size > MaxSize {
		return nil, fmt.Errorf("the city's size is %d; it must be from %d to %d tiles", size, MinSize, MaxSize)
	}
	return generate(seed, size), nil
}

func generate(seed uint64, size int) *Plan {
	const stream = 0xc171
	d := random.New(seed, stream)
	p := &Plan{Seed: seed, Size: size, tiles: make([]Tile, size*size)}
	p.layRoads(d)
	for size >= DefaultSize && !p.hasEveryShape() {
		clear(p.tiles)
		p.layRoads(d)
	}
	p.fillLots(d)
	p.names = drawNames(d, size)
	return p
}

// At returns the tile of a cell, or the zero Tile outside the plan.
func (p *Plan) At(c Cell) Tile {
	if !p.within(c, 0) {
		return Tile{}
	}
	return p.tiles[p.index(c)]
}

// Tiles yields every tile, row by row from the north-west.
func (p *Plan) Tiles() iter.Seq2[Cell, Tile] {
	return func(yield func(Cell, Tile) bool) {
		for i := range p.tiles {
			if !yield(p.cell(i), p.tiles[i]) {
				return
			}
		}
	}
}

// within reports whether a cell is in the plan with at least margin tiles between it and the edge.
func (p *Plan) within(c Cell, margin int) bool {
	return c.X >= margin && c.Y >= margin && c.X < p.Size-margin && c.Y < p.Size-margin
}

func (p *Plan) index(c Cell) int { return c.Y*p.Size + c.X }

func (p *Plan) cell(index int) Cell { return Cell{index % p.Size, index / p.Size} }

func (p *Plan) hasEveryShape() bool {
	var seen [DeadEnd + 1]bool
	for _, t := range p.tiles {
		seen[t.Shape()] = true
	}
	return seen[Straight] && seen[Corner] && seen[Tee] && seen[Crossing] && seen[DeadEnd]
}
