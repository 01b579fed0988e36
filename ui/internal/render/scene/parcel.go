package scene

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// parcelsEach is how many parcels lie along a side of a tile. The inner two are as wide as a street, wall to wall.
const parcelsEach = 4

// parcel is a place on a grid that is finer than the tiles. It is all street, or holds a building or a garden.
// Nothing but a tower is larger than a parcel, which is what lets things be painted in the order of their middles.
type parcel struct{ x, y int }

func parcelEdges() [parcelsEach + 1]float64 {
	return [...]float64{-streets.TileM / 2, -streets.WallM, 0, streets.WallM, streets.TileM / 2}
}

func parcelAt(pos geom.Vec) parcel {
	cell := streets.CellAt(pos)
	p, within, edges := parcel{cell.X * parcelsEach, cell.Y * parcelsEach}, pos.Sub(cell.Middle()), parcelEdges()
	for _, edge := range edges[1:parcelsEach] {
		if within.X >= edge {
			p.x++
		}
		if within.Y >= edge {
			p.y++
		}
	}
	return p
}

func (p parcel) cell() streets.Cell { return streets.Cell{X: p.x >> 2, Y: p.y >> 2} }

func (p parcel) next(s streets.Side) parcel {
	step := streets.Cell{}.Next(s)
	return parcel{p.x + step.X, p.y + step.Y}
}

// outward returns -1, 0 or 1 for each axis: towards the edge of its tile that the parcel touches.
func (p parcel) outward() (x, y int) {
	out := [parcelsEach]int{-1, 0, 0, 1}
	return out[p.x&3], out[p.y&3]
}

func (p parcel) bounds() box {
	middle, edges := p.cell().Middle(), parcelEdges()
	lo, hi := geom.Vec{X: edges[p.x&3], Y: edges[p.y&3]}, geom.Vec{X: edges[p.x&3+1], Y: edges[p.y&3+1]}
	return box{middle: middle.Add(lo.Lerp(hi, 0.5)), half: hi.Sub(lo).Scale(0.5)}
}

// box is the room that a building takes.
type box struct {
	middle, half geom.Vec
	heightM      float64
}

// towards returns how far one side of the box is from its middle, and half the width of that side.
func (b *box) towards(s streets.Side) (outM, halfM float64) {
	if s == streets.East || s == streets.West {
		return b.half.X, b.half.Y
	}
	return b.half.Y, b.half.X
}

// use is what a parcel holds.
type use uint8

const (
	street  use = iota
	terrace     // a building that fronts a street, or the corner of one
	yard        // the land behind the terraces
	lawn
	wood
	turning // the green round a dead end, which takes part of it
	country
)

// useOf returns what a parcel holds, and the lot to which it belongs. Beside a street, that is the lot behind it.
func (c *city) useOf(p parcel) (use, streets.Tile) {
	cell := p.cell()
	lot := c.plan.At(cell)
	switch {
	case lot.Road():
		x, y := p.outward()
		switch {
		case x == 0 && y == 0, y == 0 && lot.Linked(streets.Side(1-x)), x == 0 && lot.Linked(streets.Side(2-y)):
			return street, lot
		case lot.Shape() == streets.DeadEnd:
			return turning, lot
		}
		for _, step := range [...][2]int{{x, 0}, {0, y}, {x, y}} {
			if lot = c.plan.At(streets.Cell{X: cell.X + step[0], Y: cell.Y + step[1]}); lot.Lot != streets.Empty {
				break
			}
		}
		if lot.Lot == streets.Building && !c.razed[p] {
			return terrace, lot
		}
	case lot.Lot == streets.Building:
		return yard, lot
	case lot.Lot == streets.Empty:
		return country, lot
	}
	if lot.Lot == streets.Trees {
		return wood, lot
	}
	return lawn, lot
}

// fill adds whatever stands on a parcel of a tile.
func (t *cityView) fill(p parcel, tile streets.Tile) {
	kind, lot := t.useOf(p)
	if kind == terrace {
		t.terrace(p, lot)
		return
	}
	room, random := p.bounds(), t.randomAt(p)
	const radiusM, treeM = 8, 10
	if kind == street || kind == turning || !t.sees(room.middle, radiusM, treeM) {
		return
	}
	if tile.Road() {
		t.garden(p, &room)
	}
	x, y := p.outward()
	if t.razed[p] || x == 0 && y == 0 && (kind == yard || kind == lawn) { // the tower or the pond is there
		return
	}
	if kind == lawn && !tile.Road() && (x == 0 || y == 0) { // beside a path
		const asideM = 2
		out := room.middle.Sub(p.cell().Middle())
		room.middle = room.middle.Along(geom.Vec{X: math.Copysign(1, out.X), Y: math.Copysign(1, out.Y)}, asideM)
	}
	if random.between(0, 1) < [...]float64{yard: 0.35, lawn: 0.45, wood: 0.9, country: 0.2}[kind] {
		t.tree(room.middle.Add(geom.Vec{X: random.between(-2, 2), Y: random.between(-2, 2)}), random.between(0.9, 1.35), kind >= wood, &random)
	}
}

// garden lays grass beside a street, behind a hedge.
func (t *cityView) garden(p parcel, room *box) {
	t.floor(room, t.grass(p.cell()))
	for _, s := range streets.Sides() {
		if beyond, _ := t.useOf(p.next(s)); beyond == street && !t.razed[p] {
			outM, halfM := room.towards(s)
			t.hedge(room.middle, s, outM-hedgeM, -halfM, halfM)
		}
	}
}

func (t *cityView) floor(room *box, c mesh.Colour) {
	x, y := room.half.X+seamM, room.half.Y+seamM
	t.begin(art.FloorLayer, room.middle, streets.East)
	t.level(c, -x, x, -y, y)
}

const hedgeM = 1.0 // its height, and its thickness

// hedge adds a hedge that begins outM from a place towards a side, and runs across that way between two offsets.
func (t *cityView) hedge(from geom.Vec, s streets.Side, outM, leftM, rightM float64) {
	const nearM, shortM = 80, 4.0
	count, soft := 1.0, mesh.NoEdges
	if t.rangeTo(from) < nearM { // short lengths sort rightly against a car that scrapes along them
		count, soft = math.Ceil((rightM-leftM)/shortM), mesh.LongEdges<<1
	}
	for i := range int(count) {
		y0, y1 := geom.Lerp(leftM, rightM, float64(i)/count), geom.Lerp(leftM, rightM, float64(i+1)/count)
		if pos := from.Add(geom.Vec{X: outM + hedgeM/2, Y: (y0 + y1) / 2}.World(s.Dir())); !t.free(pos) && t.razed[parcelAt(pos)] {
			continue
		}
		t.begin(art.StandingLayer, from, s)
		t.m.Soft = soft
		leaf := mesh.Hex(t.theme.Leaves[0])
		t.m.Block(leaf.Times(0.85), leaf, mesh.Rect(outM, outM+hedgeM, y0, y1, 0), mesh.Rect(outM+0.1, outM+hedgeM-0.1, y0, y1, hedgeM))
	}
}

func (t *cityView) tree(pos geom.Vec, scale float64, wild bool, random *placeRandom) {
	const wholeWithinM, shadowWithinM = 85, 190
	kind, leaf := art.Broadleaf, mesh.Hex(t.theme.Leaves[random.below(3)]).Times(random.between(0.94, 1.1))
	if roll := random.below(12); roll == 0 {
		leaf = random.pick(t.theme.Leaves[3], 0xeea0bc)
	} else if wild && roll > 6 {
		kind = art.Pine
	}
	radiusM, heightM := kind.Size()
	if !t.free(pos) || !t.sees(pos, radiusM*scale, heightM*scale) {
		return
	}
	rangeM := t.rangeTo(pos)
	t.m.Begin(art.StandingLayer).Sheer = t.sheer(&box{pos, geom.Vec{X: scale, Y: scale}, heightM * scale})
	t.m.Frame = mesh.Upright(t.frame.Place(mesh.At(pos, 0)), geom.Dir(random.between(0, math.Pi)), scale)
	if rangeM < wholeWithinM {
		t.m.Soft = mesh.AllEdges
		art.AddTree(t.m, kind, leaf)
	} else {
		art.AddCrown(t.m, kind, leaf)
	}
	if rangeM < shadowWithinM {
		var blot [6]mesh.V
		for i := range blot {
			blot[i] = mesh.At(geom.Dir(float64(i)*math.Pi/3).Scale(radiusM*scale), 0)
		}
		t.begin(art.ShadowLayer, pos.Along(t.shade, 0.5*heightM*scale), streets.East)
		t.m.Flat(t.theme.Light.Shadow, blot[:]...)
	}
}
