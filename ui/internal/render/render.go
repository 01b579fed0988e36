// Package render draws one moment of a race through one camera into one viewport. It knows nothing of networks,
// menus or text. Its geometry is in the packages below it, which need no display.
package render

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/ui/internal/flat"
	"ghostline/ui/internal/render/mesh"
	"ghostline/ui/internal/render/scene"
)

// Renderer holds the memory that drawing reuses, and what the cars of one race have left behind.
// Its zero value is ready to use.
type Renderer struct {
	scene.Picture // is composed by the caller

	batch flat.Batch
}

// Draw covers a viewport of dst with the picture that was composed for it.
func (r *Renderer) Draw(dst ebiten.FinalScreen, viewport image.Rectangle) {
	// The land comes first and is opaque. Without a graphics card, it is cheaper not to blend it.
	opaque, used := r.Opaque()
	r.join(r.Vertices[:used], r.Indices[:opaque], viewport)
	r.batch.Draw(dst, ebiten.BlendCopy)
	r.join(r.Vertices, r.Indices[opaque:], viewport)
	r.batch.Draw(dst, ebiten.BlendSourceOver)
}

func (r *Renderer) join(vertices []mesh.Vertex, indices []uint32, viewport image.Rectangle) {
	for _, v := range vertices {
		r.batch.Vertices = append(r.batch.Vertices, ebiten.Vertex{
			DstX: v.X, DstY: v.Y, ColorR: v.R * v.A, ColorG: v.G * v.A, ColorB: v.B * v.A, ColorA: v.A,
		})
	}
	r.batch.Join(0, indices, viewport)
}
