package city

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/streets"
)

// ground is a plan as a game.Ground. A road tile is a square with an arm to each linked neighbour, so all four of
// its quarters have one shape, and every question is answered in the quarter where it is asked.
type ground struct {
	plan *streets.Plan
	neighbours
}

func newGround(plan *streets.Plan) *ground {
	return &ground{plan, newNeighbours(float64(plan.Size) * streets.TileM)}
}

// quarter is a quarter of a tile, mirrored so that it lies east and south of the tile's middle.
type quarter struct {
	middle, sign geom.Vec
	at           geom.Vec // the position that was asked about
	armX, armY   bool     // whether a street leaves along that axis
	roadM, wallM float64  // how far the square's asphalt and its walls are from the middle
}

func (q *quarter) find(plan *streets.Plan, pos geom.Vec) {
	cell := streets.CellAt(pos)
	tile := plan.At(cell)
	q.middle = cell.Middle()
	from := pos.Sub(q.middle)
	q.at, q.sign = geom.Vec{X: math.Abs(from.X), Y: math.Abs(from.Y)}, geom.Vec{X: 1, Y: 1}
	sideX, sideY := streets.East, streets.South
	if from.X < 0 {
		q.sign.X, sideX = -1, streets.West
	}
	if from.Y < 0 {
		q.sign.Y, sideY = -1, streets.North
	}
	q.armX, q.armY, q.roadM, q.wallM = tile.Linked(sideX), tile.Linked(sideY), streets.RoadM, streets.WallM
	if tile.Shape() == streets.DeadEnd {
		q.roadM, q.wallM = streets.TurningM, streets.TurningWallM
	}
}

func (q *quarter) unmirror(v geom.Vec) geom.Vec {
	return geom.Vec{X: float64(v.X * q.sign.X), Y: float64(v.Y * q.sign.Y)}
}

// Spot implements game.Ground.
func (g *ground) Spot(pos geom.Vec, _ float64) game.Spot {
	var q quarter
	q.find(g.plan, pos)
	spot := game.Spot{Surface: tracks.Concrete}
	if max(q.at.X, q.at.Y) < q.roadM || q.armX && q.at.Y < streets.RoadM || q.armY && q.at.X < streets.RoadM {
		spot.Surface = tracks.Asphalt
	}
	out, aside, distance := toLot(q.at.X, q.at.Y, q.wallM, q.armX)
	if outY, asideY, distanceY := toLot(q.at.Y, q.at.X, q.wallM, q.armY); distanceY < distance {
		out, aside, distance = asideY, outY, distanceY
	}
	spot.ToWall, spot.WallM = q.unmirror(geom.Vec{X: out, Y: aside}), distance
	return spot
}

// toLot returns the direction and distance to what lies beyond the square along one axis: a whole wall, or the
// corner beside an arm. The position and the direction are along that axis first, then across it.
func toLot(along, across, wallM float64, arm bool) (out, aside, distance float64) {
	out, aside = wallM-along, streets.WallM-across
	switch {
	case arm && out > 0 && aside > 0:
		distance = geom.Vec{X: out, Y: aside}.Len()
		return out / distance, aside / distance, distance
	case arm && aside > out:
		return 0, 1, aside
	}
	return 1, 0, out
}

// Walls implements game.Ground.
func (g *ground) Walls(pos geom.Vec, _ float64) [][]geom.Vec {
	// A wall is followed into the next tile or quarter, for a car that lies across both.
	const overM = 5
	const armEndM, armM = streets.TileM/2 + overM, streets.WallM
	var q quarter
	q.find(g.plan, pos)
	var chain []geom.Vec
	add := func(x, y float64) {
		if p := q.middle.Add(q.unmirror(geom.Vec{X: x, Y: y})); len(chain) == 0 || p != chain[len(chain)-1] {
			chain = append(chain, p)
		}
	}
	if q.armX {
		add(armEndM, armM)
		add(q.wallM, armM)
	} else {
		add(q.wallM, -overM)
	}
	add(q.wallM, q.wallM)
	if q.armY {
		add(armM, q.wallM)
		add(armM, armEndM)
	} else {
		add(-overM, q.wallM)
	}
	return [][]geom.Vec{chain}
}
