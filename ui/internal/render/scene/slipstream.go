package scene

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// addSlipstream adds the air that streams past the followed car in another's wake.
// Each streak's place follows from the tick.
func addSlipstream(m *mesh.Mesh, w *World, car *game.Car, tick float64) {
	const (
		streaks, passesPerS     = 10, 2.4
		fromM, toM              = 9.0, -5.0 // ahead of the car
		lengthM, halfM, opacity = 3.6, 0.06, 0.7
	)
	if car.Slipstream == 0 || car.Vel.Len() < crawlMPS {
		return
	}
	ground := w.GroundUnder(car)
	place := flight{along: car.Along}
	place.begin(m, w).LeadM = game.CarLengthM / 2
	m.Frame = mesh.Resting(ground, car.Vel.Scale(1/car.Vel.Len()))
	for i := range int32(streaks) {
		pass, share := math.Modf(float64(i)/streaks + math.Abs(tick)*game.TickSeconds*passesPerS)
		side, outM := float64(i%2*2-1), 1.1+0.5*art.Scatter(2, i, int32(pass))
		heightM := 0.3 + art.Scatter(3, i, int32(pass))
		// The air parts round the car.
		at := func(x, y float64) mesh.V {
			return mesh.P(x, side*outM*(1-0.45*art.Smoothstep(noseM, fromM, x))+y, heightM)
		}
		head := geom.Lerp(fromM-lengthM, toM, share)
		corners := [4]mesh.V{at(head, -halfM), at(head, halfM), at(head+lengthM, halfM), at(head+lengthM, -halfM)}
		m.Streak(mesh.Hex(0xe4f6ff), corners, opacity*car.Slipstream*math.Sin(math.Pi*share), 0)
	}
}
