package race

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

// NameBots names as many bots as the players leave room for, and gives them the colours that are left. A bot is
// named for the number on its car.
func NameBots(count int, players []game.Entrant) []Starter {
	var bots []Starter
	for colour := 0; len(bots) < min(count, game.MaxCars-len(players)); colour++ {
		if !slices.ContainsFunc(players, func(p game.Entrant) bool { return p.Colour == colour }) {
			bots = append(bots, Starter{game.Entrant{Name: fmt.Sprintf("Bot %d", colour+1), Colour: colour, Bot: true}, len(bots)})
		}
	}
	return bots
}

// Rival is a bot with a name and a driver of its own.
type Rival struct {
	Name      string
	Colour    int
	NewDriver func(driver.Seat) (driver.Driver, error)
}

// NameRivals is NameBots, but the first bots are the settings' rivals.
func (s *Settings) NameRivals(count int, players []game.Entrant) []Starter {
	bots := NameBots(count, players)
	for i, rival := range s.Rivals[:min(len(s.Rivals), len(bots))] {
		bots[i].Name, bots[i].Colour = rival.Name, rival.Colour
	}
	return bots
}

// newBot returns the driver of a car, with the character that the seed gives to the seat's.
func (s *Settings) newBot(seat driver.Seat, car int) (d driver.Driver, err error) {
	if seat.Car < len(s.Rivals) {
		d, err = s.Rivals[seat.Car].NewDriver(seat)
	} else {
		d, err = driver.New(s.Driver, seat)
	}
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

// startBot returns a new driver for a bot's car.
func (s *Simulation) startBot(car int, live bool, cancel <-chan struct{}) (driver.Driver, error) {
	seat := driver.Seat{
		Race: s.Race, Car: s.Grid[car].Persona, Seed: s.settings.Seed, Live: live, Cancel: cancel, LimitsMPS: s.settings.LimitsMPS,
	}
	if s.escort != nil {
		seat.Limit = func() float64 { return s.escort.limitsMPS[car] }
	}
	return s.settings.newBot(seat, car)
}

// HandOver stops asking a bot's own driver. Its inputs then come from the network, as a player's do.
func (s *Simulation) HandOver(car int) { s.lent[car] = true }

// HandedOver reports whether a bot is driven from outside.
func (s *Simulation) HandedOver(car int) bool { return s.lent[car] }

// takeBack undoes HandOver, with a new driver. The old one remembers where the car was: half a lap on, it would take
// that for being stuck, and ask for a rescue.
func (s *Simulation) takeBack(car int) {
	if !s.lent[car] {
		return
	}
	s.lent[car] = false
	if d, err := s.startBot(car, true, nil); err == nil {
		_ = s.bots[car].Close() // a built-in driver holds nothing
		s.bots[car] = d
	}
}
