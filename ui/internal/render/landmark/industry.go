package landmark

import (
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// Silo is a steel tank with a coloured band.
func Silo() Model {
	return single(3, 7, func(p Pen) {
		p.lathe(art.Steel, 8, 0, 2.8, 5, 2.8)
		p.lathe(p.Theme.Accent, 8, 5, 2.8, 6.4, 2.8)
		p.lathe(art.Steel, 8, 6.4, 2.8, 7.6, 2.8, 9, 0.5)
	})
}

// WaterTower is a tank on legs.
func WaterTower() Model {
	return single(4, 8, func(p Pen) {
		p.legs(art.Steel, 2.8, 1.8, 6)
		p.lathe(art.White, 8, 5.4, 1.5, 6.4, 3.6, 7.2, 3.6)
		p.lathe(p.Theme.Accent, 8, 7.2, 3.6, 8.6, 3.6)
		p.lathe(art.White, 8, 8.6, 3.6, 9.2, 3.6, 10.6, 0)
	})
}

// OilPump is a beam that nods over a well.
func OilPump() Model {
	return single(4, 3, func(p Pen) {
		p.block(art.Stone, 3.8, 1.2, 0, 0.3)
		p.box(rust, -3.4, -1.8, -0.8, 0.8, 0.3, 1.9)
		p.legs(art.Charcoal, 1, 0.1, 3.6)
		p.beam(art.Charcoal, mesh.P(-3, 0, 2.8), mesh.P(3, 0, 4.6), 0.3)
		p.beam(red, mesh.P(3.4, 0, 3.4), mesh.P(2.9, 0, 5.4), 0.45)
	})
}

// Headframe stands over a mine's shaft, beside its winding house.
func Headframe() Model {
	return Model{RadiusM: 7, HidesM: 6, Draw: func(p Pen) {
		frame, house := p.at(-3, 0, 0), p.at(3.8, 0, 0)
		frame.part(func() {
			p.block(art.Charcoal, 1.6, 1.6, 0, 0.2)
			p.legs(art.Timber, 2.4, 1.1, 7.5)
			p.block(art.Timber, 2, 2, 3.4, 3.7)
			p.block(art.Timber, 1.6, 1.6, 7.5, 7.8)
			hub := mesh.P(0, 0, 9.2)
			for i := range 8 {
				p.beam(red, onCircle(hub, 1.6, float64(i)/8), onCircle(hub, 1.6, float64(i+1)/8), 0.16)
				p.beam(red, hub, onCircle(hub, 1.6, float64(i)/8), 0.07)
			}
			p.beam(art.Charcoal, mesh.P(1, 0, 10.4), mesh.P(6, 0, 4), 0.06)
		})
		house.part(func() { p.shed(art.Timber, rust, 3, 2.4, 2.8) })
	}}
}

// Conveyor is a belt that climbs from a hopper, and pours a heap.
func Conveyor() Model {
	return Model{RadiusM: 8, HidesM: 3, Draw: func(p Pen) {
		heap := p.at(5, 0, 0)
		heap.part(func() { heap.heap() })
		p.part(func() {
			p.beam(art.Steel, mesh.P(-1, 0, 0), mesh.P(-1, 0, 4), 0.2)
			p.Mesh.Block(mesh.Hex(p.Theme.Accent), mesh.Hex(art.Charcoal), mesh.Rect(-8, -6.5, -0.8, 0.8, 0), mesh.Rect(-9, -5.5, -1.8, 1.8, 2.6))
			p.beam(0x2c78b8, mesh.P(-6, 0, 1.6), mesh.P(5, 0, 7), 0.6)
			p.Mesh.Face(mesh.Hex(art.Charcoal), mesh.V{}, mesh.P(-6.2, -0.4, 2.2), mesh.P(-6.2, 0.4, 2.2), mesh.P(4.7, 0.4, 7.55), mesh.P(4.7, -0.4, 7.55))
		})
	}}
}

// Heap is a cone of sand, gravel or spoil.
func Heap() Model { return single(5, 1, Pen.heap) }

func (p Pen) heap() {
	p.lathe([...]uint32{0xdcb46c, 0x8c8c94, 0xb47c58}[p.Variant%3], 8, 0, 5, 4.4, 0.5)
}
