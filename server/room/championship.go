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

// pointsFor returns what a place is worth. Nearly every place scores, so that the back of the field is worth a fight.
func pointsFor(place int) int {
	return [game.MaxCars]int{25, 20, 16, 13, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0}[place-1]
}

// championship keeps the score over a series of races. It knows nothing of connections.
type championship struct {
	tracks []string
	seed   uint64 // of every round, so that the bots keep their skills
	raced  int
	table  []*standing // the leader first
	grid   []*standing // of the running round, by car
}

// identity is what stays the same about a player who leaves and comes back.
type identity struct {
	player wire.PlayerID
	seat   int
}

// standing is one line of the table.
type standing struct {
	race.Starter
	identity       identity // a player's
	points, gained int
	places         []int // by round; 0 for none
}

func newChampionship(tracks []string, seed uint64, bots []race.Starter) *championship {
	c := &championship{tracks: tracks, seed: seed}
	for _, bot := range bots {
		c.table = append(c.table, &standing{Starter: bot})
	}
	return c
}

func (c *championship) running() bool { return c != nil && c.raced < len(c.tracks) }

// lists reports whether a player has a line in the table.
func (c *championship) lists(id wire.PlayerID) bool {
	return c != nil && slices.ContainsFunc(c.table, func(who *standing) bool { return who.identity.player == id })
}

// botColours returns the colours that the bots keep while the championship runs.
func (c *championship) botColours() (colours []int) {
	if c.running() {
		for _, who := range c.table {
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
	c.table = slices.DeleteFunc(c.table, func(who *standing) bool { return !who.Bot && slices.Max(append([]int{0}, who.places...)) == 0 })
	entries := map[*standing]entry{}
	var colours []int
	for _, e := range players {
		i := slices.IndexFunc(c.table, func(who *standing) bool { return !who.Bot && who.identity == e.identity })
		if i < 0 {
			i = len(c.table)
			c.table = append(c.table, &standing{identity: e.identity, places: make([]int, c.raced)})
		}
		c.table[i].Starter = e.Starter
		entries[c.table[i]] = e
		colours = append(colours, e.Colour)
	}
	c.grid = nil
	for _, who := range c.table {
		// Bots give way to players, the last of them first.
		if _, plays := entries[who]; plays || who.Bot && who.Persona < places-len(players) {
			c.grid = append(c.grid, who)
		}
	}
	if c.raced > 0 {
		slices.Reverse(c.grid)
	}
	c.repaintBots(colours)
	var grid []entry
	for _, who := range c.grid {
		grid = append(grid, cmp.Or(entries[who], entry{Starter: who.Starter}))
	}
	return grid
}

// repaintBots gives another colour to a bot whose own was taken while the grid had none to spare.
func (c *championship) repaintBots(taken []int) {
	var clashing []*standing
	for _, who := range c.grid {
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

// score adds the running round's result. A car still on its way at the end scores where it stood, unless its driver
// had left.
func (c *championship) score(result *game.Result, left func(car int) bool) {
	for _, who := range c.table {
		who.gained, who.places = 0, append(who.places, 0)
	}
	var fastest *game.CarResult
	for i, car := range result.Cars {
		if !car.Finished && left(car.Car) {
			continue
		}
		who := c.grid[car.Car]
		who.gained, who.places[c.raced] = pointsFor(car.Position), car.Position
		if car.BestLapS > 0 && (fastest == nil || car.BestLapS < fastest.BestLapS) {
			fastest = &result.Cars[i]
		}
	}
	if fastest != nil {
		c.grid[fastest.Car].gained += fastestLapPoints
	}
	for _, who := range c.table {
		who.points += who.gained
	}
	c.raced++
	slices.SortStableFunc(c.table, compareStandings)
}

// compareStandings orders by points, then by most wins, most second places and so on, and then by the newest round
// in which the two differed.
func compareStandings(a, b *standing) int {
	newestFirst := func(who *standing) (places []int) {
		for _, place := range slices.Backward(who.places) {
			places = append(places, cmp.Or(place, game.MaxCars+1))
		}
		return places
	}
	ofA, ofB := newestFirst(a), newestFirst(b)
	return cmp.Or(
		cmp.Compare(b.points, a.points),
		slices.Compare(slices.Sorted(slices.Values(ofA)), slices.Sorted(slices.Values(ofB))),
		slices.Compare(ofA, ofB),
	)
}

// view returns the championship as its players see it, or nil.
func (c *championship) view(players *roster.Roster) *wire.Championship {
	if c == nil {
		return nil
	}
	view := &wire.Championship{Tracks: c.tracks, Raced: c.raced}
	for _, who := range c.table {
		line := wire.Standing{
			Profile: wire.Profile{Name: who.Name, Colour: who.Colour}, Bot: who.Bot, Points: who.points, Gained: who.gained, Places: who.places,
		}
		if p := players.Find(who.identity.player); p != nil && who.identity.seat < p.Seats {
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
	saved := &migration.Championship{Tracks: c.tracks, Seed: c.seed, Raced: c.raced}
	for _, who := range c.table {
		saved.Table = append(saved.Table, migration.Standing{
			Starter: who.Starter, Player: who.identity.player, Seat: who.identity.seat, Points: who.points, Gained: who.gained, Places: who.places,
		})
	}
	for _, who := range c.grid[:cars] {
		saved.Grid = append(saved.Grid, slices.Index(c.table, who))
	}
	return saved
}

func restoreChampionship(saved *migration.Championship) *championship {
	if saved == nil {
		return nil
	}
	c := &championship{tracks: slices.Clone(saved.Tracks), seed: saved.Seed, raced: saved.Raced}
	for _, s := range saved.Table {
		c.table = append(c.table, &standing{s.Starter, identity{s.Player, s.Seat}, s.Points, s.Gained, s.Places})
	}
	for _, i := range saved.Grid {
		c.grid = append(c.grid, c.table[i])
	}
	return c
}
