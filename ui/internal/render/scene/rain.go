package scene

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/mesh"
)

const (
	rainHaze, rainHazeShare = 0x8e9aa8, 0.7 // the colour of the distance in a downpour, and how much nearer it comes
	wetAsphalt              = 0x3c4658
	maxDrops                = 220
)

// inRain returns the theme under so much rain: a flat, grey light, and a dark road.
func (t *theme) inRain(rain float64) theme {
	wet := *t
	if rain > 0 {
		wet.rain = min(rain, 1)
		wet.light.Sun = t.light.Sun.Mix(mesh.Hex(0xb4bece), wet.rain)
		wet.light.Shade = t.light.Shade.Mix(mesh.Hex(0x76829c), wet.rain)
		wet.light.Shadow = t.light.Shadow.Faded(1 - 0.7*wet.rain)
	}
	return wet
}

func (t *theme) asphalt() mesh.Colour {
	return mesh.Hex(t.surfaces[tracks.Asphalt]).Mix(mesh.Hex(wetAsphalt), t.rain)
}

// addRain adds streaks that fall across the view. Where each is follows from the tick, so they stop with the clock.
func addRain(m *mesh.Mesh, lens *mesh.Lens, spread geom.Vec, rain, tick float64) {
	const depthM, slant, fallsPerS = 10, 0.16, 1.5
	drops := int32(maxDrops * geom.Clamp(rain, 0, 1))
	if drops <= 0 {
		return
	}
	m.Begin(signalLayer)
	m.Frame = lens.Facing(lens.Eye)
	half := spread.Scale(1.1 * depthM)
	for i := range drops {
		near := 0.6 + 0.6*scatter(0, i, 0)
		fall, share := math.Modf(scatter(0, i, 1) + math.Abs(tick)*game.TickSeconds*fallsPerS*near)
		y, lengthM := half.Y*(2*share-1), 0.6*near
		x := half.X*(2*scatter(1, i, int32(fall))-1) - slant*y
		m.Flat(mesh.Hex(0xdce8f8).Faded(0.36*near),
			mesh.P(x+slant*lengthM, y-lengthM, depthM), mesh.P(x-0.013, y, depthM), mesh.P(x+0.013, y, depthM))
	}
}
