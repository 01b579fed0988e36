package scene

import "ghostline/ui/internal/render/mesh"

// addTrunk adds a trunk, and returns the mark at which its crown will begin.
func addTrunk(m *mesh.Mesh, heightM float64) (crown int) {
	m.Lathe(mesh.Hex(timber), mesh.Colour{}, 4, ring(0, 0.34), ring(heightM, 0.22))
	return m.Mark()
}

// addTree adds a broadleaf, a poplar or a pine, and returns the mark at which its crown begins.
func addTree(m *mesh.Mesh, kind prop, leaf mesh.Colour) (crown int) {
	switch kind {
	case broadleaf:
		crown = addTrunk(m, 2.2)
		m.Lathe(leaf, leaf.Times(1.1), 6, ring(2, 1.3), ring(3.3, 2.5), ring(5.1, 2.1), ring(6.2, 0.9))
	case poplar:
		crown = addTrunk(m, 1.4)
		m.Lathe(leaf, leaf, 5, ring(1.2, 0.7), ring(3, 1.4), ring(5.6, 1.05), ring(8, 0))
	default:
		crown = addTrunk(m, 1.4)
		for tier := range 3 {
			k := float64(tier)
			if kind == snowPine {
				leaf = leaf.Mix(mesh.Hex(white), 0.22*k*k)
			}
			m.Lathe(leaf.Times(1+0.06*k), leaf, 6, ring(1.2+1.8*k, 2.2-0.52*k), ring(4.5+1.5*k, 0))
		}
	}
	return crown
}

// addCrown adds the outline of a tree in a few faces, for where its trunk and its finer shape would not be seen.
func addCrown(m *mesh.Mesh, kind prop, leaf mesh.Colour) {
	radiusM, heightM := kind.size()
	if kind == broadleaf {
		m.Lathe(leaf, leaf.Times(1.1), 5, ring(2.2, 1.7), ring(4, radiusM), ring(heightM-0.2, 1.2))
	} else {
		m.Lathe(leaf, mesh.Colour{}, 5, ring(1.2, radiusM), ring(3.8, 0.45*radiusM))
		m.Lathe(leaf.Times(1.12), leaf, 5, ring(3.8, 0.68*radiusM), ring(heightM, 0))
	}
}
