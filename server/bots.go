package server

import (
	"fmt"
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
)

// Starter is one car of a grid.
type Starter struct {
	game.Entrant
	// Persona is the grid slot whose skill and habits a bot has, wherever it starts. It is below the number of cars.
	Persona int
}

// botStarters names as many bots as the players leave room for, and gives them the colours that are left. A bot is
// named for the number on its car.
func botStarters(count int, players []game.Entrant) []Starter {
	var bots []Starter
	for colour := 0; len(bots) < min(count, game.MaxCars-len(players)); colour++ {
		if !slices.ContainsFunc(players, func(p game.Entrant) bool { return p.Colour == colour }) {
			bots = append(bots, Starter{game.Entrant{Name: fmt.Sprintf("Bot %d", colour+1), Colour: colour, Bot: true}, len(bots)})
		}
	}
	return bots
}

// newBot returns the driver of a car, with the character that the seed gives to the seat's.
func newBot(spec string, seat driver.Seat, car int) (driver.Driver, error) {
	d, err := driver.New(spec, seat)
	if err != nil || car == seat.Car {
		return d, err
	}
	return &movedBot{Driver: d, persona: seat.Car, car: car}, nil
}

// movedBot drives another car than its seat's. A driver's character is drawn from the number of its car, so it is
// shown a race in which the two cars have swapped numbers.
type movedBot struct {
	driver.Driver
	persona, car int
	seen         game.State
}

func (b *movedBot) Drive(s *game.State) (game.Input, error) {
	b.seen.CopyFrom(s)
	b.seen.Cars[b.persona], b.seen.Cars[b.car] = s.Cars[b.car], s.Cars[b.persona]
	return b.Driver.Drive(&b.seen)
}

// Bot is all that is needed to build a bot's driver, here or on another machine.
type Bot struct {
	Spec      string // see driver.New; it may name a file or a program of the host's
	Persona   int    // the driver.Seat's Car; see Starter
	Seed      uint64
	LimitsMPS []float64
}

// Bot returns how a car's driver is made, or false if the car is a player's.
func (h *Heat) Bot(car int) (Bot, bool) {
	bot := h.recipe
	bot.Persona = h.personas[car]
	return bot, h.Entrants[car].Bot
}

// Lend says whether a bot's car is driven from outside for now. While it is, its own driver is not asked, and its
// inputs come through Feeds and Fill, as a player's do.
func (h *Heat) Lend(car int, lent bool) { h.lent[car] = lent }
