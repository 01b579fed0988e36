package room

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/net/client"
	"ghostline/net/linksim"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

// sprint makes every race a short straight, with slow bots.
func sprint(bots int) func(*Config) {
	return func(c *Config) {
		course, err := format.DecodeCourse([]byte(`{"version": 1, "name": "sprint", "closed": false, "segments": [{"shape": "straight", "length_m": 500}]}`))
		if err != nil {
			panic(err)
		}
		c.Course, c.Bots, c.Driver = course, bots, "scripted:easy"
		c.LimitsMPS = []float64{9, 9}
	}
}

// eachSprint is eachKind on the short straight.
func eachSprint(t *testing.T, bots int, test func(t *testing.T, s *stepper, a, b *guest)) {
	for kind, hostKey := range map[string]string{"dedicated": "", "hosted": "a"} {
		t.Run(kind, func(t *testing.T) {
			s := newStepper(t, func(c *Config) {
				sprint(bots)(c)
				c.HostKey, c.MinPlayers = hostKey, 2
			})
			test(t, s, s.join("a", "scripted:hard", linksim.Conditions{}), s.join("b", "scripted:easy", lag(40*time.Millisecond)))
		})
	}
}

func (s *stepper) raceAll() game.Result {
	s.t.Helper()
	for _, g := range s.guests {
		g.ready()
	}
	result := s.finish()
	s.run(moment)
	return result
}

func TestTheTallyAddsUpEveryRaceAndReachesALatecomer(t *testing.T) {
	eachSprint(t, 0, func(t *testing.T, s *stepper, a, b *guest) {
		points, wins := map[string]int{}, map[string]int{}
		var last game.Result
		for range 2 {
			last = s.raceAll()
			points[last.Cars[0].Name] += 25
			points[last.Cars[1].Name] += 20
			wins[last.Cars[0].Name]++
		}
		a.ready()
		b.ready()
		s.awaitGrid()
		a.Request(wire.Request{Abort: true})
		late := s.join("c", "scripted", linksim.Conditions{})
		s.run(moment)
		tally := late.Status().Tally
		if !reflect.DeepEqual(tally, b.Status().Tally) || tally.Races != 2 || len(tally.Scores) != 2 || !reflect.DeepEqual(tally.Last.Result, last) {
			t.Fatalf("the latecomer has %+v, and the guest %+v", tally, b.Status().Tally)
		}
		for _, score := range tally.Scores {
			if score.Points != points[score.Name] || score.Wins != wins[score.Name] || score.Races != 2 || score.Points > tally.Scores[0].Points {
				t.Errorf("%+v; the points are %v, and the wins %v", tally.Scores, points, wins)
			}
		}
		b.Request(wire.Request{ClearTally: true})
		if s.run(moment); late.Status().Tally.Races != 2 {
			t.Error("a guest cleared the tally")
		}
		a.Request(wire.Request{ClearTally: true})
		if s.run(moment); late.Status().Tally.Scores != nil || !late.heard("a cleared the tally") {
			t.Errorf("the leader left %+v", late.Status().Tally)
		}
	})
}

func TestTheTallyAndTheVoteOutliveTheHostWhoComesBackToThem(t *testing.T) {
	n := newLAN(t, sprint(0), "a", "b")
	a, b := n.machines[0], n.machines[1]
	n.race(0)
	n.finish(a, b)
	a.Request(wire.Request{Voting: new(true)})
	a.Request(wire.Request{Later: &wire.LaterTracks{"canyon"}})
	n.run(moment)
	b.Request(wire.Request{Vote: b.Status().Lobby.Ballot[2]})
	n.run(moment)
	before, was := b.Status(), a.Status().Lobby.You
	a.Leave()
	a.own.Close()
	n.until("the hand-over", func() bool { return b.Status().Hosting.IsValid() })
	if b.timesTold("is back") > 0 {
		t.Errorf("a player who never left is told %v", b.Status().Chat)
	}
	back := n.machine("a").join(b.Status().Hosting, "")
	n.run(time.Second)
	after := back.Status()
	if len(before.Tally.Scores) != 2 || !reflect.DeepEqual(after.Tally, before.Tally) || after.Lobby.You != was {
		t.Errorf("player %d left %+v, and player %d finds %+v", was, before.Tally, after.Lobby.You, after.Tally)
	}
	if after.Lobby.NextTrack() != before.Lobby.Ballot[2] || after.Lobby.Later != before.Lobby.Later {
		t.Errorf("the lobby was %+v, and is %+v", before.Lobby, after.Lobby)
	}
}

func TestAnEmptyRoomKeepsItsTallyThroughAMealButNotOvernight(t *testing.T) {
	s := newStepper(t, sprint(0))
	g := s.join("a", "scripted", linksim.Conditions{})
	s.raceAll()
	for away, races := range []int{1, 0} {
		g.Leave()
		s.run(moment)
		s.net.Advance(time.Hour + time.Duration(away)*tallyLapse) // a server does not tick an idle room
		g = s.join("a", "scripted", linksim.Conditions{})
		if s.run(moment); g.Status().Tally.Races != races {
			t.Errorf("after absence %d, the tally is %+v", away, g.Status().Tally)
		}
	}
}

func TestAHotLapsResultIsTheNextGrid(t *testing.T) {
	s := newStepper(t, sprint(2))
	for _, name := range []string{"a", "b", "new"} {
		s.join(name, "scripted", linksim.Conditions{})
	}
	bots := race.NameBots(2, []game.Entrant{{Colour: 0}, {Colour: 1}, {Colour: 2}})
	s.room.tally.Last = &wire.LastRace{
		Result:   game.Result{Options: game.Options{Mode: game.HotLap}, Cars: []game.CarResult{{Car: 3}, {Car: 1, Name: bots[1].Name}, {Car: 2}, {Car: 0, Name: bots[0].Name}}},
		Entrants: []game.Entrant{bots[0].Entrant, bots[1].Entrant, {Name: "a"}, {Name: "b"}},
		People:   []wire.Person{2: {Player: 1}, 3: {Player: 2}},
	}
	for _, g := range s.guests {
		g.ready()
	}
	s.awaitGrid()
	var names []string
	for _, e := range s.room.race.sim.Entrants {
		names = append(names, e.Name)
	}
	if want := []string{"b", bots[1].Name, "a", bots[0].Name, "new"}; !slices.Equal(names, want) {
		t.Errorf("the grid is %q, not %q", names, want)
	}
}

func TestTheRaceIsOnTheTrackWithTheMostVotes(t *testing.T) {
	eachKind(t, func(t *testing.T, s *stepper, a, b *guest) {
		c := s.join("c", "scripted", linksim.Conditions{})
		b.Request(wire.Request{Voting: new(true)})
		if s.run(moment); a.Status().Lobby.Ballot != nil {
			t.Fatal("a guest opened a vote")
		}
		a.Request(wire.Request{Voting: new(true)})
		s.run(moment)
		ballot := a.Status().Lobby.Ballot
		for _, step := range []struct {
			who        *guest
			vote, wins string
		}{{a, ballot[2], ballot[2]}, {b, ballot[1], ballot[1]}, {b, "nowhere", ballot[1]}, {c, ballot[0], ballot[0]}, {c, ballot[1], ballot[1]}} {
			step.who.Request(wire.Request{Vote: step.vote})
			s.run(moment)
			if lobby := c.Status().Lobby; lobby.NextTrack() != step.wins {
				t.Fatalf("of %q, a vote for %s puts %s ahead", ballot, step.vote, lobby.NextTrack())
			}
		}
		for _, g := range s.guests {
			g.ready()
		}
		if s.awaitGrid(); c.frame.Race.Course.Track.Name != ballot[1] {
			t.Errorf("%s won, and the race is on %s", ballot[1], c.frame.Race.Course.Track.Name)
		}
	})
}

func TestABallotNeverRepeatsATrackOrOffersTheOneJustRaced(t *testing.T) {
	s := newStepper(t, nil)
	for count := 1; count <= 12; count++ {
		b, seen := ballot{players: s.room.players}, map[string]bool{}
		var offered []string
		for i := range count {
			offered = append(offered, fmt.Sprint("t", i))
		}
		last := ""
		for seed := range uint64(60) {
			b.draw(offered, seed)
			distinct := slices.Compact(slices.Sorted(slices.Values(b.tracks)))
			if len(distinct) != min(count, wire.BallotTracks) || count > wire.BallotTracks && slices.Contains(b.tracks, last) {
				t.Fatalf("of %d tracks, %q follows %s", count, b.tracks, last)
			}
			last = b.tracks[0]
			b.noteRaced(last)
			seen[last] = true
		}
		if len(seen) != count {
			t.Errorf("only %d of %d tracks came up", len(seen), count)
		}
	}
}

func TestAChampionshipTakesTheLeadersTracksOrEachRoundsVote(t *testing.T) {
	eachSprint(t, 0, func(t *testing.T, s *stepper, a, b *guest) {
		choice := a.Status().Lobby.Choice
		choice.Rounds = 4
		a.Request(wire.Request{Choose: &choice})
		a.Request(wire.Request{Later: &wire.LaterTracks{"sprint", "../no such track", "canyon"}})
		s.raceAll()
		want := []string{"sprint", "sprint", wire.Calendar(b.Status().Lobby.Tracks, choice)[2], "canyon"}
		a.Request(wire.Request{Voting: new(true)})
		if s.run(moment); !slices.Equal(b.Status().Lobby.Championship.Tracks, want) || !a.heard("locked") {
			t.Fatalf("%+v is not %q", b.Status().Lobby.Championship, want)
		}
		a.Request(wire.Request{Abandon: true})
		a.Request(wire.Request{Voting: new(true)})
		s.run(moment)
		s.room.lobby.ballot.tracks[1] = "sprint"
		b.Request(wire.Request{Vote: "sprint"})
		s.raceAll()
		lobby := b.Status().Lobby
		if lobby.Me().Vote != 0 || slices.Contains(lobby.Ballot, "sprint") {
			t.Fatalf("the second vote is %+v", lobby)
		}
		b.Request(wire.Request{Vote: lobby.Ballot[2]})
		a.ready()
		b.ready()
		s.awaitGrid()
		if rounds := b.Status().Lobby.Championship.Tracks; rounds[0] != "sprint" || rounds[1] != lobby.Ballot[2] || b.frame.Race.Course.Track.Name != rounds[1] {
			t.Errorf("after a vote for %s, the rounds are %q", lobby.Ballot[2], rounds)
		}
	})
}

func TestWhoeverStaysOnTheResultsIsInTheNextRaceButDoesNotStartIt(t *testing.T) {
	eachSprint(t, 0, func(t *testing.T, s *stepper, a, b *guest) {
		reader, idler := s.join("c", "scripted", linksim.Conditions{}), s.join("d", "scripted", linksim.Conditions{})
		for _, g := range []*guest{a, b, reader} {
			g.Request(wire.Request{OnResults: new(true)})
		}
		if s.run(15 * time.Second); s.room.Racing() {
			t.Fatal("a race started that nobody asked for")
		}
		a.ready()
		b.ready()
		if !s.dedicated() {
			a.Request(wire.Request{Start: true})
		}
		if s.awaitGrid(); len(reader.frame.Mine) != 1 || len(idler.frame.Mine) != 0 {
			t.Errorf("the reader drives %v, and the idler %v", reader.frame.Mine, idler.frame.Mine)
		}
	})
}

func TestEveryoneIsToldOfANewNameButNotFloodedWithThem(t *testing.T) {
	eachKind(t, func(t *testing.T, s *stepper, a, b *guest) {
		for i := range 20 {
			b.Request(wire.Request{Profile: &wire.Profile{Name: fmt.Sprint("b", i)}})
		}
		s.run(moment)
		if name := a.Status().Lobby.Players[1].Name; name != fmt.Sprint("b", chatBurst-1) || !a.heard("b is now called b0") {
			t.Errorf("the name is %q, and the chat %v", name, a.Status().Chat)
		}
	})
}

func TestOnlyADriversHornIsHeardAndOnlySoOften(t *testing.T) {
	eachKind(t, func(t *testing.T, s *stepper, a, b *guest) {
		b.Request(wire.Request{Horn: new(0)})
		s.run(moment)
		a.ready()
		b.ready()
		s.awaitGrid()
		watcher := s.join("c", "scripted", linksim.Conditions{})
		watcher.Request(wire.Request{Horn: new(0)})
		b.Request(wire.Request{Horn: new(1)})
		for range 10 {
			b.Request(wire.Request{Horn: new(0)})
		}
		s.run(moment)
		want := slices.Repeat([]wire.Horn{{Player: b.Status().Lobby.You, Car: b.frame.Mine[0]}}, hornBurst)
		if !slices.Equal(a.Status().Horns, want) || !slices.Equal(watcher.Status().Horns, want) || b.Status().HornCount > 0 {
			t.Errorf("the rival heard %v, the watcher %v, and the driver %v", a.Status().Horns, watcher.Status().Horns, b.Status().Horns)
		}
	})
}

func TestSkippingTheWaitGivesTheResultThatWaitingWould(t *testing.T) {
	results := map[bool][]game.CarResult{}
	for _, skips := range []bool{false, true} {
		eachSprint(t, 1, func(t *testing.T, s *stepper, a, b *guest) {
			a.ready()
			b.ready()
			s.awaitGrid()
			s.until("the first finish", func() bool { return s.car(a).Finished() || s.car(b).Finished() })
			a.Request(wire.Request{Skip: true})
			s.until("the wait", func() bool { return b.Status().Lobby.Wait != wire.NoWait })
			if wait := b.Status().Lobby.Wait; wait != wire.WaitingForBots || !s.car(a).Finished() || !s.car(b).Finished() {
				t.Fatalf("the wait is %d, with the players at %+v and %+v", wait, s.car(a), s.car(b))
			}
			b.Request(wire.Request{Skip: skips})
			from, tick := s.elapsed, s.state().Tick
			for s.room.race != nil {
				if steps := int(s.state().Tick-tick) * len(s.state().Cars); s.dedicated() && steps > sharedSkipSteps || b.frame.Silence > time.Second/2 {
					t.Fatalf("one tick took %d steps of a car, and the guest sees %v of silence", steps, b.frame.Silence)
				}
				tick = s.state().Tick
				s.pump()
			}
			if took := s.elapsed - from; skips != (took < 2*time.Second) {
				t.Errorf("skipping: %t; the wait took %v", skips, took)
			}
			if _, err := s.reports[0].Replay.Verify(); err != nil {
				t.Error(err)
			}
			results[skips] = s.reports[0].Result.Cars
		})
	}
	if !slices.Equal(results[false], results[true]) {
		t.Errorf("waiting gives %+v, and skipping %+v", results[false], results[true])
	}
}

func TestEveryPlayerGetsTheReplayAndNoneOfItDuringARace(t *testing.T) {
	eachSprint(t, 12, func(t *testing.T, s *stepper, a, b *guest) {
		fetch := wire.Request{Fetch: &wire.Fetch{Race: s.raceAll().StateHash}}
		got := func(g *guest) *client.Download { return &g.Status().Downloads[0] }
		a.Request(fetch)
		b.Request(fetch)
		s.until("a piece", func() bool { return got(b).Size > 0 })
		s.room.players.Find(1).Ready, s.room.players.Find(2).Ready = true, true
		s.awaitGrid()
		before := len(got(b).Data)
		if s.run(5 * time.Second); len(got(b).Data) != before || got(b).Whole() {
			t.Fatalf("of %d bytes, %d came before the race, and %d by now", got(b).Size, before, len(got(b).Data))
		}
		s.finish()
		s.until("the replays", func() bool { return got(a).Whole() && got(b).Whole() })
		if file := s.reports[0].Replay.Encode(); !bytes.Equal(got(a).Data, file) || !bytes.Equal(got(b).Data, file) {
			t.Error("the files differ from the host's")
		}
		b.Request(wire.Request{Fetch: &wire.Fetch{Race: "another"}})
		if s.run(moment); b.Status().Downloads[1].Refusal != reason.ReplayGone {
			t.Errorf("a race that never was gives %+v", b.Status().Downloads[1])
		}
	})
}

func TestARoomHoldsOnToFewReplaysAndNoneThatIsHuge(t *testing.T) {
	var r replays
	for race := range 5 {
		r.keep(fmt.Sprint(race), &replay.Replay{LastTick: maxSharedCarTicks, Entrants: make([]game.Entrant, 2)})
	}
	old, _ := r.piece(wire.Fetch{Race: "2"})
	huge, _ := r.piece(wire.Fetch{Race: "4"})
	if old.Refusal != reason.ReplayGone || huge.Refusal != reason.ReplayTooLong {
		t.Errorf("an old replay gives %+v, and a huge one %+v", old, huge)
	}
}

func TestADownloadGoesOnAfterALostConnection(t *testing.T) {
	n := newLAN(t, sprint(20), "a", "b", "c")
	b := n.machines[1]
	n.race(0)
	report := n.finish(n.machines...)
	b.Request(wire.Request{Fetch: &wire.Fetch{Race: report.Result.StateHash}})
	n.until("a piece", func() bool { return b.Status().Downloads[0].Size > 0 })
	if b.cut(20 * time.Second); b.Status().Downloads[0].Whole() {
		t.Fatal("it came in one piece")
	}
	n.until("the rest", func() bool { return b.Status().Downloads[0].Whole() })
	if !bytes.Equal(b.Status().Downloads[0].Data, report.Replay.Encode()) {
		t.Error("the file differs from the host's")
	}
}

func TestARaceWhoseHostLeavesWhileSkippingStillHasItsResult(t *testing.T) {
	n := newLAN(t, sprint(1), "a", "b")
	a, b := n.machines[0], n.machines[1]
	n.race(0)
	n.until("the wait", func() bool { return b.Status().Lobby.Wait == wire.WaitingForBots })
	b.Request(wire.Request{Skip: true})
	n.until("the skip", func() bool { return b.Status().Lobby.Wait == wire.Skipping })
	a.Leave()
	a.own.Close()
	n.finish(b)
	n.run(moment)
	if tally := b.Status().Tally; tally.Races != 1 || len(tally.Scores) != 2 || !tally.Last.Result.Cars[2].Finished {
		t.Errorf("%+v, after %+v", tally, tally.Last)
	}
}

// BenchmarkSkipping times a tick of a room that is skipping the wait.
func BenchmarkSkipping(b *testing.B) {
	for _, spec := range []string{"scripted", "learned"} {
		for _, cars := range []int{8, game.MaxCars} {
			b.Run(fmt.Sprint(spec, "/", cars), func(b *testing.B) {
				s := newStepper(b, func(c *Config) { c.Laps, c.Bots, c.Driver = game.MaxLaps, cars-1, spec })
				s.race(1, "scripted", linksim.Conditions{})
				s.room.race.online.Leave(&s.room.players.Find(1).Peer)
				s.room.race.wait = wire.Skipping
				for b.Loop() {
					s.room.race.step()
				}
			})
		}
	}
}

func TestAServerMayOpenTheVoteAndKeepItFromItsLeader(t *testing.T) {
	s := newStepper(t, func(c *Config) {
		sprint(0)(c)
		c.Vote, c.Policy.Leader = true, Powerless
		c.Rotation = []*tracks.Course{c.Course, race.DefaultSettings().Course}
	})
	g := s.join("a", "scripted", linksim.Conditions{})
	g.Request(wire.Request{Voting: new(false)})
	g.Request(wire.Request{Vote: "sprint"})
	result := s.raceAll()
	g.Request(wire.Request{ClearTally: true})
	s.run(moment)
	status := g.Status()
	if ballot := slices.Sorted(slices.Values(status.Lobby.Ballot)); fmt.Sprint(ballot) != "[parkland sprint]" || result.Track != "sprint" || status.Tally.Races != 1 {
		t.Errorf("after a race on %s, the ballot is %q and the tally %+v", result.Track, ballot, status.Tally)
	}
}
