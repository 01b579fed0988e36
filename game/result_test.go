package game

import "testing"

func TestAResultSaysWhyItsRaceWasCutShort(t *testing.T) {
	race := stadium(t, 1)
	player, bot := Entrant{}, Entrant{Bot: true}
	const early, late = StartTick + 20*TicksPerSecond, StartTick + 3600*TicksPerSecond
	for name, c := range map[string]struct {
		entrants []Entrant
		finished int // the first so many cars have
		tick     Tick
		want     Cutoff
	}{
		"all have finished":                   {[]Entrant{bot, player}, 2, early, ""},
		"the winner's grace has run out":      {[]Entrant{bot, player}, 1, late, ""},
		"the only other player has left":      {[]Entrant{player, player}, 1, early, ""},
		"nobody finished in time":             {[]Entrant{bot, player}, 0, late, timeLimit},
		"bots were stopped":                   {[]Entrant{bot, bot}, 0, early, timeLimit},
		"bots were stopped behind the winner": {[]Entrant{bot, bot}, 1, early, timeLimit},
		"the player left behind a bot":        {[]Entrant{bot, player}, 1, early, Abandoned},
		"the winner left while a bot raced":   {[]Entrant{player, bot}, 1, early, Abandoned},
	} {
		s := race.Grid(len(c.entrants))
		s.Tick = c.tick
		for car := range c.finished {
			s.Cars[car].FinishMS = 19_000
		}
		if result := race.Result(s, c.entrants); result.CutShort != c.want || (len(result.Notes()) == 1) != (c.want != "") {
			t.Errorf("%s: marked %q, with the notes %q", name, result.CutShort, result.Notes())
		}
	}
}
