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

// Liveries bounds an Entrant's Colour: every colour, and then each of them again in each team's paint.
const Liveries = 3 * Colours

// Livery returns the colour of a car that keeps its number, and takes the team's paint.
func (t Team) Livery(colour int) int { return int(t)*Colours + colour%Colours }

// TeamOf returns the team whose paint a colour is, if any.
func TeamOf(colour int) Team {
	if colour < 0 || colour >= Liveries {
		return NoTeam
	}
	return Team(colour / Colours)
}

// Team returns the entrant's team, if any.
func (e Entrant) Team() Team { return TeamOf(e.Colour) }

// Other returns the opposing team.
func (t Team) Other() Team { return RedTeam + BlueTeam - t }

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
