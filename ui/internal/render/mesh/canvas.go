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
	// Beyond is how many pixels it lies outside each of its face's soft edges. The face has faded out at 1.
	Beyond [4]float32
}

func (v *Vertex) opaque() bool { return v.A == 1 && v.Beyond == [4]float32{} }

// Haze fades the distance into one colour, so that nothing pops into view.
type Haze struct {
	Colour       Colour
	Centre       geom.Vec
	FromM, FullM float64
}

// Detail is how finely a canvas paints. Each triangle costs much the same, however small it is. The zero value
// leaves nothing out.
type Detail struct {
	// An edge that is shorter than this is not anti-aliased: of a flat face, of a solid, and of a distant solid.
	FlatEdgePx, SolidEdgePx, FarEdgePx float32
	// A face that is neither this wide nor this tall is left out.
	FacePx float32
}

// farM is the distance from the haze's centre at which a solid is distant.
const farM = 40.0

// Canvas collects pieces and paints them, back to front, as one list of triangles. Once it has grown, it allocates
// nothing.
type Canvas struct {
	Vertices []Vertex
	Indices  []uint32
	// Grid is the direction of a town's streets, or zero in open country. Distances are then measured along the
	// streets, which puts boxes that stand in rows, and whatever passes between them, in the right order.
	Grid   geom.Vec
	Detail Detail

	lens  Lens
	haze  Haze
	queue []queued
	order []uint64
	seen  []viewed
	kept  []viewed
	edges []edge
	ring  []Vertex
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
	centre, radius := p.Centre(), p.Hi.Sub(p.Lo).Len()/2
	if p.Empty() || !c.lens.Sees(centre, radius) || centre.Plan().Dist(c.haze.Centre)-radius > c.haze.FullM {
		return false
	}
	// Things that stand on the ground hide each other in the order of their distance in plan, whatever their height.
	const perM, farthest = 256, 1<<24 - 1
	nearness := farthest - uint64(geom.Clamp((c.distance(centre.Plan())-float64(p.LeadM))*perM, 0, farthest))
	c.order = append(c.order, uint64(layer)<<56|nearness<<32|uint64(len(c.queue)))
	c.queue = append(c.queue, queued{m, p, p.Sheer})
	return true
}

// Thin takes at least a share of its opacity from the piece that was last queued, for this picture only.
func (c *Canvas) Thin(share float32) {
	q := &c.queue[len(c.queue)-1]
	q.sheer = max(q.sheer, share)
}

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
			Vertex{X: left, Y: top, Colour: colour}, Vertex{X: right, Y: top, Colour: colour}, Vertex{X: right, Y: bottom, Colour: colour}, Vertex{X: left, Y: bottom, Colour: colour})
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
		c.paintPiece(q.mesh, q.piece, opacity)
	}
}

// Opaque returns how many indices come before the first triangle that lets anything through, and a number of
// vertices that holds all of theirs.
func (c *Canvas) Opaque() (indices, vertices int) {
	for ; indices < len(c.Indices) && c.Vertices[c.Indices[indices]].opaque(); indices++ {
		vertices = max(vertices, int(c.Indices[indices])+1)
	}
	return indices - indices%3, vertices
}

func (c *Canvas) paintPiece(m *Mesh, p *Piece, opacity float32) {
	eye := c.lens.Eye
	eyeX, eyeY, eyeZ := float32(eye.X), float32(eye.Y), float32(eye.Z)
	awayM := p.Centre().Plan().Dist(c.haze.Centre)
	hazy := awayM+p.Hi.Sub(p.Lo).Len()/2 > c.haze.FromM
	solidEdgePx := c.Detail.SolidEdgePx
	if awayM > farM {
		solidEdgePx = c.Detail.FarEdgePx
	}
	for i := p.first; i < p.end; i++ {
		f := &m.faces[i]
		corners := m.corners[f.first:][:f.count]
		if k := &corners[0]; (eyeX-k.x)*f.nx+(eyeY-k.y)*f.ny+(eyeZ-k.z)*f.nz < 0 {
			continue
		}
		first, soft := len(c.Vertices), f.soft
		c.seen = c.seen[:0]
		if whole := c.look(corners, opacity, hazy); !whole {
			c.seen, c.kept = c.clipNear(), c.seen
			soft = NoEdges
		}
		if !c.project(c.seen) {
			c.Vertices = c.Vertices[:first]
			continue
		}
		switch {
		case soft == NoEdges || opacity < 1:
			c.fan(first)
		case f.nx == 0 && f.ny == 0 && f.nz == 0:
			c.soften(first, soft, c.Detail.FlatEdgePx)
		default:
			c.soften(first, soft, solidEdgePx)
		}
	}
}

// look adds a face's corners to those seen, and reports whether all of them are in front of the lens.
func (c *Canvas) look(corners []corner, opacity float32, hazy bool) (whole bool) {
	const perLevel = 1.0 / 255
	whole = true
	for i := range corners {
		k := &corners[i]
		p := k.pos()
		colour := Colour{float32(k.r) * perLevel, float32(k.g) * perLevel, float32(k.b) * perLevel, opacity}
		if k.a < 255 {
			colour.A *= float32(k.a) * perLevel
		}
		if hazy {
			colour = c.haze.over(colour, p.Plan())
		}
		v := c.lens.view(p)
		whole = whole && v.Z >= nearM
		c.seen = append(c.seen, viewed{v, colour})
	}
	return whole
}

func (h *Haze) over(c Colour, at geom.Vec) Colour {
	beyond := at.Dist(h.Centre) - h.FromM
	if beyond <= 0 {
		return c
	}
	t := min(beyond/(h.FullM-h.FromM), 1)
	hazed := c.Mix(h.Colour, t*t*(3-2*t))
	hazed.A = c.A
	return hazed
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

// project adds a ring's vertices, and reports whether it may touch the viewport and is large enough to paint.
func (c *Canvas) project(ring []viewed) bool {
	l := &c.lens
	left, right, top, bottom := math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)
	for i := range ring {
		x, y := l.pixel(ring[i].V)
		stretch(&left, &right, x)
		stretch(&top, &bottom, y)
		c.Vertices = append(c.Vertices, Vertex{X: float32(x), Y: float32(y), Colour: ring[i].colour})
	}
	least := float64(c.Detail.FacePx)
	return right > l.midX-l.halfW && left < l.midX+l.halfW && bottom > l.midY-l.halfH && top < l.midY+l.halfH &&
		(right-left >= least || bottom-top >= least)
}

// fan joins the vertices from first onwards into a convex polygon.
func (c *Canvas) fan(first int) {
	for i := first + 2; i < len(c.Vertices); i++ {
		c.Indices = append(c.Indices, uint32(first), uint32(i-1), uint32(i))
	}
}
