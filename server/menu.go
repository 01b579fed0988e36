package server

import (
	"math"
	"slices"

	"ghostline/game/driver"
	"ghostline/internal/geom"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/tracks"
)

// hostsDriver stands in the lobby for a driver that runs a program or reads a file. A leader chooses among labels,
// and so can never make the server run or read anything that its host did not name.
const hostsDriver = "custom"

// menu is what a lobby's leader may choose from: the built-in and generated tracks, the built-in drivers, and those that
// the host gave.
type menu struct {
	tracks, drivers  []string
	offered          map[string]*tracks.Course // the host's, by label
	ownCourse        *tracks.Course            // of those, the one chosen last
	ownDriver        string
	ownOutline       [][2]uint8                                // nil if everyone has the track
	gone             []string                                  // a championship's tracks that left with an earlier host
	course           func(name string) (*tracks.Course, error) // makes a track that needs no file
	maxBots, maxLaps int                                       // that a stranger may choose
}

func newMenu(s *Settings) menu {
	m := menu{
		drivers:   driver.Builtins(),
		offered:   map[string]*tracks.Course{trackLabel(s.Course): s.Course},
		ownCourse: s.Course, ownDriver: s.Driver, course: namedCourse,
	}
	for _, t := range tracks.Builtins() {
		m.tracks = append(m.tracks, t.Name)
	}
	if name := trackLabel(s.Course); !slices.Contains(m.tracks, name) && !isGenerated(s.Course) {
		m.tracks, m.ownOutline = append(m.tracks, name), outline(s.Course)
	}
	if !slices.Contains(m.drivers, s.Driver) {
		m.drivers = append(m.drivers, hostsDriver)
	}
	return m
}

// offer adds those of the host's courses whose names are free.
func (m *menu) offer(courses []*tracks.Course) {
	for _, course := range courses {
		if name := trackLabel(course); name != "" && m.offered[name] == nil && !slices.Contains(m.tracks, name) {
			m.tracks, m.offered[name] = append(m.tracks, name), course
		}
	}
}

// list adds a track of a rotation, in place of any other of its name. A generated one needs no line of its own.
func (m *menu) list(course *tracks.Course) {
	name := trackLabel(course)
	if m.offered[name] = course; !m.has(name) {
		m.tracks = append(m.tracks, name)
	}
}

// set moves to a track that the host has given. One that has no room for a pit lane is raced without damage.
func (m *menu) set(course *tracks.Course, s *Settings) {
	if s.Course != course {
		s.Course, s.LimitsMPS = course, nil
	}
	s.Damage = s.Damage && s.Check() == nil
	m.own(course)
}

// own notes that one of the host's courses has been chosen.
func (m *menu) own(course *tracks.Course) {
	if course == m.ownCourse {
		return
	}
	name := trackLabel(course)
	m.ownCourse, m.ownOutline = course, nil
	if _, builtin := tracks.Builtin(name); !builtin && slices.Contains(m.tracks, name) {
		m.ownOutline = outline(course)
	}
}

func (m *menu) has(track string) bool {
	_, _, generated := wire.Generated(m.tracks, track)
	return generated || slices.Contains(m.tracks, track)
}

// outline returns a course's plan, as large as fits in a square of 255.
func outline(c *tracks.Course) [][2]uint8 {
	var points []geom.Vec
	lo, hi := c.Points[0].Pos, c.Points[0].Pos
	for i := range wire.MaxOutlinePoints {
		p := c.Points[i*(len(c.Points)-1)/(wire.MaxOutlinePoints-1)].Pos
		points, lo, hi = append(points, p), geom.Vec{X: min(lo.X, p.X), Y: min(lo.Y, p.Y)}, geom.Vec{X: max(hi.X, p.X), Y: max(hi.Y, p.Y)}
	}
	plan, scale := make([][2]uint8, len(points)), math.MaxUint8/max(hi.X-lo.X, hi.Y-lo.Y, 1)
	for i, p := range points {
		p = p.Sub(lo).Scale(scale)
		plan[i] = [2]uint8{uint8(math.Round(p.X)), uint8(math.Round(p.Y))}
	}
	return plan
}

// trackLabel returns the track's name as it comes back over the wire.
func trackLabel(c *tracks.Course) string { return wire.Clean(c.Track.Name, wire.MaxLabelRunes) }

func (m *menu) choice(s *Settings) wire.Choice {
	c := wire.Choice{Track: trackLabel(s.Course), Laps: s.Laps, Bots: s.Bots, Driver: s.Driver, Rounds: s.Rounds, Damage: s.Damage}
	if !slices.Contains(m.drivers, c.Driver) {
		c.Driver = hostsDriver
	}
	return c
}

// choose changes the settings as a leader asks, or not at all.
func (m *menu) choose(c wire.Choice, s *Settings) error {
	if slices.Contains(m.gone, c.Track) { // a championship that ends cannot go back to its first track
		c.Track = trackLabel(s.Course)
	}
	if !m.has(c.Track) || !slices.Contains(m.drivers, c.Driver) {
		return reason.NotOffered
	}
	next := *s
	if c.Track != trackLabel(s.Course) {
		next.LimitsMPS = nil // they were for the other road
	}
	next.Laps, next.Bots, next.Driver, next.Rounds, next.Damage = c.Laps, c.Bots, c.Driver, c.Rounds, c.Damage
	if c.Driver == hostsDriver {
		next.Driver = m.ownDriver
	}
	var err error
	switch {
	case c.Track == trackLabel(s.Course):
	case m.offered[c.Track] != nil:
		next.Course = m.offered[c.Track]
	default:
		next.Course, err = m.course(c.Track)
	}
	if err == nil {
		err = next.Check()
	}
	if err != nil {
		return err
	}
	if next.Course == m.offered[c.Track] {
		m.own(next.Course)
	}
	*s = next
	return nil
}
