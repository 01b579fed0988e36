package room

import (
	"fmt"
	"testing"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/linksim"
	"ghostline/net/wire"
)

func (g *guest) seat(seats int, second wire.Profile) {
	g.Request(wire.Request{Seating: &wire.Seating{Seats: seats, Others: wire.Others{second}}})
}

func (s *stepper) awaitGrid() {
	s.t.Helper()
	s.until("the grid", func() bool { return s.room.race != nil })
	s.run(moment)
}

func TestASecondPlayerHasTheirOwnNameColourAndCar(t *testing.T) {
	eachKind(t, func(t *testing.T, s *stepper, a, b *guest) {
		b.seat(2, wire.Profile{Name: "a"})
		s.run(moment)
		want := wire.Profile{Name: "a 2", Colour: 2}
		if got := a.Status().Lobby.Players[1].Others[0]; got != want {
			t.Fatalf("asking for a name and a colour that are taken gave %+v", got)
		}
		a.Request(wire.Request{Profile: &wire.Profile{Name: "a", Colour: 2}})
		a.ready()
		b.ready()
		s.awaitGrid()
		if mine := b.frame.Mine; len(mine) != 2 || b.frame.Entrants[mine[1]] != (game.Entrant{Name: want.Name, Colour: want.Colour}) ||
			a.frame.Entrants[a.frame.Mine[0]].Colour != 3 {
			t.Fatalf("drives %v of %+v", mine, b.frame.Entrants)
		}
		b.seat(1, wire.Profile{})
		if s.run(moment); a.Status().Lobby.Players[1].Others[0] != want {
			t.Error("the seat was given up in the middle of a race")
		}
		a.Request(wire.Request{Abort: true})
		s.run(moment)
		b.seat(1, wire.Profile{})
		if s.run(moment); len(a.Status().Lobby.Players[1].Profiles()) != 1 {
			t.Error("the seat was not given up in the lobby")
		}
	})
}

func TestSeatsKeepToTheirLimits(t *testing.T) {
	s := newStepper(t, func(c *Config) { c.Bots = 5 })
	watcher := s.joinAs(wire.Join{}, "scripted", linksim.Conditions{})
	watcher.seat(2, wire.Profile{})
	for i := range game.MaxCars/2 + 1 {
		s.join(fmt.Sprint("p", i), "scripted", linksim.Conditions{}).seat(2, wire.Profile{})
	}
	s.guests[1].seat(wire.MaxSeats+1, wire.Profile{})
	for _, g := range s.guests {
		g.ready()
	}
	s.awaitGrid()
	pairs := 0
	for _, g := range s.guests {
		if cars := len(g.frame.Mine); g.Status().Phase != client.InRace || cars != 0 && cars != 2 {
			t.Errorf("a computer drives %d cars", cars)
		}
		pairs += len(g.frame.Mine) / 2
	}
	if pairs != game.MaxCars/2 || len(watcher.frame.Mine) > 0 || s.room.Malformed() != 1 {
		t.Errorf("%d pairs race, the watcher drives %v, and %d requests were refused", pairs, watcher.frame.Mine, s.room.Malformed())
	}
}

func TestFourAtOneComputerEachDriveTheirOwnCarToTheFinish(t *testing.T) {
	eachKind(t, func(t *testing.T, s *stepper, a, b *guest) {
		b.Request(wire.Request{Seating: &wire.Seating{Seats: 4, Others: wire.Others{1: {Name: "c"}}}})
		a.ready()
		b.ready()
		result := s.finish()
		outcome := b.Status().Last
		var names []string
		for _, car := range outcome.Mine {
			names = append(names, outcome.Entrants[car].Name)
		}
		if fmt.Sprint(names) != "[b Player 2 c Player 4]" {
			t.Errorf("the seats are %q", names)
		}
		colours := map[int]bool{}
		for _, car := range result.Cars {
			colours[outcome.Entrants[car.Car].Colour] = true
			if !car.Finished || car.GhostS > 0 {
				t.Errorf("%+v", car)
			}
		}
		b.Request(wire.Request{Seating: &wire.Seating{Seats: 2, Others: b.Status().Lobby.Players[1].Others}})
		s.run(moment)
		if left := a.Status().Lobby.Players[1].Profiles(); len(colours) != 5 || len(left) != 2 {
			t.Errorf("they raced in %d colours, and two seats are %v", len(colours), left)
		}
	})
}
