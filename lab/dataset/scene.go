package dataset

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/driver/human"
	"ghostline/game/mode"
	"ghostline/game/replay"
	"ghostline/server/race"
	"ghostline/tracks"
	"ghostline/tracks/generate"
	"ghostline/tracks/lookup"
)

// How often, in per cent.
const (
	humanShare   = 90 // of cars, where bots race too
	wetShare     = 15 // of races
	stageShare   = 40 // of the races of a class that is made for stages
	damagedShare = 10 // of cars
)

const leastGripPct, mostDamagePct = 60, 70

// Scene is a race to simulate. Its seed draws the track, the weather and the drivers from those that its split owns.
type Scene struct {
	Split      Split
	Seed       uint64
	Cars, Laps int
	Course     *tracks.Course // if nil, a track is generated
	Kind       lookup.Kind    // of a generated track; if empty, a loop from package generate
	Car        string         // the name of the class; if empty, classic
	Damage     bool           // contact does damage, if the track has room for a pit lane
	Drivers    []string       // specs of driver.New; if empty, all are human-like
}

// SetClass gives the scene its class. Where slides pay, a draw from 0 to 99 may also move it to a rally stage.
func (s *Scene) SetClass(class *game.Class, draw int) {
	if class != game.Classic {
		s.Car = class.Name
	}
	if class.SlidesPay() && s.Course == nil && draw < stageShare {
		s.Kind = lookup.Rally
	}
}

// Families returns the families of simulated people that a split owns: the held-out ones for Test, and the others
// for the rest.
func Families(split Split) []human.Family {
	return slices.DeleteFunc(driver.Families(), func(f human.Family) bool { return f.HeldOut != (split == Test) })
}

// cast returns who may race in a split, of those that the specs name.
func cast(specs []string, split Split) (families []human.Family, bots []string) {
	if len(specs) == 0 {
		return Families(split), nil
	}
	for _, spec := range specs {
		name, isFamily := strings.CutPrefix(spec, HumanLike+":")
		family, unknown := driver.FamilyNamed(name)
		switch {
		case spec == HumanLike:
			families = append(families, Families(split)...)
		case !isFamily || unknown != nil: // starting it reports an unknown family
			bots = append(bots, spec)
		case split == Test || !family.HeldOut:
			families = append(families, family)
		}
	}
	return families, bots
}

// entry is one car of a scene.
type entry struct {
	Driver
	person human.Person
	damage float64
}

// draw makes all of a scene's choices. It is cheap, so a manifest can list a race without running it.
func (s *Scene) draw() (trackSeed uint64, grip float64, entries []entry) {
	const spread = 0x9e3779b97f4a7c15 // sets neighbouring seeds far apart
	// Each split has a block of track seeds. The first unseen block is left for judging learned drivers.
	block := map[Split]uint64{Train: 0, Validation: 2, Test: 3}[s.Split]
	random := rand.New(rand.NewPCG(s.Seed*spread, block))
	trackSeed, grip = block*generate.FirstUnseenSeed+random.Uint64N(generate.FirstUnseenSeed), 1
	if random.IntN(100) < wetShare {
		grip = float64(leastGripPct+random.IntN(100-leastGripPct)) / 100
	}
	families, bots := cast(s.Drivers, s.Split)
	entries = make([]entry, s.Cars)
	// The families take turns, so that a race has as many as it can.
	random.Shuffle(len(families), func(i, j int) { families[i], families[j] = families[j], families[i] })
	for i := range entries {
		e := &entries[i]
		if len(bots) == 0 || len(families) > 0 && random.IntN(100) < humanShare {
			family := families[i%len(families)]
			e.person = family.Draw(random.Uint64())
			e.Driver = Driver{Kind: HumanLike, Family: family.Name, Keys: e.person.Device == human.Keys, Device: e.person.Device, Habits: e.person.Habits}
		} else {
			e.Family = bots[random.IntN(len(bots))]
			e.Kind, _, _ = strings.Cut(e.Family, ":")
		}
		if random.IntN(100) < damagedShare {
			e.damage = float64(1+random.IntN(mostDamagePct)) / 100
		}
	}
	return trackSeed, grip, entries
}

// describe returns the scene as a manifest lists it.
func (s *Scene) describe(file string) Race {
	trackSeed, _, entries := s.draw()
	r := Race{File: file, Split: s.Split, Track: generate.Name(trackSeed), Car: s.Car}
	if s.Course != nil {
		r.Track = s.Course.Track.Name
	} else if s.Kind != "" {
		r.Track = s.Kind.Name(trackSeed)
	}
	for _, e := range entries {
		r.Drivers = append(r.Drivers, e.Driver)
	}
	return r
}

func (s *Scene) course(trackSeed uint64) (*tracks.Course, error) {
	if s.Course != nil {
		return s.Course, nil
	}
	if s.Kind == "" {
		return tracks.Compile(generate.Track(trackSeed))
	}
	track, err := lookup.Track(s.Kind.Name(trackSeed))
	if err != nil {
		return nil, err
	}
	return tracks.Compile(track)
}

// Run races the scene until everyone has finished, and says who drove each car.
func (s *Scene) Run(ctx context.Context) (*replay.Replay, Race, error) {
	if families, bots := cast(s.Drivers, s.Split); len(families)+len(bots) == 0 {
		return nil, Race{}, fmt.Errorf("held-out families cannot race in the %s split", s.Split)
	}
	trackSeed, grip, entries := s.draw()
	course, err := s.course(trackSeed)
	if err != nil {
		return nil, Race{}, err
	}
	options := game.Options{Car: s.Car}
	if s.Damage {
		if withPit, err := course.WithPit(); err == nil {
			course, options.Damage = withPit, true
		}
	}
	rules, err := mode.NewRace(course, s.Laps, options)
	if err != nil {
		return nil, Race{}, err
	}
	state := rules.Grid(s.Cars)
	state.Grip = grip
	drivers, entrants := make([]driver.Driver, 0, s.Cars), make([]game.Entrant, s.Cars)
	defer func() {
		for _, d := range drivers {
			_ = d.Close() // the race is over, or has failed already
		}
	}()
	for i, e := range entries {
		d, err := e.start(driver.Seat{Race: rules, Car: i, Seed: s.Seed})
		if err != nil {
			return nil, Race{}, err
		}
		drivers, entrants[i] = append(drivers, d), game.Entrant{Name: fmt.Sprintf("%s %d", e.Kind, i+1), Colour: i, Bot: true}
		state.Cars[i].Damage = e.damage
		packed := state.Cars[i].Pack() // a replay's start is exact only on the state's grid
		state.Cars[i] = packed.Unpack()
	}
	recording := replay.New(rules, entrants, state)
	done := func() bool { return over(rules, state) }
	err = race.Loop{Race: rules, State: state, Drivers: drivers, Replay: recording, Done: done}.Run(ctx)
	if err == nil && recording.Truncated {
		err = fmt.Errorf("a race does not fit in a replay of %d MiB; record fewer cars or laps", replay.MaxBytes>>20)
	}
	return recording, s.describe(""), err
}

// over waits for the slowest driver, as a game does not, or their last laps would be missing from the data. It gives
// up on one who is stuck.
func over(rules *game.Race, s *game.State) bool {
	const slowestMPS = 6
	racing := slices.ContainsFunc(s.Cars, func(c game.Car) bool { return !c.Finished() })
	return !racing || (s.Tick-game.StartTick).Seconds() > float64(rules.Laps)*rules.Course.LengthM/slowestMPS
}

func (e *entry) start(seat driver.Seat) (driver.Driver, error) {
	if e.person.Start != nil {
		return driver.NewPerson(e.person, seat), nil
	}
	return driver.New(e.Family, seat)
}
