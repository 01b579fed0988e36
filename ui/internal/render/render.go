// Package render draws one moment of a race through one camera into one viewport. It knows nothing of networks,
// menus or text. Its geometry is in the packages below it, which need no display.
package render

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/ui/internal/flat"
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
	opaque, used := r.Opaque() // the land comes first
	r.batch.Vertices = flat.Append(r.batch.Vertices, r.Vertices[:used])
	r.batch.Join(0, r.Indices[:opaque], viewport)
	r.batch.Copy(dst)
	r.batch.Vertices = flat.Append(r.batch.Vertices, r.Vertices)
	r.batch.Join(0, r.Indices[opaque:], viewport)
	r.batch.Blend(dst)
}
