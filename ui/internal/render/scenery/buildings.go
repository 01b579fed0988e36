package scenery

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

func (b buildingBuilder) stand() {
	const rows, stepM, riseM, halfM = 4, 1.3, 0.65, bayM / 2.0
	for row := range rows {
		y, z := (float64(row)-rows/2)*stepM, float64(row+1)*riseM
		seats := mesh.Hex(art.Stone).Times(1.12 - 0.14*float64(row%2))
		b.m.Block(mesh.Hex(art.Stone), seats, mesh.Rect(-halfM, halfM, y, rows/2*stepM, z-riseM), mesh.Rect(-halfM, halfM, y, rows/2*stepM, z))
	}
	b.m.Soft = mesh.NoEdges
	for row := range rows {
		for x := 0.6 - bayM/2; x < bayM/2; x += 0.97 {
			if b.random.IntN(4) > 0 {
				b.person(mesh.P(x, (float64(row)-rows/2+0.45)*stepM, float64(row+1)*riseM), 0.65)
			}
		}
	}
	// The awning covers only the back row, so that the crowd shows.
	const backM, awningM, panels = rows / 2 * stepM, rows*riseM + 1.7, 6
	for _, x := range [...]float64{0.1 - halfM, halfM - 0.1} {
		b.post(mesh.P(x, backM-0.1, rows*riseM), 0.07, awningM-rows*riseM, mesh.Hex(art.Steel))
	}
	b.m.Soft = mesh.AllEdges
	for i := range panels {
		cloth, x := mesh.Hex(art.White).Mix(mesh.Hex(b.Theme.Accent), float64(i%2)), bayM*float64(i)/panels-halfM
		panel := mesh.Rect(x, x+bayM/panels, backM-1.3, backM+0.6, awningM)
		b.m.Face(cloth, mesh.V{}, panel[:]...)
	}
}

func (b buildingBuilder) person(foot mesh.V, shoulderM float64) {
	skins := [...]uint32{0xf2c9a4, 0xd9a273, 0x9a6440, 0x5e3d2a}
	frame := b.m.Frame
	b.m.Frame = frame.Turned(foot, b.between(0, 2))
	shirt, skin := art.PaintOf(b.random.IntN(12)).Body(), mesh.Hex(skins[b.random.IntN(len(skins))])
	b.m.Lathe(shirt, shirt, 4, art.Ring(0, 0.26), art.Ring(shoulderM, 0.34))
	b.m.Lathe(skin, skin, 4, art.Ring(shoulderM, 0.22), art.Ring(shoulderM+0.36, 0.22))
	b.m.Frame = frame
}

func (b buildingBuilder) onlookers() {
	for _, x := range [...]float64{-1, 0, 1} {
		b.person(mesh.P(x, b.between(-0.8, 0.8), 0), 1.25)
	}
}

// window adds a pane to the wall that faces the road, which is lit at night.
func (b buildingBuilder) window(x0, x1, y, z0, z1 float64) {
	c := mesh.Hex(art.Glass).Times(1.6)
	if b.Theme.Night && b.random.IntN(3) > 0 {
		c = mesh.Hex(art.LampGlow).Times(b.between(0.7, 1))
	}
	b.m.Lamp(c, mesh.P(0, 0, z0), mesh.P(x0, y, z0), mesh.P(x1, y, z0), mesh.P(x1, y, z1), mesh.P(x0, y, z1))
}

func (b buildingBuilder) garage() { b.teamGarage(art.PaintOf(b.random.IntN(8)).Body()) }

func (b buildingBuilder) teamGarage(team mesh.Colour) {
	const halfM, depthM, eavesM = bayM / 2.0, 3.0, 3.4
	b.m.Box(mesh.Hex(art.White), mesh.P(-halfM, -depthM, 0), mesh.P(halfM, depthM, eavesM))
	b.window(-3.2, -0.4, -depthM, 0, 2.4)
	b.window(0.4, 3.2, -depthM, 0, 2.4)
	b.m.Block(team, mesh.Hex(art.Stone), mesh.Rect(-halfM, halfM, -depthM-0.3, depthM, eavesM-0.4), mesh.Rect(-halfM, halfM, -depthM+0.7, depthM, eavesM+0.3))
	b.m.Box(mesh.Hex(art.Steel), mesh.P(-1, 0.4, eavesM+0.3), mesh.P(0.6, 1.7, eavesM+0.8))
}

func (b buildingBuilder) house() {
	const halfM, depthM, eavesM, ridgeM = 3.3, 2.3, 2.9, 5.0
	b.m.Box(mesh.Hex(art.White), mesh.P(-halfM, -depthM, -0.3), mesh.P(halfM, depthM, eavesM))
	for _, y := range [...]float64{-depthM, depthM} {
		for _, x := range [...]float64{-2.5, -0.5, 1.5} {
			b.window(x, x+1, y, 0.8, 1.9)
		}
	}
	roof := mesh.Hex(b.Theme.Accent).Mix(mesh.Hex(art.Timber), 0.45)
	b.m.Block(roof, roof, mesh.Rect(-halfM-0.3, halfM+0.3, -depthM-0.3, depthM+0.3, eavesM), mesh.Rect(1-halfM, halfM-1, 0, 0, ridgeM))
	b.m.Box(mesh.Hex(art.Stone), mesh.P(0.9, -0.3, ridgeM-0.3), mesh.P(1.5, 0.3, ridgeM+0.5))
}

func (b buildingBuilder) tent() {
	const halfM, eavesM = 1.7, 2.0
	for _, leg := range mesh.Rect(0.1-halfM, halfM-0.1, 0.1-halfM, halfM-0.1, 0) {
		b.post(leg, 0.06, eavesM, mesh.Hex(art.White))
	}
	cloth := art.PaintOf(b.random.IntN(8)).Body()
	b.m.Box(mesh.Hex(art.White), mesh.P(-halfM, -halfM, eavesM-0.3), mesh.P(halfM, halfM, eavesM))
	b.m.Block(cloth, cloth, mesh.Rect(-halfM, halfM, -halfM, halfM, eavesM), mesh.Rect(0, 0, 0, 0, 3))
}

func (b buildingBuilder) shop(storeys int) {
	neons := [...]uint32{0xff5c9c, 0x4ce0f0, 0xffc24c, 0x8cf08c, 0xb48cff}
	neon, frame := mesh.Hex(neons[b.random.IntN(len(neons))]), b.m.Frame
	b.block(shopHalfM, storeys, mesh.Hex(0xa098b0).Mix(neon, 0.2))
	const y, frontM, panels = -shopHalfM, shopHalfM - 0.3, 5
	b.m.Begin(art.StandingLayer) // the awning is in front of its shop, or behind it
	b.m.Frame, b.m.Soft = frame, mesh.AllEdges
	for i := range panels {
		x0, x1 := frontM*(2*float64(i)/panels-1), frontM*(2*float64(i+1)/panels-1)
		cloth := neon.Mix(mesh.Hex(art.White), 0.75*float64(i%2)).Times(0.9)
		b.m.Lamp(cloth, mesh.P(0, 0, 2), mesh.P(x0, y, 2.9), mesh.P(x1, y, 2.9), mesh.P(x1, y-0.9, 2.4), mesh.P(x0, y-0.9, 2.4))
	}
}

func (b buildingBuilder) tower() {
	b.block(4.1, 2+b.random.IntN(3), mesh.Hex(0x8088a8).Mix(art.PaintOf(b.random.IntN(8)).Body(), 0.15))
}

// block adds a square building with a flat roof, and windows all round.
func (b buildingBuilder) block(halfM float64, storeys int, wall mesh.Colour) {
	topM, frame := float64(storeys)*art.StoreyM, b.m.Frame
	b.m.Block(wall, wall.Times(0.72), mesh.Rect(-halfM, halfM, -halfM, halfM, -0.5), mesh.Rect(-halfM, halfM, -halfM, halfM, topM))
	b.m.Soft = mesh.LongEdges
	for quarter := range 4 {
		b.m.Frame = frame.Turned(mesh.V{}, float64(quarter)*math.Pi/2)
		for storey := range storeys {
			for _, x := range [...]float64{-0.78, -0.2, 0.38} {
				b.window(x*halfM, (x+0.4)*halfM, -halfM, float64(storey)*art.StoreyM+0.9, float64(storey)*art.StoreyM+2.2)
			}
		}
	}
	b.m.Soft = mesh.AllEdges
	x := b.between(-halfM+0.8, halfM-2.6)
	b.m.Box(wall, mesh.P(x, 0, topM), mesh.P(x+1.8, 1.6, topM+0.8))
}

// camper adds a spectator's van, from the ground up.
func (b buildingBuilder) camper() {
	const halfM, wideM, waistM, topM = 2.1, 0.95, 1.15, 2.0
	paint := art.PaintOf(b.random.IntN(8)).Body()
	for _, x := range [...]float64{-1.3, 1.3} {
		b.m.Box(mesh.Hex(art.Charcoal), mesh.P(x-0.35, -wideM, 0), mesh.P(x+0.35, wideM, 0.4))
	}
	b.m.Box(paint, mesh.P(-halfM, -wideM, 0.35), mesh.P(halfM, wideM, waistM))
	b.m.Block(mesh.Hex(art.Glass).Times(1.6), mesh.Colour{}, mesh.Rect(0.05-halfM, halfM-0.2, 0.05-wideM, wideM-0.05, waistM),
		mesh.Rect(0.1-halfM, halfM-0.6, 0.1-wideM, wideM-0.1, topM-0.3))
	b.m.Block(mesh.Hex(art.White), mesh.Hex(art.White), mesh.Rect(0.05-halfM, halfM-0.5, 0.05-wideM, wideM-0.05, topM-0.3),
		mesh.Rect(0.3-halfM, halfM-0.8, 0.25-wideM, wideM-0.25, topM))
}

// logs adds a stack of felled trunks, from the ground up.
func (b buildingBuilder) logs() {
	const halfM, radiusM, sides = 1.9, 0.36, 6
	bark, wood := mesh.Hex(art.Timber), mesh.Hex(art.SawnWood)
	for _, at := range [...]geom.Vec{{X: 2}, {}, {X: -2}, {X: 1, Y: 1.7}, {X: -1, Y: 1.7}, {Y: 3.4}} {
		var near, far [sides]mesh.V
		for i := range sides {
			p := at.Add(geom.Dir(float64(i) * 2 * math.Pi / sides)).Scale(radiusM)
			near[i], far[i] = mesh.P(-halfM, p.X, p.Y+radiusM), mesh.P(halfM, p.X, p.Y+radiusM)
		}
		b.m.Loft(bark, wood, near[:], far[:])
		b.m.Face(wood, near[0].Lerp(far[3], 0.5), near[:]...)
	}
}
