package spg

import (
	"slices"

	"ghostline/game"
)

// Standing is what the thesis's rules engine predicts of a car.
type Standing struct {
	Laps int // completed
	Rank int // 1 is the leader
}

// StandingOf returns a car's standing in a race.
func StandingOf(race *game.Race, s *game.State, car int) Standing {
	return Standing{race.LapsDone(&s.Cars[car]), 1 + slices.Index(race.Rank(s, nil), car)}
}

// Standing is the rules engine: it returns the standing of the ghost, were it in its car's place among the others.
// Laps and rank follow from where cars are, so the race's own rules give them, and no second model can disagree
// with the first.
func (g *Ghost) Standing(world *game.State) Standing {
	s := world.Clone()
	s.Cars[g.Of] = *g.Car()
	return StandingOf(g.subject.Race, s, g.Of)
}
