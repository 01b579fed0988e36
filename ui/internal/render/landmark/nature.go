package landmark

import (
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// Blossom is a fruit tree in flower.
func Blossom() Model {
	return single(2.3, 3, func(p Pen) {
		art.AddTrunk(p.Mesh, 1.6)
		p.Mesh.Soft = mesh.NoEdges
		p.lathe([...]uint32{0xf8b4d0, 0xfcd8e4, 0xf49cc0}[p.Variant%3], 6, 1.4, 1.2, 2.6, 2.3, 4.2, 1.3)
	})
}

// Sheep grazes.
func Sheep() Model {
	return single(1.3, 0, func(p Pen) {
		p.Mesh.Frame, p.Mesh.Soft = p.anyWay().Frame, mesh.NoEdges
		p.block(art.Charcoal, 0.6, 0.3, 0, 0.5)
		p.box(art.Charcoal, 0.8, 1.35, -0.22, 0.22, 0.3, 0.8)
		p.block(art.White, 0.85, 0.52, 0.4, 1.2)
	})
}

// Penguin watches the road.
func Penguin() Model {
	return single(0.7, 0, func(p Pen) {
		p.Mesh.Soft = mesh.NoEdges
		p.lathe(art.Charcoal, 5, 0, 0.5, 0.8, 0.6, 1.8, 0.25)
		p.Mesh.Face(mesh.Hex(art.White), mesh.V{}, mesh.P(-0.36, -0.55, 0.1), mesh.P(0.36, -0.55, 0.1), mesh.P(0.2, -0.42, 1.3), mesh.P(-0.2, -0.42, 1.3))
		p.box(yellow, -0.1, 0.1, -0.65, -0.25, 1.45, 1.6)
	})
}

// Pumpkin is a prize one.
func Pumpkin() Model {
	return single(1.1, 0, func(p Pen) {
		p.Mesh.Soft = mesh.NoEdges
		p.lathe(0xf8841c, 6, 0, 0.8, 0.6, 1.1, 1.2, 0.6)
		p.block(0x3c7c34, 0.12, 0.12, 1.2, 1.5)
	})
}

// Stack is a pillar of layered rock.
func Stack() Model {
	return single(4, 6, func(p Pen) {
		tall := 1.7 + 0.8*p.chance(1)
		p.Mesh.Frame = p.anyWay().Frame
		for layer, radiusM := range [...]float64{4, 2.8, 2.2, 3.1} {
			k, rock := float64(layer), mesh.Hex(p.Theme.Rock).Mix(mesh.Hex(art.White), 0.3*float64(layer%2))
			p.Mesh.Lathe(rock, rock, 6, art.Ring(k*tall, radiusM), art.Ring((k+1)*tall, 0.8*radiusM))
		}
	})
}

// SeaStack is a Stack in the water.
func SeaStack() Model { return Stack().afloat() }

// Iceberg is a leaning peak of blue ice.
func Iceberg() Model {
	return single(5, 4, func(p Pen) {
		tall := 5 + 4*p.chance(1)
		p.Mesh.Frame = p.anyWay().Frame
		p.Mesh.Frame.Up = p.Frame.Up.Along(p.Mesh.Frame.Ahead, 0.2)
		p.lathe(0x84d4f0, 5, 0, 5, 0.55*tall, 3.6)
		p.lathe(ice, 5, 0.55*tall, 3.6, tall, 0.7)
	})
}

// Basalt is a cluster of six-sided columns.
func Basalt() Model {
	return Model{RadiusM: 3.6, HidesM: 3, Draw: func(p Pen) {
		for i, at := range [...][2]float64{{0, 0}, {1.95, 1.13}, {0, 2.25}, {-1.95, 1.13}, {1.95, -1.13}, {-1.95, -1.13}} {
			p.at(at[0], at[1], 0).part(func() {
				p.Mesh.Soft = mesh.NoEdges
				p.Mesh.Lathe(mesh.Hex(0x585468), mesh.Hex(0x9890a0), 6, art.Ring(0, 1.3), art.Ring(2.5+at[1]+2.5*p.chance(i), 1.3))
			})
		}
	}}
}

// Geyser steams in a pool that is ringed with sulphur.
func Geyser() Model {
	return single(4, 3, func(p Pen) {
		p.lathe(0xe08c28, 8, 0, 4, 0.2, 3.8)
		p.lathe(0xf0dc58, 8, 0.2, 3.1, 0.5, 2.6)
		p.pool(0x38c8d8, mesh.P(0, 0, 0.5), 2)
		p.steam(0.5)
	})
}

// steam adds puffs that grow as they rise from a height.
func (p Pen) steam(z float64) {
	for _, radiusM := range [...]float64{0.5, 0.85, 1.25} {
		p.Mesh.Frame = p.Mesh.Frame.Turned(mesh.P(0.7*radiusM, 0, 0), 0)
		p.lathe(art.White, 6, z, 0.5*radiusM, z+0.7*radiusM, radiusM, z+1.5*radiusM, 0.5*radiusM)
		z += 1.5 * radiusM
	}
}
