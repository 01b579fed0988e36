package paint

import (
	"image"
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/text/v2"

	"ghostline/internal/geom"
	"ghostline/ui/internal/flat"
)

// maxSprites bounds the cache, which each new window size and track adds to.
const maxSprites = 128

// Canvas draws sheets. Letters, outlines and round corners are small cached images, and all else is flat triangles.
// It uses no vector paths, which software rendering could not afford. The zero value is ready to use.
//
// The flat shapes are drawn in one call and the images over them in another, for as long as no shape has to cover an
// image.
type Canvas struct {
	sprites map[spriteKey]*ebiten.Image
	shapes  flat.Batch
	images  []placed
}

// spriteKey names an outline at a size or, without one, a disc.
type spriteKey struct {
	outline *Outline
	size    image.Point
}

// placed is an image that waits to be drawn.
type placed struct {
	image *ebiten.Image
	area  image.Rectangle
	tint  ebiten.ColorScale
}

// Draw puts a sheet on dst, with every edge on a whole pixel.
func (c *Canvas) Draw(dst ebiten.FinalScreen, s *Sheet) {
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
		var tint ebiten.ColorScale
		tint.ScaleWithColor(m.Colour)
		switch {
		case m.Text != "":
			c.text(s.fonts.glyphs(m.Text, m.style), image.Pt(area.Min.X, px(m.Area.Y+m.Area.H)), tint)
		case m.outline != nil:
			c.images = append(c.images, placed{c.sprite(spriteKey{outline: m.outline, size: area.Size()}, s.scale), area, tint})
		case m.indices.to > 0:
			c.clear(dst, area)
			first := len(c.shapes.Vertices)
			c.shapes.Vertices = append(c.shapes.Vertices, s.vertices[m.vertices.from:m.vertices.to]...)
			c.shapes.Join(first, s.indices[m.indices.from:m.indices.to], area)
		default:
			c.box(dst, area, min(px(m.radius), area.Dx()/2, area.Dy()/2), tint)
		}
	}
	c.flush(dst)
}

// clear makes way for a flat shape: any image that it is to cover is drawn first.
func (c *Canvas) clear(dst ebiten.FinalScreen, area image.Rectangle) {
	if slices.ContainsFunc(c.images, func(p placed) bool { return p.area.Overlaps(area) }) {
		c.flush(dst)
	}
}

func (c *Canvas) flush(dst ebiten.FinalScreen) {
	c.shapes.Blend(dst)
	var op ebiten.DrawImageOptions
	for _, p := range c.images {
		op.GeoM.Reset()
		op.GeoM.Translate(float64(p.area.Min.X), float64(p.area.Min.Y))
		op.ColorScale = p.tint
		dst.DrawImage(p.image, &op)
	}
	c.images = c.images[:0]
}

func (c *Canvas) text(glyphs []text.Glyph, origin image.Point, tint ebiten.ColorScale) {
	for i := range glyphs {
		g := &glyphs[i]
		area := image.Rectangle{Max: g.Image.Bounds().Size()}.Add(origin).Add(image.Pt(int(g.X), int(g.Y)))
		ink := tint
		if g.Colored { // an emoji keeps its own colours
			ink.Reset()
			ink.ScaleAlpha(tint.A())
		}
		c.images = append(c.images, placed{g.Image, area, ink})
	}
}

func (c *Canvas) sprite(key spriteKey, scale float64) *ebiten.Image {
	if c.sprites[key] == nil {
		mask := image.NewAlpha(image.Rectangle{Max: key.size})
		if key.outline != nil {
			mask = key.outline.rasterise(key.size, scale)
		} else {
			middle := geom.Vec{X: float64(key.size.X), Y: float64(key.size.Y)}.Scale(0.5)
			stamp(mask, middle, min(middle.X, middle.Y))
		}
		c.sprites[key] = ebiten.NewImageFromImage(mask)
	}
	return c.sprites[key]
}

// box takes its corners from a disc, and fills the rest with flat rectangles.
func (c *Canvas) box(dst ebiten.FinalScreen, r image.Rectangle, radius int, tint ebiten.ColorScale) {
	side := 2*radius + 1
	inner := image.Rectangle{r.Min.Add(image.Pt(radius, radius)), r.Max.Sub(image.Pt(radius, radius))}
	if radius > 0 && inner.Dx() <= 1 && inner.Dy() <= 1 {
		c.images = append(c.images, placed{c.sprite(spriteKey{size: r.Size()}, 1), r, tint})
		return
	}
	c.clear(dst, r)
	c.shapes.Rect(image.Rect(r.Min.X, inner.Min.Y, r.Max.X, inner.Max.Y), tint)
	if radius == 0 {
		return
	}
	c.shapes.Rect(image.Rect(inner.Min.X, r.Min.Y, inner.Max.X, inner.Min.Y), tint)
	c.shapes.Rect(image.Rect(inner.Min.X, inner.Max.Y, inner.Max.X, r.Max.Y), tint)
	disc, corner := c.sprite(spriteKey{size: image.Pt(side, side)}, 1), image.Rect(0, 0, radius, radius)
	for _, end := range [...]image.Point{{0, 0}, {1, 0}, {0, 1}, {1, 1}} {
		at := r.Min.Add(image.Pt(end.X*(r.Dx()-radius), end.Y*(r.Dy()-radius)))
		c.images = append(c.images, placed{disc.SubImage(corner.Add(end.Mul(radius + 1))).(*ebiten.Image), corner.Add(at), tint})
	}
}
