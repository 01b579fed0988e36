package paint

import "image/color"

// Colour is 0xRRGGBBAA, not premultiplied.
type Colour uint32

// The palette.
const (
	Ink    Colour = 0x0b111cff // wells, and text on a bright fill
	Panel  Colour = 0x161f30ff
	Glass  Colour = 0x0b111cd8 // behind text that floats over the race
	Raised Colour = 0x243047ff
	Hover  Colour = 0x34435fff
	Faint  Colour = 0x7686a1ff
	Muted  Colour = 0xa3b1c7ff
	Bright Colour = 0xf4f7fbff
	Accent Colour = 0x5ef2c8ff
	Amber  Colour = 0xffc857ff
	Danger Colour = 0xff7a70ff
)

// RGBA returns the premultiplied channels, as the standard library wants them.
func (c Colour) RGBA() (r, g, b, a uint32) {
	return color.NRGBA{R: uint8(c >> 24), G: uint8(c >> 16), B: uint8(c >> 8), A: uint8(c)}.RGBA()
}

// Alpha returns c with another opacity, from 0 to 1.
func (c Colour) Alpha(opacity float64) Colour { return c&^0xff | Colour(opacity*0xff) }

// Style is a step of the type scale.
type Style uint8

// The type scale, smallest first.
const (
	Caption Style = iota // short labels in capitals
	Small
	Body
	Strong
	Heading
	Large // running text, read from an arm's length
	Lead  // a question
	Title
	Figure
	Banner
	styleCount
)

type weight uint8

const (
	medium weight = iota
	bold
	display
	weightCount
)

// Size returns the height of the style's em square.
func (s Style) Size() float64 {
	return [styleCount]float64{Caption: 13, Small: 15, Body: 17, Strong: 17, Heading: 22, Large: 23, Lead: 32, Title: 34, Figure: 54, Banner: 68}[s]
}

// CapHeight returns the height of a capital. A line is centred on its capitals.
func (s Style) CapHeight() float64 { return s.Size() * 0.727 }

// Leading returns the distance between two lines.
func (s Style) Leading() float64 { return s.Size() * 1.4 }

func (s Style) weight() weight {
	return [styleCount]weight{Caption: bold, Strong: bold, Heading: bold, Lead: bold, Title: display, Figure: display, Banner: display}[s]
}

// Align is where a line sits in its area: the share of the spare width that is left of it.
type Align float64

// The alignments.
const (
	Left   Align = 0
	Centre Align = 0.5
	Right  Align = 1
)
