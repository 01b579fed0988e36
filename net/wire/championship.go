package wire

import (
	"errors"
	"slices"

	"ghostline/game"
	"ghostline/tracks"
	"ghostline/tracks/lookup"
)

const (
	// MaxRounds is the length of the longest championship.
	MaxRounds = 6
	// maxStandings allows for a whole new grid in every round.
	maxStandings = MaxRounds * game.MaxCars
)

// Championship is a series of races for points. A lobby holds it from the start of its first round until the race
// after its last.
type Championship struct {
	Tracks    []string   `json:"tracks"`    // one for each round
	Raced     int        `json:"raced"`     // how many rounds have a result
	Standings []Standing `json:"standings"` // the leader first
}

// Standing is one driver's line in a championship.
type Standing struct {
	Profile
	Player PlayerID `json:"player,omitempty"` // 0 for a bot, and for someone who has left
	Bot    bool     `json:"bot,omitempty"`
	Points int      `json:"points"`
	Gained int      `json:"gained"` // in the newest round
	Places []int    `json:"places"` // in each round so far; 0 where the driver was absent, or left
}

// Generated reports whether a label stands for a generated track, which every room offers besides those that it
// lists. A listed track is the host's own, whatever its name.
func Generated(listed []string, label string) (kind lookup.Kind, number uint64, ok bool) {
	kind, number, ok = lookup.Split(label)
	return kind, number, ok && label == kind.Name(number) && !slices.Contains(listed, label)
}

// Calendar returns the tracks that a choice will be raced on: its own, and then those that follow it on the list or,
// if it is generated, in number. It leaves out the built-in tracks beyond the reference ones, unless it opens on one.
func Calendar(listed []string, c Choice) []string {
	if !tracks.BeyondReference(c.Track) {
		listed = slices.DeleteFunc(slices.Clone(listed), tracks.BeyondReference)
	}
	calendar, first := []string{c.Track}, slices.Index(listed, c.Track)
	if kind, number, ok := Generated(listed, c.Track); ok {
		for round := 1; round < min(c.Rounds, MaxRounds); round++ {
			calendar = append(calendar, kind.Name(number+uint64(round)))
		}
		return calendar
	}
	for round := 1; round < min(c.Rounds, len(listed)); round++ {
		calendar = append(calendar, listed[(first+round)%len(listed)])
	}
	return calendar
}

// Running reports whether there is a championship with rounds left to race.
func (c *Championship) Running() bool { return c != nil && c.Raced < len(c.Tracks) }

func (c *Championship) check() error {
	if len(c.Tracks) < 2 || len(c.Tracks) > MaxRounds || c.Raced < 0 || c.Raced > len(c.Tracks) ||
		len(c.Standings) < 1 || len(c.Standings) > maxStandings {
		return errors.New("the championship's rounds or drivers are out of range")
	}
	cleanLabels(c.Tracks)
	for i := range c.Standings {
		c.Standings[i].clean()
		if len(c.Standings[i].Places) != c.Raced {
			return errors.New("a driver's places do not match the rounds")
		}
	}
	return nil
}
