package room

import (
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/wire"
	"ghostline/tracks"
)

// These tests are of what happens where lending, rejoining, bans, championships and take-overs meet.

// lender adds a machine that offers to run so many bots.
func (n *lan) lender(name string, bots int) *machine {
	m := n.machine(name)
	m.bots = bots
	return m.join(n.ports[0].addr, "")
}

// running counts the bots that a machine's inputs drive.
func (n *lan) running(m *machine) (bots int) {
	c := n.room().race
	if c.lending == nil {
		return 0
	}
	for car, l := range c.lending.loans {
		bots += oneIf(c.sim.HandedOver(car) && l.to.ID == m.Status().Lobby.You)
	}
	return bots
}

// cut keeps a machine from everyone else for so long.
func (m *machine) cut(d time.Duration) {
	m.side = 1
	m.lan.run(d)
	m.side = 0
}

func (m *machine) timesTold(text string) (count int) {
	for _, line := range m.Status().Chat {
		count += oneIf(line.String() == text)
	}
	return count
}

func TestLendingGoesOnAcrossARejoinAndATakeOver(t *testing.T) {
	t.Parallel()
	n := newLAN(t, func(c *Config) { c.Bots = 4 }, "a")
	a, b, c := n.machines[0], n.lender("b", 2), n.lender("c", 2)
	n.race(time.Second)
	c.cut(12 * time.Second)
	if n.until("c", func() bool { return n.driving(c) }); n.running(b) != 2 {
		t.Fatalf("b runs %d bots", n.running(b))
	}
	n.until("c's bots", func() bool { return n.running(c) == 2 })
	if told := a.timesTold("c's machine runs bots for the host"); told != 1 {
		t.Errorf("the host was told of c's bots %d times", told)
	}
	a.dead = true
	n.until("racing again", func() bool { return n.driving(b, c) })
	if n.run(2 * time.Second); n.running(b) != 0 || n.running(c) != 2 {
		t.Errorf("the new host runs %d bots as a guest would, and the guest %d", n.running(b), n.running(c))
	}
	report := n.finish(b, c)
	for _, car := range report.Result.Cars {
		if car.Finished != (car.Name != "a") {
			t.Errorf("%+v", car)
		}
	}
	if len(report.Flags) > 0 || n.room().Malformed()+b.Status().Malformed+c.Status().Malformed > 0 {
		t.Errorf("flags %v, or something was malformed", report.Flags)
	}
}

func TestABackupInheritsARefusalToLendBots(t *testing.T) {
	n := newLAN(t, func(c *Config) { c.NoLending = true }, "a", "b")
	b, c := n.machines[1], n.lender("c", 1)
	n.race(0)
	n.machines[0].dead = true
	n.until("racing again", func() bool { return n.driving(b, c) })
	if n.run(2 * time.Second); n.running(c) > 0 {
		t.Error("the new host has lent a bot")
	}
}

func TestRemovingTheBackupBringsItsBotsHomeAndAnotherStandsBy(t *testing.T) {
	t.Parallel()
	for _, ban := range []bool{false, true} {
		n := newLAN(t, func(c *Config) { c.Bots, c.Rounds = 2, 2 }, "a")
		a, b, c := n.machines[0], n.lender("b", 2), n.lender("c", 0)
		n.race(time.Second)
		if n.running(b) != 2 || a.Status().Backup != b.Status().Lobby.You {
			t.Fatalf("b runs %d bots; %+v", n.running(b), a.Status())
		}
		a.Request(wire.Request{Remove: &wire.Removal{Player: b.Status().Lobby.You, Ban: ban}})
		if n.run(time.Second); len(handedOver(n.room())) > 0 || b.Status().Phase != client.Closed || !n.ports[1].closed {
			t.Fatalf("lent: %v; %+v", handedOver(n.room()), b.Status())
		}
		a.dead = true
		if took := n.until("racing again", func() bool { return n.driving(c) }); took > wire.LoneTakeOverAfter+time.Second {
			t.Errorf("racing again after %v", took)
		}
		b.join(c.Status().Hosting, "")
		if n.run(time.Second); (b.Status().Phase == client.Closed) != ban || ban == (b.Status().Err == nil) || !ban && len(b.frame.Mine) > 0 {
			t.Errorf("ban %t: at the new host, %+v", ban, b.Status())
		}
	}
}

func TestComingBackAgainAndAgainWithGapsOpenKeepsTheReplayAndRaisesNoFlag(t *testing.T) {
	t.Parallel()
	n := newLAN(t, func(c *Config) { c.Laps = 3 }, "a", "b")
	n.race(time.Second)
	b := n.machines[1]
	for i := range 14 {
		b.cut(200 * time.Millisecond)
		sim := n.room().race.sim
		if _, final := sim.FinalCar(b.frame.Mine[0]); final == sim.State.Tick {
			t.Fatal("no gap is open")
		}
		if i%2 == 0 { // a goodbye ends the old connection at once, while the gap could still be filled
			b.Leave()
		}
		b.dead = true
		b = n.machine("b").join(n.ports[0].addr, "")
		n.until("driving", func() bool { return n.driving(b) })
		n.run(5*time.Second + time.Duration(i)*pump)
	}
	report := n.finish(n.machines[0], b)
	if verified, err := report.Replay.Verify(); err != nil || verified.StateHash != report.Result.StateHash || len(report.Flags) > 0 {
		t.Errorf("the replay: %v; flags: %v", err, report.Flags)
	}
}

func TestAFullGridWithSplitScreensOutlivesItsHostInAChampionship(t *testing.T) {
	t.Parallel()
	n := newLAN(t, func(c *Config) { c.Bots, c.Rounds = game.MaxCars, 2 }, "a", "b", "c")
	a, b, c := n.machines[0], n.machines[1], n.machines[2]
	for _, m := range n.machines {
		m.Request(wire.Request{Seating: &wire.Seating{Seats: 2}})
	}
	n.race(time.Second)
	entrants, cars := c.frame.Entrants, [][]int{b.frame.Mine, c.frame.Mine}
	a.dead = true
	took := n.until("racing again", func() bool { return n.driving(b, c) })
	if took > 3*time.Second || len(entrants) != game.MaxCars || !slices.Equal(c.frame.Entrants, entrants) || len(cars[0]) != 2 ||
		!slices.Equal(b.frame.Mine, cars[0]) || !slices.Equal(c.frame.Mine, cars[1]) {
		t.Fatalf("after %v, cars %v are %v and %v", took, cars, b.frame.Mine, c.frame.Mine)
	}
	room := n.room()
	room.end(new(room.race.report()))
	room.lobby.minPlayers = 2
	n.run(time.Second)
	n.race(0)
	// The old host's two left before the finish, and so lose their lines.
	if table := c.Status().Lobby.Championship; table.Raced != 1 || len(table.Standings) != game.MaxCars-2 || len(c.frame.Mine) != 2 || !n.driving(b, c) {
		t.Errorf("%d rounds raced by %d; c has cars %v", table.Raced, len(table.Standings), c.frame.Mine)
	}
}

func TestAChampionshipsBotsGiveWayOnANarrowTrack(t *testing.T) {
	road := tracks.StraightTile(400)
	road.WidthM, road.EndWidthM = tracks.MinWidthM, tracks.MinWidthM
	narrow, err := tracks.Compile(tracks.Track{Name: "Lane", Segments: []tracks.Segment{road}})
	if err != nil {
		t.Fatal(err)
	}
	s := newStepper(t, func(c *Config) { c.Course, c.Bots, c.Rounds = narrow, 40, 2 })
	s.room.lobby.moveTo(s.room.lobby.catalogue.tracks[len(s.room.lobby.catalogue.tracks)-2]) // the host's own track comes next
	g := s.join("a", "scripted", lag(0))
	for _, cars := range []int{41, game.NewRace(narrow, 1).Capacity()} {
		g.ready()
		if s.run(moment); len(g.frame.Cars) != cars || g.Status().Phase != client.InRace {
			t.Fatalf("%d cars, not %d; %v", len(g.frame.Cars), cars, g.Status().Chat)
		}
		s.room.end(new(s.room.race.report()))
	}
}

func TestAPausedSoloRaceWaitsThroughASleepOfTheMachine(t *testing.T) {
	t.Parallel()
	for _, sleep := range []time.Duration{0, 2 * time.Second, 20 * time.Second, 2 * time.Minute} {
		n := newLAN(t, func(c *Config) { c.Policy = Solo() }, "a")
		a := n.machines[0]
		n.race(time.Second)
		a.Request(wire.Request{Pause: new(true)})
		n.run(time.Second)
		sim := n.room().race.sim
		paused := sim.State.Tick
		a.still = true
		for _, line := range n.lines {
			line.Blackout(sleep)
		}
		n.run(sleep)
		a.still = false
		n.run(2 * time.Second)
		if n.run(12 * time.Second); sim.State.Tick != paused || !a.frame.Paused || a.Status().Phase != client.InRace || a.Status().Reconnecting {
			t.Fatalf("after %v asleep, the race has gone on by %d ticks; %+v", sleep, sim.State.Tick-paused, a.Status())
		}
		a.Request(wire.Request{Pause: new(false)})
		if took := n.until("driving", func() bool { return sim.State.Tick > paused+5 && n.driving(a) }); took > time.Second || a.frame.Paused {
			t.Errorf("after %v asleep, driving took %v", sleep, took)
		}
	}
}
