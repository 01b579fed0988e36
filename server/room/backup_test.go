package room

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/net/client"
	"ghostline/net/linksim"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/migration"
	"ghostline/server/race"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

func oneLap(c *Config) { c.Laps = 1 }

func TestTheRaceOutlivesTwoHostsInARow(t *testing.T) {
	t.Parallel()
	n := newLAN(t, func(c *Config) { c.Rounds = 2 }, "a", "b", "c", "d")
	n.conditions = linksim.Conditions{Delay: 40 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.02}
	n.race(0)
	sim := n.room().race.sim
	n.until("a lap", func() bool {
		return !slices.ContainsFunc(sim.Final.Cars, func(c game.Car) bool { return c.LastLapMS == 0 })
	})
	n.run(300 * time.Millisecond)
	before := sim.State.Clone()
	for i, host := range n.machines[:2] {
		host.dead = true
		took := n.until("racing again", func() bool { return n.driving(n.machines[i+1:]...) })
		if t.Log("racing again after", took); took > 3*time.Second {
			t.Errorf("racing again after %v", took)
		}
		n.run(3 * time.Second)
	}
	for car, now := range n.room().race.sim.State.Cars {
		if was := before.Cars[car]; now.LastLapMS != was.LastLapMS || now.Gates <= was.Gates {
			t.Errorf("car %d was %+v, and is %+v", car, was, now)
		}
	}
	report := n.finish(n.machines[2:]...)
	saved, err := replay.Decode(report.Replay.Encode())
	if err != nil {
		t.Fatal(err)
	}
	if verified, err := saved.VerifyPart(nil); err != nil || verified.StateHash != report.Result.StateHash || saved.FirstTick < before.Tick {
		t.Errorf("the replay from tick %d: %v", saved.FirstTick, err)
	}
	table := n.machines[3].Status().Lobby.Championship
	if bot := slices.IndexFunc(report.Result.Cars, func(c game.CarResult) bool { return strings.HasPrefix(c.Name, "Bot") }); !report.Result.Cars[bot].Finished ||
		table.Raced != 1 || len(table.Standings) != 5 {
		t.Errorf("%+v; %+v", report.Result, table)
	}
}

func TestAHostWhoQuitsHandsOverTheLobbyAndCanComeBackForTheirPoints(t *testing.T) {
	t.Parallel()
	n := newLAN(t, func(c *Config) { c.Laps, c.Rounds, c.MinPlayers = 1, 3, 2 }, "a", "b")
	a, b := n.machines[0], n.machines[1]
	n.race(0)
	n.finish(a, b)
	before := b.Status().Lobby
	a.Leave()
	a.own.Close()
	if took := n.until("the hand-over", func() bool { return b.Status().Hosting.IsValid() }); took > time.Second/2 {
		t.Errorf("it took %v", took)
	}
	n.machine("a").join(b.Status().Hosting, "")
	n.run(time.Second)
	after := b.Status().Lobby
	got, _ := json.Marshal(after.Championship)
	if want, _ := json.Marshal(before.Championship); !bytes.Equal(got, want) || after.Choice != before.Choice || after.Leader != after.You {
		t.Errorf("the lobby was %+v with %s, and is %+v with %s", before, want, after, got)
	}
}

func TestCuttingOffAMinorityNeverSplitsTheRace(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		players int
		cut     []int
		length  time.Duration
	}{
		"the backup, for 2 s": {3, []int{1}, 2 * time.Second}, "the backup, beyond the timeout": {3, []int{1}, 13 * time.Second},
		"the only guest": {2, []int{1}, 11 * time.Second}, "half, with the backup": {4, []int{1, 2}, 13 * time.Second},
		"most, without the backup": {5, []int{2, 3, 4}, 4 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			n := newLAN(t, nil, []string{"a", "b", "c", "d", "e"}[:c.players]...)
			n.race(time.Second)
			room, drawn := n.room(), n.machines[c.cut[0]].frame.Race
			for _, i := range c.cut {
				n.machines[i].side = 1
			}
			if n.run(c.length); n.room() != room || !n.machines[c.cut[0]].Status().Reconnecting {
				t.Fatal("the race has moved, or its loss went unnoticed")
			}
			for _, i := range c.cut {
				n.machines[i].side = 0
			}
			if took := n.until("everyone", func() bool { return n.driving(n.machines...) }); took > time.Second || n.machines[c.cut[0]].frame.Race != drawn {
				t.Errorf("driving again after %v", took)
			}
			n.run(4 * time.Second)
			n.machines[0].dead = true
			limit := 3 * time.Second
			if c.players == 2 {
				limit = wire.LoneTakeOverAfter + time.Second
			}
			if took := n.until("a backup that works", func() bool { return n.driving(n.machines[1:]...) }); took > limit {
				t.Errorf("racing again after %v", took)
			}
		})
	}
}

func TestAHostThatComesBackFollowsTheOthers(t *testing.T) {
	t.Parallel()
	check := func(n *lan) {
		n.until("one race", func() bool { return n.driving(n.machines...) })
		if n.run(3 * time.Second); !n.driving(n.machines...) || len(slices.Collect(n.room().players.Joined)) != len(n.machines) {
			t.Errorf("%+v", n.room().view())
		}
	}
	// Around the length at which the vote falls, the host is heard again while it is being counted.
	for _, ms := range []time.Duration{1280, 1360, 11000} {
		for _, stopped := range []bool{false, true} {
			n := newLAN(t, nil, "a", "b", "c", "d", "e")
			n.race(0)
			host, beside := n.machines[0], n.machines[4]
			if host.still = stopped; !stopped {
				beside.side = 1
			}
			host.side = 1
			n.run(ms * time.Millisecond)
			host.still, host.side, beside.side = false, 0, 0
			n.run(2 * time.Second)
			check(n)
		}
	}
}

func TestADedicatedServerIsNeverTakenOver(t *testing.T) {
	n := newLAN(t, func(c *Config) { c.Policy, c.HostKey = Policy{}, "" }, "a", "b", "c")
	n.machines[0].dead = true
	if n.run(61 * time.Second); len(n.ports) > 1 || n.machines[1].Status().Phase != client.Closed {
		t.Errorf("%d ports; %+v", len(n.ports), n.machines[1].Status())
	}
}

func TestTheBackupsDownloadIsLittleMoreThanAnothers(t *testing.T) {
	t.Parallel()
	n := newLAN(t, func(c *Config) { c.Bots = 0 }, "a", "b", "c", "d", "e", "f", "g", "h")
	n.race(time.Second)
	backup, other := n.lines[1], n.lines[2]
	fromBackup, fromOther := backup.BytesDown(), other.BytesDown()
	const seconds = 20
	n.run(seconds * time.Second)
	rate, usual := (backup.BytesDown()-fromBackup)/seconds, (other.BytesDown()-fromOther)/seconds
	if t.Logf("%d B/s to the backup, %d B/s to another", rate, usual); rate-usual > 300 || rate > 2900 {
		t.Error("standing by costs over 300 B/s, or takes the backup over the budget of 2,900")
	}
}

// updateOf returns all that a backup would be sent of a room now.
func updateOf(r *Room) []byte {
	u := migration.Update{
		Setup: &migration.Setup{Track: format.Encode(r.lobby.catalogue.ownCourse.Track)}, State: r.save(),
		Cars: migration.EncodeCheckpoint(r.race.online.Checkpoint(), nil),
	}
	u.State.Backup = 2
	return u.Encode()
}

// seize has a backup take an update over, or returns nil.
func seize(data []byte) *Room {
	out := linksim.New(1).Server()
	b := migration.NewBackup(out)
	if b.Keep(data) != nil {
		return nil
	}
	takeover := b.TakeOver()
	if takeover == nil {
		return nil
	}
	takeover.Age = 5
	room, _ := TakeOver(Config{OnResult: func(race.Report) {}}, takeover, out, time.Time{})
	return room
}

func TestABackupGetsNoKeysAndRunsNothingOfTheHosts(t *testing.T) {
	n := newLAN(t, nil, "a", "b")
	n.race(0)
	room := n.room()
	cars := room.race.online.Checkpoint()
	cars.Budgets[1] = 7
	room.lobby.settings.Driver, room.lobby.settings.Ghosts.Predictor = "exec:private", "onnx:private"
	data := updateOf(room)
	if bytes.Contains(data, []byte("private")) || bytes.Contains(data, []byte(room.players.Find(1).Verifier)) {
		t.Errorf("the backup is sent %s", data)
	}
	for _, spec := range []string{"exec:true", "onnx:x.onnx", hostsDriver} {
		var e migration.Update
		_ = json.Unmarshal(data, &e)
		e.State.Choice.Driver, e.State.Ghosts.Predictor = spec, spec
		e.Cars = migration.EncodeCheckpoint(cars, nil)
		r := seize(e.Encode())
		if r == nil || r.race == nil || r.lobby.settings.Driver != standInDriver || r.lobby.settings.Ghosts.Predictor != migration.BuiltinPredictor("") || r.race.online.Checkpoint().Budgets[1] != 7 {
			t.Errorf("%s gave %+v", spec, r)
		}
	}
}

func TestOnlyPlayersWhoProveThemselvesCanVote(t *testing.T) {
	n := newLAN(t, nil, "a", "b", "c")
	b := n.ports[1].backup
	for i, id := range []wire.PlayerID{1, 2, 3} {
		conn := transport.ConnID(100 + i)
		b.Receive(transport.Event{Kind: transport.Opened, Conn: conn})
		b.Receive(transport.Event{Kind: transport.Received, Conn: conn, Data: (&wire.Request{Join: &wire.Join{Key: "guess", Was: id, Lost: wire.Quit}}).Encode()})
	}
	n.run(4 * time.Second)
	if calls := b.TakeOver().Calls; n.ports[1].room != nil || len(calls) > 0 {
		t.Errorf("these calls remain: %+v", calls)
	}
}

func FuzzUpdate(f *testing.F) {
	n := newLAN(f, func(c *Config) {
		c.Rounds = 2
		c.Course, _ = tracks.Compile(tracks.Track{Name: "sprint", Segments: []tracks.Segment{tracks.StraightTile(400)}})
	}, "a", "b")
	n.race(time.Second)
	room := n.room()
	f.Add(updateOf(room), migration.EncodeCheckpoint(room.race.online.Checkpoint(), nil))
	f.Fuzz(func(_ *testing.T, data, cars []byte) {
		var e migration.Update
		if json.Unmarshal(data, &e) == nil {
			e.Cars = cars
			data = e.Encode()
		}
		r := seize(data)
		if r == nil {
			return
		}
		defer r.Close()
		r.Receive(transport.Event{Kind: transport.Opened, Conn: 1})
		r.Receive(transport.Event{Kind: transport.Received, Conn: 1, Data: (&wire.Request{Join: &wire.Join{Seats: 1}}).Encode()})
		for range 6 {
			r.Tick(time.Time{})
		}
		if r.race != nil {
			r.end(new(r.race.report()))
		}
		for p := range r.players.Joined {
			p.Ready = true
		}
		r.start()
		r.Tick(time.Time{})
	})
}
