// Package flat draws triangles that have colours but no texture, cut off at the edge of an area. It knows nothing of
// what they show.
//
// Without a graphics card, reading a texture is most of what a pixel costs, so all that is large is drawn this way.
package flat

import (
	"image"
	"slices"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/ui/internal/render/mesh"
)

// The first shader is for what is opaque. The second also fades soft edges, by a mesh.Vertex's distances beyond them.
var (
	plain = shader(`func Fragment(_ vec4, _ vec2, colour vec4) vec4 { return colour }`)
	soft  = shader(`func Fragment(_ vec4, _ vec2, colour, beyond vec4) vec4 {
	return colour * (1 - clamp(max(max(beyond.x, beyond.y), max(beyond.z, beyond.w)), 0, 1))
}`)
)

func shader(function string) func() *ebiten.Shader {
	return sync.OnceValue(func() *ebiten.Shader {
		s, err := ebiten.NewShader([]byte("//kage:unit pixels\npackage main\n" + function))
		if err != nil {
			panic(err) // the source is a constant
		}
		return s
	})
}

// Append adds a mesh's vertices to a list of the library's.
func Append(to []ebiten.Vertex, vertices []mesh.Vertex) []ebiten.Vertex {
	first := len(to)
	to = slices.Grow(to, len(vertices))[:first+len(vertices)]
	for i := range vertices {
		v, w := &vertices[i], &to[first+i] // field by field, which is several times as fast as a literal
		w.DstX, w.DstY = v.X, v.Y
		w.ColorR, w.ColorG, w.ColorB, w.ColorA = v.R*v.A, v.G*v.A, v.B*v.A, v.A
		w.Custom0, w.Custom1, w.Custom2, w.Custom3 = v.Beyond[0], v.Beyond[1], v.Beyond[2], v.Beyond[3]
	}
	return to
}

// Batch collects triangles for one draw call, and keeps its memory. The zero value is ready to use.
type Batch struct {
	// Vertices are appended by the caller, with premultiplied colours, and then joined.
	Vertices []ebiten.Vertex

	indices []uint32
	outside []sides // of each vertex that is being joined
}

// sides is a set of an area's four sides.
type sides uint8

const (
	left sides = 1 << iota
	right
	top
	bottom
)

// bounds is an area in the units of a vertex.
type bounds struct{ left, right, top, bottom float32 }

// beyond returns how far outside one side a vertex lies.
func (b *bounds) beyond(side sides, v *ebiten.Vertex) float32 {
	switch side {
	case left:
		return b.left - v.DstX
	case right:
		return v.DstX - b.right
	case top:
		return b.top - v.DstY
	}
	return v.DstY - b.bottom
}

func (b *bounds) crossedBy(v *ebiten.Vertex) (s sides) {
	if v.DstX < b.left {
		s = left
	} else if v.DstX > b.right {
		s = right
	}
	if v.DstY < b.top {
		s |= top
	} else if v.DstY > b.bottom {
		s |= bottom
	}
	return s
}

// Join adds the parts of some triangles that lie in an area. Their indices count from the vertex at first.
//
// They are cut here because the window's own image has no sub-images, and because a software renderer takes a slower
// path for a whole batch if one of its triangles leaves the screen.
func (b *Batch) Join(first int, indices []uint32, area image.Rectangle) {
	within := bounds{float32(area.Min.X), float32(area.Max.X), float32(area.Min.Y), float32(area.Max.Y)}
	b.outside = b.outside[:0]
	for i := first; i < len(b.Vertices); i++ {
		b.outside = append(b.outside, within.crossedBy(&b.Vertices[i]))
	}
	base := uint32(first)
	for ; len(indices) >= 3; indices = indices[3:] {
		i, j, k := indices[0], indices[1], indices[2]
		switch p, q, r := b.outside[i], b.outside[j], b.outside[k]; {
		case p|q|r == 0:
			b.indices = append(b.indices, base+i, base+j, base+k)
		case p&q&r == 0:
			b.cut([3]uint32{base + i, base + j, base + k}, p|q|r, &within)
		}
	}
}

// cut adds what is left of a triangle within the sides that it crosses.
func (b *Batch) cut(triangle [3]uint32, crossed sides, within *bounds) {
	var rings [2][8]uint32 // each side adds one corner at most
	ring, kept := append(rings[0][:0], triangle[:]...), rings[1][:0]
	for side := left; side <= bottom; side <<= 1 {
		if crossed&side == 0 {
			continue
		}
		for n, i := range ring {
			j := ring[(n+1)%len(ring)]
			inside := within.beyond(side, &b.Vertices[i]) <= 0
			nextInside := within.beyond(side, &b.Vertices[j]) <= 0
			switch {
			case inside && nextInside:
				kept = append(kept, i)
			case inside:
				kept = append(kept, i, b.crossing(i, j, side, within))
			case nextInside:
				kept = append(kept, b.crossing(j, i, side, within))
			}
		}
		ring, kept = kept, ring[:0]
	}
	for n := 2; n < len(ring); n++ {
		b.indices = append(b.indices, ring[0], ring[n-1], ring[n])
	}
}

// crossing adds the vertex at which an edge leaves by a side. It is always measured from the inner end, so that two
// triangles which share the edge get the same point, and no crack.
func (b *Batch) crossing(inner, outer uint32, side sides, within *bounds) uint32 {
	p, q := &b.Vertices[inner], &b.Vertices[outer]
	t := within.beyond(side, p) / (within.beyond(side, p) - within.beyond(side, q))
	mix := func(from, to float32) float32 { return from + (to-from)*t }
	v := ebiten.Vertex{
		DstX: mix(p.DstX, q.DstX), DstY: mix(p.DstY, q.DstY),
		ColorR: mix(p.ColorR, q.ColorR), ColorG: mix(p.ColorG, q.ColorG), ColorB: mix(p.ColorB, q.ColorB), ColorA: mix(p.ColorA, q.ColorA),
		Custom0: mix(p.Custom0, q.Custom0), Custom1: mix(p.Custom1, q.Custom1),
		Custom2: mix(p.Custom2, q.Custom2), Custom3: mix(p.Custom3, q.Custom3),
	}
	switch side { // rounding must not leave it outside
	case left:
		v.DstX = within.left
	case right:
		v.DstX = within.right
	case top:
		v.DstY = within.top
	case bottom:
		v.DstY = within.bottom
	}
	b.Vertices = append(b.Vertices, v)
	return uint32(len(b.Vertices) - 1)
}

// Rect adds a rectangle of one colour.
func (b *Batch) Rect(r image.Rectangle, tint ebiten.ColorScale) {
	n := uint32(len(b.Vertices))
	for _, p := range [...]image.Point{r.Min, {r.Max.X, r.Min.Y}, r.Max, {r.Min.X, r.Max.Y}} {
		b.Vertices = append(b.Vertices, ebiten.Vertex{
			DstX: float32(p.X), DstY: float32(p.Y), ColorR: tint.R(), ColorG: tint.G(), ColorB: tint.B(), ColorA: tint.A(),
		})
	}
	b.indices = append(b.indices, n, n+1, n+2, n, n+2, n+3)
}

// Copy puts a batch that is all opaque on dst, and empties it. Without a graphics card, that is cheaper than Blend.
func (b *Batch) Copy(dst ebiten.FinalScreen) { b.draw(dst, plain, ebiten.BlendCopy) }

// Blend lays the batch over dst, and empties it.
func (b *Batch) Blend(dst ebiten.FinalScreen) { b.draw(dst, soft, ebiten.BlendSourceOver) }

func (b *Batch) draw(dst ebiten.FinalScreen, shader func() *ebiten.Shader, blend ebiten.Blend) {
	if len(b.indices) > 0 {
		dst.DrawTrianglesShader32(b.Vertices, b.indices, shader(), &ebiten.DrawTrianglesShaderOptions{Blend: blend})
	}
	b.Vertices, b.indices = b.Vertices[:0], b.indices[:0]
}
