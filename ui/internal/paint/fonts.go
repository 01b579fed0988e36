package paint

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hajimehoshi/bitmapfont/v4"
	"github.com/hajimehoshi/ebiten/v2/text/v2"
	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/language"

	"ghostline/assets"
)

const (
	// fallbackEmPx is the font size that the fallback's bitmaps match.
	fallbackEmPx = 12
	// maxWidths bounds the memory of measured lines, which running clocks would otherwise fill.
	maxWidths = 2048
)

// fonts holds a face for each style, at one scale.
type fonts struct {
	sources [weightCount]*text.GoTextFaceSource
	faces   [styleCount]text.Face
	widths  map[line]float64
}

type line struct {
	text  string
	style Style
}

func loadFonts() (*fonts, error) {
	f := &fonts{widths: map[line]float64{}}
	for i, data := range [weightCount]string{assets.TextFont, assets.BoldFont, assets.DisplayFont} {
		source, err := text.NewGoTextFaceSource(strings.NewReader(data))
		if err != nil {
			return nil, fmt.Errorf("a built-in font is damaged; install the game again: %w", err)
		}
		f.sources[i] = source
	}
	return f, nil
}

// resize makes faces of the true pixel size, so that text is never a stretched bitmap.
func (f *fonts) resize(scale float64) {
	clear(f.widths)
	for style := range styleCount {
		// The shaper spaces letters for a whole number of pixels, whatever size they are drawn at.
		face := &text.GoTextFace{Source: f.sources[style.weight()], Size: max(math.Round(style.Size()*scale), 1)}
		if style != Body && style != Small && style != Large && style != Lead {
			face.SetFeature(text.MustParseTag("tnum"), 1) // digits of one width keep a running clock still
		}
		f.faces[style] = face
		if both, err := text.NewMultiFace(face, text.NewGoXFace(fallback{face.Size / fallbackEmPx})); err == nil {
			f.faces[style] = both
		}
	}
}

func (f *fonts) widthPx(s string, style Style) float64 {
	width, ok := f.widths[line{s, style}]
	if !ok {
		if len(f.widths) >= maxWidths {
			clear(f.widths)
		}
		width, _ = text.Measure(visual(s), f.faces[style], 0)
		f.widths[line{s, style}] = width
	}
	return width
}

func rightToLeft(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Arabic, unicode.Hebrew)
}

// visual joins and orders right-to-left letters, which the fallback face cannot do by itself. It turns each stretch of
// them on its own, so that the space or comma after a name stays between it and the next word.
func visual(s string) string {
	from := strings.IndexFunc(s, rightToLeft)
	if from < 0 {
		return s
	}
	to := from
	for i, r := range s[from:] {
		if rightToLeft(r) || unicode.IsMark(r) && from+i == to {
			to = from + i + utf8.RuneLen(r)
		} else if unicode.IsLetter(r) {
			break
		}
	}
	return s[:from] + bitmapfont.PresentationForms(s[from:to], bitmapfont.DirectionLeftToRight, language.Und) + visual(s[to:])
}

// fallback is the bitmap font, enlarged. It is plainer than Inter, but has many more scripts.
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

// Metrics claims no height, so that Inter alone places the baseline, and the bitmaps stay unloaded until needed.
func (fallback) Metrics() font.Metrics { return font.Metrics{} }
