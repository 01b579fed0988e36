package paint

import (
	"image"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"ghostline/internal/geom"
)

const (
	// maxSprites bounds the cache, which each new window size and track adds to.
	maxSprites = 48
	// The inside of a box of at least largeBoxPx is worth a draw call of its own, with solidShader: without a graphics
	// card, reading a texture is most of what a pixel costs.
	largeBoxPx  = 15_000
	solidShader = `//kage:unit pixels
package main

func Fragment(_ vec4, _ vec2, tint vec4) vec4 { return tint }
`
)

// Canvas draws sheets. Every shape is a small cached image, so a whole sheet takes few draw calls and no vector
// paths, which software rendering could not afford. The zero value is ready to use.
type Canvas struct {
	sprites  map[spriteKey]*ebiten.Image
	vertices []ebiten.Vertex
	indices  []uint16
	solid    *ebiten.Shader
}

// spriteKey names an outline at a size or, without one, a disc.
type spriteKey struct {
	outline *Outline
	size    image.Point
}

// Draw puts a sheet on dst, with every edge on a whole pixel.
func (c *Canvas) Draw(dst *ebiten.Image, s *Sheet) {
	if c.sprites == nil || len(c.sprites) > maxSprites {
		for _, sprite := range c.sprites {
			sprite.Deallocate()
		}
		c.sprites = map[spriteKey]*ebiten.Image{}
	}
	px := func(units float64) int { return int(math.Round(units * s.scale)) }
	for i := range s.Marks {
		m := &s.Marks[i]
		area := image.Rect(0, 0, max(px(m.Area.W), 1), max(px(m.Area.H), 1)).Add(image.Pt(px(m.Area.X), px(m.Area.Y)))
		var op text.DrawOptions
		op.ColorScale.ScaleWithColor(m.Colour)
		switch {
		case m.Text != "":
			x, baseline := float64(area.Min.X), float64(px(m.Area.Y+m.Area.H))
			for _, r := range s.fonts.set(m.Text, m.style).runs {
				op.GeoM.Reset()
				op.GeoM.Translate(x, baseline-math.Floor(r.face.Metrics().HAscent))
				text.Draw(dst, r.text, r.face, &op)
				x += r.widthPx
			}
		case m.outline != nil:
			op.GeoM.Translate(float64(area.Min.X), float64(area.Min.Y))
			dst.DrawImage(c.sprite(spriteKey{m.outline, area.Size()}, s.scale), &op.DrawImageOptions)
		case m.indices.to > 0:
			dst.SubImage(area).(*ebiten.Image).DrawTrianglesShader32(
				s.vertices[m.vertices.from:m.vertices.to], s.indices[m.indices.from:m.indices.to], c.solidShader(), nil)
		default:
			c.box(dst, area, min(px(m.radius), area.Dx()/2, area.Dy()/2), op.ColorScale)
		}
	}
}

func (c *Canvas) sprite(key spriteKey, scale float64) *ebiten.Image {
	if c.sprites[key] == nil {
		mask := image.NewAlpha(image.Rectangle{Max: key.size})
		if key.outline != nil {
			mask = key.outline.rasterise(key.size, scale)
		} else {
			radius := float64(key.size.X) / 2
			stamp(mask, geom.Vec{X: radius, Y: radius}, radius)
		}
		c.sprites[key] = ebiten.NewImageFromImage(mask)
	}
	return c.sprites[key]
}

// box cuts a disc in nine, and stretches its middle row and column.
func (c *Canvas) box(dst *ebiten.Image, r image.Rectangle, radius int, tint ebiten.ColorScale) {
	side, band := 2*radius+1, image.Rect(r.Min.X, r.Min.Y+radius, r.Max.X, r.Max.Y-radius)
	filled := band.Dx()*band.Dy() >= largeBoxPx
	if filled {
		c.fill(dst, band, tint)
	}
	xs := [4]int{r.Min.X, r.Min.X + radius, r.Max.X - radius, r.Max.X}
	ys := [4]int{r.Min.Y, r.Min.Y + radius, r.Max.Y - radius, r.Max.Y}
	from := [4]int{0, radius, radius + 1, side}
	c.vertices, c.indices = c.vertices[:0], c.indices[:0]
	for row := range uint16(4) {
		for column := range uint16(4) {
			c.vertices = append(c.vertices, ebiten.Vertex{
				DstX: float32(xs[column]), DstY: float32(ys[row]), SrcX: float32(from[column]), SrcY: float32(from[row]),
				ColorR: tint.R(), ColorG: tint.G(), ColorB: tint.B(), ColorA: tint.A(),
			})
			if i := 4*row + column; row < 3 && column < 3 && (row != 1 || !filled) {
				c.indices = append(c.indices, i, i+1, i+4, i+1, i+5, i+4)
			}
		}
	}
	disc := c.sprite(spriteKey{size: image.Pt(side, side)}, 1)
	dst.DrawTriangles(c.vertices, c.indices, disc, &ebiten.DrawTrianglesOptions{ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha})
}

func (c *Canvas) solidShader() *ebiten.Shader {
	if c.solid == nil {
		var err error
		if c.solid, err = ebiten.NewShader([]byte(solidShader)); err != nil {
			panic(err) // the source is a constant
		}
	}
	return c.solid
}

func (c *Canvas) fill(dst *ebiten.Image, r image.Rectangle, tint ebiten.ColorScale) {
	op := ebiten.DrawRectShaderOptions{ColorScale: tint}
	if tint.A() == 1 {
		op.Blend = ebiten.BlendCopy
	}
	op.GeoM.Translate(float64(r.Min.X), float64(r.Min.Y))
	dst.DrawRectShader(r.Dx(), r.Dy(), c.solidShader(), &op)
}
