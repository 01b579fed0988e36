package room

import (
	"testing"

	"ghostline/game/driver"
	"ghostline/net/linksim"
	"ghostline/server/race"
)

func TestRivalsKeepTheirNamesAndDriversFromRoundToRound(t *testing.T) {
	t.Parallel()
	rival := func(name string, colour int, spec string) race.Rival {
		return race.Rival{Name: name, Colour: colour, NewDriver: func(seat driver.Seat) (driver.Driver, error) { return driver.New(spec, seat) }}
	}
	s := newStepper(t, func(c *Config) {
		c.Policy, c.Rounds, c.Bots = Solo(), 2, 2
		c.Rivals = []race.Rival{rival("Fast", 9, "scripted:hard"), rival("Slow", 0, "scripted:easy")}
	})
	player := s.join("a", "scripted:medium", linksim.Conditions{})
	for round := range 2 {
		result, grid := s.round(player)
		if result.Cars[0].Name != "Fast" || result.Cars[2].Name != "Slow" || round == 1 && grid[0].Name != "Slow" {
			t.Errorf("round %d went from %+v to %+v", round+1, grid, result.Cars)
		}
	}
	if fast, slow := player.standing("Fast"), player.standing("Slow"); fast.Colour != 9 || slow.Colour == player.standing("a").Colour {
		t.Errorf("the rivals have the colours %d and %d", fast.Colour, slow.Colour)
	}
}
