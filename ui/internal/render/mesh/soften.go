package mesh

import "math"

// An edge is anti-aliased by moving it out by one pixel, over which the face fades. Each vertex carries its distances
// beyond the true edges, and the shader does the rest. That takes no more triangles, which are most of what a picture
// costs without a graphics card.
const (
	fringePx = 1.0
	// A corner that moves no longer matches its neighbour's to the last bit, so opaque faces overlap by this much.
	overlapPx = 1.0 / 64
	// A sharp corner moves no farther than this.
	mitrePx = 2.5
)

// edge is the line that leaves one corner of a face on the screen.
type edge struct {
	x, y  float32 // its outward unit normal
	at    float32 // its distance from the origin
	outPx float32 // how far it moves
}

// beyond returns how far outside a soft edge a vertex is.
func (e *edge) beyond(v *Vertex) float32 {
	if e.outPx != fringePx {
		return 0
	}
	return e.x*v.X + e.y*v.Y - e.at
}

// soften joins the vertices from first onwards into a convex polygon, some of whose edges are anti-aliased.
func (c *Canvas) soften(first int, soft Edges, shortestPx float32) {
	ring := c.Vertices[first:]
	if !c.findEdges(ring, soft, shortestPx) {
		c.fan(first)
		return
	}
	before := &c.edges[len(ring)-1]
	for i := range ring {
		ring[i].widen(before, &c.edges[i])
		before = &c.edges[i]
	}
	if len(ring) > len(Vertex{}.Beyond) {
		c.quarter(first)
		return
	}
	for i := range ring {
		for k := range c.edges {
			ring[i].Beyond[k] = c.edges[k].beyond(&ring[i])
		}
	}
	c.fan(first)
}

// findEdges reports whether any of a ring's edges is to be soft. None is if the ring looks twisted.
func (c *Canvas) findEdges(ring []Vertex, soft Edges, shortestPx float32) (some bool) {
	var area, hardPx float32
	for i := 2; i < len(ring); i++ {
		area += (ring[i-1].X-ring[0].X)*(ring[i].Y-ring[0].Y) - (ring[i-1].Y-ring[0].Y)*(ring[i].X-ring[0].X)
	}
	if ring[0].A == 1 {
		hardPx = overlapPx
	}
	outwards := float32(math.Copysign(1, float64(area)))
	c.edges = c.edges[:0]
	for i := range ring {
		a, b := &ring[i], &ring[0]
		if i+1 < len(ring) {
			b = &ring[i+1]
		}
		dx, dy := b.X-a.X, b.Y-a.Y
		length := float32(math.Sqrt(float64(dx*dx+dy*dy))) + 1e-9
		e := edge{x: dy * outwards / length, y: -dx * outwards / length, outPx: hardPx}
		e.at = e.x*a.X + e.y*a.Y
		if soft>>(i%16)&1 == 1 && length > shortestPx {
			e.outPx, some = fringePx, true
		}
		c.edges = append(c.edges, e)
	}
	const slack = 0.01
	p := &c.edges[len(ring)-1]
	for i := range c.edges {
		q := &c.edges[i]
		some = some && (p.x*q.y-p.y*q.x)*outwards > -slack
		p = q
	}
	return some && area != 0
}

// widen moves a corner to where its two edges meet once they have moved.
func (v *Vertex) widen(p, q *edge) {
	const straight = 0.995 // the cosine between edges that are as good as one
	if p.x*q.x+p.y*q.y > straight {
		v.X += q.x * max(p.outPx, q.outPx)
		v.Y += q.y * max(p.outPx, q.outPx)
		return
	}
	x, y := p.outPx*q.y-q.outPx*p.y, q.outPx*p.x-p.outPx*q.x
	sine := p.x*q.y - p.y*q.x
	if least := (x*x+y*y)/(mitrePx*mitrePx) + 1e-18; sine*sine < least {
		sine = float32(math.Copysign(math.Sqrt(float64(least)), float64(sine)))
	}
	v.X += x / sine
	v.Y += y / sine
}

// quarter replaces a polygon that has more edges than a vertex has distances. Each part runs from the middle to two
// edges, and knows of those and of their neighbours.
func (c *Canvas) quarter(first int) {
	c.ring = append(c.ring[:0], c.Vertices[first:]...)
	c.Vertices = c.Vertices[:first]
	n := len(c.ring)
	middle := c.ring[0]
	for i := 1; i < n; i++ {
		share := 1 / float32(i+1)
		middle.X += (c.ring[i].X - middle.X) * share
		middle.Y += (c.ring[i].Y - middle.Y) * share
		middle.Colour = middle.Mix(c.ring[i].Colour, float64(share))
	}
	for i := 0; i < n; i += 2 {
		part := len(c.Vertices)
		c.Vertices = append(c.Vertices, middle)
		for k := i; k <= min(i+2, n); k++ {
			c.Vertices = append(c.Vertices, c.ring[k%n])
		}
		for k := range middle.Beyond {
			e := &c.edges[(i+n-1+k)%n]
			for j := part; j < len(c.Vertices); j++ {
				c.Vertices[j].Beyond[k] = e.beyond(&c.Vertices[j])
			}
		}
		c.fan(part)
	}
}
