package server

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/link"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

func TestAShortBlackoutInFreeAirCostsNothing(t *testing.T) {
	for _, roundTrip := range []time.Duration{20 * time.Millisecond, 400 * time.Millisecond} {
		var hashes []string
		for _, blackout := range []time.Duration{0, 300 * time.Millisecond} {
			s := newStepper(t, nil)
			s.race(1, "human-like", lag(roundTrip))
			g := s.guests[0]
			for range 12 {
				s.run(3 * time.Second)
				g.link.Blackout(blackout)
			}
			hashes = append(hashes, s.finish().StateHash)
			gaps := slices.DeleteFunc(s.reports[0].Gaps, func(g Gap) bool { return g.Fate != Filled })
			if corrections := g.Status().Last.Corrections; corrections > 0 || (len(gaps) == 12) != (blackout > 0) {
				t.Errorf("%v at %v: %d corrections, %d gaps filled", blackout, roundTrip, corrections, len(gaps))
			}
		}
		if hashes[0] != hashes[1] {
			t.Errorf("at %v, the blackouts changed the race", roundTrip)
		}
	}
}

func TestWithoutTheRewindTheSameBlackoutShows(t *testing.T) {
	s := newStepper(t, func(c *Config) { c.NoRewind = true })
	s.race(1, "human-like", lag(20*time.Millisecond))
	s.run(8 * time.Second)
	s.guests[0].link.Blackout(300 * time.Millisecond)
	if car := s.finish().Cars[0]; car.GhostS < 0.2 || s.guests[0].Status().Last.Corrections == 0 {
		t.Errorf("%+v", car)
	}
}

func TestAGapBeyondTheRewindStaysTheGhosts(t *testing.T) {
	s := newStepper(t, nil)
	s.race(1, "scripted", lag(20*time.Millisecond))
	s.run(5 * time.Second)
	s.guests[0].link.Blackout(time.Second)
	car, gaps := s.finish().Cars[0], s.reports[0].Gaps
	if len(gaps) != 1 || gaps[0].Fate != Expired || gaps[0].Ticks.Seconds() != car.GhostS || car.GhostS < 0.9 {
		t.Errorf("%+v, and %v s of ghost", gaps, car.GhostS)
	}
}

// A tight pack loses inputs at random, some of them rescues. Whatever the rewind keeps must leave all others as they
// were, and be what stepping the whole field gives.
func TestARewindNeverMovesAnotherCar(t *testing.T) {
	const cars = 8
	settings, dice := DefaultSettings(), rand.New(rand.NewPCG(1, 2))
	settings.Laps, settings.Bots, settings.Ghosts.Predictor = 1, 0, "follow-road"
	h, err := NewHeat(settings, HeatOptions{Players: make([]game.Entrant, cars), Rewind: true, Record: true})
	if err != nil {
		t.Fatal(err)
	}
	var drivers [cars]driver.Driver
	var buffers [cars]inputBuffer
	var darkUntil [cars]game.Tick
	for car := range cars {
		drivers[car], _ = driver.New("scripted:hard", driver.Seat{Race: h.Race, Car: car})
	}
	for !h.Over() {
		tick := h.State.Tick + 1
		for car := range cars {
			if dice.IntN(20) == 0 {
				darkUntil[car] = tick + game.Tick(dice.IntN(22))
			}
			if tick >= darkUntil[car] {
				want := h.State.Clone()
				h.Fill(car, buffers[car].at)
				if want.Cars[car] = h.State.Cars[car]; !want.Equal(h.State) {
					t.Fatalf("tick %d: a rewind of car %d moved another", tick, car)
				}
			}
			input, _ := drivers[car].Drive(h.State)
			input.Rescue = dice.IntN(3000) == 0
			buffers[car][tick%bufferTicks].tick, buffers[car][tick%bufferTicks].input = tick, input
			h.Feeds[car].Input, h.Feeds[car].Arrived = input, tick >= darkUntil[car]
		}
		if err := h.Step(); err != nil {
			t.Fatal(err)
		}
	}
	report, fates := h.Report(), map[Fate]int{}
	for _, gap := range report.Gaps {
		fates[gap.Fate]++
	}
	if verified, err := report.Replay.Verify(); err != nil || verified.StateHash != report.Result.StateHash || len(fates) != 3 {
		t.Errorf("%v, with gaps of these fates: %v", err, fates)
	}
}

func TestAWrongHashForcesAFullSnapshot(t *testing.T) {
	s := newStepper(t, nil)
	s.race(1, "scripted", link.Conditions{})
	s.run(time.Second + wire.SnapshotEveryTicks*game.TickDuration)
	c, p := s.room.contest, s.room.players[0]
	s.guests[0].stalled = true
	s.until("an unacknowledged snapshot", func() bool { return p.stream.told.snapshots[wire.Slot(c.snapshot.Tick)].tick > 0 })
	if c.snapshot.Updates[0].Base == 0 {
		t.Fatal("the snapshots have no base to begin with")
	}
	wrong := wire.Inputs{Race: c.start.ID, Snapshot: c.snapshot.Tick, Hash: c.sent.Hash(&c.snapshot) + 1}
	s.room.Receive(transport.Event{Kind: transport.Received, Conn: p.conn, Channel: transport.Datagram, Data: wrong.Append(nil), At: s.net.Now()})
	if s.run(wire.SnapshotEveryTicks * game.TickDuration); c.snapshot.Updates[0].Base != 0 {
		t.Error("the next snapshot builds on what the client holds")
	}
	s.guests[0].stalled = false
	if s.finish(); s.reports[0].Links[0].Resyncs != 1 {
		t.Errorf("%+v", s.reports[0].Links)
	}
}

func TestFarCarsComeLessOftenAndStayInOrder(t *testing.T) {
	s := newStepper(t, func(c *Config) { c.Bots, c.Laps, c.Driver = 15, 2, "scripted" })
	s.race(1, "scripted:easy", lag(60*time.Millisecond))
	g, race := s.guests[0], s.room.contest.heat.Race
	var updates, snapshots int
	var worstM float64
	for s.run(30 * time.Second); s.room.contest != nil && !s.car(g).Finished(); s.run(wire.SnapshotEveryTicks * game.TickDuration) {
		updates, snapshots = updates+len(s.room.contest.snapshot.Updates), snapshots+1
		for car := range g.frame.Cars {
			told, truth := &g.frame.Confirmed.Cars[car], &s.state().Cars[car]
			if race.LapsDone(told) > race.LapsDone(truth) {
				t.Fatalf("the client counted a lap of car %d by itself", car)
			}
			if !truth.Finished() && truth.Shield == 0 {
				worstM = max(worstM, race.ProgressM(truth)-race.ProgressM(told))
			}
		}
	}
	if mean := float64(updates) / float64(snapshots); mean > 8 || worstM > 20 || g.Status().Malformed > 0 {
		t.Errorf("%.1f cars in a snapshot, and standings up to %.0f m behind", mean, worstM)
	}
}

func TestHabitualLatenessRunsOutOfRewind(t *testing.T) {
	s := newStepper(t, nil)
	s.race(1, "scripted", lag(20*time.Millisecond))
	for range 60 {
		s.guests[0].link.Blackout(300 * time.Millisecond)
		s.run(400 * time.Millisecond)
	}
	s.finish()
	ticks := map[Fate]game.Tick{}
	for _, gap := range s.reports[0].Gaps {
		ticks[gap.Fate] += gap.Ticks
	}
	if most := stockTicks + game.Ticks(60*0.4)/tickPrice; ticks[Filled] > most || ticks[Filled] < most/2 || ticks[Refused] == 0 {
		t.Errorf("ticks by fate: %v", ticks)
	}
}
