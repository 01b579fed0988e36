package cheats

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/driver/human"
	"ghostline/lab/simrace"
	"ghostline/net/linksim"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/tracks"
)

const (
	cheaterName = "cheater"
	// A sloppy person takes about a third longer than an expert, which leaves a ghost room to do better.
	sloppyPace  = 0.75
	trafficBots = 4
	lanDelay    = 4 * time.Millisecond
)

// newPerson seats the simulated person who cheats.
type newPerson func(driver.Seat) driver.Driver

func sloppy(seed uint64) newPerson {
	families := human.Families()
	person := families[seed%uint64(len(families))].AtPace(seed, sloppyPace)
	return func(seat driver.Seat) driver.Driver { return driver.NewPerson(person, seat) }
}

func honest(person newPerson) (guest simrace.Guest) {
	guest.NewDriver = func(seat driver.Seat) (driver.Driver, error) { return person(seat), nil }
	return guest
}

// raceSetup is where the races are run. The seed picks the track.
type raceSetup struct {
	courses []*tracks.Course
	class   *game.Class
	laps    int
	late    race.LatePolicy
}

func newRaceSetup(laps int) (raceSetup, error) {
	courses, err := tracks.CompileAll(tracks.Reference())
	return raceSetup{courses: courses, class: game.Classic, laps: laps}, err
}

func (v raceSetup) course(seed uint64) *tracks.Course { return v.courses[seed%uint64(len(v.courses))] }

func (v raceSetup) open(ctx context.Context, seed uint64, bots int, spec string) (*simrace.Simulation, error) {
	config := room.Config{Settings: race.DefaultSettings()}
	config.Course, config.Laps, config.Seed = v.course(seed), v.laps, seed
	config.Bots, config.Driver = bots, spec
	config.Car = v.class.Name
	config.Late = v.late
	return simrace.New(ctx, config)
}

// outcome is how one race went for the cheater.
type outcome struct {
	game.CarResult
	timeS  float64 // of the part that is timed
	report race.Report
}

// race runs a guest on a LAN.
func (v raceSetup) race(ctx context.Context, seed uint64, guest simrace.Guest, f field) (outcome, error) {
	bots := 0
	if f.rivals != "" {
		bots = trafficBots
	}
	if f.secondLap {
		v.laps = 2
	}
	r, err := v.open(ctx, seed, bots, cmp.Or(f.rivals, expertSpec))
	if err != nil {
		return outcome{}, err
	}
	defer r.Close()
	guest.Name, guest.Link = cheaterName, linksim.Conditions{Delay: lanDelay}
	for _, leader := range f.leaders {
		rival := leader(f.person(seed))
		rival.Link = guest.Link
		r.Join(rival)
	}
	r.Join(guest)
	if f.rivals != "" {
		r.Join(simrace.Guest{Driver: f.rivals, Link: guest.Link})
	}
	report, err := r.Race()
	if err != nil {
		return outcome{}, err
	}
	cars := report.Result.Cars
	car := cars[slices.IndexFunc(cars, func(c game.CarResult) bool { return c.Name == cheaterName })]
	o := outcome{car, car.RaceTimeS, report}
	if f.secondLap && car.Finished {
		var end game.State
		report.Replay.StateAt(float64(report.Replay.LastTick), &end)
		o.timeS = float64(end.Cars[car.Car].LastLapMS) / 1000
	}
	return o, nil
}
