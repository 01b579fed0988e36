package hall

import (
	"context"
	"math/rand/v2"
	"slices"

	"ghostline/game/driver"
	"ghostline/tracks"
	"ghostline/tracks/named"
)

const (
	// keptCourses is how many compiled tracks are kept for the next room that wants one.
	keptCourses    = 32
	rotationStream = 0x707a // keeps the order of tracks apart from other uses of the seed
)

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
func (r *Room) warm() {
	if r == nil {
		return
	}
	if len(r.Rotation) == 0 {
		driver.LineOf(r.Course)
	}
	for _, course := range r.Rotation {
		driver.LineOf(course)
	}
}

func makeCourse(name string) (*tracks.Course, error) {
	track, err := named.Track(name)
	if err != nil {
		return nil, err
	}
	course, err := tracks.Compile(track)
	if err == nil {
		driver.LineOf(course)
	}
	return course, err
}

func (c *course) made() bool { return c.Course != nil || c.err != nil }

// find returns a track's entry, or nil.
func (s *courses) find(name string) *course {
	i := slices.IndexFunc(s.recent, func(c *course) bool { return c.name == name })
	if i < 0 {
		return nil
	}
	found := s.recent[i]
	s.recent = append(slices.Delete(s.recent, i, i+1), found)
	return found
}

func (s *courses) add(c *course) {
	s.recent = append(s.recent, c)
	for len(s.recent) > keptCourses && s.recent[0].made() {
		s.recent = slices.Delete(s.recent, 0, 1)
	}
}

// get returns a track. It makes one that has not been prepared, or has been pushed out since.
func (s *courses) get(name string) (*tracks.Course, error) {
	c := s.find(name)
	if c == nil {
		c = &course{name: name}
		s.add(c)
	}
	if !c.made() {
		c.Course, c.err = makeCourse(name)
	}
	return c.Course, c.err
}

// prepare reports whether a track has been made, and if not sees to it. A room has one made at a time.
func (c *core) prepare(r *room, name string) bool {
	if known := c.courses.find(name); known != nil || r.preparing {
		return known != nil && known.made()
	}
	wanted, tenant := &course{name: name}, r.tenant
	r.preparing = c.making.offer(errand{
		run: func(context.Context) func() {
			made, err := makeCourse(name)
			return func() { wanted.Course, wanted.err, r.preparing = made, err, false }
		},
		failed: func(err error) {
			if wanted.err, r.preparing = err, false; r.tenant == tenant {
				c.fail(r, err.Error(), nil)
			}
		},
	})
	if r.preparing {
		c.courses.add(wanted)
	}
	return false
}

// rotation is one room's way through its tracks.
type rotation struct {
	order   []*tracks.Course
	shuffle *rand.Rand // nil keeps the order
	at      int
}

func newRotation(plan *Room, seed uint64) *rotation {
	r := &rotation{order: slices.Clone(plan.Rotation)}
	if plan.Shuffle {
		r.shuffle = rand.New(rand.NewPCG(seed, rotationStream))
	}
	return r
}

func (r *rotation) next() *tracks.Course {
	if last := len(r.order) - 1; r.at == 0 && r.shuffle != nil {
		before := r.order[last]
		r.shuffle.Shuffle(len(r.order), func(i, j int) { r.order[i], r.order[j] = r.order[j], r.order[i] })
		if r.order[0] == before { // no track is raced twice running
			r.order[0], r.order[last] = r.order[last], r.order[0]
		}
	}
	course := r.order[r.at]
	r.at = (r.at + 1) % len(r.order)
	return course
}
