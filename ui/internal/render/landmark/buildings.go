package landmark

import (
	"math"

	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// Lighthouse is a striped tower on a rock, with its keeper's house.
func Lighthouse() Model {
	return Model{RadiusM: 7, HidesM: 8, Draw: func(p Pen) {
		p.part(func() {
			p.lathe(p.Theme.Rock, 7, 0, 5.2, 1, 4.2)
			for band, rgb := range [...]uint32{art.White, red, art.White, red, art.White} {
				k := float64(band)
				p.lathe(rgb, 8, 1+1.7*k, 3-0.24*k, 2.7+1.7*k, 2.76-0.24*k)
			}
			p.lathe(art.Charcoal, 8, 9.5, 1.8, 9.9, 2.6)
			p.lathe(0xfff0a0, 8, 9.9, 1.4, 11.4, 1.4)
			p.lathe(red, 8, 11.4, 1.8, 12.8, 0)
		})
		if p.Theme.Night {
			p.beams(mesh.P(0, 0, 10.6))
		}
		house := p.at(6.5, 1, math.Pi/2)
		house.part(func() { house.shed(art.White, slate, 2.8, 1.8, 2.4) })
	}}
}

// beams adds a lighthouse's two.
func (p Pen) beams(lamp mesh.V) {
	p.Mesh.Begin(art.OverheadLayer)
	p.Mesh.Frame = p.Frame.Turned(lamp, 0.6)
	for _, way := range [...]float64{-1, 1} {
		p.Mesh.Streak(mesh.Hex(art.LampGlow), [4]mesh.V{mesh.P(way, -0.7, 0), mesh.P(way, 0.7, 0), mesh.P(34*way, 4, 0), mesh.P(34*way, -4, 0)}, 0.8, 0)
	}
}

// Windmill turns its sails to the road.
func Windmill() Model {
	return Model{RadiusM: 5.5, HidesM: 7, Draw: func(p Pen) {
		p.part(func() {
			p.lathe(0xb0583c, 8, 0, 3.4, 2.2, 3.1)
			p.lathe(art.White, 8, 2.2, 3.1, 2.4, 3.9)
			p.lathe(0x5c5448, 8, 2.4, 2.9, 7, 1.9)
			p.lathe(0x2c7858, 8, 7, 2.2, 8.4, 1.7, 9.2, 0)
		})
		p.part(func() {
			hub := mesh.P(0, -3.6, 7.2)
			for sail := range 4 {
				share := float64(sail)/4 + 0.1
				cloth := [...]mesh.V{
					onCircle(hub, 1.2, share), onCircle(hub, 5.8, share), onCircle(hub, 6, share+0.05), onCircle(hub, 2, share+0.15),
				}
				p.Mesh.Flat(p.daylit(art.White), cloth[:]...)
				p.beam(art.Timber, hub, onCircle(hub, 6, share), 0.14)
			}
		})
	}}
}

// Castle is a gate between two round towers, before a keep.
func Castle() Model {
	return Model{RadiusM: 8.5, HidesM: 5, Draw: func(p Pen) {
		for _, x := range [...]float64{-6, 6} {
			tower := p.at(x, -3, 0)
			tower.part(func() {
				p.lathe(art.Stone, 8, 0, 2.3, 5.5, 2.1, 6.2, 2.6)
				p.lathe(p.Theme.Accent, 8, 6.2, 2.7, 9.8, 0)
			})
		}
		gate := p.at(0, -3, 0)
		gate.part(func() {
			p.block(art.Stone, 3.9, 1, 0, 4.4)
			p.panes(1, 2.2, 1, 0, 3.2)
			for x := -3.5; x < 3; x += 2 {
				p.box(art.Stone, x, x+1, -1, 1, 4.4, 5.2)
			}
		})
		keep := p.at(0, 3.5, 0)
		keep.part(func() {
			p.block(art.Stone, 3.6, 3, 0, 7.5)
			p.panes(4, 3.2, 3, 5, 6.6)
			p.roof(slate, 3.9, 3.3, 1.5, 7.5, 10.5)
		})
	}}
}

// Rotunda is a ring of columns under a green dome.
func Rotunda() Model {
	return single(5.5, 5, func(p Pen) {
		p.lathe(art.Stone, 8, 0, 5.5, 0.8, 5)
		p.lathe(slate, 8, 0.8, 2.6, 4.6, 2.6)
		for i := range 8 {
			sin, cos := math.Sincos(float64(i) * math.Pi / 4)
			p.beam(art.White, mesh.P(4*cos, 4*sin, 0.8), mesh.P(4*cos, 4*sin, 4.6), 0.32)
		}
		p.lathe(art.White, 8, 4.6, 4.5, 5.3, 4.5)
		p.lathe(0x58b49c, 8, 5.3, 3.9, 6.9, 3.2, 8, 1.7, 8.4, 0.4)
		p.lathe(yellow, 4, 8.4, 0.4, 9.6, 0)
	})
}

// ClockTower shows the time on all four sides.
func ClockTower() Model {
	return single(3.4, 8, func(p Pen) {
		p.block(0xd8a878, 2, 2, 0, 5.5)
		p.panes(2, 1.6, 2, 1.5, 4.5)
		p.block(art.Stone, 2.4, 2.4, 5.5, 9.5)
		for quarter := range 4 {
			p.Mesh.Frame = p.Frame.Turned(mesh.V{}, float64(quarter)*math.Pi/2)
			p.disc(art.LampGlow, mesh.P(0, -2.4, 7.5), 1.8)
			for _, hand := range [...][4]mesh.V{
				{mesh.P(-0.13, -2.4, 7.4), mesh.P(0.13, -2.4, 7.4), mesh.P(0.13, -2.4, 9), mesh.P(-0.13, -2.4, 9)},
				{mesh.P(0, -2.4, 7.37), mesh.P(1.1, -2.4, 7.37), mesh.P(1.1, -2.4, 7.63), mesh.P(0, -2.4, 7.63)},
			} {
				p.Mesh.Lamp(mesh.Hex(art.Charcoal), mesh.P(0, 0, 7.5), hand[:]...)
			}
		}
		p.roof(0x58b49c, 2.7, 2.7, 0, 9.5, 12.5)
	})
}

// Chapel has an onion dome on its tower.
func Chapel() Model {
	return Model{RadiusM: 6, HidesM: 6, Draw: func(p Pen) {
		nave, tower := p.at(1.6, 0, 0), p.at(-3.8, 0, 0)
		nave.part(func() { p.shed(0xf4dc9c, red, 3.8, 2.6, 3.6) })
		tower.part(func() {
			p.block(0xf4dc9c, 1.6, 1.6, 0, 7)
			p.panes(1, 0.9, 1.6, 4.8, 6.4)
			p.lathe(red, 8, 7, 1.2, 8, 2, 9.2, 1.2, 9.8, 0.3, 11.4, 0)
		})
	}}
}

// Fountain has three basins.
func Fountain() Model {
	const water = 0x70d8f8
	return single(4.5, 1, func(p Pen) {
		for _, basin := range [...]struct{ footM, rimM, radiusM float64 }{{0, 0.7, 4.5}, {0.7, 2.2, 2.4}, {2.2, 3.6, 1.2}} {
			p.lathe(art.Stone, 8, basin.footM, 0.4, basin.rimM-0.6, 0.4, basin.rimM, basin.radiusM)
			p.pool(water, mesh.P(0, 0, basin.rimM), 0.85*basin.radiusM)
		}
		p.lathe(art.White, 5, 3.6, 0.15, 4.8, 0.6, 5.2, 0)
	})
}

// Barn is a large red shed.
func Barn() Model { return single(6, 4, func(p Pen) { p.shed(0xb83428, slate, 5, 3.4, 3.6) }) }

// Chalet is a timber house with snow on its roof.
func Chalet() Model {
	return single(4.2, 3.5, func(p Pen) { p.shed(0xa86838, art.White, 3.2, 2.6, 3) })
}

// Hut is small, and brightly painted.
func Hut() Model {
	return single(1.9, 2, func(p Pen) {
		p.Mesh.Frame = p.Frame.Turned(mesh.V{}, math.Pi/2)
		p.block(p.bright(0), 1.5, 1.3, 0, 2.2)
		p.Mesh.Face(mesh.Hex(art.White), mesh.V{}, art.Upright(-1.5, -0.5, 0.5, 0, 1.8)...)
		p.roof(art.White, 1.7, 1.5, 1.7, 2.2, 3.2)
	})
}

// Cabin is an orange box on stilts, with a mast.
func Cabin() Model {
	return single(4.4, 3.5, func(p Pen) {
		p.legs(art.Charcoal, 1.8, 1.6, 1.2)
		p.block(0xf06420, 3.8, 2, 1.2, 3.8)
		p.panes(4, 3.6, 2, 2.3, 3.2)
		p.block(art.White, 3.6, 1.8, 3.8, 4)
		p.beam(art.Steel, mesh.P(2, 0, 4), mesh.P(2, 0, 7), 0.07)
	})
}

// Igloo has its door to the road.
func Igloo() Model {
	return Model{RadiusM: 3.4, HidesM: 1, Draw: func(p Pen) {
		p.part(func() { p.lathe(art.White, 8, 0, 2.7, 1.2, 2.4, 2.1, 1.6, 2.6, 0.6) })
		door := p.at(0, -2.6, math.Pi/2)
		door.part(func() {
			p.tube(ice, 0, 0.4, -1, 1.1, 0.4, 1.1)
			p.Mesh.Lamp(mesh.Hex(0xf0a040), mesh.V{}, art.Upright(-1.02, -0.5, 0.5, 0, 1)...)
		})
	}}
}

// Dome is an observatory's, or a radar's.
func Dome() Model {
	return single(5, 5, func(p Pen) {
		p.lathe(art.Stone, 8, 0, 4.4, 2.8, 4.4)
		p.lathe(p.Theme.Accent, 8, 2.8, 4.7, 3.4, 4.7)
		p.lathe(art.White, 8, 3.4, 4.2, 5.2, 3.9, 6.8, 2.8, 7.7, 1.1)
		p.beam(slate, mesh.P(0.6, 0, 7.5), mesh.P(3.2, 0, 9.4), 0.55)
	})
}

// ControlTower is chequered, under a glass cab.
func ControlTower() Model {
	return single(4.5, 7, func(p Pen) {
		p.block(art.White, 4, 3, 0, 2.6)
		p.panes(4, 3.8, 3, 0.9, 2)
		for band, rgb := range [...]uint32{red, art.White, red} {
			p.block(rgb, 1.7, 1.7, 2.6+1.5*float64(band), 4.1+1.5*float64(band))
		}
		p.lathe(art.White, 8, 7.1, 2, 7.7, 3)
		p.lathe(0x3c88b4, 8, 7.7, 2.6, 9.4, 3.2)
		p.lathe(art.White, 8, 9.4, 3.4, 10, 1)
	})
}

// Hangar has a round roof, and is open to the road.
func Hangar() Model {
	return single(8, 3, func(p Pen) {
		const halfM, depthM, sides = 6.0, 5.5, 7
		var front, back, door [sides]mesh.V
		for i := range sides {
			share := float64(i) / (sides - 1) / 2
			front[i] = onCircle(mesh.P(0, -depthM, 0), halfM, share)
			back[i] = onCircle(mesh.P(0, depthM, 0), halfM, share)
			door[i] = onCircle(mesh.P(0, -depthM, 0), 0.8*halfM, share)
		}
		p.Mesh.Loft(mesh.Hex(0x7c9888), mesh.Hex(art.White), back[:], front[:])
		p.Mesh.Face(mesh.Hex(art.White), mesh.V{}, back[:]...)
		p.Mesh.Face(mesh.Hex(art.Glass), mesh.V{}, door[:]...)
	})
}

// Grandstand is one tall bay of seats. Its crowd is flat, so that a whole bend may be lined with them.
func Grandstand() Model {
	return single(3.5, 3, func(p Pen) {
		const halfM, depthM, topM, rows, seats = 4.0, 3.5, 5.5, 6, 7
		p.Mesh.Block(mesh.Hex(art.Stone), mesh.Hex(art.Stone), mesh.Rect(-halfM, halfM, -depthM, depthM, 0), mesh.Rect(-halfM, halfM, depthM-1, depthM, topM))
		p.Mesh.Soft = mesh.NoEdges
		for i := range rows * seats {
			x, up := (float64(i%seats)+0.2)/seats*2*halfM-halfM, (float64(i/seats)+0.3)/rows
			y, z := up*(2*depthM-1)-depthM, up*topM
			shirt := art.PaintOf(int(12 * p.chance(i))).Body()
			p.Mesh.Face(shirt, mesh.P(x, depthM, 0), mesh.P(x, y, z), mesh.P(x+0.7, y, z), mesh.P(x+0.6, y+0.3, z+0.75), mesh.P(x+0.1, y+0.3, z+0.75))
		}
		p.Mesh.Soft = mesh.AllEdges
		p.box(p.Theme.Accent, -halfM, halfM, depthM-1, depthM+0.3, topM, topM+0.9)
	})
}

// Carousel is a roundabout under a striped roof.
func Carousel() Model {
	return single(5.5, 3, func(p Pen) {
		const sectors, radiusM, eavesM = 12, 5.4, 3.2
		rim := func(i int, r, z float64) mesh.V {
			sin, cos := math.Sincos(float64(i) * 2 * math.Pi / sectors)
			return mesh.P(r*cos, r*sin, z)
		}
		p.lathe(yellow, 8, 0, radiusM, 0.5, radiusM)
		for i := range sectors {
			p.beam(p.bright(i), rim(i, 4.2, 0.5), rim(i, 4.2, eavesM), 0.25)
		}
		for i := range sectors {
			p.Mesh.Face(mesh.Hex([...]uint32{red, art.White}[i%2]), mesh.V{}, rim(i, radiusM, eavesM), rim(i+1, radiusM, eavesM), mesh.P(0, 0, 6))
		}
	})
}

// BigWheel is a fairground's.
func BigWheel() Model {
	return single(5.5, 8, func(p Pen) {
		const cars, radiusM = 10, 5.0
		hub := mesh.P(0, 0, 6.4)
		p.legs(art.Steel, 2.2, 0.3, hub.Z)
		for i := range cars {
			at := onCircle(hub, radiusM, float64(i)/cars)
			p.beam(art.White, hub, at, 0.08)
			p.beam(art.White, at, onCircle(hub, radiusM, float64(i+1)/cars), 0.13)
		}
		for i := range cars {
			at := onCircle(hub, radiusM, float64(i)/cars)
			p.box(p.bright(i), at.X-0.65, at.X+0.65, -0.65, 0.65, at.Z-1.1, at.Z)
		}
	})
}
