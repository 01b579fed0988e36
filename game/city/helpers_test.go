package city

import (
	"testing"

	"ghostline/game"
	"ghostline/internal/geom"
)

func newCity(t testing.TB, config Config) *City {
	t.Helper()
	c, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// idle runs a city with no pedal down in the player's car, and calls each check after every tick.
func (c *City) idle(seconds float64, checks ...func()) {
	for range game.Ticks(seconds) {
		c.Step(game.Input{})
		for _, check := range checks {
			check()
		}
	}
}

// park stands the player's car somewhere, once that is clear of traffic.
func (c *City) park(pos geom.Vec, heading float64) {
	for len(c.grid.within(nil, around(pos, 16), c.player.car)) > 0 {
		c.Step(game.Input{})
	}
	car := c.player.car
	car.Pos, car.Heading, car.Vel, car.Spin = pos, heading, geom.Vec{}, 0
}

// leave takes the player out of everybody's way, to a corner of the pavement at the city's edge.
func (c *City) leave() {
	for cell, tile := range c.Plan().Tiles() {
		if tile.Road() {
			c.player.car.Pos, c.player.car.Vel = cell.Middle().Add(geom.Vec{X: -6, Y: -6}), geom.Vec{}
			c.player.car.Heading, c.player.car.Spin = 0, 0
			return
		}
	}
}

// requireFlow fails unless, from now on, every car goes through a junction and nothing touches.
func (c *City) requireFlow(t *testing.T, seconds float64) {
	t.Helper()
	before, crossed := c.Stats(), make([]bool, len(c.drivers))
	c.idle(seconds, func() {
		for i := range c.drivers {
			crossed[i] = crossed[i] || c.drivers[i].admitted && !c.drivers[i].inLane()
		}
	})
	for i := range c.drivers {
		if d := &c.drivers[i]; !crossed[i] || d.stray {
			t.Errorf("car %d is stuck at %v; astray: %v", i, d.car.Pos, d.stray)
		}
	}
	if after := c.Stats(); after.Collisions > before.Collisions || after.WallHits > before.WallHits || after.Trips == before.Trips {
		t.Errorf("from %+v to %+v", before, after)
	}
}
