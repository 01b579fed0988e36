package scene

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/mesh"
)

// prop is a kind of scenery that is scattered over the land.
type prop uint8

const (
	broadleaf prop = iota
	poplar
	pine
	snowPine
	palm
	cactus
	bush
	flowers
	boulder
	butte
	tower
)

// size returns the radius and the height of a prop, before it is scaled.
func (p prop) size() (radiusM, heightM float64) {
	s := [...][2]float64{
		broadleaf: {2.5, 6.2}, poplar: {1.4, 8}, pine: {2.2, 7.5}, snowPine: {2.2, 7.5}, palm: {2.6, 6}, cactus: {1.3, 4},
		bush: {1.2, 1.3}, flowers: {2, 0.3}, boulder: {1.8, 1.7}, butte: {6, 8}, tower: {6, 13},
	}[p]
	return s[0], s[1]
}

const (
	// A thing hides the ground behind it for this many times its height, as the camera sees a followed car.
	hidesShare = 1.0
	// Little is seen of what grows farther than this from the road.
	growthM = 120.0
	// A longer track than this has its growth spread more thinly, which bounds its memory.
	lushM = 12000.0
	// largestPlotM is the greatest radius of any plot.
	largestPlotM = 10.0
)

// plot is a round piece of land with something on it.
type plot struct {
	pos     geom.Vec
	radiusM float64
}

func (b *builder) claim(pos geom.Vec, radiusM float64) { b.taken.add(pos, plot{pos, radiusM}) }

// settle claims a plot for something, unless it would touch another, stand on a road, or hide a car on one.
func (b *builder) settle(foot mesh.V, radiusM, heightM float64) bool {
	pos := foot.Plan()
	for other := range b.taken.near(pos, radiusM+largestPlotM) {
		if other.pos.Dist(pos) < other.radiusM+radiusM {
			return false
		}
	}
	for s := range b.road.near(pos, widestM+radiusM+2*heightM) {
		edge := s.nearest(pos)
		// Land is painted before the road and hides nothing, so a thing on a hill hides only a little more.
		tall := geom.Clamp(foot.Z+heightM-edge.Z, 0, 2*heightM)
		if edge.Plan().Dist(pos) < radiusM+max(tall*hidesShare-1, 0)+wantSliceM/2 {
			return false
		}
	}
	b.claim(pos, radiusM)
	return true
}

// casting builds a convex thing, and then its shadow.
func (b *builder) casting(on mesh.Plane, model func()) {
	from := b.m.Mark()
	model()
	b.shadow(on, mesh.Span{From: from, To: b.m.Mark()})
}

func (b *builder) shadow(on mesh.Plane, parts ...mesh.Span) {
	if b.theme.night {
		return // they would hardly show, and a town's would cover much of the screen once more
	}
	b.m.Begin(shadowLayer)
	for _, part := range parts {
		b.m.Shadow(b.theme.light.Shadow, part, on)
	}
}

func (b *builder) between(lo, hi float64) float64 { return geom.Lerp(lo, hi, b.random.Float64()) }

// grow may put something at a place. Things gather in woods, with clearings between them.
func (b *builder) grow(ground mesh.Plane, pos geom.Vec) {
	if b.theme.wooded {
		b.growForest(ground, pos)
		return
	}
	cover := b.theme.cover * min(lushM/b.course.LengthM, 1)
	if b.random.Float64() > cover*(0.35+1.3*smoothstep(0.3, 0.7, b.noise(pos, 52))) || !b.nearRoad(pos) {
		return
	}
	kind, scale := b.theme.growth[b.random.IntN(len(b.theme.growth))], b.between(0.75, 1.25)
	ground.Origin = ground.Over(pos)
	if radiusM, heightM := kind.size(); !b.settle(ground.Origin, radiusM*scale, heightM*scale) {
		return
	}
	if kind == flowers {
		b.flowers(ground)
		return
	}
	b.m.Begin(standingLayer)
	b.m.Soft = mesh.AllEdges
	facing := b.between(0, 2*math.Pi)
	if kind == tower {
		facing = b.slices[0].Heading // a town has a grid
	}
	b.m.Frame = mesh.Upright(ground.Origin, geom.Dir(facing), scale)
	foot := b.m.Mark()
	crown := b.model(kind)
	b.shadow(ground, mesh.Span{From: foot, To: crown}, mesh.Span{From: crown, To: b.m.Mark()})
}

func (b *builder) nearRoad(pos geom.Vec) bool {
	for s := range b.anchors.near(pos, growthM) {
		if s.Pos.Dist(pos) < growthM {
			return true
		}
	}
	return false
}

// model builds a prop, and returns the mark at which its crown begins.
func (b *builder) model(kind prop) (crown int) {
	m, leaf := b.m, mesh.Hex(b.theme.leaves[b.random.IntN(3)]).Times(b.between(0.94, 1.08))
	rock := mesh.Hex(b.theme.rock).Times(b.between(0.9, 1.1))
	switch crown = m.Mark(); kind {
	case broadleaf, poplar, pine, snowPine:
		if kind == broadleaf && b.random.IntN(7) == 0 {
			leaf = mesh.Hex(b.theme.leaves[3])
		}
		crown = addTree(m, kind, leaf)
	case palm:
		crown = addTrunk(m, 5.6)
		b.fronds(leaf)
	case cactus:
		b.cactus(leaf)
	case bush:
		m.Lathe(leaf, leaf.Times(1.1), 5, ring(0, 1), ring(0.7, 1.2), ring(1.3, 0.6))
	case boulder:
		m.Frame.Right = mesh.V{}.Along(m.Frame.Right, 0.7)
		m.Frame.Up = m.Frame.Up.Along(m.Frame.Ahead, 0.2)
		m.Lathe(rock, rock.Times(1.08), 5, ring(0, 1.8), ring(1, 1.5), ring(1.7, 0.7))
	case butte:
		m.Lathe(rock, rock, 7, ring(-0.5, 6), ring(2.4, 4.2))
		m.Lathe(rock.Mix(mesh.Hex(white), 0.25), rock, 7, ring(2.4, 4), ring(3.6, 3.8))
		m.Lathe(rock.Times(0.92), rock.Mix(mesh.Hex(b.theme.land[0]), 0.6), 7, ring(3.6, 3.8), ring(b.between(5, 8), 3.2))
	case tower:
		b.tower()
	}
	return crown
}

func (b *builder) fronds(leaf mesh.Colour) {
	const count = 7
	top := b.m.Frame
	for i := range count {
		b.m.Frame = top.Turned(mesh.P(0, 0, 5.6), float64(i)*2*math.Pi/count)
		for _, on := range bothSides() {
			b.m.Face(leaf, mesh.P(0, 0, -4), mesh.V{}, mesh.P(1.3, 0.55*float64(on), 0.1), mesh.P(2.6, 0, -0.6), mesh.P(1.3, 0, 0.35))
		}
	}
}

// cactus is built from the ground up, so that its arms sort rightly from every side.
func (b *builder) cactus(leaf mesh.Colour) {
	stem := b.m.Frame
	column := func(y, fromM, toM, radiusM float64) {
		b.m.Frame = stem.Turned(mesh.P(0, y, 0), 0)
		b.m.Lathe(leaf, leaf.Times(1.15), 5, ring(fromM, radiusM), ring(toM, radiusM))
	}
	column(0, 0, 1.4, 0.4)
	b.m.Box(leaf, mesh.P(-0.2, -1.1, 1.4), mesh.P(0.2, 1.1, 1.8))
	column(-1, 1.8, 2.7, 0.27)
	column(1, 1.8, 3.1, 0.27)
	column(0, 1.8, 4, 0.4)
}

func (b *builder) flowers(ground mesh.Plane) {
	petals := [...]uint32{white, 0xffd84a, 0xf08ab0}
	c := b.theme.ground(mesh.Hex(petals[b.random.IntN(len(petals))]), ground)
	b.m.Begin(markLayer)
	for range 7 {
		const halfM = 0.13
		at := ground.Origin.Plan().Along(geom.Dir(b.between(0, 2*math.Pi)), b.between(0.3, 1.9))
		b.m.Frame = mesh.Upright(ground.Over(at), geom.Dir(b.between(0, math.Pi)), 1)
		petal := mesh.Rect(-halfM, halfM, -halfM, halfM, 0.2)
		b.m.Flat(c, petal[:]...)
	}
}
