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

// addSpray adds the water that each car's rear tyres throw up. It follows from the car's motion alone. Without
// flutter, which is for reduced motion, the plumes keep their shape.
func addSpray(m *mesh.Mesh, w *World, cars []Car, lens *mesh.Lens, rain, tick float64, flutter bool) {
	const fromMPS, fullMPS, lengthM, riseM, opacity = 4, 32, 7.5, 0.9, 0.5
	colour := w.Theme.Sheen().Mix(mesh.Hex(art.White), 0.55)
	for i := range cars {
		car := &cars[i]
		speed := car.Vel.Len()
		strength := math.Sqrt(rain) * art.Smoothstep(fromMPS, fullMPS, speed)
		if strength < faintest || car.Ghost || car.Traffic {
			continue
		}
		ground := w.GroundUnder(&car.Car)
		if strength *= clarity(lens, ground.Origin); strength < faintest {
			continue
		}
		back := car.Vel.Scale(-1 / speed)
		piece := m.Begin(w.SliceAt(car.Along).Standing())
		_, piece.Veiled = w.Decked(car.Along, game.CarLengthM)
		for k, on := range art.BothSides() {
			reachM := lengthM * strength
			if flutter {
				reachM *= 1 + 0.14*math.Sin(0.9*tick+float64(2*i+k)*2.4)
			}
			tyre := car.Pos.Add(geom.Vec{X: -0.4 * game.CarLengthM, Y: float64(on) * 0.42 * game.CarWidthM}.World(car.Nose()))
			at := func(share, asideM float64) mesh.V {
				return ground.Over(tyre.Along(back, share*reachM).Along(back.Right(), asideM)).Up(share * riseM)
			}
			m.Plume(colour.Faded(opacity*strength), at(0.12, 0), at(0, -0.25), at(0.55, -0.85), at(1, 0), at(0.55, 0.85), at(0, 0.25))
		}
	}
}
