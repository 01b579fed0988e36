package paint

import (
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/internal/geom"
	"ghostline/ui/internal/flat"
	"ghostline/ui/internal/render/mesh"
)

// Pen draws shapes at any angle, cut off at the edge of an area. Their edges fade over one pixel, which costs far
// less than the graphics library's smoothing does without a graphics card.
type Pen struct {
	sheet *Sheet
	area  Rect
}

// Edge is a cut across a band, from one of its sides to the other.
type Edge [2]geom.Vec

// Pen returns a pen for an area.
func (s *Sheet) Pen(area Rect) Pen { return Pen{s, area} }

// mark returns the mark that takes the pen's next strokes.
func (p Pen) mark(c color.Color) *Mark {
	s := p.sheet
	if n := len(s.Marks); n == 0 || s.Marks[n-1].indices.to == 0 || s.Marks[n-1].Area != p.area {
		s.Marks = append(s.Marks, Mark{Area: p.area, Colour: c, indices: span{from: len(s.indices)}, vertices: span{from: len(s.vertices)}})
	}
	return &s.Marks[len(s.Marks)-1]
}

// Triangles draws a model that has been projected to the screen's pixels.
func (p Pen) Triangles(vertices []mesh.Vertex, indices []uint32) {
	if len(indices) == 0 {
		return
	}
	s := p.sheet
	m := p.mark(Bright)
	first := uint32(len(s.vertices) - m.vertices.from)
	s.vertices = flat.Append(s.vertices, vertices)
	for _, i := range indices {
		s.indices = append(s.indices, first+i)
	}
	m.vertices.to, m.indices.to = len(s.vertices), len(s.indices)
}

// Band fills the ground between two cuts. Its ends are sharp, so that bands which share a cut show no seam.
func (p Pen) Band(from, to Edge, c color.Color) {
	s := p.sheet
	m := p.mark(c)
	first := uint32(len(s.vertices) - m.vertices.from)
	r, g, b, a := c.RGBA()
	for _, edge := range [...]Edge{from, to} {
		middle, across := edge[0].Lerp(edge[1], 0.5).Scale(s.scale), edge[1].Sub(edge[0]).Scale(s.scale)
		width := max(across.Len(), 1e-6)
		half := max(width, 1) / 2 // what is thinner than a pixel is drawn paler instead
		for i, offset := range [...]float64{-half - 0.5, -half + 0.5, half - 0.5, half + 0.5} {
			at, cover := middle.Along(across, offset/width), float32(0)
			if i == 1 || i == 2 {
				cover = float32(min(width, 1)) / math.MaxUint16
			}
			s.vertices = append(s.vertices, ebiten.Vertex{
				DstX: float32(at.X), DstY: float32(at.Y),
				ColorR: float32(r) * cover, ColorG: float32(g) * cover, ColorB: float32(b) * cover, ColorA: float32(a) * cover,
			})
		}
	}
	for i := first; i < first+3; i++ {
		s.indices = append(s.indices, i, i+1, i+4, i+1, i+5, i+4)
	}
	m.vertices.to, m.indices.to = len(s.vertices), len(s.indices)
}

// Line joins two points.
func (p Pen) Line(from, to geom.Vec, width float64, c color.Color) {
	if length := from.Dist(to); length > 0 {
		side := to.Sub(from).Right().Scale(width / 2 / length)
		p.Band(Edge{from.Sub(side), from.Add(side)}, Edge{to.Sub(side), to.Add(side)}, c)
	}
}

// Arrow draws an arrowhead round a point, facing along the unit vector dir.
func (p Pen) Arrow(at, dir geom.Vec, size float64, c color.Color) {
	side, base, tip := dir.Right().Scale(size/2), at.Along(dir, -size/2), at.Along(dir, size/2)
	p.Band(Edge{base.Sub(side), base.Add(side)}, Edge{tip.Along(side, -0.1), tip.Along(side, 0.1)}, c)
}

// Ring draws the rim of a circle.
func (p Pen) Ring(at geom.Vec, radius, width float64, c color.Color) {
	const sides = 32
	cut := func(i int) Edge {
		dir := geom.Dir(2 * math.Pi * float64(i) / sides)
		return Edge{at.Along(dir, radius-width/2), at.Along(dir, radius+width/2)}
	}
	for i := range sides {
		p.Band(cut(i), cut(i+1), c)
	}
}
