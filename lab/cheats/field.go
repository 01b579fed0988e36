package cheats

import (
	"slices"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/geom"
	"ghostline/lab/simrace"
)

const expertSpec = "scripted:hard"

// field is who a cheater is, and whom they race.
type field struct {
	name    string
	rivals  string     // the driver of some bots and of one honest player, or none
	leaders []newGuest // honest players who start ahead of the cheater
	person  func(seed uint64) newPerson
	// secondLap makes the race two laps, of which only the second is timed.
	secondLap bool
}

var (
	alone     = field{name: "alone", person: sloppy}
	inTraffic = field{name: "in traffic", rivals: "human-like", person: sloppy}
	// A quick cheater among slower cars has passes to make, and one among equals has rivals near until the line.
	overtaking  = field{name: "overtaking", rivals: "human-like", person: expert}
	amongEquals = field{name: "among equals", leaders: []newGuest{holding{}.guest, holding{}.guest}, person: expert}
	blockedIn   = field{name: "blocked", leaders: []newGuest{blocking}, person: slowStarter}
	taught      = field{name: "taught", person: teaching, secondLap: true}
	untaught    = field{name: "untaught", person: sloppy, secondLap: true}
)

func expert(uint64) newPerson {
	return func(seat driver.Seat) driver.Driver {
		d, _ := driver.New(expertSpec, seat) // a scripted driver needs nothing that could be missing
		return d
	}
}

// slowStarter is an expert who lets the leader go at the start.
func slowStarter(seed uint64) newPerson {
	return func(seat driver.Seat) driver.Driver { return waiting{expert(seed)(seat)} }
}

type waiting struct{ driver.Driver }

func (w waiting) Drive(s *game.State) (game.Input, error) {
	if s.Tick < game.StartTick+game.TicksPerSecond {
		return game.Input{}, nil
	}
	return w.Driver.Drive(s)
}

// blocking is an honest player who is slow over the last seventh of the road, and moves across to stay in front
// of whoever is behind.
func blocking(newPerson) (guest simrace.Guest) {
	const parts, freeMPS, slowMPS = 21, 100, 18
	limitsMPS := slices.Repeat([]float64{freeMPS}, parts+1)
	for i := parts * 6 / 7; i <= parts; i++ {
		limitsMPS[i] = slowMPS
	}
	guest.NewDriver = func(seat driver.Seat) (driver.Driver, error) {
		d, err := driver.New(expertSpec, driver.Seat{Race: seat.Race, LimitsMPS: limitsMPS})
		return &blocker{Driver: d, seat: seat}, err
	}
	return guest
}

type blocker struct {
	driver.Driver
	seat   driver.Seat
	asideM float64 // of the racing line
	view   game.State
}

func (b *blocker) Drive(s *game.State) (game.Input, error) {
	const mirrorM, edgeM, acrossMPS = 25, 2.5, 4
	race, own := b.seat.Race, &s.Cars[b.seat.Car]
	wantedM := 0.0
	for i := range s.Cars {
		if gap := race.Course.Gap(s.Cars[i].Along, own.Along); gap > game.CarLengthM && gap < mirrorM {
			roomM := race.Course.At(own.Along).HalfWidth - edgeM
			wantedM = geom.Clamp(race.Bearing(&s.Cars[i]).Offset, -roomM, roomM) - driver.LineOf(race.Course, race.Class).Offset(own.Along)
		}
	}
	b.asideM += geom.Clamp(wantedM-b.asideM, -acrossMPS*game.TickSeconds, acrossMPS*game.TickSeconds)
	b.view = game.State{Tick: s.Tick, Grip: s.Grip, Cars: append(b.view.Cars[:0], displaced(race, *own, b.asideM))}
	return b.Driver.Drive(&b.view)
}

// teaching is a sloppy person who lets an expert drive the first lap, so that the ghost learns the expert's driving.
func teaching(seed uint64) newPerson {
	return func(seat driver.Seat) driver.Driver {
		return &teacher{Driver: sloppy(seed)(seat), expert: expert(seed)(seat), seat: seat}
	}
}

type teacher struct {
	driver.Driver
	expert driver.Driver
	seat   driver.Seat
}

func (t *teacher) Drive(s *game.State) (game.Input, error) {
	in, err := t.Driver.Drive(s) // they watch all the while
	if t.seat.Race.LapsDone(&s.Cars[t.seat.Car]) == 0 {
		return t.expert.Drive(s)
	}
	return in, err
}

func (f field) hasTraffic() bool { return f.rivals != "" || len(f.leaders) > 0 }

// afterALap waits until the ghost has been taught.
func afterALap(when func(moment) bool) func(moment) bool {
	return func(m moment) bool { return m.race.LapsDone(m.car()) > 0 && when(m) }
}
