package scenery

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

const (
	// FacetM is the size of a facet of the land.
	FacetM = 10.0
	// A road shapes the land this far from it, which is farther than any land is laid.
	landReachM = art.SightM + WidestM + 8*FacetM
	// Hills of the land's own begin and are fully grown at these distances from the road.
	hillsFromM, hillsFullM = 6.0, 60.0
	// Far from a place, every so-manyth slice is enough to say how high the road is.
	anchorEvery = 4
)

// land returns the ground at a place. It meets the edge of every road but a bridge, and rolls freely in between.
func (b terrainBuilder) land(pos geom.Vec) mesh.V { return b.node(pos).V }

// node is land, with the distance from the shore.
func (b terrainBuilder) node(pos geom.Vec) node {
	level, awayM := b.level(pos)
	wetM, levelledM := b.flatsAt(pos, awayM)
	if awayM < FacetM && wetM > -FacetM { // so near, the anchors are too far apart to place a shore
		wetM = b.wet(pos)
	}
	hills := 1.3*b.noise(pos, 70) + 0.3*b.noise(pos, 23) - 0.55
	hills *= art.Smoothstep(hillsFromM, hillsFullM, awayM) * art.Smoothstep(0, -levelM, levelledM)
	return node{level.Up(hills * b.Theme.HillsM), wetM}
}

// level returns the ground as it would be without hills, and about how far away the road is.
func (b terrainBuilder) level(pos geom.Vec) (ground mesh.V, awayM float64) {
	var sum, total float64
	least := landReachM
	for s := range b.anchors.Near(pos, landReachM) {
		edge := s.nearest(pos)
		if d := edge.Plan().Dist(pos); d < landReachM {
			weight := (1 - d/landReachM) / (d*d + 9)
			sum, total, least = sum+edge.Z*weight*weight, total+weight*weight, min(least, d)
		}
	}
	return mesh.At(pos, sum/(total+1e-30)), least
}

func planeThrough(p, q, r mesh.V) mesh.Plane {
	u, v := q.Sub(p), r.Sub(p)
	rise := geom.Vec{X: u.Z*v.Y - v.Z*u.Y, Y: v.Z*u.X - u.Z*v.X}
	return mesh.Plane{Origin: p, Rise: rise.Scale(1 / u.Plan().Cross(v.Plan()))}
}

// layLand covers all that can be seen from the road with facets, and grows things on them.
func (b terrainBuilder) layLand() {
	nodes := map[[2]int32]node{}
	nodeAt := func(x, y int32) node {
		p, known := nodes[[2]int32{x, y}]
		if !known {
			const jitter = 0.45 // any more, and a facet could fold over
			p = b.node(geom.Vec{X: float64(x) + jitter*b.hash(x, y), Y: float64(y) + jitter*b.hash(y, ^x)}.Scale(FacetM))
			nodes[[2]int32{x, y}] = p
		}
		return p
	}
	laid := map[[2]int32]bool{}
	const stride = 8 // slices
	var wallM float64
	for i := range b.Slices {
		wallM = max(wallM, b.Slices[i].RightWall, -b.Slices[i].LeftWall)
	}
	// The land reaches past the haze from wherever a car can be.
	reach := int32(math.Ceil((art.SightM+wallM+stride*WantSliceM)/FacetM)) + 2
	for i := 0; i < len(b.Slices); i += stride {
		centre := CellOf(b.Slices[i].Pos, FacetM)
		for dy := -reach; dy <= reach; dy++ {
			for dx := -reach; dx <= reach; dx++ {
				x, y := centre[0]+dx, centre[1]+dy
				if dx*dx+dy*dy > reach*reach || laid[[2]int32{x, y}] {
					continue
				}
				laid[[2]int32{x, y}] = true
				ring := [...]node{nodeAt(x, y), nodeAt(x+1, y), nodeAt(x+1, y+1), nodeAt(x, y+1)}
				k := int(x+y) & 1
				b.m.Begin(art.LandLayer)
				halves := [...]mesh.Plane{b.facet(ring[k], ring[k+1], ring[k+2]), b.facet(ring[k], ring[k+2], ring[(k+3)%4])}
				for half, apex := range [...]node{ring[k+1], ring[(k+3)%4]} {
					spot := apex.towards(ring[k].towards(ring[k+2], b.between(0, 1)), b.between(0.3, 0.9))
					if spot.wetM < -2*bankM {
						b.grow(halves[half], spot.Plan())
					} else if spot.wetM > shallowsM {
						b.ripple(spot.V)
					}
				}
			}
		}
	}
}

func (b terrainBuilder) facet(p, q, r node) mesh.Plane {
	plane, land := planeThrough(p.V, q.V, r.V), b.Theme.Land
	middle := p.Lerp(q.V, 0.5).Lerp(r.V, 1.0/3).Plan()
	c := mesh.Hex(land[0]).Mix(mesh.Hex(land[1]), art.Smoothstep(0.15, 0.85, b.noise(middle, 44)))
	c = c.Mix(mesh.Hex(land[2]), art.Smoothstep(0.3, 0.7, plane.Rise.Len())).Times(0.98 + 0.04*b.random.Float64())
	if max(p.wetM, q.wetM, r.wetM) > -bankM {
		b.shore(b.Theme.Ground(c, plane), []node{p, q, r})
	} else {
		b.m.Flat(b.Theme.Ground(c, plane), p.V, q.V, r.V)
	}
	return plane
}
