package landmark

import (
	"math"

	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// hull adds a boat's sides and deck, with its bow ahead.
func (p Pen) hull(side, deck uint32, halfX, halfY, heightM float64) {
	ring := func(share, z float64) []mesh.V {
		x, y := share*halfX, share*halfY
		return []mesh.V{mesh.P(-x, -0.8*y, z), mesh.P(0.4*x, -y, z), mesh.P(x, 0, z), mesh.P(0.4*x, y, z), mesh.P(-x, 0.8*y, z)}
	}
	p.Mesh.Loft(mesh.Hex(side), mesh.Hex(side), ring(0.85, 0), ring(1, heightM))
	p.Mesh.Face(mesh.Hex(deck), mesh.V{}, ring(0.88, heightM)...)
}

// anyWay returns the pen turned to a heading of this copy's own.
func (p Pen) anyWay() Pen { return p.at(0, 0, 2*math.Pi*p.chance(0)) }

// Dinghy is a sailing boat.
func Dinghy() Model {
	return Model{RadiusM: 3, HidesM: 2, Afloat: true, Draw: func(p Pen) {
		p = p.anyWay()
		p.part(func() {
			p.hull(art.White, art.SawnWood, 2.8, 1.1, 0.6)
			p.Mesh.Flat(p.daylit(art.White), mesh.P(0.5, 0, 1), mesh.P(0.5, 0.6, 5.6), mesh.P(-2.4, 1.1, 1.1))
			p.Mesh.Flat(p.daylit(p.bright(0)), mesh.P(2.8, 0, 0.8), mesh.P(0.6, 0.6, 5), mesh.P(0.7, 1, 1))
		})
	}}
}

// Trawler is a fishing boat.
func Trawler() Model {
	return single(4.6, 1, func(p Pen) {
		p.hull(p.bright(0), art.SawnWood, 4.6, 1.7, 1.2)
		p.beam(art.Timber, mesh.P(1.4, 0, 1.2), mesh.P(1.4, 0, 5), 0.1)
		p.Mesh.Frame = p.Frame.Turned(mesh.P(-1.6, 0, 0), 0)
		p.block(art.White, 1.2, 1, 1.2, 3.1)
		p.panes(2, 1.1, 1, 2.1, 2.8)
	}).afloat()
}

// Icebreaker is a red ship.
func Icebreaker() Model { return ship(red, 0x3c7864, art.White, yellow, 0) }

// Wreck is a rusty ship that lies on its side.
func Wreck() Model { return ship(0x5c3830, rust, 0xc8a888, rust, 0.35) }

func ship(side, deck, cabins, funnel uint32, list float64) Model {
	return single(13, 2, func(p Pen) {
		p.Mesh.Frame.Up = p.Frame.Up.Along(p.Frame.Right, -list)
		p.Mesh.Frame.Right = p.Frame.Right.Along(p.Frame.Up, list/2)
		p.hull(side, deck, 14, 4.4, 3)
		p.pool(funnel, mesh.P(-9, 0, 3), 2.4)
		p.box(slate, 6, 9, -1.4, 1.4, 3, 3.6)
		p.block(cabins, 4.6, 3, 3, 5.2)
		p.panes(6, 4.4, 3, 3.8, 4.7)
		p.block(cabins, 3.2, 2.4, 5.2, 7.2)
		p.panes(4, 3, 2.4, 5.9, 6.8)
		p.lathe(funnel, 8, 7.2, 1.4, 9, 1.2)
		p.lathe(art.Charcoal, 8, 9, 1.2, 9.6, 1.1)
	}).afloat()
}

// aeroplane adds one that is 20 m long, with its nose ahead.
func (p Pen) aeroplane(body, trim uint32, sweepM float64) {
	p.block(art.Charcoal, 0.5, 2.2, 0, 1.2)
	for _, on := range [...]float64{-1, 1} {
		p.tube(trim, 4*on, 1, 0.4, 0.6, 3, 0.7)
		p.Mesh.Face(mesh.Hex(art.Steel), mesh.V{}, mesh.P(2.6, 0, 1.7), mesh.P(1-sweepM, 10*on, 2.2), mesh.P(-0.8-sweepM, 10*on, 2.2), mesh.P(-1.8, 0, 1.7))
		p.Mesh.Face(mesh.Hex(trim), mesh.V{}, mesh.P(-7, 0, 2.6), mesh.P(-9, 3.8*on, 2.8), mesh.P(-10.2, 3.8*on, 2.8), mesh.P(-9.6, 0, 2.6))
	}
	p.tube(body, 0, 2.3, -10, 0.3, -5.5, 1.4, 7, 1.4)
	p.tube(art.Glass, 0, 2.3, 7, 1.4, 7.9, 1.15)
	p.tube(body, 0, 2.3, 7.9, 1.15, 9.6, 0.3)
	p.panes(10, 5.5, 1.15, 2.7, 3.1)
	p.Mesh.Block(mesh.Hex(trim), mesh.Hex(trim), mesh.Rect(-9.6, -6, -0.2, 0.2, 3), mesh.Rect(-10.4, -9, -0.1, 0.1, 6.6))
}

// Airliner is parked with its nose towards the road.
func Airliner() Model {
	return single(12, 1, func(p Pen) {
		p.Mesh.Frame = enlarged(p.Frame.Turned(mesh.V{}, -1.1), 1.25)
		p.aeroplane(art.White, navy, 3.5)
	})
}

// Plane is a small one.
func Plane() Model {
	return single(5, 1, func(p Pen) {
		p.Mesh.Frame = enlarged(p.Frame.Turned(mesh.V{}, p.chance(0)-2), 0.5)
		p.aeroplane(p.bright(0), art.White, 0)
	})
}

func enlarged(f mesh.Frame, scale float64) mesh.Frame {
	var zero mesh.V
	return mesh.Frame{Origin: f.Origin, Ahead: zero.Along(f.Ahead, scale), Right: zero.Along(f.Right, scale), Up: zero.Along(f.Up, scale)}
}

// Balloon is a hot-air one, about to leave the ground.
func Balloon() Model {
	return single(4.4, 8, func(p Pen) {
		p.block(art.Timber, 0.7, 0.7, 0, 1)
		p.legs(art.Charcoal, 0.5, 0.7, 2.4)
		p.lathe(p.bright(0), 8, 2.4, 1, 5, 3.6)
		p.lathe(art.White, 8, 5, 3.6, 6.6, 4.3)
		p.lathe(p.bright(0), 8, 6.6, 4.3, 8.4, 3.9)
		p.lathe(p.bright(2), 8, 8.4, 3.9, 9.8, 2.6, 10.4, 0.8)
	})
}

// Excavator has its bucket on the ground.
func Excavator() Model {
	return single(7.5, 2, func(p Pen) {
		p.box(art.Charcoal, -7, -0.5, -2.6, 2.6, 0, 1.4)
		p.box(yellow, -7.2, -1, -2.2, 2.2, 1.4, 3.4)
		p.box(art.Glass, -3, -1, -2.2, -0.6, 3.4, 4.8)
		p.box(yellow, -3.1, -0.9, -2.3, -0.5, 4.8, 5)
		p.box(slate, 4.8, 7.2, -0.6, 1.8, 0, 1.6)
		p.beam(yellow, mesh.P(6.2, 0.6, 1.6), mesh.P(3.4, 0.6, 7.4), 0.4)
		p.beam(yellow, mesh.P(-2, 0.6, 3.4), mesh.P(3.6, 0.6, 7.2), 0.55)
	})
}

// DumpTruck is loaded with stone.
func DumpTruck() Model {
	return single(5, 3, func(p Pen) {
		for _, x := range [...]float64{-2.4, 2.4} {
			p.Mesh.Frame = p.Frame.Turned(mesh.P(x, 0, 0), math.Pi/2)
			p.tube(art.Charcoal, 0, 1.3, -2.4, 1.3, 2.4, 1.3)
		}
		p.Mesh.Frame = p.Frame
		p.block(yellow, 4.2, 1.6, 1.4, 2.7)
		p.box(art.Glass, 2.4, 4, -1.5, 1.5, 2.7, 3.9)
		p.box(yellow, 2, 4.2, -1.7, 1.7, 3.9, 4.1)
		p.Mesh.Block(mesh.Hex(yellow), mesh.Hex(yellow), mesh.Rect(-3.6, 1.8, -1.8, 1.8, 2.7), mesh.Rect(-4.8, 2.2, -2.5, 2.5, 4.4))
		p.Mesh.Frame = p.Frame.Turned(mesh.P(-1.2, 0, 0), 0)
		p.lathe(0x8c8c94, 6, 4.4, 2.4, 5.5, 0.6)
	})
}

// CarriageM is the length of each part of a train.
const CarriageM = 8.0

// Carriage is part of a train. Every fourth copy is a steam engine.
func Carriage() Model {
	return single(3.5, 2.5, func(p Pen) {
		const halfM, green, maroon = CarriageM/2 - 0.3, 0x1c8454, 0xa02c34
		p.block(art.Charcoal, halfM, 1.1, 0, 0.9)
		if p.Variant%4 > 0 {
			p.block(maroon, halfM, 1.3, 0.9, 1.8)
			p.block(0xf4e4b8, halfM, 1.3, 1.8, 3)
			p.panes(5, halfM, 1.3, 1.9, 2.7)
			p.Mesh.Block(mesh.Hex(slate), mesh.Hex(slate), mesh.Rect(-halfM, halfM, -1.3, 1.3, 3), mesh.Rect(-halfM, halfM, -0.6, 0.6, 3.4))
			return
		}
		p.block(red, halfM, 1.3, 0.9, 1.1)
		p.tube(green, 0, 2, -halfM, 1, 1.2, 1)
		p.box(green, 1.2, halfM, -1.3, 1.3, 1.1, 3.3)
		p.box(art.Charcoal, 1, halfM, -1.4, 1.4, 3.3, 3.5)
		p.Mesh.Frame = p.Frame.Turned(mesh.P(-2.6, 0, 0), 0)
		p.lathe(art.Charcoal, 6, 2.9, 0.35, 4, 0.5)
		p.steam(4)
	})
}
