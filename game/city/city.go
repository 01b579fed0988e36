// Package city is traffic in a generated city: cars that drive by rules, through inputs to the game's own step, and
// junctions that queue them and run the lights. A config gives the same run on every CPU. The package knows nothing
// of clocks or drawing, and a City is for one goroutine at a time.
package city

import (
	"errors"
	"math/rand/v2"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks/streets"
)

// City is a plan with its traffic.
type City struct {
	config Config
	net    *network
	ground game.Ground
	style  style
	rng    *rand.Rand

	state    game.State
	controls []game.Control
	drivers  []driver
	player   *player // or nil
	grid     grid
	tally    tally

	// Memory for one decision at a time.
	router  router
	planner planner
	view    view
	near    []*body
}

// New returns a city with its cars standing in their lanes.
func New(config Config) (*City, error) {
	const stream = 0x7aff1c
	plan, err := config.layOut()
	if err != nil {
		return nil, err
	}
	cars := config.Cars
	if config.Player {
		cars++
	}
	grip := geom.Lerp(1, wettestGrip, config.Rain)
	c := &City{
		config: config, net: newNetwork(plan), ground: newGround(plan), style: styleFor(grip), grid: newGrid(plan),
		rng:   rand.New(rand.NewPCG(config.Seed, stream)),
		state: game.State{Grip: grip, Cars: make([]game.Car, cars)}, controls: make([]game.Control, cars),
		drivers: make([]driver, config.Cars),
	}
	if len(c.net.doors) == 0 {
		return nil, errors.New("this city has no addresses; choose another seed")
	}
	c.populate()
	return c, nil
}

// populate stands the player at an address, and spreads the traffic evenly over the rest of the lanes.
func (c *City) populate() {
	const spacingM = 20
	var start place
	first := len(c.state.Cars) - len(c.drivers)
	if c.config.Player {
		c.player, start = &player{body: body{car: &c.state.Cars[0], stray: true}}, c.net.doors[c.rng.IntN(len(c.net.doors))]
		c.put(&c.player.body, start)
	}
	var spots []place
	for _, l := range c.net.lanes {
		for alongM := l.lengthM - spacingM; alongM > queueSpaceM && l != start.lane; alongM -= spacingM {
			if l.pieces[l.pieceAt(alongM)].radiusM == 0 {
				spots = append(spots, place{l, alongM})
			}
		}
	}
	for i, k := range c.rng.Perm(len(spots))[:len(c.drivers)] {
		d := &c.drivers[i]
		d.car, d.control = &c.state.Cars[first+i], &c.controls[first+i]
		c.put(&d.body, spots[k])
		c.enter(d, spots[k])
	}
}

// Step advances the city by a tick. The input drives car 0 if there is a player; its Rescue puts that car in a lane.
func (c *City) Step(in game.Input) {
	if c.player != nil {
		c.obey(c.player, in)
	}
	turn := int(c.state.Tick % decideEvery)
	for i := turn; i < len(c.net.junctions); i += decideEvery {
		c.control(c.net.junctions[i])
	}
	for i := turn; i < len(c.drivers); i += decideEvery {
		c.decide(&c.drivers[i])
	}
	game.Roam(c.ground, game.Classic, &c.state, c.controls)
}

// State returns the cars, the player's first. It is the city's own, and changes with each step.
func (c *City) State() *game.State { return &c.state }

// Spot returns the ground under a car.
func (c *City) Spot(car *game.Car) game.Spot { return c.ground.Spot(car.Pos, car.Along) }

// Plan returns the city's streets.
func (c *City) Plan() *streets.Plan { return c.net.plan }
