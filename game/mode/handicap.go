package mode

import (
	"slices"

	"ghostline/game"
	"ghostline/internal/geom"
)

const (
	// A car's handicap grows with its lead, from nothing at freeLeadM to MaxHandicap at fullLeadM. So it never hands
	// anyone a place: whoever has caught up must still pass.
	freeLeadM, fullLeadM = 30, 150
	// MaxHandicap is the largest share of its speed that a car loses.
	MaxHandicap = 0.4

	// Nobody is slowed for a car that stands still, or crawls, more than abandonedM behind.
	abandonedM, standingMPS = 300, 2
)

// Handicapped reports whether a race slows its leaders. In a hot-lap round a lead on the road means nothing.
func Handicapped(o game.Options) bool { return o.Handicap && o.Mode != game.HotLap }

// Handicap returns the share of its speed that a car must give up for its lead over the last person who is racing, or
// in a race of bots over the last of those.
func Handicap(r *game.Race, s *game.State, entrants []game.Entrant, car int) float64 {
	if !Handicapped(r.Options) || s.Cars[car].Finished() {
		return 0
	}
	hasPeople := slices.ContainsFunc(entrants, func(e game.Entrant) bool { return !e.Bot })
	ownM, mostM := r.ProgressM(&s.Cars[car]), 0.0
	for i := range s.Cars {
		behind := &s.Cars[i]
		if hasPeople && entrants[i].Bot || behind.Finished() || behind.Mode == game.Parked {
			continue
		}
		if leadM := ownM - r.ProgressM(behind); leadM < abandonedM || behind.Vel.Len() > standingMPS {
			mostM = max(mostM, leadM)
		}
	}
	return float64(MaxHandicap * geom.Clamp((mostM-freeLeadM)/(fullLeadM-freeLeadM), 0, 1))
}
