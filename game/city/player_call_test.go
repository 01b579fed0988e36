package city

import (
	"slices"
	"testing"

	"ghostline/game"
)

func TestALonePlayerAtARedLightGetsGreen(t *testing.T) {
	c, err := New(Config{Seed: 1, Player: true})
	if err != nil {
		t.Fatal(err)
	}
	i := slices.IndexFunc(c.Lights(nil), func(l Light) bool { return l.Signal == Red })
	light := c.Lights(nil)[i]
	c.State().Cars[0] = game.Car{Pos: light.Pos.Along(light.Way.Dir(), -4), Heading: light.Way.Heading()}
	for range game.Ticks(5) {
		c.Step(game.Input{})
	}
	if signal := c.Lights(nil)[i].Signal; signal != Green {
		t.Errorf("after 5 s the light shows %d", signal)
	}
}
