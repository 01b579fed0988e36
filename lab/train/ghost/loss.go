package ghost

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
)

// The horizons, in decisions: 0.3, 0.6 and 3 s.
const (
	shortSteps, mediumSteps, longSteps = 3, 6, 30
)

// loss weighs the mean distance from the real car over each horizon. The long one comes with penalties.
type loss struct {
	short, medium, long float64
	// feedback is the first of the car's values by which a decision is traced back to the errors before it. Over a long
	// drive the slopes would grow without all of them. Over a short one only the last few have time to matter.
	feedback int
}

// Errors grow with time, and so does the noise in their slopes. The early ones weigh far more, or they would drown.
func longLoss() loss  { return loss{long: 0.35, feedback: valueX} }
func shortLoss() loss { return loss{short: 10, medium: 3, feedback: valueSpin} }

const (
	smoothM     = 0.002 // below this, a distance counts as its square, which has a slope at zero
	leadWeight  = 0.12  // of a metre ahead of the driver, on top of its distance: a ghost must not gain time
	wallRoomM   = 2.6   // from the middle of the car
	wallWeight  = 6.0
	rivalWeight = 4.0
	// The room that a rival needs, from middle to middle.
	rivalLengthM, rivalWidthM = 6.0, 2.6
)

// slope returns the loss's slope by the ghost's position, after so many decisions of a window.
func (l loss) slope(w *window, step int, ghost *game.Car) geom.Vec {
	driven, world := w.car(step), w.world(step)
	miss := ghost.Pos.Sub(driven.Pos)
	away := miss.Scale(1 / math.Hypot(miss.Len(), smoothM))

	race := w.race.Race
	spot := race.Spot(ghost)
	slope := away.Along(geom.Dir(driven.Heading-driven.Slip()), leadWeight)
	// Only what the driver did not do is held against the ghost.
	if spot.WallM < wallRoomM {
		slope = slope.Along(spot.ToWall, wallWeight*geom.Clamp(min(wallRoomM, race.Spot(driven).WallM+0.3)-spot.WallM, 0, 1))
	}
	for i := range world.Cars {
		if rival := &world.Cars[i]; i != w.index && !rival.Intangible() && math.Abs(race.Course.Gap(rival.Along, ghost.Along)) < 2*rivalLengthM {
			near, towards := nearness(ghost, rival)
			allowed, _ := nearness(driven, rival)
			slope = slope.Along(towards, rivalWeight*geom.Clamp(4*(near-allowed), 0, 1))
		}
	}

	slope = slope.Scale(l.long / longSteps)
	if step <= mediumSteps {
		slope = slope.Along(away, l.medium/mediumSteps)
	}
	if step <= shortSteps {
		slope = slope.Along(away, l.short/shortSteps)
	}
	return slope
}

// nearness is 0 outside an ellipse round a rival and 1 at its middle. It also returns the way in.
func nearness(car, rival *game.Car) (float64, geom.Vec) {
	nose := rival.Nose()
	apart := rival.Pos.Sub(car.Pos).Local(nose)
	scaled := geom.Vec{X: apart.X / rivalLengthM, Y: apart.Y / rivalWidthM}
	distance := scaled.Len() + 1e-9
	return max(1-distance, 0), geom.Vec{X: scaled.X / distance / 2, Y: scaled.Y / distance}.World(nose)
}
