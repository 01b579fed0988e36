// Package render draws one moment of a race through one camera into one viewport. It knows nothing of networks,
// menus or text. Its geometry is in the packages below it, which need no display.
package render

import (
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/tracks"
	"ghostline/tracks/streets"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/scene"
)

type (
	// World is a course with its scenery, or a city.
	World = scene.World
	// Car is a car as it is drawn.
	Car = scene.Car
	// Camera chases a car (Follow), or looks down on a city (Hover). Its zero value is ready to use.
	Camera = scene.Camera

	// Overlay is what changes in a city from frame to frame, besides its cars. A scene keeps one beside its cars,
	// cuts its slices to [:0] and refills them each frame, and the window copies it to Renderer.Overlay before Draw.
	Overlay = scene.Overlay
	// Light is a traffic light.
	Light = scene.Light
	// Aspect is the colour that a Light shows.
	Aspect = scene.Aspect
	// Stripe is a band of colour on the ground; a short, wide one is a patch.
	Stripe = scene.Stripe
	// Beacon is a column of light that marks a place.
	Beacon = scene.Beacon
)

// The aspects of a Light.
const (
	Red   = scene.Red
	Amber = scene.Amber
	Green = scene.Green
)

// The limits of the range in Camera.Hover.
const (
	MinRangeM = scene.MinRangeM
	MaxRangeM = scene.MaxRangeM
)

// NewCity returns a city to roam. It takes no time, whatever the size: only what is in view is ever modelled.
func NewCity(plan *streets.Plan) *World { return scene.NewCity(plan) }

// NewWorld builds the scenery of a course. It may be called on any goroutine.
func NewWorld(course *tracks.Course) *World { return scene.NewWorld(course) }

// CarColour returns the paint of a car. The first eight stay apart for colour-blind players.
func CarColour(i int) color.RGBA { return art.PaintOf(i).RGBA() }

// CarColourName returns what players call CarColour(i).
func CarColourName(i int) string { return art.PaintName(i) }

// flatShader reads no texture, which is most of what a pixel costs without a graphics card.
const flatShader = `//kage:unit pixels
package main

func Fragment(dst vec4, src vec2, colour vec4) vec4 { return colour }
`

// Renderer holds the memory that drawing reuses, and what the cars of one race have left behind.
// Its zero value is ready to use.
type Renderer struct {
	Overlay Overlay // drawn by every Draw until it is changed

	picture  scene.Picture
	vertices []ebiten.Vertex
	shader   *ebiten.Shader
	options  ebiten.DrawTrianglesShaderOptions
}

// Draw covers dst, which may be a sub-image, with the camera's view. The tick sets the start lights, and is
// the clock of skid marks, smoke and sparks: they stand still with it, and are cleared when it runs back or leaps.
func (r *Renderer) Draw(dst *ebiten.Image, w *World, cam *Camera, cars []Car, tick float64) {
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
