package room

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ghostline/game"
	"ghostline/net/linksim"
	"ghostline/net/wire"
	"ghostline/server/migration"
	"ghostline/server/race"
	"ghostline/server/room/roster"
	"ghostline/tracks"
)

// round races these guests to a result, and returns the grid that they started from.
func (s *stepper) round(guests ...*guest) (game.Result, []game.Entrant) {
	s.t.Helper()
	for _, g := range guests {
		g.ready()
	}
	return s.finish(), guests[0].Status().Last.Entrants
}

func (g *guest) standing(name string) wire.Standing {
	table := g.Status().Lobby.Championship.Standings
	return table[slices.IndexFunc(table, func(s wire.Standing) bool { return s.Name == name })]
}

func TestAChampionshipRunsToAChampion(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, s *stepper, a, b *guest) {
		choice := wire.Choice{Track: "downtown", Laps: 1, Bots: 2, Driver: "scripted", Rounds: 2}
		a.Request(wire.Request{Choose: &choice})
		first, _ := s.round(a, b)
		before := b.Status().Lobby.Championship
		if !before.Running() || before.Standings[0].Name != first.Cars[0].Name || before.Standings[0].Gained < game.PointsFor(1) {
			t.Fatalf("%+v gave %+v", first, before)
		}
		a.Request(wire.Request{Choose: &wire.Choice{Track: "summit", Laps: 9, Driver: "scripted"}})
		b.Request(wire.Request{Abandon: true}) // not the leader
		second, grid := s.round(a, b)
		if first.Track != "downtown" || second.Track != tracks.DefaultName || !a.heard("locked") {
			t.Errorf("raced on %s and %s", first.Track, second.Track)
		}
		for i, who := range before.Standings {
			if got := grid[len(grid)-1-i]; got.Name != who.Name || got.Colour != who.Colour {
				t.Errorf("the table %+v gave the grid %+v", before.Standings, grid)
			}
			if now := b.standing(who.Name); now.Points != who.Points+now.Gained || now.Gained == 0 {
				t.Errorf("%+v became %+v", who, now)
			}
		}
		s.run(moment)
		if room := b.Status().Lobby; room.Championship.Running() || room.Choice != choice || !b.heard(room.Championship.Standings[0].Name+" is the champion") {
			t.Errorf("it ended as %+v", room)
		}
	})
}

func TestPointsOutliveAConnectionAndAnAbortedRound(t *testing.T) {
	s := newStepper(t, func(c *Config) { c.Rounds, c.Bots = 3, 1 })
	a, b := s.join("a", "scripted", linksim.Conditions{}), s.join("b", "scripted", linksim.Conditions{})
	s.round(a, b)
	earned := a.standing("b").Points
	b.Leave()
	if s.run(moment); a.standing("b").Player != 0 {
		t.Error("someone who left is shown as present")
	}
	b = s.joinAs(wire.Join{Profile: wire.Profile{Name: "back"}, Key: "b", Seats: 1}, "scripted", linksim.Conditions{})
	late := s.joinAs(wire.Join{Profile: wire.Profile{Name: "b", Colour: a.standing("Bot 3").Colour}, Key: "late", Seats: 1}, "scripted", linksim.Conditions{})
	if room := late.Status().Lobby; room.Me().Colour == a.standing("Bot 3").Colour {
		t.Error("a newcomer took a bot's colour")
	}
	for _, g := range []*guest{a, b, late} {
		g.ready()
	}
	s.awaitGrid()
	a.Request(wire.Request{Abort: true})
	s.run(moment)
	if result, _ := s.round(a, b, late); result.Track != "speedway" || a.Status().Lobby.Championship.Raced != 2 {
		t.Fatalf("after the abort, raced on %s", result.Track)
	}
	if back := a.standing("back"); earned == 0 || back.Points != earned+back.Gained || back.Player != b.Status().Lobby.You {
		t.Errorf("left with %d points, and now has %+v", earned, back)
	}
	if newcomer := a.standing("b"); newcomer.Points != newcomer.Gained || newcomer.Places[0] != 0 {
		t.Errorf("a newcomer with an old name has %+v", newcomer)
	}
	a.Request(wire.Request{Abandon: true})
	if s.run(moment); a.Status().Lobby.Championship != nil || a.Status().Lobby.Choice.Track != tracks.DefaultName {
		t.Errorf("abandoning left %+v", a.Status().Lobby)
	}
}

func TestADesertedChampionshipIsForgotten(t *testing.T) {
	s := newStepper(t, func(c *Config) { c.Rounds = 2 })
	a := s.join("a", "scripted", linksim.Conditions{})
	s.round(a)
	a.Leave()
	s.run(moment)
	for range desertedTicks - game.TicksPerSecond {
		s.room.Tick(s.net.Now())
	}
	kept := s.room.championship.running()
	if s.run(10 * moment); !kept || s.room.championship != nil {
		t.Errorf("kept for a while: %t; then %+v", kept, s.room.championship)
	}
}

func TestTiesGoToTheBestResultsAndThenTheNewest(t *testing.T) {
	for _, c := range []struct{ ahead, behind []int }{{[]int{1, 5}, []int{3, 2}}, {[]int{2, 1}, []int{1, 2}}, {[]int{16, 1}, []int{0, 1}}} {
		if a, b := (migration.Standing{Places: c.ahead}), (migration.Standing{Places: c.behind}); compareStandings(a, b) >= 0 || compareStandings(b, a) <= 0 {
			t.Errorf("%v is not ahead of %v", c.ahead, c.behind)
		}
	}
}

func TestAnyComingAndGoingGivesASoundGridAndTable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := newChampionship(make([]string, wire.MaxRounds), 1, race.NameBots(rapid.IntRange(0, game.MaxCars-1).Draw(t, "bots"), nil))
		for c.running() {
			var players []entry
			for colour, key := range rapid.SliceOfNDistinct(rapid.IntRange(0, 40), 1, game.MaxCars, rapid.ID).Draw(t, "players") {
				owner := &roster.Player{}
				owner.ID = wire.PlayerID(key + 1)
				players = append(players, entry{Starter: race.Starter{Entrant: game.Entrant{Name: "p", Colour: colour}}, owner: owner})
			}
			places := rapid.IntRange(len(players), game.MaxCars).Draw(t, "places")
			grid, colours, result := c.lineUp(players, places), map[int]bool{}, game.Result{}
			for car, e := range grid {
				if colours[e.Colour] || e.Persona >= len(grid) || car >= places {
					t.Fatalf("the grid is %+v", grid)
				}
				colours[e.Colour] = true
				result.Cars = append(result.Cars, game.CarResult{Car: car, Position: car + 1})
			}
			quitter := rapid.IntRange(0, len(grid)).Draw(t, "quitter")
			if rapid.Bool().Draw(t, "finished") {
				left := c.Table[c.Grid[quitter%len(grid)]]
				c.score(&result, func(car int) bool { return car == quitter })
				line := slices.IndexFunc(c.Table, func(who migration.Standing) bool { return who.Player == left.Player && who.Starter == left.Starter })
				if quitter < len(grid) && c.Table[line].Gained > 0 {
					t.Fatal("someone who left has scored")
				}
			}
			notice := wire.Notice{Lobby: &wire.Lobby{Championship: c.view(&roster.Roster{})}}
			if _, err := wire.DecodeNotice(notice.Encode()); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestGuestsGetTheOutlineOfTheHostsOwnTrackOnly(t *testing.T) {
	s := newStepper(t, func(c *Config) { c.Course.Track.Name = "attic" })
	a := s.join("a", "scripted", linksim.Conditions{})
	if got := a.Status().Lobby.Outline; len(got) != wire.MaxOutlinePoints || !reflect.DeepEqual(got, outline(s.room.lobby.settings.Course)) {
		t.Errorf("got %v", got)
	}
	a.Request(wire.Request{Choose: &wire.Choice{Track: "summit", Laps: 1, Driver: "scripted"}})
	if s.run(moment); a.Status().Lobby.Outline != nil {
		t.Error("a built-in track came with an outline")
	}
}
