package scene

import (
	"math"

	"ghostline/tracks"
	"ghostline/ui/internal/render/mesh"
)

const (
	storeyM   = 3.0
	pavementM = 3.5
)

// lineStreets gives a town's road pavements, and rows of shops with a gap here and there.
func (b *builder) lineStreets() {
	for _, on := range bothSides() {
		for i := range len(b.slices) - 1 {
			if s := &b.slices[i]; !s.deck {
				b.m.Begin(pavementLayer)
				b.m.Soft = 1 << 2 // the outer edge
				slab := b.surface(tracks.Concrete, i).Times(0.72 - 0.04*float64(i%2))
				b.strip(slab, s, &b.slices[i+1], wallOn(on, 0), wallOn(on, pavementM))
			}
		}
		for along := 0.0; along < min(b.course.LengthM, lushM); along += bayM {
			if storeys := b.random.IntN(9); storeys > 0 {
				storeys = 1 + storeys%3
				b.beside(along, on, shopPlotM, float64(storeys)*storeyM, func() { b.shop(storeys) })
			}
		}
	}
}

// A shop is narrower than its bay, so that two may stand side by side on a bend, and at different depths.
const shopHalfM, shopPlotM = 3.3, 3.9

func (b *builder) shop(storeys int) {
	neons := [...]uint32{0xff5c9c, 0x4ce0f0, 0xffc24c, 0x8cf08c, 0xb48cff}
	neon, frame := mesh.Hex(neons[b.random.IntN(len(neons))]), b.m.Frame
	b.block(shopHalfM, storeys, mesh.Hex(0xa098b0).Mix(neon, 0.2))
	const y, frontM, panels = -shopHalfM, shopHalfM - 0.3, 5
	b.m.Begin(standingLayer) // the awning is in front of its shop, or behind it
	b.m.Frame, b.m.Soft = frame, mesh.AllEdges
	for i := range panels {
		x0, x1 := frontM*(2*float64(i)/panels-1), frontM*(2*float64(i+1)/panels-1)
		cloth := neon.Mix(mesh.Hex(white), 0.75*float64(i%2)).Times(0.9)
		b.m.Lamp(cloth, mesh.P(0, 0, 2), mesh.P(x0, y, 2.9), mesh.P(x1, y, 2.9), mesh.P(x1, y-0.9, 2.4), mesh.P(x0, y-0.9, 2.4))
	}
}

func (b *builder) tower() {
	b.block(4.1, 2+b.random.IntN(3), mesh.Hex(0x8088a8).Mix(PaintOf(b.random.IntN(8)).colour(), 0.15))
}

// block adds a square building with a flat roof, and windows all round.
func (b *builder) block(halfM float64, storeys int, wall mesh.Colour) {
	topM, frame := float64(storeys)*storeyM, b.m.Frame
	b.m.Block(wall, wall.Times(0.72), mesh.Rect(-halfM, halfM, -halfM, halfM, -0.5), mesh.Rect(-halfM, halfM, -halfM, halfM, topM))
	b.m.Soft = mesh.LongEdges
	for quarter := range 4 {
		b.m.Frame = frame.Turned(mesh.V{}, float64(quarter)*math.Pi/2)
		for storey := range storeys {
			for _, x := range [...]float64{-0.78, -0.2, 0.38} {
				b.window(x*halfM, (x+0.4)*halfM, -halfM, float64(storey)*storeyM+0.9, float64(storey)*storeyM+2.2)
			}
		}
	}
	b.m.Soft = mesh.AllEdges
	x := b.between(-halfM+0.8, halfM-2.6)
	b.m.Box(wall, mesh.P(x, 0, topM), mesh.P(x+1.8, 1.6, topM+0.8))
}
