package room

import (
	"cmp"
	"slices"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/server/migration"
	"ghostline/server/race"
	"ghostline/server/room/roster"
)

const fastestLapPoints = 1

// championship keeps the score over a series of races. It knows nothing of connections.
type championship migration.Championship

func newChampionship(tracks []string, seed uint64, bots []race.Starter) *championship {
	c := &championship{Tracks: tracks, Seed: seed}
	for _, bot := range bots {
		c.Table = append(c.Table, migration.Standing{Starter: bot})
	}
	return c
}

func (c *championship) running() bool { return c != nil && c.Raced < len(c.Tracks) }

// lists reports whether a player has a line in the table.
func (c *championship) lists(id wire.PlayerID) bool {
	return c != nil && slices.ContainsFunc(c.Table, func(who migration.Standing) bool { return who.Player == id })
}

// botColours returns the colours that the bots keep while the championship runs.
func (c *championship) botColours() (colours []int) {
	if c.running() {
		for _, who := range c.Table {
			if who.Bot {
				colours = append(colours, who.Colour)
			}
		}
	}
	return colours
}

// lineUp returns the next round's grid for these players, on a track with so many places. It is the table upside down,
// so that whoever leads has the most to overtake.
func (c *championship) lineUp(players []entry, places int) []entry {
	c.Table = slices.DeleteFunc(c.Table, func(who migration.Standing) bool { return !who.Bot && slices.Max(append([]int{0}, who.Places...)) == 0 })
	entries := map[int]entry{} // by line of the table
	var colours []int
	for _, e := range players {
		i := slices.IndexFunc(c.Table, func(who migration.Standing) bool { return !who.Bot && who.Player == e.owner.ID && who.Seat == e.seat })
		if i < 0 {
			i = len(c.Table)
			c.Table = append(c.Table, migration.Standing{Player: e.owner.ID, Seat: e.seat, Places: make([]int, c.Raced)})
		}
		c.Table[i].Starter = e.Starter
		entries[i] = e
		colours = append(colours, e.Colour)
	}
	c.Grid = nil
	for i, who := range c.Table {
		// Bots give way to players, the last of them first.
		if _, plays := entries[i]; plays || who.Bot && who.Persona < places-len(players) {
			c.Grid = append(c.Grid, i)
		}
	}
	if c.Raced > 0 {
		slices.Reverse(c.Grid)
	}
	c.repaintBots(colours)
	var grid []entry
	for _, i := range c.Grid {
		grid = append(grid, cmp.Or(entries[i], entry{Starter: c.Table[i].Starter}))
	}
	return grid
}

// repaintBots gives another colour to a bot whose own was taken while the grid had none to spare.
func (c *championship) repaintBots(taken []int) {
	var clashing []*migration.Standing
	for _, i := range c.Grid {
		who := &c.Table[i]
		if who.Bot && slices.Contains(taken, who.Colour) {
			clashing = append(clashing, who)
		}
		taken = append(taken, who.Colour)
	}
	for _, who := range clashing {
		who.Colour = roster.FreeColour(who.Colour, 1, taken)
		taken = append(taken, who.Colour)
	}
}

// score adds the running round's result.
func (c *championship) score(result *game.Result, left func(car int) bool) {
	for i := range c.Table {
		who := &c.Table[i]
		who.Gained, who.Places = 0, append(who.Places, 0)
	}
	var fastest *game.CarResult
	for i, car := range result.Cars {
		if !scores(car, left) {
			continue
		}
		who := &c.Table[c.Grid[car.Car]]
		who.Gained, who.Places[c.Raced] = game.PointsFor(car.Position), car.Position
		if car.BestLapS > 0 && (fastest == nil || car.BestLapS < fastest.BestLapS) {
			fastest = &result.Cars[i]
		}
	}
	if fastest != nil {
		c.Table[c.Grid[fastest.Car]].Gained += fastestLapPoints
	}
	for i, who := range c.Table {
		c.Table[i].Points += who.Gained
	}
	c.Raced++
	slices.SortStableFunc(c.Table, compareStandings)
}

// compareStandings orders by points, then by most wins, most second places and so on, and then by the newest round
// in which the two differed.
func compareStandings(a, b migration.Standing) int {
	newestFirst := func(who migration.Standing) (places []int) {
		for _, place := range slices.Backward(who.Places) {
			places = append(places, cmp.Or(place, game.MaxCars+1))
		}
		return places
	}
	ofA, ofB := newestFirst(a), newestFirst(b)
	return cmp.Or(
		cmp.Compare(b.Points, a.Points),
		slices.Compare(slices.Sorted(slices.Values(ofA)), slices.Sorted(slices.Values(ofB))),
		slices.Compare(ofA, ofB),
	)
}

// view returns the championship as its players see it, or nil.
func (c *championship) view(players *roster.Roster) *wire.Championship {
	if c == nil {
		return nil
	}
	view := &wire.Championship{Tracks: c.Tracks, Raced: c.Raced}
	for _, who := range c.Table {
		line := wire.Standing{
			Profile: wire.Profile{Name: who.Name, Colour: who.Colour}, Bot: who.Bot, Points: who.Points, Gained: who.Gained, Places: who.Places,
		}
		if p := players.Find(who.Player); p != nil && who.Seat < p.Seats {
			line.Player = p.ID
		}
		view.Standings = append(view.Standings, line)
	}
	return view
}

// save returns the championship as a backup keeps it, during a round of so many cars, or nil.
func (c *championship) save(cars int) *migration.Championship {
	if c == nil {
		return nil
	}
	saved := migration.Championship(*c)
	saved.Grid = c.Grid[:cars]
	return &saved
}
