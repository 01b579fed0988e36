package race

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/mode"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/spg"
	"ghostline/tracks"
	"ghostline/tracks/format"
	"ghostline/tracks/lookup"
)

// Settings describes a race.
type Settings struct {
	Course *tracks.Course
	Laps   int
	// Course stays as it was chosen, whatever the options make of it.
	game.Options
	Bots   int     // fewer start if players need their places
	Driver string  // the bots'; see driver.New
	Rivals []Rival // the first bots of a room's championship, by persona; a solo game alone can keep them
	Rounds int     // in a room, 2 or more make a championship, which opens on Course
	Seed   uint64
	Ghosts spg.Config
	Level  Level
	Late   LatePolicy
	// Victims are those whom the Level hits.
	Victims Victims
	// Outages, if set, stands for the Level, which is then only a name. VictimCars, if set, stands for Victims.
	Outages    Outages
	VictimCars []int
	// Escort keeps the bots in the players' view, and lets their outages cost them nothing; see escort.
	Escort bool
	// Convoy keeps the players who are victims in the other players' view; see convoy.
	Convoy bool
	// ShowOnly lets the players' outages cost them no time: everyone is shown the car's ghost, while a stand-in drives it.
	ShowOnly bool
	// EndsWithPlayers ends the race once its players have finished, or have stopped driving.
	EndsWithPlayers bool
	// LimitsMPS slows the bots; see driver.Seat.
	LimitsMPS []float64
}

// DefaultSettings returns the race that a player gets without choosing anything. Its bots are slow enough for a
// newcomer to pass.
func DefaultSettings() Settings {
	course, err := NamedCourse(tracks.DefaultName)
	if err != nil {
		panic(err) // a test compiles every built-in track
	}
	return Settings{
		Course: course, Laps: game.DefaultLaps, Bots: 7, Driver: "scripted:easy", Seed: 1,
		Ghosts: spg.Config{Mode: spg.RealCase, Predictor: spg.DefaultPredictor}, Level: L1,
	}
}

// NamedCourse returns a built-in or generated track.
func NamedCourse(name string) (*tracks.Course, error) {
	track, err := lookup.Track(name)
	if err != nil {
		return nil, err
	}
	return tracks.Compile(track)
}

// Generated reports whether anyone could make a course from its name. One that has been edited is the host's own.
func Generated(c *tracks.Course) bool {
	if _, _, ok := lookup.Split(c.Track.Name); !ok {
		return false
	}
	track, err := lookup.Track(c.Track.Name)
	return err == nil && bytes.Equal(format.Encode(track), format.Encode(c.Track))
}

// Race returns the race that the settings describe.
func (s *Settings) Race() (*game.Race, error) {
	if s.Damage && Generated(s.Course) { // a suggested lane would run through its buildings or trees
		return nil, reason.NoPitLane
	}
	course, err := mode.Course(s.Course, s.Options)
	switch {
	case err == nil:
		return mode.NewRace(course, s.Laps, s.Options)
	case s.Damage:
		return nil, reason.NoDamage.Because(err)
	}
	return nil, reason.NoReverse.Because(err)
}

// Check reports the first thing that is wrong with the settings.
func (s *Settings) Check() error {
	switch {
	case s.Course == nil:
		return errors.New("the race has no track")
	case s.Laps < 1 || s.Laps > game.MaxLaps:
		return reason.BadLaps(game.MaxLaps, s.Laps)
	case s.Bots < 0 || s.Bots > game.MaxCars:
		return reason.BadBots(s.Bots, game.MaxCars)
	case s.Rounds < 0 || s.Rounds > wire.MaxRounds:
		return reason.BadRounds(wire.MaxRounds, s.Rounds)
	}
	if err := s.checkOutages(); err != nil {
		return err
	}
	if _, err := s.Race(); err != nil {
		return err
	}
	if err := driver.Check(s.Driver); err != nil {
		return err
	}
	return s.Ghosts.Check()
}

func (s *Settings) checkOutages() error {
	o := s.Outages
	switch named := o != (Outages{}); {
	case s.Victims != "" && s.Victims != Bots && s.Victims != Players && s.Victims != Everyone:
		return fmt.Errorf("outages cannot hit %q; use %s, %s or %s", s.Victims, Bots, Players, Everyone)
	case named && (o.Length < 0 || o.Spread < 0 || o.Every-o.Spread <= o.Length):
		return errors.New("each outage must end before the next can begin")
	case !named && s.Level != L1 && s.Level != L2 && s.Level != L3:
		return fmt.Errorf("unknown latency level %q; use %s, %s or %s", s.Level, L1, L2, L3)
	}
	return nil
}

// Lendable reports whether a race's bots may leave the server. An experiment's never do: the network would add
// outages that it did not plan. Nor do those that a handicap may slow.
func (s *Settings) Lendable() bool {
	return wire.Lendable(s.Driver) && s.Rivals == nil && s.outages().Length == 0 && s.LimitsMPS == nil && !s.Escort && s.Ghosts.Mode != spg.Testing &&
		!mode.Handicapped(s.Options)
}

func (s *Settings) outages() Outages { return cmp.Or(s.Outages, s.Level.Outages()) }

// hits reports whether a car has the outages.
func (s *Settings) hits(entrant game.Entrant, car int) bool {
	if s.VictimCars != nil {
		return slices.Contains(s.VictimCars, car)
	}
	return s.Victims.include(entrant)
}
