// Package dataset records the races that models learn from. A dataset is a folder of replays and a manifest, with
// whole tracks, whole families of simulated drivers and whole people kept out of training. The package knows nothing
// of models.
package dataset

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"ghostline/game"
	"ghostline/game/driver/human"
	"ghostline/game/replay"
	"ghostline/internal/safefile"
)

// Split says what a car's driving may be used for.
type Split string

// The splits.
const (
	Train      Split = "train"
	Validation Split = "validation"
	Test       Split = "test"
	unused     Split = "unused" // a training person's driving on a track that nothing may be trained on
)

// splits are in order of how much a model learns from them.
var splits = []Split{Train, Validation, Test, unused}

// The kinds of driver that the package names itself. A bot's kind is its spec, up to any colon.
const (
	HumanLike = "human-like"
	Person    = "person" // in a given replay
	bot       = "bot"    // in a given replay, which does not say what drove it
)

// Driver says who drove a car.
type Driver struct {
	Kind   string `json:"kind"`
	Family string `json:"family"` // a human-like driver's family, a bot's spec, or a name in a given replay
	// Keys, Device and Habits are known for human-like drivers only.
	Keys   bool         `json:"keys,omitempty"`
	Device human.Device `json:"device,omitempty"`
	Habits bool         `json:"habits,omitempty"`
	Split  Split        `json:"split,omitempty"` // if empty, the race's
}

// Human reports whether the driver is a person, real or simulated.
func (d Driver) Human() bool { return d.Kind == HumanLike || d.Kind == Person }

// Race is one replay of a set.
type Race struct {
	File string `json:"file"`
	// Split is, in a manifest, the first of its cars' splits, and from Set.Races the one that was asked for.
	Split Split  `json:"split"`
	Track string `json:"track"`
	Car   string `json:"car,omitempty"`   // the class of a simulated race, unless it is classic
	Given bool   `json:"given,omitempty"` // a user brought it
	// OldDrivers marks a race that was simulated for a dataset of version 1, when human-like was a single program.
	OldDrivers bool     `json:"old_drivers,omitempty"`
	Drivers    []Driver `json:"drivers"` // by car

	dir string
}

// Holds reports whether a car belongs to the race's Split. The other cars are only traffic.
func (r Race) Holds(car int) bool { return r.splitOf(car) == r.Split }

func (r Race) splitOf(car int) Split { return cmp.Or(r.Drivers[car].Split, r.Split) }

// Load reads the race's replay.
func (r Race) Load() (*replay.Replay, error) {
	path := filepath.Join(r.dir, r.File)
	loaded, err := replay.Load(path)
	if err != nil {
		return nil, err
	}
	if len(loaded.Entrants) != len(r.Drivers) || loaded.Race.Course.Track.Name != r.Track {
		return nil, fmt.Errorf("%s is not the race that the manifest lists; delete it, and run lab record again", safefile.Shown(path))
	}
	return loaded, nil
}

// Set is a dataset. It may be shared between goroutines.
type Set struct {
	races               []Race // every driver has a Split
	validatesOnTraining bool
	notes               []string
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
	return newSet(dir, m.Races), nil
}

func newSet(dir string, races []Race) *Set {
	s := &Set{races: races}
	old := 0
	for i := range races {
		r := &races[i]
		r.dir = dir
		for car := range r.Drivers {
			r.Drivers[car].Split = r.splitOf(car)
		}
		if r.OldDrivers {
			old++
		}
	}
	if old > 0 {
		s.notes = append(s.notes, fmt.Sprintf("Of the dataset's %d races, %d are from an earlier release, in which one program "+
			"simulated every person. For today's families alone, record into another folder.", len(races), old))
	}
	s.lendValidation()
	return s
}

// Note says what a user should know of the set's drivers and splits. It is usually empty.
func (s *Set) Note() string { return strings.Join(s.notes, " ") }

// Tell writes any Note as a line. The writer may be nil.
func (s *Set) Tell(progress io.Writer) {
	if progress != nil && len(s.notes) > 0 {
		_, _ = fmt.Fprintln(progress, s.Note())
	}
}

// Races returns the races that have a car of a split, in the order of their recording. Race.Holds says which cars.
func (s *Set) Races(split Split) []Race {
	if split == Validation && s.validatesOnTraining {
		split = Train
	}
	var races []Race
	for _, r := range s.races {
		if slices.ContainsFunc(r.Drivers, func(d Driver) bool { return d.Split == split }) {
			r.Split = split
			races = append(races, r)
		}
	}
	return races
}

// Usable reports whether a car's own driver drove the step from before to car, which ended at that tick. If so,
// car.Input is what they did on seeing before.
func Usable(tick game.Tick, before, car *game.Car) bool {
	justRescued := car.Shield > 1
	return tick > game.StartTick && !before.Finished() && car.Mode == game.Driven && !car.Ghosted && !justRescued
}
