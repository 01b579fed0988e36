package scene

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

const maxDrops = 220

// addRain adds streaks that fall across the view. Where each is follows from the tick, so they stop with the clock.
func addRain(m *mesh.Mesh, lens *mesh.Lens, spread geom.Vec, rain, tick float64) {
	const depthM, slant, fallsPerS = 10, 0.16, 1.5
	drops := int32(maxDrops * geom.Clamp(rain, 0, 1))
	if drops <= 0 {
		return
	}
	m.Begin(art.SignalLayer)
	m.Frame = lens.Facing(lens.Eye)
	half := spread.Scale(1.1 * depthM)
	for i := range drops {
		near := 0.6 + 0.6*art.Scatter(0, i, 0)
		fall, share := math.Modf(art.Scatter(0, i, 1) + math.Abs(tick)*game.TickSeconds*fallsPerS*near)
		y, lengthM := half.Y*(2*share-1), 0.6*near
		x := half.X*(2*art.Scatter(1, i, int32(fall))-1) - slant*y
		m.Flat(mesh.Hex(0xdce8f8).Faded(0.36*near),
			mesh.P(x+slant*lengthM, y-lengthM, depthM), mesh.P(x-0.013, y, depthM), mesh.P(x+0.013, y, depthM))
	}
}
