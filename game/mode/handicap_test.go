package mode

import (
	"math"
	"testing"

	"ghostline/game"
	"ghostline/internal/geom"
)

func TestTheHandicapGoesByTheLeadOverTheLastPerson(t *testing.T) {
	r := must(NewRace(road(), 1, game.Options{Handicap: true}))
	for name, c := range map[string]struct {
		lastM  float64
		change func(last *game.Car, who *game.Entrant)
		want   float64
	}{
		"close behind":       {980, func(*game.Car, *game.Entrant) {}, 0},
		"further":            {910, func(*game.Car, *game.Entrant) {}, MaxHandicap / 2},
		"far":                {100, func(*game.Car, *game.Entrant) {}, MaxHandicap},
		"in the wall":        {800, func(c *game.Car, _ *game.Entrant) { c.Vel = geom.Vec{} }, MaxHandicap},
		"away from the keys": {100, func(c *game.Car, _ *game.Entrant) { c.Vel = geom.Vec{} }, 0},
		"left":               {800, func(c *game.Car, _ *game.Entrant) { c.Mode = game.Parked }, 0},
		"a bot":              {800, func(_ *game.Car, e *game.Entrant) { e.Bot = true }, 0},
	} {
		s, entrants := field(r, 1000, c.lastM), people(2)
		c.change(&s.Cars[1], &entrants[1])
		if got := Handicap(r, s, entrants, 0); math.Abs(got-c.want) > 0.001 || Handicap(r, s, entrants, 1) != 0 {
			t.Errorf("%s: the leader's handicap is %v", name, got)
		}
	}
}
