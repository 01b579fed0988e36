package dataset

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/replay"
	"ghostline/server/race"
	"ghostline/tracks"
	"ghostline/tracks/generate"
)

// How often, in per cent.
const (
	humanShare   = 75 // of cars, where bots race too
	wetShare     = 15 // of races
	damagedShare = 10 // of cars
)

const leastGripPct, mostDamagePct = 60, 70

// Scene is a race to simulate. Its seed draws the track, the weather and the drivers from those that its split owns.
type Scene struct {
	Split      Split
	Seed       uint64
	Cars, Laps int
	Course     *tracks.Course // if nil, a generated track
	Drivers    []string       // specs of driver.New; if empty, all are human-like
}

// entry is one car of a scene.
type entry struct {
	Driver
	habits driver.Human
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
	bots := slices.DeleteFunc(slices.Clone(s.Drivers), func(spec string) bool { return spec == HumanLike })
	entries = make([]entry, s.Cars)
	for i := range entries {
		e := &entries[i]
		if len(bots) == 0 || len(bots) < len(s.Drivers) && random.IntN(100) < humanShare {
			e.habits, e.Family = drawHuman(random, s.Split)
			e.Kind, e.Keys = HumanLike, (s.Seed+uint64(i))%2 == 0
			e.habits.Keys = e.Keys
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
	r := Race{File: file, Split: s.Split, Track: generate.Name(trackSeed)}
	if s.Course != nil {
		r.Track = s.Course.Track.Name
	}
	for _, e := range entries {
		r.Drivers = append(r.Drivers, e.Driver)
	}
	return r
}

// Run races the scene to its end, and says who drove each car.
func (s *Scene) Run(ctx context.Context) (*replay.Replay, []Driver, error) {
	trackSeed, grip, entries := s.draw()
	course := s.Course
	var err error
	if course == nil {
		if course, err = tracks.Compile(generate.Track(trackSeed)); err != nil {
			return nil, nil, err
		}
	}
	rules := game.NewRace(course, s.Laps)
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
			return nil, nil, err
		}
		drivers, entrants[i] = append(drivers, d), game.Entrant{Name: fmt.Sprintf("%s %d", e.Kind, i+1), Colour: i, Bot: true}
		state.Cars[i].Damage = e.damage
		packed := state.Cars[i].Pack() // a replay's start is exact only on the state's grid
		state.Cars[i] = packed.Unpack()
	}
	recording := replay.New(rules, entrants, state)
	err = race.Loop{Race: rules, State: state, Drivers: drivers, Replay: recording}.Run(ctx)
	if err == nil && recording.Truncated {
		err = fmt.Errorf("a race does not fit in a replay of %d MiB; record fewer cars or laps", replay.MaxBytes>>20)
	}
	return recording, s.describe("").Drivers, err
}

func (e *entry) start(seat driver.Seat) (driver.Driver, error) {
	if e.Kind == HumanLike {
		return driver.NewHuman(e.habits, seat), nil
	}
	return driver.New(e.Family, seat)
}
