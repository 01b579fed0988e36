package scenery

import (
	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

const (
	// Water stays this far from a barrier.
	quayM = 3.5
	// The bank and the shallows are this wide.
	bankM, shallowsM = 2.2, 6.0
	// Farther from the shore than this, the distance does not matter.
	offshoreM = 70.0
	// largestFlatM is the greatest radius of a flat.
	largestFlatM = 60.0
	// Hills grow to their full height over this distance from water or a clearing.
	levelM = 25.0
)

// flat is a round piece of land that has no hills: a lake, or a landmark's clearing, which is an island in one.
type flat struct {
	plot
	lake bool
}

func (b *builder) addFlat(p flat) { b.flats.add(p.pos, p) }

// wet returns about how far a place is out from the shore. It is negative on land.
func (b *builder) wet(pos geom.Vec) float64 {
	wetM, _ := b.flatsAt(pos, b.clearance(pos, offshoreM))
	return wetM
}

// flatsAt returns how far a place is into water, and how far into level ground, given its distance from the road.
func (b *builder) flatsAt(pos geom.Vec, awayM float64) (wetM, levelledM float64) {
	const seaBaysM, lakeBaysM = 55, 10 // how much a shore wanders
	wetM, levelledM = -offshoreM, -offshoreM
	if b.Theme.SeaM > 0 {
		wetM = awayM - b.Theme.SeaM + seaBaysM*(b.noise(pos, 64)-0.5)
	}
	for p := range b.flats.Near(pos, largestFlatM+levelM) {
		if intoM := p.radiusM - p.pos.Dist(pos); p.lake {
			wetM = max(wetM, intoM+lakeBaysM*(b.noise(pos, 27)-0.5))
		} else {
			levelledM = max(levelledM, intoM)
		}
	}
	return min(wetM, awayM-quayM, -levelledM-quayM), max(wetM, levelledM)
}

// node is a corner of the land's facets.
type node struct {
	mesh.V
	wetM float64
}

// towards returns the node a share of the way to another.
func (n node) towards(other node, share float64) node {
	return node{n.Lerp(other.V, share), geom.Lerp(n.wetM, other.wetM, share)}
}

// band returns the part of a convex ring that is from one distance out from the shore to another.
func band(ring []node, fromM, toM float64) []mesh.V {
	clip := func(ring []node, limitM, sign float64) (kept []node) {
		for i, p := range ring {
			q := ring[(i+1)%len(ring)]
			inside := sign*(p.wetM-limitM) >= 0
			if inside {
				kept = append(kept, p)
			}
			if inside != (sign*(q.wetM-limitM) >= 0) {
				kept = append(kept, p.towards(q, (limitM-p.wetM)/(q.wetM-p.wetM)))
			}
		}
		return kept
	}
	var points []mesh.V
	for _, n := range clip(clip(ring, fromM, 1), toM, -1) {
		points = append(points, n.V)
	}
	return points
}

// shore lays a facet that is not all dry, in bands from the land out to deep water.
func (b terrainBuilder) shore(land mesh.Colour, ring []node) {
	const beyondM = 1e9
	shore, ripple := &b.Theme.Shore, 0.97+0.06*b.random.Float64()
	lit := func(rgb uint32) mesh.Colour {
		if shore.Glows {
			return mesh.Hex(rgb).Times(ripple)
		}
		return b.Theme.Ground(mesh.Hex(rgb).Times(ripple), mesh.Plane{})
	}
	for _, zone := range [...]struct {
		colour     mesh.Colour
		fromM, toM float64
	}{{land, -beyondM, -bankM}, {lit(shore.Bank), -bankM, 0}, {lit(shore.Shallow), 0, shallowsM}, {lit(shore.Deep), shallowsM, beyondM}} {
		points := band(ring, zone.fromM, zone.toM)
		switch {
		case len(points) < 3:
		case shore.Glows && zone.fromM >= 0:
			b.m.Lamp(zone.colour, points[0].Up(-FacetM*FacetM), points...)
		default:
			b.m.Flat(zone.colour, points...)
		}
	}
}

// ripple may put a streak on deep water, which shows a car's speed as trees do on land.
func (b terrainBuilder) ripple(at mesh.V) {
	if b.random.IntN(3) > 0 {
		return
	}
	halfM := b.between(1, 2.6)
	b.m.Begin(art.FloorLayer)
	b.m.Frame = mesh.Upright(at, geom.Dir(b.between(0.2, 0.8)), 1)
	crest := b.Theme.Ground(mesh.Hex(b.Theme.Shore.Crest), mesh.Plane{})
	b.m.Flat(crest, mesh.P(-halfM, 0, 0), mesh.P(0, -0.15*halfM, 0), mesh.P(halfM, 0, 0), mesh.P(0, 0.15*halfM, 0))
}
