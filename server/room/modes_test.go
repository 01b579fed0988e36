package room

import (
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/mode"
	"ghostline/net/client"
	"ghostline/net/wire"
)

func TestAnyoneJoinsAHotLapRoundAndItSetsTheNextGrid(t *testing.T) {
	t.Parallel()
	s := newStepper(t, func(c *Config) { c.Mode, c.Minutes, c.Bots = game.HotLap, 1, 1 })
	first, idle := s.join("first", "scripted:easy", lag(40*time.Millisecond)), s.join("idle", "scripted:easy", lag(40*time.Millisecond))
	first.ready()
	s.until("the start", func() bool { return s.room.race != nil })
	s.run(15 * time.Second)
	if len(first.frame.Cars) != 2 || len(idle.frame.Mine) != 0 {
		t.Fatalf("%d cars are shown, and the idle player has %v", len(first.frame.Cars), idle.frame.Mine)
	}
	late := s.join("late", "scripted:hard", lag(80*time.Millisecond))
	s.run(5 * time.Second)
	idle.ready()
	s.run(time.Second)
	for _, g := range s.guests {
		if f := &g.frame; len(f.Cars) != 4 || len(f.Confirmed.Cars) != 4 || f.Entrants[2].Name != "late" || len(f.Mine) != 1 {
			t.Fatalf("a player sees %+v, and drives %v", f.Entrants, f.Mine)
		}
	}
	result := s.finish()
	untimed := slices.ContainsFunc(result.Cars, func(c game.CarResult) bool { return !c.Finished })
	if last := late.Status().Last; len(result.Cars) != 4 || untimed || result.Cars[0].Name != "late" || last.Own().Position != 1 || last.Corrections > 2 {
		t.Errorf("got %+v, and the latecomer has %+v", result, last)
	}
	checkReplay(t, s.reports[0])

	choice := late.Status().Lobby.Choice
	choice.Mode = game.PlainRace
	first.Request(wire.Request{Choose: &choice})
	s.race(0, "", lag(0))
	cars := slices.DeleteFunc(result.Cars, func(c game.CarResult) bool { return c.Car == 0 }) // a latecomer has the bot's colour
	for slot, car := range cars {
		if name := s.room.race.sim.Entrants[slot].Name; name != car.Name || late.Status().Malformed > 0 {
			t.Errorf("%s came %d, and %s starts there, after %d malformed messages", car.Name, car.Position, name, late.Status().Malformed)
		}
	}
}

func TestEveryModeOutlivesItsHost(t *testing.T) {
	t.Parallel()
	for _, raceMode := range game.RaceModes()[1:] {
		options := game.Options{Car: "muscle", Mode: raceMode, Minutes: 1, Reverse: true, Rain: 0.2, TimeOfDay: game.Night, Handicap: true}
		n := newLAN(t, func(c *Config) { c.Options, c.Bots = options, 2 }, "a", "b", "c")
		n.race(10 * time.Second)
		if raceMode == game.HotLap {
			n.machine("d").join(n.machines[0].own.addr, "")
		}
		before := n.room().race.sim
		n.until("a cut", func() bool { return raceMode != game.Elimination || mode.NextCut(before.Race, before.State).Left < 5 })
		n.run(2 * time.Second)
		n.machines[0].dead = true
		n.until("the result", func() bool { return len(n.reports) > 0 && n.machines[1].Status().Phase == client.InLobby })

		report, last := n.reports[0], n.machines[1].Status().Last
		if race := report.Replay.Race; race.Options != options || race.Course.At(100) != before.Race.Course.At(100) ||
			!slices.Equal(last.Entrants, before.Entrants[:game.Taken(before.Entrants)]) || len(last.Result.Cars) != len(last.Entrants) {
			t.Errorf("%s: the new host raced %+v with %+v", raceMode, race.Options, last.Entrants)
		}
		if _, err := report.Replay.VerifyPart(nil); err != nil {
			t.Errorf("%s: %v", raceMode, err)
		}
		for _, car := range report.Result.Cars {
			wasOut := before.Race.Out(&before.State.Cars[car.Car])
			wantOut := raceMode == game.Elimination && car.Position > 2
			if wasOut && car.Position != 5 || (car.OutS > 0) != wantOut || !wantOut && !car.Finished && car.Name != "a" {
				t.Errorf("%s: %+v", raceMode, car)
			}
		}
	}
}

func TestAHandicapSlowsAPlayerWithoutCorrections(t *testing.T) {
	t.Parallel()
	marginS := func(handicap bool) float64 {
		s := newStepper(t, func(c *Config) { c.Handicap, c.Laps = handicap, 2 })
		quick := s.join("quick", "scripted:hard", lag(60*time.Millisecond))
		s.join("slow", "scripted:easy", lag(60*time.Millisecond))
		s.race(0, "", lag(0))
		cars := s.finish().Cars
		if corrections := quick.Status().Last.Corrections; cars[0].Name != "quick" || corrections > 0 {
			t.Errorf("got %+v, with %d corrections", cars, corrections)
		}
		return cars[1].RaceTimeS - cars[0].RaceTimeS
	}
	if with, without := marginS(true), marginS(false); with > without/3 {
		t.Errorf("the race is won by %.1f s with the handicap, and %.1f s without", with, without)
	}
}

func TestALeaderCannotChooseOptionsThatAreOutOfRange(t *testing.T) {
	s := newStepper(t, func(c *Config) { c.Policy.Leader = Limited })
	g := s.join("leader", "scripted", lag(0))
	before := g.Status().Lobby.Choice
	for _, options := range []game.Options{{Car: "tank"}, {Mode: "derby"}, {Rain: 2}, {Minutes: publicMinutes + 1}, {TimeOfDay: "\x1b[2J"}} {
		choice := before
		choice.Options = options
		g.Request(wire.Request{Choose: &choice})
		if s.run(time.Second); g.Status().Lobby.Choice != before {
			t.Errorf("%+v was taken", options)
		}
	}
}
