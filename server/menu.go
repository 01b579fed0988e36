package server

import (
	"errors"
	"slices"

	"ghostline/game/driver"
	"ghostline/net/wire"
	"ghostline/tracks"
)

// hostsDriver stands in the lobby for a driver that runs a program or reads a file. A leader chooses among labels,
// and so can never make the server run or read anything that its host did not name.
const hostsDriver = "custom"

// menu is what a lobby's leader may choose from: the built-in tracks and drivers, and those that the host gave.
type menu struct {
	tracks, drivers []string
	ownCourse       *tracks.Course
	ownDriver       string
}

func newMenu(s *Settings) menu {
	m := menu{
		drivers:   driver.Builtins(),
		ownCourse: s.Course, ownDriver: s.Driver,
	}
	for _, t := range tracks.Builtins() {
		m.tracks = append(m.tracks, t.Name)
	}
	if name := trackLabel(s.Course); !slices.Contains(m.tracks, name) {
		m.tracks = append(m.tracks, name)
	}
	if !slices.Contains(m.drivers, s.Driver) {
		m.drivers = append(m.drivers, hostsDriver)
	}
	return m
}

// trackLabel returns the track's name as it comes back over the wire.
func trackLabel(c *tracks.Course) string { return wire.Clean(c.Track.Name, wire.MaxLabelRunes) }

func (m *menu) choice(s *Settings) wire.Choice {
	c := wire.Choice{Track: trackLabel(s.Course), Laps: s.Laps, Bots: s.Bots, Driver: s.Driver}
	if !slices.Contains(m.drivers, c.Driver) {
		c.Driver = hostsDriver
	}
	return c
}

// choose changes the settings as a leader asks, or not at all.
func (m *menu) choose(c wire.Choice, s *Settings) error {
	if !slices.Contains(m.tracks, c.Track) || !slices.Contains(m.drivers, c.Driver) {
		return errors.New("this server does not offer that track or driver")
	}
	next := *s
	if c.Track != trackLabel(s.Course) {
		next.LimitsMPS = nil // they were for the other road
	}
	next.Laps, next.Bots, next.Driver = c.Laps, c.Bots, c.Driver
	if c.Driver == hostsDriver {
		next.Driver = m.ownDriver
	}
	var err error
	switch c.Track {
	case trackLabel(s.Course):
	case trackLabel(m.ownCourse):
		next.Course = m.ownCourse
	default:
		next.Course, err = builtinCourse(c.Track)
	}
	if err == nil {
		err = next.Check()
	}
	if err == nil {
		*s = next
	}
	return err
}
