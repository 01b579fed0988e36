package art

import "ghostline/ui/internal/render/mesh"

// Prop is a kind of scenery that is scattered over the land.
type Prop uint8

// The props.
const (
	Broadleaf Prop = iota
	Poplar
	Pine
	SnowPine
	Palm
	Cactus
	Bush
	Flowers
	Boulder
	Butte
	Tower
	Bale
	Shard
)

// Size returns the radius and the height of a prop, before it is scaled.
func (p Prop) Size() (radiusM, heightM float64) {
	s := [...][2]float64{
		Broadleaf: {2.5, 6.2}, Poplar: {1.4, 8}, Pine: {2.2, 7.5}, SnowPine: {2.2, 7.5}, Palm: {2.6, 6}, Cactus: {1.3, 4},
		Bush: {1.2, 1.3}, Flowers: {2, 0.3}, Boulder: {1.8, 1.7}, Butte: {6, 8}, Tower: {6, 13},
		Bale: {1.2, 1.4}, Shard: {1.5, 3.6},
	}[p]
	return s[0], s[1]
}

// AddTrunk adds a trunk, and returns the mark at which its crown will begin.
func AddTrunk(m *mesh.Mesh, heightM float64) (crown int) {
	m.Lathe(mesh.Hex(Timber), mesh.Colour{}, 4, Ring(0, 0.34), Ring(heightM, 0.22))
	return m.Mark()
}

// AddTree adds a broadleaf, a poplar or a pine, and returns the mark at which its crown begins.
func AddTree(m *mesh.Mesh, kind Prop, leaf mesh.Colour) (crown int) {
	switch kind {
	case Broadleaf:
		crown = AddTrunk(m, 2.2)
		m.Lathe(leaf, leaf.Times(1.1), 6, Ring(2, 1.3), Ring(3.3, 2.5), Ring(5.1, 2.1), Ring(6.2, 0.9))
	case Poplar:
		crown = AddTrunk(m, 1.4)
		m.Lathe(leaf, leaf, 5, Ring(1.2, 0.7), Ring(3, 1.4), Ring(5.6, 1.05), Ring(8, 0))
	default:
		crown = AddTrunk(m, 1.4)
		for tier := range 3 {
			k := float64(tier)
			if kind == SnowPine {
				leaf = leaf.Mix(mesh.Hex(White), 0.22*k*k)
			}
			m.Lathe(leaf.Times(1+0.06*k), leaf, 6, Ring(1.2+1.8*k, 2.2-0.52*k), Ring(4.5+1.5*k, 0))
		}
	}
	return crown
}

// AddCrown adds the outline of a tree in a few faces, for where its trunk and its finer shape would not be seen.
func AddCrown(m *mesh.Mesh, kind Prop, leaf mesh.Colour) {
	radiusM, heightM := kind.Size()
	if kind == Broadleaf {
		m.Lathe(leaf, leaf.Times(1.1), 5, Ring(2.2, 1.7), Ring(4, radiusM), Ring(heightM-0.2, 1.2))
	} else {
		m.Lathe(leaf, mesh.Colour{}, 5, Ring(1.2, radiusM), Ring(3.8, 0.45*radiusM))
		m.Lathe(leaf.Times(1.12), leaf, 5, Ring(3.8, 0.68*radiusM), Ring(heightM, 0))
	}
}
