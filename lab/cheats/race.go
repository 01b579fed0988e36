package cheats

import (
	"context"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/lab/simrace"
	"ghostline/net/linksim"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/tracks"
)

const (
	cheaterName = "cheater"
	// A sloppy person is one of the sloppiest fifth.
	minSloppiness = 0.8
	trafficBots   = 4
	lanDelay      = 4 * time.Millisecond
)

// newPerson seats the simulated person who cheats.
type newPerson func(driver.Seat) driver.Driver

func sloppy(seed uint64) newPerson {
	for draw := seed << 16; ; draw++ {
		if habits := driver.RandomHuman(draw); habits.Sloppiness >= minSloppiness {
			return func(seat driver.Seat) driver.Driver { return driver.NewHuman(habits, seat) }
		}
	}
}

func honest(person newPerson) (guest simrace.Guest) {
	guest.NewDriver = func(seat driver.Seat) (driver.Driver, error) { return person(seat), nil }
	return guest
}

// raceSetup is where the races are run. The seed picks the track.
type raceSetup struct {
	courses []*tracks.Course
	laps    int
}

func newRaceSetup(laps int) (raceSetup, error) {
	courses, err := tracks.CompileAll(tracks.Builtins())
	return raceSetup{courses, laps}, err
}

func (v raceSetup) course(seed uint64) *tracks.Course { return v.courses[seed%uint64(len(v.courses))] }

func (v raceSetup) open(ctx context.Context, seed uint64, bots int) (*simrace.Simulation, error) {
	config := room.Config{Settings: race.DefaultSettings()}
	config.Course, config.Laps, config.Seed = v.course(seed), v.laps, seed
	config.Bots, config.Driver = bots, "human-like"
	return simrace.New(ctx, config)
}

// outcome is how one race went for the cheater.
type outcome struct {
	game.CarResult
	report race.Report
}

// race runs a guest on a LAN: alone, or in traffic, which is some bots and one honest player.
func (v raceSetup) race(ctx context.Context, seed uint64, guest simrace.Guest, traffic bool) (outcome, error) {
	bots := 0
	if traffic {
		bots = trafficBots
	}
	r, err := v.open(ctx, seed, bots)
	if err != nil {
		return outcome{}, err
	}
	defer r.Close()
	guest.Name, guest.Link = cheaterName, linksim.Conditions{Delay: lanDelay}
	if r.Join(guest); traffic {
		r.Join(simrace.Guest{Driver: "human-like", Link: guest.Link})
	}
	report, err := r.Race()
	if err != nil {
		return outcome{}, err
	}
	cars := report.Result.Cars
	return outcome{cars[slices.IndexFunc(cars, func(c game.CarResult) bool { return c.Name == cheaterName })], report}, nil
}
