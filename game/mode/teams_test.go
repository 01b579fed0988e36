package mode

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ghostline/game"
)

func TestTeamsAreEvenWhateverTheGridsOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var entrants []game.Entrant
		for _, colour := range rapid.SliceOfNDistinct(rapid.IntRange(0, game.Colours-1), 1, 20, rapid.ID).Draw(t, "colours") {
			entrants = append(entrants, game.Entrant{Colour: colour, Bot: rapid.Bool().Draw(t, "bot")})
		}
		dealt, backwards := slices.Clone(entrants), slices.Clone(entrants)
		slices.Reverse(backwards)
		DealTeams(dealt)
		DealTeams(backwards)
		slices.Reverse(backwards)
		lead := 0
		for i, e := range dealt {
			lead += map[game.Team]int{game.RedTeam: 1, game.BlueTeam: -1}[e.Team()]
			if e.Team() == game.NoTeam || e.Colour%game.Colours != entrants[i].Colour || e != backwards[i] {
				t.Fatalf("%+v became %+v, or %+v", entrants[i], e, backwards[i])
			}
		}
		if lead < -1 || lead > 1 {
			t.Fatalf("the teams are %+v", dealt)
		}
	})
}

func TestFriendsCanShareATeamAgainstBots(t *testing.T) {
	entrants := []game.Entrant{{Colour: 0, Bot: true}, {Colour: 1, Bot: true}, {Colour: 2}, {Colour: 4}}
	DealTeams(entrants)
	if entrants[2].Team() != game.RedTeam || entrants[3].Team() != game.RedTeam {
		t.Errorf("got %+v", entrants)
	}
}

func TestTeamPoints(t *testing.T) {
	const red, blue, nobody = game.RedTeam, game.BlueTeam, -1
	r := must(NewRace(road(), 1, game.Options{Mode: game.Teams}))
	for name, c := range map[string]struct {
		places []game.Team
		leaver int
		want   []game.TeamResult
	}{
		"depth beats a win": {[]game.Team{red, blue, blue, blue, red, red}, nobody,
			[]game.TeamResult{{Team: blue, Cars: 3, Points: 49}, {Team: red, Cars: 3, Points: 46}}},
		"a tie goes to the best car": {[]game.Team{blue, red, red, blue, red, blue, red, blue}, nobody,
			[]game.TeamResult{{Team: blue, Cars: 4, Points: 56}, {Team: red, Cars: 4, Points: 56}}},
		"a leaver earns nothing": {[]game.Team{red, blue, blue, red}, 3,
			[]game.TeamResult{{Team: blue, Cars: 2, Points: 36}, {Team: red, Cars: 2, Points: 25}}},
		"a car more is scaled down": {[]game.Team{blue, red, red}, nobody,
			[]game.TeamResult{{Team: blue, Cars: 1, Points: 25}, {Team: red, Cars: 2, Points: 18}}},
		"a lone car": {[]game.Team{red}, nobody, []game.TeamResult{{Team: red, Cars: 1, Points: 25}, {Team: blue}}},
	} {
		entrants := people(len(c.places))
		var progressM []float64
		for i, team := range c.places {
			entrants[i].Colour = team.Livery(i)
			progressM = append(progressM, 1000-10*float64(i))
		}
		s := field(r, progressM...)
		if c.leaver != nobody {
			s.Cars[c.leaver].Mode = game.Parked
		}
		if result := r.Result(s, entrants); !slices.Equal(result.Teams, c.want) || result.Cars[0].Points != 25 {
			t.Errorf("%s: got %+v", name, result.Teams)
		}
	}
}
