package wire

import (
	"errors"
	"slices"

	"ghostline/game"
)

// MaxScores is how many people a tally lists. It holds every seat of a full room.
const MaxScores = MaxPlayers * MaxSeats

// Tally is what a room's people have won in all its races, whatever their modes. Bots have no line in it.
type Tally struct {
	Races  int       `json:"races"`
	Scores []Score   `json:"scores,omitempty"` // the leader first
	Last   *LastRace `json:"last,omitempty"`
}

// Person is one seat of a player. It stays the same through a new name, a new connection and a new host.
type Person struct {
	Player PlayerID `json:"player,omitempty"`
	Seat   int      `json:"seat,omitempty"`
}

// Score is one person's line in a tally, under the name and colour with which they last raced.
type Score struct {
	Person
	Profile
	Races  int `json:"races"`
	Wins   int `json:"wins"`
	Points int `json:"points"`
}

// LastRace is the newest race that had a result.
type LastRace struct {
	Result   game.Result    `json:"result"`
	Entrants []game.Entrant `json:"entrants"`
	People   []Person       `json:"people"` // by car; the zero value for a bot
}

// Of returns a person's line, which is empty if they have not raced.
func (t *Tally) Of(who Person) Score {
	if i := slices.IndexFunc(t.Scores, func(s Score) bool { return s.Person == who }); i >= 0 {
		return t.Scores[i]
	}
	return Score{}
}

// SetsGrid reports whether a single race that follows starts in the order of this one's result.
func (l *LastRace) SetsGrid() bool { return l != nil && l.Result.Mode == game.HotLap }

// Check makes a tally's text safe to show, and its indices safe to use.
func (t *Tally) Check() error {
	if t == nil {
		return nil
	}
	if len(t.Scores) > MaxScores {
		return errors.New("the tally is too long")
	}
	for i := range t.Scores {
		t.Scores[i].clean()
	}
	return checkSet(t.Last)
}

func (l *LastRace) check() error {
	if cars := len(l.Entrants); len(l.Result.Cars) < 1 || len(l.Result.Cars) > cars || cars > game.MaxCars || len(l.People) != cars {
		return errors.New("the last race's cars are out of range")
	}
	cleanEntrants(l.Entrants)
	return checkSet(&RaceEnd{Result: &l.Result})
}
