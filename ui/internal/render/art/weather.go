package art

import (
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/mesh"
)

// clearM is how far from the followed car the haze begins.
const clearM = 55.0

const (
	rainHaze, rainHazeShare = 0x8e9aa8, 0.7 // the colour of the distance in a downpour, and how much nearer it comes
	wetAsphalt              = 0x3c4658
)

// InRain returns the theme under so much rain: a flat, grey light, and a dark road.
func (t *Theme) InRain(rain float64) Theme {
	wet := *t
	if rain > 0 {
		wet.rain = min(rain, 1)
		wet.Light.Sun = t.Light.Sun.Mix(mesh.Hex(0xb4bece), wet.rain)
		wet.Light.Shade = t.Light.Shade.Mix(mesh.Hex(0x76829c), wet.rain)
		wet.Light.Shadow = t.Light.Shadow.Faded(1 - 0.7*wet.rain)
	}
	return wet
}

// Asphalt returns the road's colour in this weather.
func (t *Theme) Asphalt() mesh.Colour {
	return mesh.Hex(t.Surfaces[tracks.Asphalt]).Mix(mesh.Hex(wetAsphalt), t.rain)
}

// HazeRound returns the haze for a camera that sees so far from its focus.
func (t *Theme) HazeRound(centre geom.Vec, radiusM float64) mesh.Haze {
	// A spectator, who sees farther, is there to see clearly.
	from := (clearM + max(radiusM-SightM, 0)) * (1 - rainHazeShare*t.rain)
	return mesh.Haze{Colour: mesh.Hex(t.haze).Mix(mesh.Hex(rainHaze), t.rain), Centre: centre, FromM: from, FullM: radiusM}
}
