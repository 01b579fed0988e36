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
	"ghostline/internal/safefile"
	"ghostline/lab/internal/run"
	"ghostline/tracks"
	"ghostline/tracks/lookup"
)

// maxRaces is the most that one dataset simulates.
const maxRaces = 100_000

// How often, in per cent of races.
const (
	aloneShare  = 45
	streetShare = 6
	rallyShare  = 4
	damageShare = 8
)

const (
	mostCars     = 8
	builtinEvery = 10 // races. Being even, it puts the built-in tracks in training alone.
)

// splitOf deals simulated races out 85/10/5. The first four races reach every split.
func splitOf(race int) Split {
	switch race % 20 {
	case 1, 11:
		return Validation
	case 3:
		return Test
	}
	return Train
}

// defaultDrivers returns the specs that race unless others are chosen.
func defaultDrivers() []string { return []string{"scripted", "learned", HumanLike} }

// Options says what to record.
type Options struct {
	Dir      string
	Races    int // to simulate
	Seed     uint64
	Drivers  []string // specs of driver.New; if empty, defaultDrivers
	Cars     []string // the classes, of which each race draws one; if empty, classic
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
	for _, name := range o.Cars {
		if _, err := game.ClassNamed(name); err != nil {
			return err
		}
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

// cars returns the classes as a manifest lists them.
func (o *Options) cars() []string {
	if slices.Equal(o.Cars, []string{game.Classic.Name}) {
		return nil
	}
	return o.Cars
}

// Record makes a dataset, or finishes or enlarges the one in the folder. It drops only a given race whose file has
// been deleted. A simulated one depends on the seed, the drivers, the classes and its own number alone, so neither a stop nor the
// number of cores changes the data.
func Record(ctx context.Context, o Options) error {
	if err := o.Check(); err != nil {
		return err
	}
	m, err := o.resume()
	if err != nil {
		return err
	}
	builtins, err := tracks.CompileAll(tracks.Builtins())
	if err != nil {
		return err
	}
	listed := slices.DeleteFunc(slices.Clone(m.Races), func(r Race) bool { return r.Given })
	// Deleting its file is how a person's race is taken out.
	given := slices.DeleteFunc(m.Races, func(r Race) bool { return !r.Given || o.lacks(r) })
	if given, err = o.addGiven(ctx, given); err != nil {
		return err
	}
	scenes := make([]Scene, max(o.Races, len(listed)))
	m.Races, m.Complete = nil, false
	for i := range scenes {
		scenes[i] = o.scene(i, builtins)
		if i < len(listed) && !o.lacks(listed[i]) {
			m.Races = append(m.Races, listed[i]) // whichever release simulated it, it keeps its split and its drivers
		} else {
			m.Races = append(m.Races, scenes[i].describe(fmt.Sprintf("race-%06d.replay", i)))
		}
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
			return o.recordOnce(ctx, &scenes[i], m.Races[i])
		})
	}
	if err != nil {
		return err
	}
	m.Complete = true
	return m.write(o.Dir)
}

// lacks reports whether a race's file is missing. One that is there is whole, since a replay is only ever written so.
func (o *Options) lacks(r Race) bool {
	_, err := os.Stat(filepath.Join(o.Dir, r.File))
	return errors.Is(err, os.ErrNotExist)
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
		return &manifest{Version: manifestVersion, Physics: game.PhysicsVersion, Seed: o.Seed, Drivers: o.drivers(), Cars: o.cars()}, err
	case err == nil && (m.Seed != o.Seed || !slices.Equal(m.Drivers, o.drivers()) || !slices.Equal(m.Cars, o.cars())):
		return nil, fmt.Errorf("%s was recorded with --seed %d --drivers %s --car %s; give the same, or record into another folder",
			safefile.Shown(o.Dir), m.Seed, strings.Join(m.Drivers, ","), cmp.Or(strings.Join(m.Cars, ","), game.Classic.Name))
	}
	return m, err
}

func (o *Options) scene(race int, builtins []*tracks.Course) Scene {
	key := sha256.Sum256(fmt.Append(nil, o.Seed, race))
	random := rand.New(rand.NewChaCha8(key))
	s := Scene{Split: splitOf(race), Seed: random.Uint64(), Cars: 1, Drivers: o.drivers()}
	if families, bots := cast(s.Drivers, Train); len(families)+len(bots) == 0 {
		s.Split = Test // only held-out families race
	}
	if random.IntN(100) >= aloneShare {
		s.Cars = 2 + random.IntN(mostCars-1)
	}
	laps := [...]int{1, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 5}
	s.Laps = laps[random.IntN(len(laps))]
	s.Damage = random.IntN(100) < damageShare
	switch kind := random.IntN(100); {
	case race%builtinEvery == 0 && s.Split == Train:
		s.Course = builtins[race/builtinEvery%len(builtins)]
	case kind < streetShare:
		s.Kind = lookup.Street
	case kind < streetShare+rallyShare:
		s.Kind = lookup.Rally
	}
	if len(o.cars()) > 0 {
		class := game.Options{Car: o.Cars[random.IntN(len(o.Cars))]}.CarClass()
		s.SetClass(class, random.IntN(100))
	}
	return s
}

func (o *Options) recordOnce(ctx context.Context, scene *Scene, race Race) error {
	if !o.lacks(race) {
		return nil
	}
	recording, _, err := scene.Run(ctx)
	if err != nil {
		return err
	}
	return recording.Save(filepath.Join(o.Dir, race.File))
}
