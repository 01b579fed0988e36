package scene

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

const (
	paving, kerbstone, yardGrass = 0xb9b6b0, 0xdedbd4, 0x9cb088
	footpath, water, setts       = 0xdccfa8, 0x62b0d8, 0x94706c

	// From the middle of a junction: its crossings, and the near edge of its stop lines.
	zebraFromM, zebraToM     = 6.4, 8.5
	stopLineM, stopLineWideM = streets.WallM, 0.45

	halfTileM = streets.TileM / 2
	seamM     = 0.06 // patches of ground overlap by this, so that no crack opens between them
	// Paint has soft edges within the first of these distances from the eye, and kerbs are drawn within the second.
	softPaintM, kerbsWithinM = 170.0, 120.0
)

func (t *cityView) grass(cell streets.Cell) mesh.Colour {
	return mesh.Hex(t.theme.Land[0]).Mix(mesh.Hex(t.theme.Land[1]), 0.3+0.3*art.Scatter(t.plan.Seed, int32(cell.X), int32(cell.Y)))
}

// lay adds the ground of a tile. None is painted under a terrace, which saves filling much of the view twice.
func (t *cityView) lay(cell streets.Cell, tile streets.Tile) {
	if !tile.Road() || tile.Shape() == streets.DeadEnd {
		base := t.grass(cell)
		if tile.Lot == streets.Building {
			base = mesh.Hex(yardGrass)
		}
		t.begin(art.LandLayer, cell.Middle(), streets.East)
		t.level(base, -halfTileM-seamM, halfTileM+seamM, -halfTileM-seamM, halfTileM+seamM)
	}
	if tile.Lot == streets.Park {
		t.park(cell, tile)
	}
	if !tile.Road() {
		return
	}
	squareM, wallM := float64(streets.RoadM), streets.WallM+seamM
	if tile.Shape() == streets.DeadEnd {
		squareM, wallM = streets.TurningM, streets.TurningWallM+seamM
	}
	t.begin(art.PavementLayer, cell.Middle(), streets.East)
	frame := t.m.Frame
	for _, s := range streets.Sides() {
		t.m.Frame = frame.Turned(mesh.V{}, s.Heading())
		if !tile.Linked(s) {
			t.level(mesh.Hex(paving), squareM, wallM, -wallM, wallM)
			continue
		}
		for _, on := range art.BothSides() {
			k := float64(on)
			t.level(mesh.Hex(paving), squareM, halfTileM+seamM, k*streets.RoadM, k*(streets.WallM+seamM))
			if wallM > streets.TurningWallM {
				t.level(mesh.Hex(paving), squareM, wallM, k*streets.WallM, k*wallM)
			}
		}
		t.level(t.theme.Asphalt(), squareM, halfTileM+seamM, -streets.RoadM-seamM, streets.RoadM+seamM)
	}
	t.level(t.theme.Asphalt(), -squareM-seamM, squareM+seamM, -squareM-seamM, squareM+seamM)
	if tile.Shape() == streets.DeadEnd { // a ring to turn round
		t.begin(art.StreetPaintLayer, cell.Middle(), streets.East)
		t.m.Soft = mesh.AllEdges
		t.round(mesh.Hex(art.White).Times(0.92), 3.2)
		t.round(mesh.Hex(setts), 2.9)
	}
	rangeM := t.rangeTo(cell.Middle())
	for _, s := range streets.Sides() {
		t.begin(art.StreetPaintLayer, cell.Middle(), s)
		if rangeM < softPaintM {
			t.m.Soft = mesh.LongEdges
		}
		if rangeM < kerbsWithinM {
			t.kerbs(tile, s, squareM)
		}
		if tile.Linked(s) {
			t.markArm(tile, squareM)
		}
	}
}

// kerbs edges one side of a tile's central square, and the arm that leaves it, if any.
func (t *cityView) kerbs(tile streets.Tile, s streets.Side, squareM float64) {
	const wideM = 0.3
	c, soft := mesh.Hex(kerbstone), t.m.Soft
	for _, on := range art.BothSides() {
		k, fromM := float64(on), 0.0
		if tile.Linked(s) {
			t.level(c, squareM, halfTileM, k*streets.RoadM, k*(streets.RoadM+wideM))
			fromM = streets.RoadM
		}
		if fromM < squareM {
			t.m.Soft = soft << 1
			t.level(c, squareM, squareM+wideM, k*fromM, k*(squareM+wideM))
			t.m.Soft = soft
		}
	}
}

// markArm paints the arm that runs along the frame's X. The cars that come in by it keep to negative Y.
func (t *cityView) markArm(tile streets.Tile, squareM float64) {
	const halfLineM, dashM, dashEveryM, stripes = 0.1, 2.6, 20.0 / 3, 7
	paint := mesh.Hex(art.White).Times(0.92)
	if !tile.Junction() {
		for x := dashEveryM / 2; x < halfTileM; x += dashEveryM {
			if x > squareM || tile.Shape() == streets.Straight {
				t.level(paint, x-dashM/2, x+dashM/2, -halfLineM, halfLineM)
			}
		}
		return
	}
	t.level(paint, stopLineM, halfTileM, -halfLineM, halfLineM)
	for i := range stripes {
		y := (float64(i) - (stripes-1)/2) * 1.6
		t.level(paint, zebraFromM, zebraToM, y-0.4, y+0.4)
	}
	t.m.Soft <<= 1
	t.level(paint, stopLineM, stopLineM+stopLineWideM, 0.2-streets.RoadM, 0)
}

// round adds a disc of ground about the frame's origin.
func (t *cityView) round(c mesh.Colour, radiusM float64) {
	var rim [14]mesh.V
	for i := range rim {
		rim[i] = mesh.At(geom.Dir(float64(i)*2*math.Pi/float64(len(rim))).Scale(radiusM), 0)
	}
	t.m.Flat(t.theme.Light.On(c, mesh.P(0, 0, 1)), rim[:]...)
}

// park lays paths that cross at a pond or a bed of flowers.
func (t *cityView) park(cell streets.Cell, tile streets.Tile) {
	const halfPathM = 1.1
	t.begin(art.StreetPaintLayer, cell.Middle(), streets.East)
	t.m.Soft = mesh.AllEdges
	t.level(mesh.Hex(footpath), -halfTileM, halfTileM, -halfPathM, halfPathM)
	t.level(mesh.Hex(footpath), -halfPathM, halfPathM, -halfTileM, halfTileM)
	if tile.Variety%2 == 0 {
		t.round(mesh.Hex(footpath), 9)
		t.round(mesh.Hex(water), 7)
		return
	}
	t.round(mesh.Hex(footpath), 6)
	t.round(mesh.Hex(t.theme.Leaves[0]), 4)
	t.round(mesh.Hex([...]uint32{0xf08ab0, 0xffd84a, 0xe86050}[tile.Variety%3]), 3)
}

// furnish adds what stands along the street of a tile: lamps, and the hedge round a dead end.
func (t *cityView) furnish(cell streets.Cell, tile streets.Tile) {
	const lampsWithinM = 130
	middle := cell.Middle()
	for _, s := range streets.Sides() {
		if tile.Linked(s) && tile.Shape() == streets.Straight && t.rangeTo(middle) < lampsWithinM {
			t.lamp(middle.Add(geom.Vec{X: streets.WallM, Y: streets.WallM - 0.3}.World(s.Dir())), s.Left()) // between two awnings
		}
		if tile.Shape() != streets.DeadEnd {
			continue
		}
		const wallM = streets.TurningWallM
		if !tile.Linked(s) {
			for y := -wallM; y < wallM; y += wallM / 2 {
				t.hedge(middle, s, wallM, float64(y), float64(y+wallM/2))
			}
			random := t.randomAt(parcel{cell.X, cell.Y}.next(s))
			t.tree(middle.Add(geom.Vec{X: 17.5, Y: random.between(-10, 10)}.World(s.Dir())), 1, false, &random)
			continue
		}
		t.hedge(middle, s, wallM, -wallM, -streets.WallM)
		t.hedge(middle, s, wallM, streets.WallM, wallM)
		t.hedge(middle, s.Left(), streets.WallM, wallM, halfTileM)
		t.hedge(middle, s.Right(), streets.WallM, -halfTileM, -wallM)
	}
}

// lamp adds a street lamp. It stands against the wall, where no car can pass through it.
func (t *cityView) lamp(pos geom.Vec, facing streets.Side) {
	const heightM, armM = 6.0, 2.2
	if !t.free(pos) || !t.sees(pos, armM, heightM) {
		return
	}
	t.begin(art.StandingLayer, pos, facing)
	t.m.Soft = mesh.AllEdges
	iron := mesh.Hex(art.Charcoal).Times(1.7)
	t.m.Box(iron, mesh.P(-0.08, -0.08, 0), mesh.P(0.08, 0.08, heightM))
	t.m.Box(iron, mesh.P(-0.08, -0.06, heightM), mesh.P(armM, 0.06, heightM+0.1))
	head := mesh.Rect(armM-0.8, armM+0.1, -0.2, 0.2, heightM+0.1)
	t.m.Flat(mesh.Hex(0xfff4d0), head[:]...)
}
