// Package paint is the flat layer over a race: panels, text and track outlines, in one palette and one type scale.
// A Sheet lists what to draw and needs no display, so layout can be tested; a Canvas puts a sheet on the screen.
// The package knows nothing of input or of what the screens mean.
package paint

import (
	"image/color"
	"sort"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"ghostline/internal/geom"
)

// A sheet is never smaller than this in its own units, whatever the window, so a layout that fits here always fits.
const (
	MinWidth  = 1000
	MinHeight = 720
)

// Mark is one thing on a sheet: a line of text, an outline, a pen's strokes, or else a box.
type Mark struct {
	Area   Rect
	Colour color.Color
	Text   string

	style   Style
	radius  float64
	outline *Outline
	// A pen's strokes are these parts of the sheet's lists.
	vertices, indices span
}

type span struct{ from, to int }

// Sheet is one frame's marks, back to front.
type Sheet struct {
	Bounds Rect
	Marks  []Mark

	scale float64 // pixels per unit
	fonts *typefaces

	vertices []ebiten.Vertex
	indices  []uint32
}

// NewSheet loads the fonts.
func NewSheet() (*Sheet, error) {
	f, err := loadFonts()
	return &Sheet{fonts: f}, err
}

// Reset empties the sheet and fits it to a screen of so many physical pixels.
func (s *Sheet) Reset(widthPx, heightPx int) {
	w, h := float64(max(widthPx, 1)), float64(max(heightPx, 1))
	if scale := min(w/MinWidth, h/MinHeight); scale != s.scale {
		s.scale = scale
		s.fonts.resize(scale)
	}
	s.fonts.adopt()
	s.Bounds, s.Marks = Rect{W: w / s.scale, H: h / s.scale}, s.Marks[:0]
	s.vertices, s.indices = s.vertices[:0], s.indices[:0]
}

// Scale returns the pixels in a unit.
func (s *Sheet) Scale() float64 { return s.scale }

// FromPixels converts a place on the screen to the sheet's units.
func (s *Sheet) FromPixels(p geom.Vec) geom.Vec { return p.Scale(1 / s.scale) }

// Box fills an area with rounded corners.
func (s *Sheet) Box(r Rect, radius float64, c color.Color) {
	s.Marks = append(s.Marks, Mark{Area: r, Colour: c, radius: radius})
}

// Dot fills a circle.
func (s *Sheet) Dot(at geom.Vec, radius float64, c color.Color) {
	s.Box(Around(at, 2*radius, 2*radius), radius, c)
}

// Swatch is a dot with a rim, so that a dark colour shows on a dark ground.
func (s *Sheet) Swatch(at geom.Vec, radius float64, c color.Color) {
	s.Dot(at, radius+1, Muted)
	s.Dot(at, radius, c)
}

// Width returns how wide a line of text is.
func (s *Sheet) Width(text string, style Style) float64 {
	return s.fonts.set(text, style).widthPx / s.scale
}

// Text writes one line, centred on r's height, and returns its width. What does not fit ends in an ellipsis.
func (s *Sheet) Text(r Rect, text string, style Style, c color.Color, align Align) float64 {
	const ellipsis, slack = "…", 0.01
	if s.Width(text, style) > r.W+slack {
		head, _ := s.split(text, style, r.W-s.Width(ellipsis, style))
		text = strings.TrimRight(head, " ") + ellipsis
	}
	if text == "" {
		return 0
	}
	w, h := s.Width(text, style), style.CapHeight()
	area := Rect{r.X + (r.W-w)*float64(align), r.Y + (r.H-h)/2, w, h}
	s.Marks = append(s.Marks, Mark{Area: area, Colour: c, Text: text, style: style})
	return w
}

// Paragraph writes wrapped text from the top of r. The last line that fits takes all that is left.
func (s *Sheet) Paragraph(r Rect, text string, style Style, c color.Color, align Align) {
	lines := s.Wrap(text, style, r.W)
	for i, line := range lines {
		row := r.CutTop(style.Leading(), 0)
		if r.H < style.Leading()-1 {
			s.Text(row, strings.Join(lines[i:], " "), style, c, align)
			return
		}
		s.Text(row, line, style, c, align)
	}
}

// Fit writes wrapped text, centred on r's height, in the first of the styles in which it all fits, or else the last.
// It is for words that come from a file, and so may be of any length.
func (s *Sheet) Fit(r Rect, text string, c color.Color, align Align, styles ...Style) {
	for i, style := range styles {
		lines := s.Wrap(text, style, r.W)
		height := float64(len(lines)) * style.Leading()
		if len(lines) <= 1 || height <= r.H || i == len(styles)-1 {
			if align == Centre && height <= r.H {
				r = r.Centred(s.evenWidth(text, style, r.W, len(lines)), r.H)
			}
			s.Paragraph(r.Centred(r.W, max(min(height, r.H), style.Leading())), text, style, c, align)
			return
		}
	}
}

// evenWidth narrows a text of several lines for as long as it needs no more, so that no word is left alone on the last.
func (s *Sheet) evenWidth(text string, style Style, width float64, lines int) float64 {
	const step = 0.92
	longest := 0.0
	for word := range strings.FieldsSeq(text) {
		longest = max(longest, s.Width(word, style))
	}
	for lines > 1 && width*step > max(longest, style.Size()) && len(s.Wrap(text, style, width*step)) == lines {
		width *= step
	}
	return width
}

// Wrap breaks text into lines no wider than width: at its own line ends, at spaces, or inside a word that is longer
// than a line.
func (s *Sheet) Wrap(text string, style Style, width float64) (lines []string) {
	for paragraph := range strings.Lines(text) {
		if paragraph = strings.TrimRight(paragraph, "\r\n"); paragraph == "" {
			lines = append(lines, "")
		}
		lines = s.wrap(lines, paragraph, style, width)
	}
	return lines
}

func (s *Sheet) wrap(lines []string, text string, style Style, width float64) []string {
	for text != "" {
		head, tail := s.split(text, style, width)
		if space := strings.LastIndexByte(head, ' '); space > 0 && tail != "" && tail[0] != ' ' {
			head, tail = text[:space], text[space:]
		}
		lines, text = append(lines, head), strings.TrimLeft(tail, " ")
	}
	return lines
}

// split cuts text after the last character that fits, and never before the first.
func (s *Sheet) split(text string, style Style, width float64) (head, tail string) {
	const maxLineRunes = 400 // so that a long text is not measured whole for each of its lines
	if len(text) <= maxLineRunes && s.Width(text, style) <= width {
		return text, ""
	}
	runes := []rune(text)
	n := sort.Search(min(len(runes), maxLineRunes), func(n int) bool { return s.Width(string(runes[:n+1]), style) > width })
	n = min(max(n, 1), len(runes))
	for n > 1 && n < len(runes) && clings(runes[n]) {
		n--
	}
	return string(runes[:n]), string(runes[n:])
}
