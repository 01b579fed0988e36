package mesh

import "math"

// Rect returns the corners of a level rectangle, in turn round it.
func Rect(x0, x1, y0, y1, z float64) [4]V {
	return [4]V{{x0, y0, z}, {x1, y0, z}, {x1, y1, z}, {x0, y1, z}}
}

// Box adds a box between two opposite corners, with no underside.
func (m *Mesh) Box(c Colour, lo, hi V) {
	m.Block(c, c, Rect(lo.X, hi.X, lo.Y, hi.Y, lo.Z), Rect(lo.X, hi.X, lo.Y, hi.Y, hi.Z))
}

// Block adds the solid between two quadrilaterals, with no underside.
func (m *Mesh) Block(side, top Colour, base, lid [4]V) { m.Loft(side, top, base[:], lid[:]) }

// Loft adds the convex solid between two rings of equally many corners. A clear top is left out.
func (m *Mesh) Loft(side, top Colour, base, lid []V) {
	var inside V
	for i := range base {
		inside = inside.Along(base[i].Lerp(lid[i], 0.5), 1/float64(len(base)))
	}
	for i := range base {
		if j := (i + 1) % len(base); lid[i] == lid[j] {
			m.Face(side, inside, base[i], base[j], lid[i])
		} else {
			m.Face(side, inside, base[i], base[j], lid[j], lid[i])
			m.faces[len(m.faces)-1].soft &^= 1 << 2 // whatever rests on it softens its upper edge
		}
	}
	if top.A > 0 && lid[0] != lid[1] && lid[1] != lid[2] {
		m.Face(top, inside, lid...)
	}
}

// Ring is a level circle round a model's upright.
type Ring struct{ Z, Radius float64 }

// Lathe adds a solid of up to 8 sides that passes through rings, the lowest first.
func (m *Mesh) Lathe(side, top Colour, sides int, rings ...Ring) {
	var base, lid [8]V
	for k, ring := range rings {
		base = lid
		for i := range sides {
			sin, cos := math.Sincos(float64(i) * 2 * math.Pi / float64(sides))
			lid[i] = V{cos * ring.Radius, sin * ring.Radius, ring.Z}
		}
		switch {
		case k == len(rings)-1:
			m.Loft(side, top, base[:sides], lid[:sides])
		case k > 0:
			m.Loft(side, Colour{}, base[:sides], lid[:sides])
		}
	}
}
