package game

import (
	"fmt"
	"slices"
)

// Team is a side in a race of teams.
type Team uint8

// The teams.
const (
	NoTeam Team = iota
	RedTeam
	BlueTeam
)

// TeamResult is how one team did.
type TeamResult struct {
	Team   Team `json:"team"`
	Cars   int  `json:"cars"`
	Points int  `json:"points"`
}

// BothTeams returns the two teams.
func BothTeams() [2]Team { return [...]Team{RedTeam, BlueTeam} }

func teamNames() []string { return []string{"", "red", "blue"} }

func (t Team) String() string { return teamNames()[t] }

// MarshalText implements encoding.TextMarshaler.
func (t Team) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Team) UnmarshalText(text []byte) error {
	i := slices.Index(teamNames(), string(text))
	if i < 0 {
		return fmt.Errorf("unknown team %.40q", text)
	}
	*t = Team(i)
	return nil
}
