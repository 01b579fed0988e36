package scene

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/mesh"
)

const (
	facetM = 10.0
	// A road shapes the land this far from it, which is farther than any land is laid.
	landReachM = sightM + widestM + 8*facetM
	// Hills of the land's own begin and are fully grown at these distances from the road.
	hillsFromM, hillsFullM = 6.0, 60.0
	// Far from a place, every so-manyth slice is enough to say how high the road is.
	anchorEvery = 4
)

// hash returns a number in 0..1 that depends only on the track and its arguments.
func (b *builder) hash(x, y int32) float64 { return scatter(b.seed, x, y) }

// scatter returns a number in 0..1 that depends only on its arguments.
func scatter(seed uint64, x, y int32) float64 {
	h := seed ^ uint64(uint32(x))<<32 ^ uint64(uint32(y))
	for range 2 {
		h = (h ^ h>>31) * 0x9e3779b97f4a7c15
	}
	return float64(h>>40) / (1 << 24)
}

// noise drifts smoothly through 0..1, with features of about this size.
func (b *builder) noise(pos geom.Vec, sizeM float64) float64 {
	c := cellOf(pos, sizeM)
	u, v := smoothstep(0, 1, pos.X/sizeM-float64(c[0])), smoothstep(0, 1, pos.Y/sizeM-float64(c[1]))
	x, y := c[0]+int32(sizeM)*1000, c[1]
	return geom.Lerp(geom.Lerp(b.hash(x, y), b.hash(x+1, y), u), geom.Lerp(b.hash(x, y+1), b.hash(x+1, y+1), u), v)
}

func smoothstep(from, to, x float64) float64 {
	t := geom.Clamp((x-from)/(to-from), 0, 1)
	return t * t * (3 - 2*t)
}

// land returns the ground at a place. It meets the edge of every road but a bridge, and rolls freely in between.
func (b *builder) land(pos geom.Vec) mesh.V {
	var sum, total float64
	least := landReachM
	for s := range b.anchors.near(pos, landReachM) {
		edge := s.nearest(pos)
		if d := edge.Plan().Dist(pos); d < landReachM {
			weight := (1 - d/landReachM) / (d*d + 9)
			sum, total, least = sum+edge.Z*weight*weight, total+weight*weight, min(least, d)
		}
	}
	hills := 1.3*b.noise(pos, 70) + 0.3*b.noise(pos, 23) - 0.55
	return mesh.At(pos, sum/(total+1e-30)+hills*b.theme.hillsM*smoothstep(hillsFromM, hillsFullM, least))
}

func planeThrough(p, q, r mesh.V) mesh.Plane {
	u, v := q.Sub(p), r.Sub(p)
	rise := geom.Vec{X: u.Z*v.Y - v.Z*u.Y, Y: v.Z*u.X - u.Z*v.X}
	return mesh.Plane{Origin: p, Rise: rise.Scale(1 / u.Plan().Cross(v.Plan()))}
}

// layLand covers all that can be seen from the road with facets, and grows things on them.
func (b *builder) layLand() {
	nodes := map[[2]int32]mesh.V{}
	node := func(x, y int32) mesh.V {
		p, known := nodes[[2]int32{x, y}]
		if !known {
			const jitter = 0.45 // any more, and a facet could fold over
			p = b.land(geom.Vec{X: float64(x) + jitter*b.hash(x, y), Y: float64(y) + jitter*b.hash(y, ^x)}.Scale(facetM))
			nodes[[2]int32{x, y}] = p
		}
		return p
	}
	laid := map[[2]int32]bool{}
	const stride = 8 // slices
	var wallM float64
	for i := range b.slices {
		wallM = max(wallM, b.slices[i].RightWall, -b.slices[i].LeftWall)
	}
	// The land reaches past the haze from wherever a car can be.
	reach := int32(math.Ceil((sightM+wallM+stride*wantSliceM)/facetM)) + 2
	for i := 0; i < len(b.slices); i += stride {
		centre := cellOf(b.slices[i].Pos, facetM)
		for dy := -reach; dy <= reach; dy++ {
			for dx := -reach; dx <= reach; dx++ {
				x, y := centre[0]+dx, centre[1]+dy
				if dx*dx+dy*dy > reach*reach || laid[[2]int32{x, y}] {
					continue
				}
				laid[[2]int32{x, y}] = true
				ring := [...]mesh.V{node(x, y), node(x+1, y), node(x+1, y+1), node(x, y+1)}
				k := int(x+y) & 1
				b.m.Begin(landLayer)
				halves := [...]mesh.Plane{b.facet(ring[k], ring[k+1], ring[k+2]), b.facet(ring[k], ring[k+2], ring[(k+3)%4])}
				for half, apex := range [...]mesh.V{ring[k+1], ring[(k+3)%4]} {
					b.grow(halves[half], apex.Lerp(ring[k].Lerp(ring[k+2], b.between(0, 1)), b.between(0.3, 0.9)).Plan())
				}
			}
		}
	}
}

func (b *builder) facet(p, q, r mesh.V) mesh.Plane {
	plane, land := planeThrough(p, q, r), b.theme.land
	middle := p.Lerp(q, 0.5).Lerp(r, 1.0/3).Plan()
	c := mesh.Hex(land[0]).Mix(mesh.Hex(land[1]), smoothstep(0.15, 0.85, b.noise(middle, 44)))
	c = c.Mix(mesh.Hex(land[2]), smoothstep(0.3, 0.7, plane.Rise.Len())).Times(0.98 + 0.04*b.random.Float64())
	b.m.Flat(b.theme.ground(c, plane), p, q, r)
	return plane
}
