package paint

import (
	"image"
	"math"
	"slices"
	"unicode"

	"github.com/hajimehoshi/bitmapfont/v4"
	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

// fallbackEmPx is the font size that the fallback's bitmaps match.
const fallbackEmPx = 12

// fallback is the bitmap font, enlarged. It draws what no outline font has, such as Chinese on a bare system.
type fallback struct{ zoom float64 }

func (f fallback) length(v fixed.Int26_6) fixed.Int26_6 {
	return fixed.I(int(math.Round(float64(v) / 64 * f.zoom)))
}

func (f fallback) GlyphBounds(r rune) (fixed.Rectangle26_6, fixed.Int26_6, bool) {
	b, advance, ok := bitmapfont.Face.GlyphBounds(r)
	b.Min.X, b.Min.Y, b.Max.X, b.Max.Y = f.length(b.Min.X), f.length(b.Min.Y), f.length(b.Max.X), f.length(b.Max.Y)
	return b, f.length(advance), ok
}

func (f fallback) GlyphAdvance(r rune) (fixed.Int26_6, bool) {
	advance, ok := bitmapfont.Face.GlyphAdvance(r)
	return f.length(advance), ok
}

func (f fallback) Glyph(dot fixed.Point26_6, r rune) (image.Rectangle, image.Image, image.Point, fixed.Int26_6, bool) {
	small, mask, at, _, ok := bitmapfont.Face.Glyph(fixed.Point26_6{}, r)
	if !ok {
		return image.Rectangle{}, nil, image.Point{}, 0, false
	}
	b, advance, _ := f.GlyphBounds(r)
	b = b.Add(dot)
	area := image.Rect(b.Min.X.Round(), b.Min.Y.Round(), b.Max.X.Round(), b.Max.Y.Round())
	large := image.NewAlpha(area)
	draw.CatmullRom.Scale(large, area, mask, image.Rectangle{Min: at, Max: at.Add(small.Size())}, draw.Src, nil)
	if unicode.IsLetter(r) && !slices.ContainsFunc(large.Pix, func(alpha uint8) bool { return alpha > 0 }) {
		f.standIn(large)
	}
	return area, large, area.Min, advance, true
}

// standIn draws a box for a letter that the font leaves blank, so that no name is invisible.
func (f fallback) standIn(glyph *image.Alpha) {
	stroke, box := max(int(f.zoom), 1), glyph.Rect
	box.Min.Y, box.Max.Y, box.Max.X = box.Min.Y+box.Dy()/4, box.Max.Y-box.Dy()/4, box.Max.X-stroke
	draw.Draw(glyph, box, image.Opaque, image.Point{}, draw.Src)
	draw.Draw(glyph, box.Inset(stroke), image.Transparent, image.Point{}, draw.Src)
}

func (fallback) Kern(_, _ rune) fixed.Int26_6 { return 0 }
func (fallback) Close() error                 { return nil }

// Metrics claims no height, so that the bitmaps stay unloaded until needed.
func (fallback) Metrics() font.Metrics { return font.Metrics{} }
