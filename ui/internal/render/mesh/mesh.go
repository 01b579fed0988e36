package mesh

import (
	"math"
	"slices"

	"ghostline/internal/geom"
)

// Layer says when a piece is painted: a higher layer covers a lower one, however far away it is.
type Layer uint8

// Edges is a set of a face's edges, where bit i is the edge that leaves corner i.
type Edges uint16

// Common sets of edges.
const (
	NoEdges   Edges = 0
	LongEdges Edges = 0b0101 // the first and third of a quadrilateral: the sides of a strip
	AllEdges  Edges = math.MaxUint16
)

// Piece is a run of faces that is culled and sorted as one. Its faces are painted in the order in which they were
// added, so a model is built from the ground up: the camera is above it.
type Piece struct {
	Layer      Layer
	Veiled     bool    // it may be made see-through
	Essential  bool    // it is painted at every quality, however small it looks
	LeadM      float32 // it is sorted as if it were this much nearer
	Sheer      float32 // the share of its opacity that it has lost
	Lo, Hi     V       // its bounds
	first, end int32
}

// Centre returns the middle of the piece's bounds.
func (p *Piece) Centre() V { return p.Lo.Lerp(p.Hi, 0.5) }

// Empty reports whether the piece has no face, and so no bounds.
func (p *Piece) Empty() bool { return p.first == p.end }

// corner and face are kept small, because a long track has millions of them.
type corner struct {
	x, y, z    float32
	r, g, b, a uint8
}

func (c *corner) pos() V { return V{float64(c.x), float64(c.y), float64(c.z)} }

type face struct {
	nx, ny, nz float32 // the outward normal, or zero for a face that is seen from both sides
	first      int32
	count      uint16
	soft       Edges
}

// Mesh holds convex faces, already lit. Its exported fields are a pen: they act on whatever is added next.
type Mesh struct {
	Light *Light
	Frame Frame
	Soft  Edges // the edges to anti-alias

	Pieces  []Piece
	faces   []face
	corners []corner

	cast, hull []V // room for Shadow
}

// Reset empties the mesh, and keeps its memory.
func (m *Mesh) Reset(light *Light) {
	m.Light, m.Pieces, m.faces, m.corners = light, m.Pieces[:0], m.faces[:0], m.corners[:0]
}

// Begin starts a piece, with hard edges and the identity frame. The result holds until the next one begins.
func (m *Mesh) Begin(layer Layer) *Piece {
	const huge = math.MaxFloat32
	n := int32(len(m.faces))
	m.Frame, m.Soft = identity(), NoEdges
	m.Pieces = append(m.Pieces, Piece{Layer: layer, Lo: V{huge, huge, huge}, Hi: V{-huge, -huge, -huge}, first: n, end: n})
	return &m.Pieces[len(m.Pieces)-1]
}

// Flat adds a face that takes no light, and is seen from both sides.
func (m *Mesh) Flat(c Colour, points ...V) { m.add(c, V{}, points) }

// Face adds a lit face of a solid, which is seen only from the side away from the point inside.
func (m *Mesh) Face(c Colour, inside V, points ...V) {
	normal := m.normal(inside, points)
	m.add(m.Light.On(c, normal), normal, points)
}

// Lamp adds a face like Face, but one that shines by itself.
func (m *Mesh) Lamp(c Colour, inside V, points ...V) { m.add(c, m.normal(inside, points), points) }

// Glow adds a level pool of light that fades out towards an ellipse.
func (m *Mesh) Glow(c Colour, centre V, radiusX, radiusY float64) {
	m.Disc(c, 0, 12, centre, radiusX, radiusY)
}

// Disc adds a level ellipse of so many sides, whose opacity falls to a share of itself at the rim.
func (m *Mesh) Disc(c Colour, rimShare float64, sides int, centre V, radiusX, radiusY float64) {
	rim := func(i int) V {
		sin, cos := math.Sincos(float64(i) * 2 * math.Pi / float64(sides))
		return V{centre.X + cos*radiusX, centre.Y + sin*radiusY, centre.Z}
	}
	for i := range sides {
		m.Flat(c, centre, rim(i), rim(i+1))
		m.fadeLastEdge(c.Faded(rimShare))
	}
}

// Plume adds a cloud that is thickest at its core, and fades to nothing at the corners of its rim.
func (m *Mesh) Plume(c Colour, core V, rim ...V) {
	for i := range rim {
		m.Flat(c, core, rim[i], rim[(i+1)%len(rim)])
		m.fadeLastEdge(c.Faded(0))
	}
}

// Streak adds a flat quadrilateral that has one share of its opacity at the first two corners, and another at the rest.
func (m *Mesh) Streak(c Colour, points [4]V, from, to float64) {
	m.Flat(c.Faded(from), points[:]...)
	m.fadeLastEdge(c.Faded(to))
}

// fadeLastEdge gives the last two corners the opacity of a colour.
func (m *Mesh) fadeLastEdge(c Colour) {
	last := m.corners[len(m.corners)-2:]
	last[0].a, last[1].a = level(c.A), level(c.A)
}

func level(x float32) uint8 { return uint8(min(max(x, 0), 1)*255 + 0.5) }

func (m *Mesh) normal(inside V, points []V) V {
	// The diagonals give a fair normal for a quadrilateral that is twisted, or has an edge of no length.
	a, b, c, d := m.Frame.Place(points[0]), m.Frame.Place(points[1]), m.Frame.Place(points[2]), m.Frame.Place(points[len(points)-1])
	normal := c.Sub(a).Cross(d.Sub(b)).Unit()
	if normal.Dot(a.Lerp(c, 0.5).Sub(m.Frame.Place(inside))) < 0 {
		return V{}.Sub(normal)
	}
	return normal
}

func (m *Mesh) add(c Colour, normal V, points []V) {
	r, g, b, a := level(c.R), level(c.G), level(c.B), level(c.A)
	m.faces, m.corners = roomFor(m.faces, 1), roomFor(m.corners, len(points))
	m.faces = append(m.faces, face{
		float32(normal.X), float32(normal.Y), float32(normal.Z), int32(len(m.corners)), uint16(len(points)), m.Soft,
	})
	piece := &m.Pieces[len(m.Pieces)-1]
	piece.end++
	for _, p := range points {
		p = m.Frame.Place(p)
		m.corners = append(m.corners, corner{float32(p.X), float32(p.Y), float32(p.Z), r, g, b, a})
		stretch(&piece.Lo.X, &piece.Hi.X, p.X)
		stretch(&piece.Lo.Y, &piece.Hi.Y, p.Y)
		stretch(&piece.Lo.Z, &piece.Hi.Z, p.Z)
	}
}

// stretch widens a range to hold x. It is faster than min and max, which must allow for NaN.
func stretch(lo, hi *float64, x float64) {
	if x < *lo {
		*lo = x
	}
	if x > *hi {
		*hi = x
	}
}

// roomFor doubles a full slice. Left to append, a large one grows by a quarter, and is copied far more often.
func roomFor[T any](s []T, more int) []T {
	if len(s)+more > cap(s) {
		return slices.Grow(s, len(s)+more)
	}
	return s
}

// Span is a run of the corners in a mesh.
type Span struct{ From, To int }

// Mark returns how many corners have been added, to begin or end a Span.
func (m *Mesh) Mark() int { return len(m.corners) }

// Shadow adds the shadow that the convex hull of some corners casts on a plane. It needs the identity frame.
func (m *Mesh) Shadow(c Colour, of Span, on Plane) {
	m.cast = m.cast[:0]
	for i := of.From; i < of.To; i++ {
		m.cast = append(m.cast, m.Light.Cast(m.corners[i].pos(), on))
	}
	m.addHull(c)
}

// ShadowOf is Shadow for a few points of a model that stands in a frame.
func (m *Mesh) ShadowOf(c Colour, model *Frame, points []V, on Plane) {
	m.cast = m.cast[:0]
	for _, p := range points {
		m.cast = append(m.cast, m.Light.Cast(model.Place(p), on))
	}
	m.addHull(c)
}

// addHull adds the convex hull of the points that were last cast.
func (m *Mesh) addHull(c Colour) {
	slices.SortFunc(m.cast, westFirst)
	// Andrew's monotone chain: one side of the hull, then the other.
	hull := m.hull[:0]
	for range 2 {
		floor := len(hull)
		for _, p := range m.cast {
			for len(hull) >= floor+2 && !turnsRight(hull[len(hull)-2].Plan(), hull[len(hull)-1].Plan(), p.Plan()) {
				hull = hull[:len(hull)-1]
			}
			hull = append(hull, p)
		}
		hull = hull[:max(len(hull)-1, 0)]
		slices.Reverse(m.cast)
	}
	m.hull = hull
	if len(hull) >= 3 {
		m.Flat(c, hull...)
	}
}

// westFirst orders points by X and then Y, several times as fast as package cmp does.
func westFirst(a, b V) int {
	if a.X < b.X || a.X == b.X && a.Y < b.Y {
		return -1
	}
	if a.X == b.X && a.Y == b.Y {
		return 0
	}
	return 1
}

func turnsRight(a, b, c geom.Vec) bool { return b.Sub(a).Cross(c.Sub(b)) > 1e-9 }
