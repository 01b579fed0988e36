package hud

import (
	"image/color"
	"strconv"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/render/art"
)

// BadgeRadius is the smallest radius at which a badge holds two digits.
const BadgeRadius = 9

// Number returns the number on a car of this colour. The two always go together, so either tells the car.
func Number(colour int) int { return colour%game.Colours + 1 }

// Badge draws a car's number on a disc of its colour. The rim reaches one unit beyond the radius.
func Badge(s *paint.Sheet, at geom.Vec, radius float64, colour int) {
	fill, style := art.CarColour(colour), paint.Caption
	for _, larger := range [...]paint.Style{paint.Strong, paint.Heading} {
		if radius >= larger.CapHeight() {
			style = larger
		}
	}
	s.Swatch(at, radius, fill)
	s.Text(paint.Around(at, 4*radius, 2*radius), strconv.Itoa(Number(colour)), style, inkOn(fill), paint.Centre)
}

// inkOn returns whichever of dark and light text stands out more from a fill.
func inkOn(fill color.RGBA) paint.Colour {
	const evenLuminance = 0.33 // where both are as easy to read
	linear := func(channel uint8) float64 { return float64(channel) * float64(channel) / (0xff * 0xff) }
	if 0.2126*linear(fill.R)+0.7152*linear(fill.G)+0.0722*linear(fill.B) > evenLuminance {
		return paint.Ink
	}
	return paint.Bright
}
