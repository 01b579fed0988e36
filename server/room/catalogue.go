package room

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ghostline/game/driver"
	"ghostline/internal/geom"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/tracks"
)

// hostsDriver stands in the lobby for a driver that runs a program or reads a file. A leader chooses among labels,
// and so can never make the server run or read anything that its host did not name.
const hostsDriver = "custom"

// catalogue is what a lobby's leader may choose from: the built-in and generated tracks, the built-in drivers, and those that
// the host gave.
type catalogue struct {
	tracks, drivers  []string
	offered          map[string]*tracks.Course // the host's, by label
	ownCourse        *tracks.Course            // of those, the one chosen last
	ownDriver        string
	ownOutline       [][2]uint8                                // nil if everyone has the track
	gone             []string                                  // a championship's tracks that left with an earlier host
	replaced         bool                                      // some of those had yet to be raced
	course           func(name string) (*tracks.Course, error) // makes a track that needs no file
	maxBots, maxLaps int                                       // that a stranger may choose
	maxMinutes       int                                       // likewise
}

func newCatalogue(config *Config, s *race.Settings) catalogue {
	c := catalogue{
		drivers:   driver.Builtins(),
		offered:   map[string]*tracks.Course{trackLabel(s.Course): s.Course},
		ownCourse: s.Course, ownDriver: s.Driver, course: config.MakeCourse,
	}
	if c.course == nil {
		c.course = race.NamedCourse
	}
	for _, t := range tracks.Builtins() {
		c.tracks = append(c.tracks, t.Name)
	}
	if name := trackLabel(s.Course); !slices.Contains(c.tracks, name) && !race.Generated(s.Course) {
		c.tracks = append(c.tracks, name)
		c.ownOutline = outline(s.Course)
	}
	if !slices.Contains(c.drivers, s.Driver) {
		c.drivers = append(c.drivers, hostsDriver)
	}
	c.offer(config.Offered)
	for _, course := range config.Rotation {
		c.list(course)
	}
	if config.Policy.public() {
		c.restrict(s)
	}
	return c
}

// restrict takes out what is costly to run, beyond what the operator has chosen.
func (c *catalogue) restrict(s *race.Settings) {
	c.maxBots, c.maxLaps = max(s.Bots, publicBots), max(s.Laps, publicLaps)
	c.maxMinutes = max(s.Minutes, publicMinutes)
	if !wire.Lendable(s.Driver) { // each may be a program
		c.maxBots = s.Bots
	}
	c.drivers = slices.DeleteFunc(c.drivers, func(spec string) bool { return spec != s.Driver && strings.HasPrefix(spec, "learned") })
}

// offer adds those of the host's courses whose names are free.
func (c *catalogue) offer(courses []*tracks.Course) {
	for _, course := range courses {
		if name := trackLabel(course); name != "" && c.offered[name] == nil && !slices.Contains(c.tracks, name) {
			c.tracks = append(c.tracks, name)
			c.offered[name] = course
		}
	}
}

// list adds a track of a rotation, in place of any other of its name. A generated one needs no line of its own.
func (c *catalogue) list(course *tracks.Course) {
	name := trackLabel(course)
	c.offered[name] = course
	if !c.has(name) {
		c.tracks = append(c.tracks, name)
	}
}

// set moves to a track that the host has given. One that has no room for a pit lane is raced without damage.
func (c *catalogue) set(course *tracks.Course, s *race.Settings) {
	if s.Course != course {
		s.Course, s.LimitsMPS = course, nil
	}
	s.Damage = s.Damage && s.Check() == nil
	c.own(course)
}

// own notes that one of the host's courses has been chosen.
func (c *catalogue) own(course *tracks.Course) {
	if course == c.ownCourse {
		return
	}
	name := trackLabel(course)
	c.ownCourse, c.ownOutline = course, nil
	if _, builtin := tracks.Builtin(name); !builtin && slices.Contains(c.tracks, name) {
		c.ownOutline = outline(course)
	}
}

func (c *catalogue) has(track string) bool {
	_, _, generated := wire.Generated(c.tracks, track)
	return generated || slices.Contains(c.tracks, track)
}

// outline returns a course's plan, as large as fits in a square of 255.
func outline(c *tracks.Course) [][2]uint8 {
	var points []geom.Vec
	lo, hi := c.Points[0].Pos, c.Points[0].Pos
	for i := range wire.MaxOutlinePoints {
		p := c.Points[i*(len(c.Points)-1)/(wire.MaxOutlinePoints-1)].Pos
		points = append(points, p)
		lo = geom.Vec{X: min(lo.X, p.X), Y: min(lo.Y, p.Y)}
		hi = geom.Vec{X: max(hi.X, p.X), Y: max(hi.Y, p.Y)}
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

func (c *catalogue) choice(s *race.Settings) wire.Choice {
	choice := wire.Choice{Track: trackLabel(s.Course), Laps: s.Laps, Bots: s.Bots, Driver: s.Driver, Rounds: s.Rounds, Options: s.Options}
	if !slices.Contains(c.drivers, choice.Driver) {
		choice.Driver = hostsDriver
	}
	return choice
}

// choose changes the settings as a leader asks, or not at all.
func (c *catalogue) choose(want wire.Choice, s *race.Settings) error {
	if slices.Contains(c.gone, want.Track) { // a championship that ends cannot go back to its first track
		want.Track = trackLabel(s.Course)
	}
	if !c.has(want.Track) || !slices.Contains(c.drivers, want.Driver) {
		return reason.NotOffered
	}
	next := *s
	if want.Track != trackLabel(s.Course) {
		next.LimitsMPS = nil // they were for the other road
	}
	next.Laps = want.Laps
	next.Bots = want.Bots
	next.Driver = want.Driver
	next.Rounds = want.Rounds
	next.Options = want.Options
	if want.Driver == hostsDriver {
		next.Driver = c.ownDriver
	}
	var err error
	switch {
	case want.Track == trackLabel(s.Course):
	case c.offered[want.Track] != nil:
		next.Course = c.offered[want.Track]
	default:
		next.Course, err = c.course(want.Track)
	}
	if err == nil {
		err = next.Check()
	}
	if err != nil {
		return err
	}
	if next.Course == c.offered[want.Track] {
		c.own(next.Course)
	}
	*s = next
	return nil
}

// mendCalendar replaces the tracks that left with the host, in the rounds yet to be raced, by the least used of the rest.
func (c *catalogue) mendCalendar(calendar []string, raced int) {
	uses := map[string]int{}
	for _, name := range calendar {
		uses[name]++
	}
	for round, name := range calendar {
		if c.has(name) {
			continue
		}
		c.gone = append(c.gone, name)
		if round >= raced {
			calendar[round] = slices.MinFunc(c.tracks, func(a, b string) int { return cmp.Compare(uses[a], uses[b]) })
			uses[calendar[round]]++
			c.replaced = true
		}
	}
}
