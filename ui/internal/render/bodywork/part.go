package bodywork

import (
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// part is a solid with what is painted on it. It is near enough convex for its faces to be drawn in one order from
// every side.
type part struct {
	faces []face
	mount mount
	hub   mesh.V // of a wheel, whose faces lie round it

	sections []section  // of a hull
	dents    []geom.Vec // on a hull's top, in the order in which damage makes them
	dentM    float64
	roundel  roundel
}

// mount says what a part moves with.
type mount uint8

const (
	sprung mount = iota
	wingMount
	frontHub
	rearHub
)

type face struct {
	points []mesh.V
	normal mesh.V
	paint  paint
	thin   bool // it is seen from both sides
	// next holds, for each edge, the later face that shares it, or nil.
	next []*face
	long mesh.Edges
}

// face adds a face that looks away from a point.
func (p *part) face(c paint, inside mesh.V, points ...mesh.V) *face {
	normal := points[2].Sub(points[0]).Cross(points[len(points)-1].Sub(points[1])).Unit()
	if normal.Dot(points[0].Lerp(points[2], 0.5).Sub(inside)) < 0 {
		normal = mesh.V{}.Sub(normal)
	}
	p.faces = append(p.faces, face{points: slices.Clone(points), normal: normal, paint: c})
	return &p.faces[len(p.faces)-1]
}

// plate adds a face that has no thickness.
func (p *part) plate(c paint, points ...mesh.V) *part {
	p.face(c, mesh.V{}, points...).thin = true
	return p
}

// level adds a rectangle that faces up.
func (p *part) level(c paint, x0, x1, y0, y1, z float64) *part {
	r := mesh.Rect(x0, x1, y0, y1, z)
	p.face(c, r[0].Up(-1), r[:]...)
	return p
}

// end adds a rectangle to the nose or the tail.
func (p *part) end(c paint, x, y0, y1, z0, z1 float64) {
	p.face(c, mesh.P(0, y0, z0), art.Upright(x, y0, y1, z0, z1)...)
}

// flanks adds a shape to both sides. Its corners are given as X and Z.
func (p *part) flanks(c paint, halfM float64, corners ...geom.Vec) {
	for _, on := range art.BothSides() {
		var points []mesh.V
		for _, corner := range corners {
			points = append(points, mesh.P(corner.X, halfM*float64(on), corner.Y))
		}
		p.face(c, mesh.V{}, points...)
	}
}

// loft adds the solid between two rings, with no underside.
func (p *part) loft(side, top paint, base, lid []mesh.V) *part {
	inside := middle(base).Lerp(middle(lid), 0.5)
	for i := range base {
		j := (i + 1) % len(base)
		p.face(side, inside, base[i], base[j], lid[j], lid[i])
	}
	p.face(top, inside, lid...)
	return p
}

func middle(points []mesh.V) (sum mesh.V) {
	for _, point := range points {
		sum = sum.Along(point, 1/float64(len(points)))
	}
	return sum
}

// block returns the solid between two quadrilaterals.
func block(side, top paint, base, lid [4]mesh.V) *part {
	return new(part).loft(side, top, base[:], lid[:])
}

func box(c paint, x0, x1, y0, y1, z0, z1 float64) *part {
	return block(c, c, mesh.Rect(x0, x1, y0, y1, z0), mesh.Rect(x0, x1, y0, y1, z1))
}

// cabin returns a block with a window between the pillars of each side.
func cabin(base, lid [4]mesh.V) *part {
	const pillarM, sill, header = 0.08, 0.1, 0.9
	p := block(body, body, base, lid)
	for i := range base {
		j := (i + 1) % len(base)
		share := pillarM / base[i].Sub(base[j]).Len()
		on := func(across, up float64) mesh.V {
			return base[i].Lerp(base[j], across).Lerp(lid[i].Lerp(lid[j], across), up)
		}
		p.face(glass, middle(base[:]), on(share, sill), on(1-share, sill), on(1-share, header), on(share, header))
	}
	return p
}

// circle returns a regular polygon round a point, in the plane of two unit vectors.
func circle(sides int, centre, u, v mesh.V, radiusM float64) []mesh.V {
	points := make([]mesh.V, sides)
	for i := range points {
		sin, cos := math.Sincos((float64(i) + 0.5) * 2 * math.Pi / float64(sides))
		points[i] = centre.Along(u, cos*radiusM).Along(v, sin*radiusM)
	}
	return points
}

// tyre is the size of a wheel, and the colour of its rim.
type tyre struct {
	radiusM, widthM float64
	rim             paint
	rimShare        float64
}

// wheels returns all four. However wide they are, their outer faces are level with each other.
func wheels(front, rear tyre) (parts []*part) {
	const outerM = WheelOutM + 0.2
	for _, on := range art.BothSides() {
		k := float64(on)
		parts = append(parts,
			front.wheel(frontHub, mesh.P(AxleM, k*(outerM-front.widthM/2), front.radiusM)),
			rear.wheel(rearHub, mesh.P(-AxleM, k*(outerM-rear.widthM/2), rear.radiusM)))
	}
	return parts
}

func (t tyre) wheel(mount mount, hub mesh.V) *part {
	ring := func(on, radiusM float64) []mesh.V {
		return circle(8, mesh.P(0, on*t.widthM/2, 0), mesh.V{X: 1}, mesh.V{Z: 1}, radiusM)
	}
	p := &part{mount: mount, hub: hub}
	p.loft(dark, dark, ring(-1, t.radiusM), ring(1, t.radiusM))
	p.face(dark, mesh.V{}, ring(-1, t.radiusM)...)
	p.face(t.rim, mesh.V{}, ring(-1, t.rimShare*t.radiusM)...)
	p.face(t.rim, mesh.V{}, ring(1, t.rimShare*t.radiusM)...)
	return p
}

// section is a cut across a hull: upright sides, and a bevel from each of them to a level top.
type section struct {
	x, lowM, topM float64
	halfM, bevelM float64
}

// corners returns a section's outline, from its left foot over the top to its right one.
func (s section) corners() []mesh.V {
	inner, shoulder := s.halfM-s.bevelM, s.topM-s.bevelM
	return []mesh.V{
		mesh.P(s.x, -s.halfM, s.lowM), mesh.P(s.x, -s.halfM, shoulder), mesh.P(s.x, -inner, s.topM),
		mesh.P(s.x, inner, s.topM), mesh.P(s.x, s.halfM, shoulder), mesh.P(s.x, s.halfM, s.lowM),
	}
}

// hull adds the solid through some sections, from the tail to the nose.
func (p *part) hull(tail, nose paint, sections ...section) {
	p.sections = sections
	last := sections[len(sections)-1]
	inside := middle(sections[0].corners()).Lerp(middle(last.corners()), 0.5)
	p.face(tail, inside, slices.Compact(sections[0].corners())...)
	p.face(nose, inside, slices.Compact(last.corners())...)
	for _, edge := range [...]int{0, 4, 1, 3, 2} { // from the ground up
		for i := range sections[1:] {
			from, to := sections[i].corners(), sections[i+1].corners()
			if from[edge] != from[edge+1] {
				p.face(body, middle(from).Lerp(middle(to), 0.5), from[edge], to[edge], to[edge+1], from[edge+1])
			}
		}
	}
}

// top returns the point of a hull's top over a place.
func (p *part) top(x, y float64) mesh.V {
	i := 1
	for i < len(p.sections)-1 && p.sections[i].x < x {
		i++
	}
	from, to := &p.sections[i-1], &p.sections[i]
	return mesh.P(x, y, geom.Lerp(from.topM, to.topM, (x-from.x)/(to.x-from.x)))
}

// onTop paints a shape on a hull's top, between two of its sections.
func (p *part) onTop(c paint, corners ...geom.Vec) {
	var points []mesh.V
	for _, corner := range corners {
		points = append(points, p.top(corner.X, corner.Y))
	}
	p.face(c, points[0].Up(-1), points...)
}

// band paints a strip along a hull's top.
func (p *part) band(c paint, x0, x1, y0, y1 float64) {
	for i := range p.sections[1:] {
		if from, to := max(x0, p.sections[i].x), min(x1, p.sections[i+1].x); from < to {
			p.onTop(c, xy(from, y0), xy(to, y0), xy(to, y1), xy(from, y1))
		}
	}
}

func xy(x, y float64) geom.Vec { return geom.Vec{X: x, Y: y} }

// corners returns all of a part's, as they lie in a car at rest.
func (p *part) corners() (points []mesh.V) {
	for i := range p.faces {
		for _, point := range p.faces[i].points {
			points = append(points, point.Along(p.hub, 1))
		}
	}
	return points
}

// joinFaces finds the faces that share each edge, and the edges that are long.
func (p *part) joinFaces() {
	const longM = 0.5
	for i := range p.faces {
		f := &p.faces[i]
		f.next = make([]*face, len(f.points))
		for edge, from := range f.points {
			to := f.points[(edge+1)%len(f.points)]
			if to.Sub(from).Len() >= longM {
				f.long |= 1 << edge
			}
			for j := i + 1; j < len(p.faces); j++ {
				if later := &p.faces[j]; slices.Contains(later.points, from) && slices.Contains(later.points, to) {
					f.next[edge] = later
				}
			}
		}
	}
}

func (f *face) seenFrom(eye mesh.V) bool { return f.thin || eye.Sub(f.points[0]).Dot(f.normal) > 0 }

// softEdges returns the edges that no later face will anti-alias. Each costs two triangles, so it is done once.
func (f *face) softEdges(eye mesh.V) (soft mesh.Edges) {
	for edge, next := range f.next {
		if next == nil || !next.seenFrom(eye) {
			soft |= 1 << edge
		}
	}
	return soft
}
