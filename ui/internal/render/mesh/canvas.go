package mesh

import (
	"math"
	"slices"

	"ghostline/internal/geom"
)

// Vertex is a corner on the screen.
type Vertex struct {
	X, Y float32
	Colour
}

// Haze fades the distance into one colour, so that nothing pops into view.
type Haze struct {
	Colour       Colour
	Centre       geom.Vec
	FromM, FullM float64
}

// The fringe that anti-aliases an edge is this wide. A shorter edge than this is not worth its triangles.
const featherPx, shortestSoftPx = 1.0, 4.0

// Farther than this from the haze's centre, only the longer edges of solids are anti-aliased.
const farSoftM, shortestFarSoftPx = 40.0, 11.0

// Canvas collects pieces and paints them, back to front, as one list of triangles. Once it has grown, it allocates
// nothing.
type Canvas struct {
	Vertices []Vertex
	Indices  []uint32
	// Grid is the direction of a town's streets, or zero in open country. Distances are then measured along the
	// streets, which puts boxes that stand in rows, and whatever passes between them, in the right order.
	Grid geom.Vec

	lens  Lens
	haze  Haze
	queue []queued
	order []uint64
	seen  []viewed
	kept  []viewed
}

type queued struct {
	mesh  *Mesh
	piece *Piece
	sheer float32
}

// viewed is a corner as the lens has it.
type viewed struct {
	V
	colour Colour
}

// Begin empties the canvas for a new picture.
func (c *Canvas) Begin(lens Lens, haze Haze) {
	c.lens, c.haze = lens, haze
	c.Vertices, c.Indices, c.queue, c.order = c.Vertices[:0], c.Indices[:0], c.queue[:0], c.order[:0]
}

// Add queues one of a mesh's pieces in a layer if it may be seen, and reports whether it did.
func (c *Canvas) Add(m *Mesh, p *Piece, layer Layer) bool {
	centre, size := p.Centre(), p.Hi.Sub(p.Lo)
	radius := math.Sqrt(size.Dot(size)) / 2
	if p.first == p.end || !c.lens.Sees(centre, radius) || centre.Plan().Dist(c.haze.Centre)-radius > c.haze.FullM {
		return false
	}
	// Things that stand on the ground hide each other in the order of their distance in plan, whatever their height.
	const perM, farthest = 256, 1<<24 - 1
	nearness := farthest - uint64(geom.Clamp((c.distance(centre.Plan())-float64(p.LeadM))*perM, 0, farthest))
	c.order = append(c.order, uint64(layer)<<56|nearness<<32|uint64(len(c.queue)))
	c.queue = append(c.queue, queued{m, p, p.Sheer})
	return true
}

// Thin takes a share of its opacity from the piece that was last queued, for this picture only.
func (c *Canvas) Thin(share float32) { c.queue[len(c.queue)-1].sheer = share }

func (c *Canvas) distance(pos geom.Vec) float64 {
	if c.Grid == (geom.Vec{}) {
		return pos.Dist(c.lens.Eye.Plan())
	}
	way := pos.Sub(c.lens.Eye.Plan()).Local(c.Grid)
	return math.Abs(way.X) + math.Abs(way.Y)
}

// Backdrop fills the viewport with haze, from its top down to a row.
func (c *Canvas) Backdrop(toY float64) {
	l := &c.lens
	left, right, top := float32(l.midX-l.halfW), float32(l.midX+l.halfW), float32(l.midY-l.halfH)
	if bottom, colour := float32(min(toY, l.midY+l.halfH)), c.haze.Colour; bottom > top {
		first := len(c.Vertices)
		c.Vertices = append(c.Vertices,
			Vertex{left, top, colour}, Vertex{right, top, colour}, Vertex{right, bottom, colour}, Vertex{left, bottom, colour})
		c.fan(first)
	}
}

// Paint turns the queue into triangles. Veiled pieces keep only a share of their opacity.
func (c *Canvas) Paint(veil float64) {
	slices.Sort(c.order)
	for _, key := range c.order {
		q, opacity := c.queue[uint32(key)], float32(1)
		if q.piece.Veiled {
			opacity = float32(veil)
		}
		if opacity *= 1 - q.sheer; opacity == 0 {
			continue
		}
		for i := q.piece.first; i < q.piece.end; i++ {
			f := &q.mesh.faces[i]
			c.paintFace(f, q.mesh.corners[f.first:][:f.count], opacity)
		}
	}
}

// Opaque returns how many indices come before the first triangle that lets anything through, and a number of
// vertices that holds all of theirs.
func (c *Canvas) Opaque() (indices, vertices int) {
	for ; indices < len(c.Indices) && c.Vertices[c.Indices[indices]].A == 1; indices++ {
		vertices = max(vertices, int(c.Indices[indices])+1)
	}
	return indices - indices%3, vertices
}

func (c *Canvas) paintFace(f *face, corners []corner, opacity float32) {
	if c.lens.Eye.Sub(corners[0].pos()).Dot(V{float64(f.nx), float64(f.ny), float64(f.nz)}) < 0 {
		return
	}
	c.seen = c.seen[:0]
	tooNear := false
	for i := range corners {
		k := &corners[i]
		p := k.pos()
		colour := Colour{float32(k.r) / 255, float32(k.g) / 255, float32(k.b) / 255, float32(k.a) / 255 * opacity}
		if beyond := p.Plan().Dist(c.haze.Centre) - c.haze.FromM; beyond > 0 {
			t, alpha := min(beyond/(c.haze.FullM-c.haze.FromM), 1), colour.A
			colour = colour.Mix(c.haze.Colour, t*t*(3-2*t))
			colour.A = alpha
		}
		v := c.lens.view(p)
		tooNear = tooNear || v.Z < nearM
		c.seen = append(c.seen, viewed{v, colour})
	}
	ring, soft := c.seen, f.soft
	if tooNear {
		ring, soft = c.clipNear(), NoEdges
	}
	first := len(c.Vertices)
	if !c.project(ring) {
		c.Vertices = c.Vertices[:first]
		return
	}
	c.fan(first)
	if soft != NoEdges && opacity == 1 {
		shortestPx := shortestSoftPx
		if solid := f.nx != 0 || f.ny != 0 || f.nz != 0; solid && corners[0].pos().Plan().Dist(c.haze.Centre) > farSoftM {
			shortestPx = shortestFarSoftPx
		}
		c.feather(first, soft, shortestPx)
	}
}

// clipNear returns the part of the face that is in front of the lens.
func (c *Canvas) clipNear() []viewed {
	c.kept = c.kept[:0]
	for i, a := range c.seen {
		b := c.seen[(i+1)%len(c.seen)]
		if a.Z >= nearM {
			c.kept = append(c.kept, a)
		}
		if (a.Z >= nearM) != (b.Z >= nearM) {
			t := (nearM - a.Z) / (b.Z - a.Z)
			c.kept = append(c.kept, viewed{a.Lerp(b.V, t), a.colour.Mix(b.colour, t)})
		}
	}
	return c.kept
}

// project adds a ring's vertices, and reports whether it may touch the viewport.
func (c *Canvas) project(ring []viewed) bool {
	l := &c.lens
	var pastLeft, pastRight, pastTop, pastBottom bool
	for i := range ring {
		x, y := l.pixel(ring[i].V)
		pastLeft, pastRight = pastLeft || x > l.midX-l.halfW, pastRight || x < l.midX+l.halfW
		pastTop, pastBottom = pastTop || y > l.midY-l.halfH, pastBottom || y < l.midY+l.halfH
		c.Vertices = append(c.Vertices, Vertex{float32(x), float32(y), ring[i].colour})
	}
	return pastLeft && pastRight && pastTop && pastBottom
}

// fan joins the vertices from first onwards into a convex polygon.
func (c *Canvas) fan(first int) {
	for i := first + 2; i < len(c.Vertices); i++ {
		c.Indices = append(c.Indices, uint32(first), uint32(i-1), uint32(i))
	}
}

// feather gives some edges of the last polygon a fringe that fades outwards. This anti-aliases just those edges,
// and adds almost no pixels.
func (c *Canvas) feather(first int, soft Edges, shortestPx float64) {
	count := len(c.Vertices) - first
	ring := c.Vertices[first:]
	var area float32
	for i := 2; i < count; i++ {
		area += (ring[i-1].X-ring[0].X)*(ring[i].Y-ring[0].Y) - (ring[i-1].Y-ring[0].Y)*(ring[i].X-ring[0].X)
	}
	for i := range count {
		j := (i + 1) % count
		a, b := ring[i], ring[j]
		dx, dy := b.X-a.X, b.Y-a.Y
		length := math.Sqrt(float64(dx*dx + dy*dy))
		if soft>>(i%16)&1 == 0 || length < shortestPx {
			continue
		}
		k := float32(math.Copysign(featherPx/length, float64(area)))
		n := uint32(len(c.Vertices))
		c.Vertices = append(c.Vertices, Vertex{a.X + dy*k, a.Y - dx*k, a.Faded(0)}, Vertex{b.X + dy*k, b.Y - dx*k, b.Faded(0)})
		c.Indices = append(c.Indices, uint32(first+i), uint32(first+j), n+1, uint32(first+i), n+1, n)
	}
}
