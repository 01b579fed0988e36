// Package dataset records the races that models learn from. A dataset is a folder of replays and a manifest, split
// by race, with whole tracks and whole families of drivers kept out of training. The package knows nothing of models.
package dataset

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/internal/safefile"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

// Split says what a race may be used for.
type Split string

// The splits.
const (
	Train      Split = "train"
	Validation Split = "validation"
	Test       Split = "test"
)

// splitOf deals races out 50/25/25.
func splitOf(race int) Split { return [...]Split{Train, Validation, Train, Test}[race%4] }

// The kinds of driver that the package names itself. A bot's kind is its spec, up to any colon.
const (
	HumanLike = "human-like"
	Person    = "person" // in a given replay
	bot       = "bot"    // in a given replay, which does not say what drove it
)

// Driver says who drove a car.
type Driver struct {
	Kind   string `json:"kind"`
	Family string `json:"family"`         // a human-like driver's family, a bot's spec, or a name in a given replay
	Keys   bool   `json:"keys,omitempty"` // known for human-like drivers only
}

// Race is one replay of a set.
type Race struct {
	File    string   `json:"file"`
	Split   Split    `json:"split"`
	Track   string   `json:"track"`
	Given   bool     `json:"given,omitempty"` // a user brought it
	Drivers []Driver `json:"drivers"`         // by car

	set *Set
}

// Set is a recorded dataset. It may be shared between goroutines.
type Set struct {
	dir           string
	races         []Race
	defaultCourse *tracks.Course
}

// Open reads a dataset's manifest.
func Open(dir string) (*Set, error) {
	m, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	if !m.Complete {
		return nil, fmt.Errorf("the recording in %s was interrupted; run the same lab record again to finish it", safefile.Shown(dir))
	}
	s := &Set{dir: dir, races: m.Races}
	for i := range s.races {
		s.races[i].set = s
	}
	s.defaultCourse, err = format.Load(tracks.DefaultName)
	return s, err
}

// Races returns the races of a split, in the order of their recording.
func (s *Set) Races(split Split) []Race {
	return slices.DeleteFunc(slices.Clone(s.races), func(r Race) bool { return r.Split != split })
}

// Load reads the race's replay. Races on the default track share one course, and so one racing line.
func (r Race) Load() (*replay.Replay, error) {
	path := filepath.Join(r.set.dir, r.File)
	loaded, err := replay.Load(path)
	if err != nil {
		return nil, err
	}
	if len(loaded.Entrants) != len(r.Drivers) || loaded.Race.Course.Track.Name != r.Track {
		return nil, fmt.Errorf("%s is not the race that the manifest lists; delete it, and run lab record again", safefile.Shown(path))
	}
	if reflect.DeepEqual(loaded.Race.Course.Track, r.set.defaultCourse.Track) {
		loaded.Race = game.NewRace(r.set.defaultCourse, loaded.Race.Laps)
	}
	return loaded, nil
}

// Usable reports whether a car's own driver drove the step from before to car, which ended at that tick. If so,
// car.Input is what they did on seeing before.
func Usable(tick game.Tick, before, car *game.Car) bool {
	justRescued := car.Shield > 1
	return tick > game.StartTick && !before.Finished() && car.Mode == game.Driven && !car.Ghosted && !justRescued
}
