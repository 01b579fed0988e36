package scene

import "ghostline/ui/internal/render/mesh"

func (b *builder) stand() {
	const rows, stepM, riseM, halfM = 4, 1.3, 0.65, bayM / 2.0
	for row := range rows {
		y, z := (float64(row)-rows/2)*stepM, float64(row+1)*riseM
		seats := mesh.Hex(stone).Times(1.12 - 0.14*float64(row%2))
		b.m.Block(mesh.Hex(stone), seats, mesh.Rect(-halfM, halfM, y, rows/2*stepM, z-riseM), mesh.Rect(-halfM, halfM, y, rows/2*stepM, z))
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
		b.post(mesh.P(x, backM-0.1, rows*riseM), 0.07, awningM-rows*riseM, mesh.Hex(steel))
	}
	b.m.Soft = mesh.AllEdges
	for i := range panels {
		cloth, x := mesh.Hex(white).Mix(mesh.Hex(b.theme.accent), float64(i%2)), bayM*float64(i)/panels-halfM
		panel := mesh.Rect(x, x+bayM/panels, backM-1.3, backM+0.6, awningM)
		b.m.Face(cloth, mesh.V{}, panel[:]...)
	}
}

func (b *builder) person(foot mesh.V, shoulderM float64) {
	skins := [...]uint32{0xf2c9a4, 0xd9a273, 0x9a6440, 0x5e3d2a}
	frame := b.m.Frame
	b.m.Frame = frame.Turned(foot, b.between(0, 2))
	shirt, skin := PaintOf(b.random.IntN(12)).colour(), mesh.Hex(skins[b.random.IntN(len(skins))])
	b.m.Lathe(shirt, shirt, 4, ring(0, 0.26), ring(shoulderM, 0.34))
	b.m.Lathe(skin, skin, 4, ring(shoulderM, 0.22), ring(shoulderM+0.36, 0.22))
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

func (b *builder) garage() { b.teamGarage(PaintOf(b.random.IntN(8)).colour()) }

func (b *builder) teamGarage(team mesh.Colour) {
	const halfM, depthM, eavesM = bayM / 2.0, 3.0, 3.4
	b.m.Box(mesh.Hex(white), mesh.P(-halfM, -depthM, 0), mesh.P(halfM, depthM, eavesM))
	b.window(-3.2, -0.4, -depthM, 0, 2.4)
	b.window(0.4, 3.2, -depthM, 0, 2.4)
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
	b.m.Block(roof, roof, mesh.Rect(-halfM-0.3, halfM+0.3, -depthM-0.3, depthM+0.3, eavesM), mesh.Rect(1-halfM, halfM-1, 0, 0, ridgeM))
	b.m.Box(mesh.Hex(stone), mesh.P(0.9, -0.3, ridgeM-0.3), mesh.P(1.5, 0.3, ridgeM+0.5))
}

func (b *builder) tent() {
	const halfM, eavesM = 1.7, 2.0
	for _, leg := range mesh.Rect(0.1-halfM, halfM-0.1, 0.1-halfM, halfM-0.1, 0) {
		b.post(leg, 0.06, eavesM, mesh.Hex(white))
	}
	cloth := PaintOf(b.random.IntN(8)).colour()
	b.m.Box(mesh.Hex(white), mesh.P(-halfM, -halfM, eavesM-0.3), mesh.P(halfM, halfM, eavesM))
	b.m.Block(cloth, cloth, mesh.Rect(-halfM, halfM, -halfM, halfM, eavesM), mesh.Rect(0, 0, 0, 0, 3))
}
