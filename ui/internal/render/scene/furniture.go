package scene

import (
	"math"

	"ghostline/tracks/geom"
	"ghostline/ui/internal/render/mesh"
)

const (
	bayM       = 8.0 // stands and garages come in bays, each of which is sorted by itself
	lampEveryM = 30.0
	// A bend tighter than this gets arrows on its outside.
	sharpRadiusM = 48.0
)

// furnish adds what people have put beside the road.
func (b *builder) furnish() {
	for k := -5; k <= 4; k++ {
		along := b.course.StartM + (float64(k)+0.5)*(bayM+0.6)
		b.beside(along, -1, bayM/2, 4, b.stand)
		b.beside(along, 1, bayM/2, 4.2, b.garage)
		if !b.course.Track.Closed {
			for _, on := range bothSides() {
				b.beside(along+b.course.FinishM-b.course.StartM, on, bayM/2, 4, b.stand)
			}
		}
	}
	for along := 0.0; along < b.course.LengthM; along += 11 {
		if curvature := b.course.CurvatureAt(along); math.Abs(curvature) > 1/sharpRadiusM {
			b.arrow(along, side(-math.Copysign(1, curvature)))
		}
	}
	if b.theme.night {
		for i := range int(b.course.LengthM / lampEveryM) {
			b.streetLamp((float64(i)+0.5)*lampEveryM, bothSides()[i%2])
		}
	}
	for along := 90.0; along < b.course.LengthM-60; along += b.between(35, 80) {
		outside := side(-math.Copysign(1, b.course.CurvatureAt(along)+b.between(-0.004, 0.004)))
		switch b.random.IntN(4) {
		case 0:
			for k := range 3 {
				b.beside(along+float64(k)*(bayM+0.6), outside, bayM/2, 4, b.stand)
			}
		case 1:
			b.beside(along, outside, 4.4, 5, b.house)
		default:
			b.beside(along, outside, 2.4, 3, b.tent)
			for k := range 4 {
				b.beside(along+4+3.2*float64(k), outside, 1.4, 1.8, b.onlookers)
			}
		}
	}
}

// beside builds a model as near to the road as it may stand. Its X runs along the road, and its Y away from it.
func (b *builder) beside(along float64, on side, radiusM, heightM float64, model func()) {
	s := b.cut(along)
	for outM := radiusM + heightM*hidesShare + 0.6; outM < radiusM+2*heightM+2; outM++ {
		pos := s.Beside(s.wall(on, outM))
		if ground := b.landPlane(pos); b.settle(ground.Origin, radiusM, heightM) {
			b.casting(ground, func() {
				b.m.Begin(standingLayer)
				b.m.Frame = mesh.Upright(ground.Origin, s.Dir, 1)
				b.m.Frame.Right = mesh.At(s.Dir.Right().Scale(float64(on)), 0)
				model()
			})
			return
		}
	}
}

func (b *builder) stand() {
	const rows, stepM, riseM, halfM = 4, 1.3, 0.65, bayM/2 + 0.1
	for row := range rows {
		y, z := (float64(row)-rows/2)*stepM, float64(row+1)*riseM
		seats := mesh.Hex(white).Mix(mesh.Hex(b.theme.accent), 0.75*float64(row%2))
		b.m.Block(mesh.Hex(stone), seats, mesh.Rect(-halfM, halfM, y, rows/2*stepM, z-riseM), mesh.Rect(-halfM, halfM, y, rows/2*stepM, z))
	}
	for row := range rows {
		for x := 0.6 - bayM/2; x < bayM/2; x += 0.97 {
			if b.random.IntN(4) > 0 {
				b.person(mesh.P(x, (float64(row)-rows/2+0.45)*stepM, float64(row+1)*riseM), 0.65)
			}
		}
	}
}

func (b *builder) person(foot mesh.V, shoulderM float64) {
	skins := [...]uint32{0xf2c9a4, 0xd9a273, 0x9a6440, 0x5e3d2a}
	frame := b.m.Frame
	b.m.Frame = frame.Turned(foot, b.between(0, 2))
	shirt, skin := PaintOf(b.random.IntN(12)).colour(), mesh.Hex(skins[b.random.IntN(len(skins))])
	b.m.Lathe(shirt, shirt, 4, ring(0, 0.26), ring(shoulderM, 0.34))
	b.m.Lathe(skin, skin, 3, ring(shoulderM, 0.21), ring(shoulderM+0.3, 0.21))
	b.m.Frame = frame
}

func (b *builder) onlookers() {
	for _, x := range [...]float64{-1, 0, 1} {
		b.person(mesh.P(x, b.between(-0.8, 0.8), 0), 1.25)
	}
}

// window adds a pane to the wall that faces the road, which is lit at night.
func (b *builder) window(x0, x1, y, z0, z1 float64) {
	c := mesh.Hex(glass).Times(1.6)
	if b.theme.night && b.random.IntN(3) > 0 {
		c = mesh.Hex(lampGlow).Times(b.between(0.7, 1))
	}
	b.m.Lamp(c, mesh.P(0, 0, z0), mesh.P(x0, y, z0), mesh.P(x1, y, z0), mesh.P(x1, y, z1), mesh.P(x0, y, z1))
}

func (b *builder) garage() {
	const halfM, depthM, eavesM = bayM/2 + 0.1, 3.0, 3.4
	team := PaintOf(b.random.IntN(8)).colour()
	b.m.Box(mesh.Hex(white), mesh.P(-halfM, -depthM, 0), mesh.P(halfM, depthM, eavesM))
	b.window(-3.2, -0.4, -depthM, 0, 2.4)
	b.window(0.4, 3.2, -depthM, 0, 2.4)
	b.m.Soft = mesh.AllEdges
	b.m.Block(team, mesh.Hex(stone), mesh.Rect(-halfM, halfM, -depthM-0.3, depthM, eavesM-0.4), mesh.Rect(-halfM, halfM, -depthM+0.7, depthM, eavesM+0.3))
	b.m.Box(mesh.Hex(steel), mesh.P(-1, 0.4, eavesM+0.3), mesh.P(0.6, 1.7, eavesM+0.8))
}

func (b *builder) house() {
	const halfM, depthM, eavesM, ridgeM = 3.3, 2.3, 2.9, 5.0
	b.m.Box(mesh.Hex(white), mesh.P(-halfM, -depthM, -0.3), mesh.P(halfM, depthM, eavesM))
	for _, y := range [...]float64{-depthM, depthM} {
		for _, x := range [...]float64{-2.5, -0.5, 1.5} {
			b.window(x, x+1, y, 0.8, 1.9)
		}
	}
	roof := mesh.Hex(b.theme.accent).Mix(mesh.Hex(timber), 0.45)
	b.m.Soft = mesh.AllEdges
	b.m.Block(roof, roof, mesh.Rect(-halfM-0.3, halfM+0.3, -depthM-0.3, depthM+0.3, eavesM), mesh.Rect(1-halfM, halfM-1, 0, 0, ridgeM))
	b.m.Box(mesh.Hex(stone), mesh.P(0.9, -0.3, ridgeM-0.3), mesh.P(1.5, 0.3, ridgeM+0.5))
}

func (b *builder) tent() {
	const halfM, eavesM = 1.7, 2.0
	for _, leg := range mesh.Rect(0.1-halfM, halfM-0.1, 0.1-halfM, halfM-0.1, 0) {
		b.post(leg, 0.06, eavesM, mesh.Hex(white))
	}
	cloth := PaintOf(b.random.IntN(8)).colour()
	b.m.Soft = mesh.AllEdges
	b.m.Box(mesh.Hex(white), mesh.P(-halfM, -halfM, eavesM-0.3), mesh.P(halfM, halfM, eavesM))
	b.m.Block(cloth, cloth, mesh.Rect(-halfM, halfM, -halfM, halfM, eavesM), mesh.Rect(0, 0, 0, 0, 3))
}

func (b *builder) tower() {
	const halfM, storeyM = 4.1, 3.0
	storeys := 2 + b.random.IntN(3)
	topM, frame := float64(storeys)*storeyM, b.m.Frame
	wall := mesh.Hex(0x8088a8).Mix(PaintOf(b.random.IntN(8)).colour(), 0.15)
	b.m.Box(wall, mesh.P(-halfM, -halfM, -0.5), mesh.P(halfM, halfM, topM))
	for quarter := range 4 {
		b.m.Frame = frame.Turned(mesh.V{}, float64(quarter)*math.Pi/2)
		for storey := range storeys {
			for _, x := range [...]float64{-3.2, -0.8, 1.6} {
				b.window(x, x+1.6, -halfM, float64(storey)*storeyM+1, float64(storey)*storeyM+2.3)
			}
		}
	}
	roof := mesh.Rect(0.4-halfM, halfM-0.4, 0.4-halfM, halfM-0.4, topM)
	b.m.Face(wall.Times(0.65), mesh.V{}, roof[:]...)
	b.m.Box(wall, mesh.P(0, 0, topM), mesh.P(2.4, 2, topM+1))
}

// atBarrier claims a small plot just outside a barrier, and reports whether it is free of other roads.
func (b *builder) atBarrier(s *slice, on side, radiusM float64) (mesh.V, bool) {
	foot := s.at(s.wall(on, radiusM+1.4))
	foot.Z = s.HeightAt(s.wall(on, 0))
	if s.deck || s.beneath || b.clearance(foot.Plan(), 4) < radiusM-wantSliceM+0.9 {
		return foot, false
	}
	b.claim(foot.Plan(), radiusM+1)
	return foot, true
}

// arrow puts up a board that points round a bend, and faces the cars that come up to it.
func (b *builder) arrow(along float64, outside side) {
	const halfM, lowM, highM, leanM = 1.1, 0.9, 2.3, 0.5
	s := b.cut(along)
	foot, free := b.atBarrier(&s, outside, halfM)
	if !free {
		return
	}
	b.casting(mesh.Plane{Origin: foot}, func() {
		b.m.Begin(standingLayer)
		b.m.Frame = mesh.Upright(foot, geom.Dir(s.Heading+0.9*float64(outside)), 1)
		b.post(mesh.P(0.1, 0, 0), 0.08, lowM+0.2, mesh.Hex(charcoal))
		on := func(in, up float64) mesh.V {
			return mesh.P(leanM*up, -in*halfM*float64(outside), geom.Lerp(lowM, highM, up))
		}
		behind := mesh.P(3, 0, 0)
		b.m.Soft = mesh.AllEdges
		b.m.Flat(mesh.Hex(0xffd23c), on(-1, 0), on(1, 0), on(1, 1), on(-1, 1))
		for _, up := range [...]float64{0.1, 0.9} {
			b.m.Lamp(mesh.Hex(charcoal), behind, on(-0.55, up), on(-0.05, up), on(0.55, 0.5), on(0.05, 0.5))
		}
	})
}

func (b *builder) streetLamp(along float64, on side) {
	const heightM, armM = 6.5, 2.0
	s := b.cut(along)
	foot, free := b.atBarrier(&s, on, 0.2)
	if !free {
		return
	}
	b.m.Begin(standingLayer)
	b.m.Frame = mesh.Upright(foot, s.Dir.Right().Scale(-float64(on)), 1)
	b.post(mesh.V{}, 0.1, heightM, mesh.Hex(steel))
	b.m.Box(mesh.Hex(steel), mesh.P(-0.1, -0.08, heightM), mesh.P(armM, 0.08, heightM+0.12))
	head := mesh.Rect(armM-0.9, armM+0.2, -0.26, 0.26, heightM)
	b.m.Glow(mesh.Hex(lampGlow).Faded(0.55), mesh.P(armM-0.35, 0, heightM), 1.5, 1.5)
	b.m.Flat(mesh.Hex(0xfff8e0), head[:]...)
	b.m.Begin(shadowLayer)
	b.m.Frame = mesh.Resting(s.plane(), s.Dir)
	b.m.Glow(mesh.Hex(lampGlow).Faded(0.34), mesh.P(0, s.edge(on, -1.5), 0), 14, 11)
}
