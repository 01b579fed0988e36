package dataset

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/replay"
	"ghostline/internal/safefile"
	"ghostline/lab/internal/run"
	"ghostline/tracks"
	"ghostline/tracks/format"
	"ghostline/tracks/generate"
)

// maxRaces is the most that one dataset simulates.
const maxRaces = 100_000

const (
	aloneShare, twoLapShare = 45, 25 // per cent of races
	mostCars                = 8
	defaultEvery            = 10 // races. Being even, it puts the default track in training alone.
)

// defaultDrivers returns the specs that race unless others are chosen.
func defaultDrivers() []string { return []string{"scripted", "learned", HumanLike} }

// Options says what to record.
type Options struct {
	Dir      string
	Races    int // to simulate
	Seed     uint64
	Drivers  []string // specs of driver.New; if empty, defaultDrivers
	Replays  []string // files to add
	Force    bool     // lets a manifest.json that is no dataset's be replaced
	Progress io.Writer
	// Elsewhere, if set, is given the races to simulate, a few at a time and from many goroutines. It returns what
	// Simulate would.
	Elsewhere func(ctx context.Context, races []int) ([][]byte, error)
}

// Check reports what is wrong with the options, without touching a file.
func (o *Options) Check() error {
	if o.Races < 0 || o.Races > maxRaces || o.Races+len(o.Replays) == 0 {
		return fmt.Errorf("cannot record %d races; ask for 1 to %d, or for 0 with replays to add", o.Races, maxRaces)
	}
	for _, spec := range o.drivers() {
		if err := driver.Check(spec); err != nil {
			return err
		}
	}
	return nil
}

func (o *Options) drivers() []string {
	if len(o.Drivers) == 0 {
		return defaultDrivers()
	}
	return o.Drivers
}

// Record makes a dataset, or finishes or enlarges the one in the folder. It drops only a given race whose file
// has been deleted. A simulated one depends on the seed,
// the drivers and its own number alone, so neither a stop nor the number of cores changes the data.
func Record(ctx context.Context, o Options) error {
	if err := o.Check(); err != nil {
		return err
	}
	m, err := o.resume()
	if err != nil {
		return err
	}
	defaultCourse, err := format.Load(tracks.DefaultName)
	if err != nil {
		return err
	}
	given := slices.DeleteFunc(slices.Clone(m.Races), func(r Race) bool { return !r.Given })
	scenes := make([]Scene, max(o.Races, len(m.Races)-len(given)))
	given = slices.DeleteFunc(given, func(r Race) bool {
		_, err := os.Stat(filepath.Join(o.Dir, r.File))
		return errors.Is(err, os.ErrNotExist) // deleting its file is how a person's race is taken out
	})
	if given, err = o.addGiven(ctx, given); err != nil {
		return err
	}
	m.Races, m.Complete = m.Races[:0], false
	for i := range scenes {
		scenes[i] = o.scene(i, defaultCourse)
		m.Races = append(m.Races, scenes[i].describe(fmt.Sprintf("race-%06d.replay", i)))
	}
	m.Races = append(m.Races, given...)
	if err := m.write(o.Dir); err != nil {
		return err
	}
	bar := run.NewBar(o.Progress, "recording", len(scenes))
	if o.Elsewhere != nil {
		err = o.delegate(ctx, m.Races[:len(scenes)], bar)
	} else {
		err = run.Each(ctx, len(scenes), func(i int) error {
			defer bar.Add(1)
			return recordOnce(ctx, &scenes[i], filepath.Join(o.Dir, m.Races[i].File))
		})
	}
	if err != nil {
		return err
	}
	m.Complete = true
	return m.write(o.Dir)
}

// resume returns the folder's manifest if the options continue it, or a new one for a new folder.
func (o *Options) resume() (*manifest, error) {
	m, err := readManifest(o.Dir)
	switch {
	case errors.Is(err, errNoDataset), err != nil && o.Force:
		if err := os.MkdirAll(o.Dir, 0o750); err != nil {
			return nil, fmt.Errorf("cannot make the dataset's folder: %w; choose another", err)
		}
		files, err := os.ReadDir(o.Dir)
		if slices.ContainsFunc(files, func(f os.DirEntry) bool { return strings.HasPrefix(f.Name(), "race-0") }) {
			return nil, fmt.Errorf("%s holds races but no %s; record into another folder", safefile.Shown(o.Dir), manifestName)
		}
		return &manifest{Version: manifestVersion, Physics: game.PhysicsVersion, Seed: o.Seed, Drivers: o.drivers()}, err
	case err == nil && (m.Seed != o.Seed || !slices.Equal(m.Drivers, o.drivers())):
		return nil, fmt.Errorf("%s was recorded with --seed %d --drivers %s; give the same, or record into another folder",
			safefile.Shown(o.Dir), m.Seed, strings.Join(m.Drivers, ","))
	}
	return m, err
}

func (o *Options) scene(race int, defaultCourse *tracks.Course) Scene {
	key := sha256.Sum256(fmt.Append(nil, o.Seed, race))
	random := rand.New(rand.NewChaCha8(key))
	s := Scene{Split: splitOf(race), Seed: random.Uint64(), Cars: 1, Laps: 1, Drivers: o.drivers()}
	if random.IntN(100) >= aloneShare {
		s.Cars = 2 + random.IntN(mostCars-1)
	}
	if random.IntN(100) < twoLapShare {
		s.Laps = 2
	}
	if race%defaultEvery == 0 {
		s.Course = defaultCourse
	}
	return s
}

// recordOnce leaves a race that is there already, since a replay is only ever written whole.
func recordOnce(ctx context.Context, scene *Scene, path string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	recording, _, err := scene.Run(ctx)
	if err != nil {
		return err
	}
	return recording.Save(path)
}

// addGiven copies the options' replays into the folder, and adds those that are new to the given races.
func (o *Options) addGiven(ctx context.Context, given []Race) ([]Race, error) {
	// A race that is given twice must not land in two splits, even if it was first kept in another format version.
	held := map[string]bool{}
	for _, race := range given {
		if r, err := replay.Load(filepath.Join(o.Dir, race.File)); err == nil {
			held[r.Result().StateHash] = true
		}
	}
	for _, path := range o.Replays {
		r, err := LoadGiven(path)
		if err != nil {
			return nil, err
		}
		if held[r.Result().StateHash] {
			continue
		}
		sum := sha256.Sum256(r.Encode())
		race := Race{File: fmt.Sprintf("given-%x.replay", sum[:8]), Split: splitOf(len(given)), Track: r.Race.Course.Track.Name, Given: true}
		if race.Split == Train && generate.Unseen(race.Track) {
			race.Split = Test
		}
		for _, e := range r.Entrants {
			race.Drivers = append(race.Drivers, Driver{Kind: map[bool]string{false: Person, true: bot}[e.Bot], Family: e.Name})
		}
		if err := cmp.Or(ctx.Err(), r.Save(filepath.Join(o.Dir, race.File))); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(given, func(other Race) bool { return other.File == race.File }) {
			given = append(given, race)
		}
	}
	return given, nil
}

// LoadGiven reads a replay that a user brings, and checks that today's physics can re-simulate it.
func LoadGiven(path string) (*replay.Replay, error) {
	r, err := replay.Load(path)
	if err != nil {
		return nil, err
	}
	if _, err := r.Steps(); err != nil {
		return nil, fmt.Errorf("%s: %w", safefile.Shown(path), err)
	}
	return r, nil
}
