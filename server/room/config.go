package room

import (
	"errors"
	"fmt"
	"log/slog"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/tracks"
)

// maxRotation keeps a lobby's list of tracks within what a game accepts.
const maxRotation = 100

// Config describes a room.
type Config struct {
	race.Settings // of the first race; the lobby's leader may change track, laps, bots and rounds
	Policy        Policy
	Name          string
	// ID is set for one of a server's many rooms, whose lobby shows it and the Name.
	ID uint64
	// HostKey is the key of the player whose game runs the room, who leads it and hears why anything fails.
	HostKey string

	MinPlayers int  // how many must be ready for a race to start by itself; 0 leaves it to the Policy
	NoLending  bool // players' machines never run the bots, which they could steer

	// Offered are more courses for the leader to choose from, where their names are free.
	Offered []*tracks.Course
	// Rotation, if there is one, takes the place of the settings' Course: the room moves to the next after each race.
	Rotation []*tracks.Course
	Shuffle  bool             // each time through the rotation is in a new order
	Vote     bool             // the room opens with everyone voting on each track, among those of any rotation
	Later    wire.LaterTracks // of a championship, until the leader picks others
	// MakeCourse, if set, returns a built-in or generated track that all of a server's rooms share. CourseReady reports
	// whether it would do so at once, and if not has the track made away from the tick.
	MakeCourse  func(name string) (*tracks.Course, error)
	CourseReady func(name string) bool

	// OnResult is told of each race that ends with a result, and gets its replay unless there are NoReplays. With
	// HoldResults, the race then stands still, and the players hear of its end on Release.
	OnResult               func(race.Report)
	NoReplays, HoldResults bool
	Log                    *slog.Logger
}

// Check reports the first thing that is wrong with the configuration.
func (c *Config) Check() error {
	switch leader := c.Policy.Leader; {
	case leader != "" && leader != Trusted && leader != Limited && leader != Powerless:
		return fmt.Errorf("a leader cannot be %q; use %s, %s or %s", leader, Trusted, Limited, Powerless)
	case len(c.Rotation) > maxRotation:
		return fmt.Errorf("a rotation has up to %d tracks, not %d", maxRotation, len(c.Rotation))
	case len(c.Rotation) > 0 && c.Rounds > 1:
		return errors.New("a championship has its own calendar, so it cannot have a rotation of tracks too")
	case c.MinPlayers < 0 || c.MinPlayers > game.MaxCars:
		return fmt.Errorf("a race can wait for 1 to %d players, not %d", game.MaxCars, c.MinPlayers)
	case len(c.Rotation) == 0:
		return c.Settings.Check()
	}
	settings := c.Settings
	for i, course := range c.Rotation {
		settings.Course = course
		if err := settings.Check(); err != nil {
			return fmt.Errorf("track %d of the rotation: %w", i+1, err)
		}
	}
	return nil
}
