// Package hall runs many rooms on one port: the foyer before them, their results, and their place in a fleet. Its core
// does no I/O, as a server.Room does none. It knows nothing of NATS, HTTP or configuration files.
package hall

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"time"

	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/tracks"
)

// What a Config's zero values stand for.
const (
	defaultMaxRooms   = 100
	DefaultMaxPlayers = 1000
	DefaultDrainFor   = 10 * time.Minute
)

// maxRotation keeps a lobby's list of tracks within what a game accepts.
const maxRotation = 100

// Config describes a hall.
type Config struct {
	Name     string         // in the LAN list
	Password string         // of the whole hall
	Blocked  []netip.Prefix // networks that the operator has banned

	// Rooms are always there. The first is where a player goes who names none.
	Rooms []Room
	// Opened is what a room is like that a player opens by naming it, and Matched one that quick match makes. Their
	// names are not used, and their leaders are Limited and Powerless unless they say otherwise. If one is nil, the
	// hall has no such rooms.
	Opened, Matched *Room

	MaxRooms   int // of all kinds together
	MaxPlayers int // in all rooms together; the foyer holds a quarter as many again
	// MaxPerAddress is how many connections may come from one address, as transport.ListenConfig has it. That address
	// may open a room for every four of them.
	MaxPerAddress int
	Races         int           // the hall stops after so many results; 0 is no limit
	DrainFor      time.Duration // how long Drain lets races run

	Store Store // nil keeps no results
	Fleet Fleet // nil for a hall by itself

	// OnResult is told of each result once it has been kept, or has been marked as Unkept: one at a time, and away
	// from the tick.
	OnResult func(room string, report server.Report)
	Log      *slog.Logger
}

// Room describes one of a hall's rooms.
type Room struct {
	Name            string // unique in the hall, whatever its case
	server.Settings        // of its first race
	// Rotation, if there is one, takes the place of the settings' Course: the room moves to the next after each race.
	Rotation []*tracks.Course
	Shuffle  bool // each time through the rotation is in a new order

	MinPlayers int  // how many must be ready for a race to start; 0 is one
	NoLending  bool // players' machines never run the bots
	Leader     Leader
}

// Leader is how far a room trusts its leader, who is whoever has been there longest.
type Leader string

// The degrees of trust. For one of Config.Rooms, the zero value means Trusted.
const (
	// Trusted is for friends: the leader may do all that the host of a game may.
	Trusted Leader = "trusted"
	// Limited is for strangers. The leader chooses the races, within limits, but cannot spoil another player's race,
	// and bans for ten minutes. What they have chosen lapses once the room is empty.
	Limited Leader = "limited"
	// Powerless leaves the settings as they are configured, and lets nobody send another away.
	Powerless Leader = "powerless"
)

func (c *Config) withDefaults() Config {
	d := *c
	d.MaxRooms, d.MaxPlayers = cmp.Or(c.MaxRooms, max(defaultMaxRooms, len(c.Rooms))), cmp.Or(c.MaxPlayers, DefaultMaxPlayers)
	d.DrainFor, d.Log = cmp.Or(c.DrainFor, DefaultDrainFor), cmp.Or(c.Log, slog.New(slog.DiscardHandler))
	d.Name = wire.Clean(c.Name, wire.MaxLabelRunes) // the store refuses a result from a server whose name is too long
	return d
}

// Check reports the first thing that is wrong with the configuration.
func (c *Config) Check() error {
	switch {
	case len(c.Rooms) == 0:
		return errors.New("a server needs at least one room")
	case c.MaxRooms < 0 || c.MaxPlayers < 0 || c.MaxPerAddress < 0 || c.Races < 0 || c.DrainFor < 0:
		return errors.New("a limit cannot be negative")
	case c.MaxRooms > 0 && c.MaxRooms < len(c.Rooms):
		return fmt.Errorf("%d rooms are configured, but the limit is %d", len(c.Rooms), c.MaxRooms)
	}
	taken := map[string]bool{}
	for i := range c.Rooms {
		r := &c.Rooms[i]
		if err := checkName(r.Name); err != nil {
			return err
		}
		if taken[fold(r.Name)] {
			return fmt.Errorf("two rooms are named %q", r.Name)
		}
		taken[fold(r.Name)] = true
		if err := r.check(); err != nil && len(c.Rooms) == 1 {
			return err
		} else if err != nil {
			return fmt.Errorf("room %q: %w", r.Name, err)
		}
	}
	if err := c.Opened.check(); err != nil {
		return fmt.Errorf("the rooms that players open: %w", err)
	}
	if err := c.Matched.check(); err != nil {
		return fmt.Errorf("the rooms of quick matches: %w", err)
	}
	return nil
}

func (r *Room) check() error {
	switch {
	case r == nil:
		return nil
	case r.Leader != "" && r.Leader != Trusted && r.Leader != Limited && r.Leader != Powerless:
		return fmt.Errorf("a leader cannot be %q; use %s, %s or %s", r.Leader, Trusted, Limited, Powerless)
	case len(r.Rotation) > maxRotation:
		return fmt.Errorf("a rotation has up to %d tracks, not %d", maxRotation, len(r.Rotation))
	case len(r.Rotation) > 0 && r.Rounds > 1:
		return errors.New("a championship has its own calendar, so it cannot have a rotation of tracks too")
	}
	config := server.Config{Settings: r.Settings, MinPlayers: r.MinPlayers}
	if len(r.Rotation) == 0 {
		return config.Check()
	}
	for i, course := range r.Rotation {
		config.Course = course
		if err := config.Check(); err != nil {
			return fmt.Errorf("track %d of the rotation: %w", i+1, err)
		}
	}
	return nil
}
