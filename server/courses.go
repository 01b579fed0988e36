package server

import (
	"context"
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/tracks"
)

// keptCourses is how many compiled tracks are kept for the next room that wants one.
const keptCourses = 32

// courses are the built-in and generated tracks that the leaders have lately chosen. Rooms share them.
type courses struct {
	recent []*course // the last to have been wanted is last
}

// course is one of them. Until it has been made, it has neither a Course nor an error.
type course struct {
	name string
	*tracks.Course
	err error
}

// warm works out the racing lines of a room's tracks, which would otherwise be done on a race's first tick.
func warm(config *room.Config) {
	if config == nil {
		return
	}
	if len(config.Rotation) == 0 {
		driver.LineOf(config.Course, game.Classic)
	}
	for _, course := range config.Rotation {
		driver.LineOf(course, game.Classic)
	}
}

func makeCourse(name string) (*tracks.Course, error) {
	course, err := race.NamedCourse(name)
	if err == nil {
		driver.LineOf(course, game.Classic)
	}
	return course, err
}

func (c *course) made() bool { return c.Course != nil || c.err != nil }

// find returns a track's entry, or nil.
func (cs *courses) find(name string) *course {
	i := slices.IndexFunc(cs.recent, func(c *course) bool { return c.name == name })
	if i < 0 {
		return nil
	}
	found := cs.recent[i]
	cs.recent = append(slices.Delete(cs.recent, i, i+1), found)
	return found
}

func (cs *courses) add(c *course) {
	cs.recent = append(cs.recent, c)
	for len(cs.recent) > keptCourses && cs.recent[0].made() {
		cs.recent = slices.Delete(cs.recent, 0, 1)
	}
}

// get returns a track. It makes one that has not been prepared, or has been pushed out since.
func (cs *courses) get(name string) (*tracks.Course, error) {
	c := cs.find(name)
	if c == nil {
		c = &course{name: name}
		cs.add(c)
	}
	if !c.made() {
		c.Course, c.err = makeCourse(name)
	}
	return c.Course, c.err
}

// prepare reports whether a track has been made, and if not sees to it. A room has one made at a time.
func (cs *courses) prepare(c *core, s *slot, name string) bool {
	if known := cs.find(name); known != nil || s.preparing {
		return known != nil && known.made()
	}
	wanted, asker := &course{name: name}, s.room
	s.preparing = c.workers.making.offer(task{
		run: func(context.Context) func() {
			made, err := makeCourse(name)
			return func() {
				wanted.Course, wanted.err = made, err
				s.preparing = false
			}
		},
		failed: func(err error) {
			wanted.err = err
			s.preparing = false
			if s.room == asker {
				c.fail(s, err.Error(), nil)
			}
		},
	})
	if s.preparing {
		cs.add(wanted)
	}
	return false
}
