package race

import (
	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/client"
	"ghostline/net/wire"
)

const (
	pathTicks, pathEveryTicks = 75, 3
	// pathHoldTicks is how long the ghost's present input lasts. Held for longer, a key's full lock would draw a circle.
	pathHoldTicks = 8
	pathDriver    = "scripted:medium"
	// pathRangeM is how near a followed car a ghost must be for its path to be worth working out.
	pathRangeM = 80
)

// ghostPaths forecasts where the ghosts of testing mode will drive. Their predictor runs on the server alone, so a
// scripted driver stands in for it, through the same step.
type ghostPaths struct {
	paths [game.MaxCars][]game.Car // by the car that the ghost belongs to
	state game.State
}

// of returns a ghost's path, which is valid until the next call for that ghost.
func (p *ghostPaths) of(frame *client.Frame, ghost *wire.Ghost) []game.Car {
	pilot, err := driver.New(pathDriver, driver.Seat{Race: frame.Race})
	if err != nil || ghost.Of >= len(p.paths) || frame.Tick < float64(game.StartTick) {
		return nil
	}
	s, path := &p.state, p.paths[ghost.Of][:0]
	s.Tick = game.StartTick
	s.Grip = frame.Confirmed.Grip
	s.Cars = append(s.Cars[:0], ghost.Car)
	controls := []game.Control{ghost.Car.Hold()}
	for tick := 1; tick <= pathTicks; tick++ {
		if tick > pathHoldTicks {
			input, _ := pilot.Drive(s) // only an outside program can fail to drive
			controls[0] = game.Control{Input: input}
		}
		frame.Race.Step(s, controls)
		if tick%pathEveryTicks == 0 {
			path = append(path, s.Cars[0])
		}
	}
	p.paths[ghost.Of] = path
	return path
}
