package scenery

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

const (
	// A thing hides the ground behind it for this many times its height, as the camera sees a followed car.
	hidesShare = 1.0
	// Little is seen of what grows farther than this from the road.
	growthM = 120.0
	// A longer track than this has its growth spread more thinly, which bounds its memory.
	lushM = 12000.0
	// largestPlotM is the greatest radius of any plot.
	largestPlotM = 13.0
)

const straw = 0xf0cc60

// grow may put something at a place. Things gather in woods, with clearings between them.
func (b terrainBuilder) grow(ground mesh.Plane, pos geom.Vec) {
	if b.Theme.Wooded {
		b.growForest(ground, pos)
		return
	}
	cover := b.Theme.Cover * min(lushM/b.Course.LengthM, 1)
	if b.random.Float64() > cover*(0.35+1.3*art.Smoothstep(0.3, 0.7, b.noise(pos, 52))) || !b.nearRoad(pos) {
		return
	}
	kind, scale := b.Theme.Growth[b.random.IntN(len(b.Theme.Growth))], b.between(0.75, 1.25)
	ground.Origin = ground.Over(pos)
	if radiusM, heightM := kind.Size(); !b.settle(ground.Origin, radiusM*scale, heightM*scale) {
		return
	}
	if kind == art.Flowers {
		b.flowers(ground)
		return
	}
	b.m.Begin(art.StandingLayer)
	b.m.Soft = mesh.AllEdges
	facing := b.between(0, 2*math.Pi)
	if kind == art.Tower {
		facing = b.Slices[0].Heading // a town has a grid
	}
	b.m.Frame = mesh.Upright(ground.Origin, geom.Dir(facing), scale)
	foot := b.m.Mark()
	crown := b.model(kind)
	b.shadow(ground, mesh.Span{From: foot, To: crown}, mesh.Span{From: crown, To: b.m.Mark()})
}

func (b terrainBuilder) nearRoad(pos geom.Vec) bool {
	for s := range b.anchors.Near(pos, growthM) {
		if s.Pos.Dist(pos) < growthM {
			return true
		}
	}
	return false
}

// model builds a prop, and returns the mark at which its crown begins.
func (b terrainBuilder) model(kind art.Prop) (crown int) {
	m, leaf := b.m, mesh.Hex(b.Theme.Leaves[b.random.IntN(3)]).Times(b.between(0.94, 1.08))
	rock := mesh.Hex(b.Theme.Rock).Times(b.between(0.9, 1.1))
	switch crown = m.Mark(); kind {
	case art.Broadleaf, art.Poplar, art.Pine, art.SnowPine:
		if kind == art.Broadleaf && b.random.IntN(7) == 0 {
			leaf = mesh.Hex(b.Theme.Leaves[3])
		}
		crown = art.AddTree(m, kind, leaf)
	case art.Palm:
		crown = art.AddTrunk(m, 5.6)
		b.fronds(leaf)
	case art.Cactus:
		b.cactus(leaf)
	case art.Bush:
		m.Lathe(leaf, leaf.Times(1.1), 5, art.Ring(0, 1), art.Ring(0.7, 1.2), art.Ring(1.3, 0.6))
	case art.Boulder:
		m.Frame.Right = mesh.V{}.Along(m.Frame.Right, 0.7)
		m.Frame.Up = m.Frame.Up.Along(m.Frame.Ahead, 0.2)
		m.Lathe(rock, rock.Times(1.08), 5, art.Ring(0, 1.8), art.Ring(1, 1.5), art.Ring(1.7, 0.7))
	case art.Butte:
		m.Lathe(rock, rock, 7, art.Ring(-0.5, 6), art.Ring(2.4, 4.2))
		m.Lathe(rock.Mix(mesh.Hex(art.White), 0.25), rock, 7, art.Ring(2.4, 4), art.Ring(3.6, 3.8))
		m.Lathe(rock.Times(0.92), rock.Mix(mesh.Hex(b.Theme.Land[0]), 0.6), 7, art.Ring(3.6, 3.8), art.Ring(b.between(5, 8), 3.2))
	case art.Bale:
		m.Lathe(mesh.Hex(straw).Times(0.9), mesh.Hex(straw), 7, art.Ring(0, 1.2), art.Ring(1.4, 1.2))
	case art.Shard:
		m.Frame.Up = m.Frame.Up.Along(m.Frame.Ahead, 0.3)
		m.Lathe(rock, rock, 4, art.Ring(0, 1.1), art.Ring(1.2, 1.3), art.Ring(3.6, 0))
	case art.Tower:
		b.buildings.tower()
	}
	return crown
}

func (b terrainBuilder) fronds(leaf mesh.Colour) {
	const count = 7
	top := b.m.Frame
	for i := range count {
		b.m.Frame = top.Turned(mesh.P(0, 0, 5.6), float64(i)*2*math.Pi/count)
		for _, on := range art.BothSides() {
			b.m.Face(leaf, mesh.P(0, 0, -4), mesh.V{}, mesh.P(1.3, 0.55*float64(on), 0.1), mesh.P(2.6, 0, -0.6), mesh.P(1.3, 0, 0.35))
		}
	}
}

// cactus is built from the ground up, so that its arms sort rightly from every side.
func (b terrainBuilder) cactus(leaf mesh.Colour) {
	stem := b.m.Frame
	column := func(y, fromM, toM, radiusM float64) {
		b.m.Frame = stem.Turned(mesh.P(0, y, 0), 0)
		b.m.Lathe(leaf, leaf.Times(1.15), 5, art.Ring(fromM, radiusM), art.Ring(toM, radiusM))
	}
	column(0, 0, 1.4, 0.4)
	b.m.Box(leaf, mesh.P(-0.2, -1.1, 1.4), mesh.P(0.2, 1.1, 1.8))
	column(-1, 1.8, 2.7, 0.27)
	column(1, 1.8, 3.1, 0.27)
	column(0, 1.8, 4, 0.4)
}

func (b terrainBuilder) flowers(ground mesh.Plane) {
	petals := [...]uint32{art.White, 0xffd84a, 0xf08ab0}
	c := b.Theme.Ground(mesh.Hex(petals[b.random.IntN(len(petals))]), ground)
	b.m.Begin(art.MarkLayer)
	for range 7 {
		const halfM = 0.13
		at := ground.Origin.Plan().Along(geom.Dir(b.between(0, 2*math.Pi)), b.between(0.3, 1.9))
		b.m.Frame = mesh.Upright(ground.Over(at), geom.Dir(b.between(0, math.Pi)), 1)
		petal := mesh.Rect(-halfM, halfM, -halfM, halfM, 0.2)
		b.m.Flat(c, petal[:]...)
	}
}

// growForest puts something at a place if there is room. Trees crowd each other and the road as they do nowhere else:
// the picture thins any that would hide the followed car.
func (b terrainBuilder) growForest(ground mesh.Plane, pos geom.Vec) {
	const crowding = 0.62
	awayM := b.clearance(pos, forestDepthM)
	if b.random.Float64() > lushM/b.Course.LengthM || !b.nearRoad(pos) || awayM == forestDepthM && b.random.IntN(5) < 2 {
		return
	}
	kind, scale := b.Theme.Growth[b.random.IntN(len(b.Theme.Growth))], b.between(1, 1.35)
	if b.noise(pos, 90) > 0.5 && b.random.IntN(4) > 0 {
		kind = art.Pine // they stand in plantations
	}
	atEdge := awayM < forestEdgeM
	if atEdge {
		scale *= 0.82
	} else if kind == art.Bush || kind == art.Boulder {
		kind = art.Broadleaf
	}
	ground.Origin = ground.Over(pos)
	if radiusM, _ := kind.Size(); !b.settle(ground.Origin, crowding*radiusM*scale, 0) {
		return
	}
	b.m.Begin(art.StandingLayer)
	b.m.Frame = mesh.Upright(ground.Origin, geom.Dir(b.between(0, 2*math.Pi)), scale)
	if !atEdge {
		art.AddCrown(b.m, kind, b.leaf(kind))
		return
	}
	crown := b.model(kind)
	b.shadow(ground, mesh.Span{From: crown, To: b.m.Mark()})
}

func (b terrainBuilder) leaf(kind art.Prop) mesh.Colour {
	shade := b.random.IntN(3)
	if kind == art.Broadleaf && b.random.IntN(7) == 0 {
		shade = 3
	}
	return mesh.Hex(b.Theme.Leaves[shade]).Times(b.between(0.9, 1.12))
}
