package streets

import (
	"math"
	"math/bits"

	"ghostline/internal/geom"
)

// The measures of a street. A road tile is a central square with an arm to each linked neighbour.
const (
	TileM        = 40  // the side of a tile
	LaneM        = 2.6 // from the centre line to the middle of a lane; traffic keeps to the right
	RoadM        = 6   // from the centre line to the edge of the asphalt
	WallM        = 9   // from the centre line to the far edge of the pavement, where a car is stopped
	TurningM     = 11  // RoadM in the square of a dead end
	TurningWallM = 14  // WallM in the square of a dead end
)

// Side is a side of a tile, or the direction that leads out through it.
type Side uint8

// The sides, clockwise.
const (
	East Side = iota
	South
	West
	North
)

// Sides returns all four.
func Sides() [4]Side { return [4]Side{East, South, West, North} }

// Dir returns the unit vector that points out through the side.
func (s Side) Dir() geom.Vec {
	step := Cell{}.Next(s)
	return geom.Vec{X: float64(step.X), Y: float64(step.Y)}
}

// Heading returns the angle of Dir in radians.
func (s Side) Heading() float64 { return float64(float64(s) * (math.Pi / 2)) }

// Right returns the side a quarter turn clockwise.
func (s Side) Right() Side { return (s + 1) % 4 }

// Opposite returns the side across the tile.
func (s Side) Opposite() Side { return (s + 2) % 4 }

// Left returns the side a quarter turn anticlockwise.
func (s Side) Left() Side { return (s + 3) % 4 }

// Cell is the place of a tile. X runs east and Y south.
type Cell struct{ X, Y int }

// CellAt returns the cell that holds a point.
func CellAt(p geom.Vec) Cell {
	return Cell{int(math.Floor(p.X/TileM + 0.5)), int(math.Floor(p.Y/TileM + 0.5))}
}

// Middle returns the middle of the tile in metres.
func (c Cell) Middle() geom.Vec { return geom.Vec{X: float64(c.X * TileM), Y: float64(c.Y * TileM)} }

// Next returns the neighbour on one side.
func (c Cell) Next(s Side) Cell {
	switch s {
	case East:
		c.X++
	case South:
		c.Y++
	case West:
		c.X--
	case North:
		c.Y--
	}
	return c
}

// Lot is what stands on a tile that is not road.
type Lot uint8

// The lots. Road tiles, and everything outside the plan, are Empty.
const (
	Empty Lot = iota
	Building
	Park
	Trees
)

// Shape is the plan of the road on a tile.
type Shape uint8

// The shapes.
const (
	None Shape = iota
	Straight
	Corner
	Tee
	Crossing
	DeadEnd
)

// Tile is one square of a city: road, or a lot.
type Tile struct {
	Links   uint8 // bit 1<<side is set where the road goes on into the neighbour
	Lot     Lot
	Storeys uint8 // of a Building
	Variety uint8 // any value, by which tiles of one kind can be made to look different
}

// Linked reports whether the road leaves the tile by a side.
func (t Tile) Linked(s Side) bool { return t.Links&(1<<s) != 0 }

// Road reports whether the tile is road.
func (t Tile) Road() bool { return t.Links != 0 }

// Junction reports whether the tile is a Tee or a Crossing.
func (t Tile) Junction() bool { return bits.OnesCount8(t.Links) > 2 }

// Shape returns the plan of the tile's road.
func (t Tile) Shape() Shape {
	if t.Links == 1<<East|1<<West || t.Links == 1<<South|1<<North {
		return Straight
	}
	return [...]Shape{None, DeadEnd, Corner, Tee, Crossing}[bits.OnesCount8(t.Links&0b1111)]
}
