// Package icon draws the game's emblem: a car, and its ghost pulling ahead. It knows nothing of windows or files.
package icon

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/vector"

	"ghostline/internal/geom"
)

// Colours, as 0xRRGGBBAA.
const (
	tile, rubber     = 0x161f30ff, 0x566684ff
	paint, stripe    = 0xf0560fff, 0xf7f5eeff
	dark             = 0x0b111cff
	ghost, ghostPale = 0x5ef2c8ff, 0xd4fff2ff
	ghostDark        = 0x2a9a88ff
)

// Below this size, small parts would only blur the shapes.
const detailPx = 32

// Images returns the icon in the sizes that desktops ask for, from 16 to 256 pixels.
func Images() []image.Image {
	var images []image.Image
	for _, px := range []int{16, 24, 32, 48, 64, 128, 256} {
		images = append(images, Draw(px))
	}
	return images
}

// Draw returns the icon as a square of so many pixels a side.
func Draw(px int) image.Image {
	img := image.NewRGBA(image.Rect(0, 0, px, px))
	whole := pen{img, geom.Vec{X: 0.5, Y: 0.5}, geom.Vec{X: 1}}
	whole.box(tile, -0.48, 0.48, -0.48, 0.48, 0.2)
	const heading, length = -math.Pi/2 + 0.3, 0.6
	leader := pen{img, geom.Vec{X: 0.69, Y: 0.41}, geom.Dir(heading).Scale(length)}
	player := pen{img, geom.Vec{X: 0.32, Y: 0.58}, geom.Dir(heading).Scale(length)}
	if px >= detailPx {
		for i, opacity := range []uint32{0xc0, 0x70, 0x38} {
			from := -0.57 - 0.11*float64(i)
			leader.box(ghost&^0xff|opacity, from-0.06, from, -0.15, 0.15, 0.03)
		}
	}
	leader.car(ghost, ghostPale, ghostDark, ghostDark)
	player.car(paint, stripe, dark, rubber)
	return img
}

// pen draws in a frame whose X runs along ahead, in shares of the image's side.
type pen struct {
	img           *image.RGBA
	origin, ahead geom.Vec
}

// car draws a car of length 1 from above.
func (p pen) car(body, trim, glass, tyre uint32) {
	detailed := p.img.Rect.Dx() >= detailPx
	for _, axle := range []float64{-0.25, 0.27} {
		p.box(tyre, axle-0.1, axle+0.1, -0.28, 0.28, 0.04)
	}
	p.box(body, -0.46, 0.5, -0.21, 0.21, 0.12)
	if detailed {
		p.box(trim, -0.44, 0.5, -0.045, 0.045, 0)
	}
	p.box(glass, -0.25, 0.2, -0.16, 0.16, 0.08)
	p.box(body, -0.18, 0.05, -0.16, 0.16, 0.02)
	if detailed {
		p.box(trim, -0.18, 0.05, -0.045, 0.045, 0)
	}
	p.box(trim, -0.5, -0.4, -0.26, 0.26, 0.02)
}

// box fills a rectangle with rounded corners.
func (p pen) box(rgba uint32, x0, x1, y0, y1, radius float64) {
	const steps = 8 // in a corner
	px := p.img.Rect.Dx()
	outline := vector.NewRasterizer(px, px)
	to := outline.MoveTo
	x0, x1, y0, y1 = x0+radius, x1-radius, y0+radius, y1-radius
	for quarter, centre := range []geom.Vec{{X: x1, Y: y1}, {X: x0, Y: y1}, {X: x0, Y: y0}, {X: x1, Y: y0}} {
		for i := range steps + 1 {
			local := centre.Along(geom.Dir((float64(quarter)+float64(i)/steps)*math.Pi/2), radius)
			at := p.origin.Along(p.ahead, local.X).Along(p.ahead.Right(), local.Y).Scale(float64(px))
			to(float32(at.X), float32(at.Y))
			to = outline.LineTo
		}
	}
	outline.ClosePath()
	colour := color.NRGBA{R: uint8(rgba >> 24), G: uint8(rgba >> 16), B: uint8(rgba >> 8), A: uint8(rgba)}
	outline.Draw(p.img, p.img.Rect, image.NewUniform(colour), image.Point{})
}
