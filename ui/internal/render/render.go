// Package render draws one moment of a race through one camera into one viewport. It knows nothing of networks,
// menus or text. Its geometry is in the packages below it, which need no display.
package render

import (
	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/ui/internal/render/scene"
)

// flatShader reads no texture, which is most of what a pixel costs without a graphics card.
const flatShader = `//kage:unit pixels
package main

func Fragment(dst vec4, src vec2, colour vec4) vec4 { return colour }
`

// Renderer holds the memory that drawing reuses, and what the cars of one race have left behind.
// Its zero value is ready to use.
type Renderer struct {
	Overlay scene.Overlay // drawn by every Draw until it is changed

	picture  scene.Picture
	vertices []ebiten.Vertex
	shader   *ebiten.Shader
	options  ebiten.DrawTrianglesShaderOptions
}

// Draw covers dst, which may be a sub-image, with the camera's view. The tick sets the start lights, and is
// the clock of skid marks, smoke and sparks: they stand still with it, and are cleared when it runs back or leaps.
func (r *Renderer) Draw(dst *ebiten.Image, w *scene.World, cam *scene.Camera, cars []scene.Car, tick float64) {
	if r.shader == nil {
		var err error
		if r.shader, err = ebiten.NewShader([]byte(flatShader)); err != nil {
			panic(err) // the source is a constant
		}
	}
	r.picture.Overlay = r.Overlay
	r.picture.Compose(w, cam, cars, tick, dst.Bounds())
	r.vertices = r.vertices[:0]
	for _, v := range r.picture.Vertices {
		r.vertices = append(r.vertices, ebiten.Vertex{
			DstX: v.X, DstY: v.Y, ColorR: v.R * v.A, ColorG: v.G * v.A, ColorB: v.B * v.A, ColorA: v.A,
		})
	}
	// The land comes first and is opaque. Without a graphics card, it is cheaper not to blend it.
	indices := r.picture.Indices
	opaque, used := r.picture.Opaque()
	r.options.Blend = ebiten.BlendCopy
	dst.DrawTrianglesShader32(r.vertices[:used], indices[:opaque], r.shader, &r.options)
	r.options.Blend = ebiten.BlendSourceOver
	dst.DrawTrianglesShader32(r.vertices, indices[opaque:], r.shader, &r.options)
}
