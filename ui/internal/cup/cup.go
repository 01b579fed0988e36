// Package cup says what the solo cups are: their tracks, their rivals, and the trophies that a player has won in them.
// A cup is raced as a room's championship. The package draws nothing.
package cup

import (
	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/server/race"
)

// Cup is a championship with a set class and calendar.
type Cup struct {
	ID     string // in the trophies' file
	Name   string
	Class  *game.Class
	Laps   int
	Tracks []string
}

// All returns the cups. None has to be won to open another.
func All() []Cup {
	return []Cup{
		{"postcard", "Postcard Cup", game.Rally, 2, []string{"headland", "flyover", "viaduct"}},
		{"loose-ground", "Loose Ground Cup", game.Rally, 3, []string{"quarry", "canyon", "summit", "icefield"}},
		{"thunder", "Thunder Cup", game.Muscle, 3, []string{"aerodrome", "speedway", "headland", "caldera"}},
		{"apex", "Apex Cup", game.Formula, 3, []string{"parkland", "flyover", "aerodrome", "downtown"}},
		{"heritage", "Heritage Cup", game.Classic, 3, []string{"parkland", "speedway", "summit", "downtown"}},
		{"grand-tour", "Grand Tour", game.Rally, 3, []string{"viaduct", "quarry", "downtown", "icefield", "headland", "caldera"}},
	}
}

// Difficulty is how fast the rivals are.
type Difficulty int

// The difficulties. Difficulties is their number.
const (
	Easy Difficulty = iota
	Medium
	Hard
	Difficulties
)

// String returns the difficulty's name, as the trophies' file has it.
func (d Difficulty) String() string { return [...]string{"easy", "medium", "hard"}[d] }

// Settings returns the first round of the cup. It owes nothing to the command line, so that a trophy means one thing.
func (c *Cup) Settings(d Difficulty) race.Settings {
	s := race.DefaultSettings()
	s.Course, _ = race.NamedCourse(c.Tracks[0]) // a test makes each, and the server refuses a race without a track
	s.Car, s.Laps, s.Rounds = c.Class.Name, c.Laps, len(c.Tracks)
	s.Rivals = field(d)
	s.Bots = len(s.Rivals)
	return s
}

// Later returns the tracks of the other rounds.
func (c *Cup) Later() (later wire.LaterTracks) {
	copy(later[:], c.Tracks[1:])
	return later
}
