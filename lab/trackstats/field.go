package trackstats

import (
	"fmt"

	"ghostline/game"
	"ghostline/game/driver"
)

// The size of the sample. Estimates and classes are fitted to it, so a change here needs them fitted again.
const (
	Grids = 4
	Cars  = 8
	laps  = 3
)

// driverType is one of the four kinds of bot. None uses a model, so the races do not depend on a runtime.
type driverType uint8

const (
	ace    driverType = iota // scripted, at the limit
	steady                   // scripted, with pace in hand
	tidy                     // a skilled simulated person with a pad
	wild                     // a careless simulated person with keys
)

// gridOrder returns who starts where. Over the four grids, every type starts once from every slot.
func gridOrder(grid int) [Cars]driverType {
	return [Grids][Cars]driverType{
		{ace, steady, tidy, wild, ace, steady, tidy, wild},
		{wild, tidy, steady, ace, wild, tidy, steady, ace},
		{steady, wild, ace, tidy, steady, wild, ace, tidy},
		{tidy, ace, wild, steady, tidy, ace, wild, steady},
	}[grid]
}

func (t driverType) seat(seat driver.Seat) (driver.Driver, error) {
	switch t {
	case ace:
		return driver.New("scripted:hard", seat)
	case steady:
		return driver.New("scripted:medium", seat)
	case tidy:
		return driver.NewHuman(driver.Human{
			ReactionS: 0.16, Foresight: 0.85, Pace: 0.96, TopMPS: 43, LineShare: 0.85, EarlyS: 0.05, TurnInS: 0.02,
			WanderM: 0.6, PressS: 0.08, Sloppiness: 0.2, MistakeS: 60,
		}, seat), nil
	}
	return driver.NewHuman(driver.Human{
		Keys: true, ReactionS: 0.25, Foresight: 0.7, Pace: 0.92, TopMPS: 39, LineShare: 0.5, EarlyS: 0.1, TurnInS: 0.05,
		WanderM: 1.2, PressS: 0.11, Sloppiness: 0.7, MistakeS: 22,
	}, seat), nil
}

// entrants names a grid's cars. A name keeps its colour from race to race.
func entrants(grid int) []game.Entrant {
	const types = Cars / 2
	var list []game.Entrant
	for slot, t := range gridOrder(grid) {
		name := fmt.Sprintf("%s %d", [types]string{"Ace", "Steady", "Tidy", "Wild"}[t], slot/types+1)
		list = append(list, game.Entrant{Name: name, Colour: int(t) + slot/types*types, Bot: true})
	}
	return list
}
