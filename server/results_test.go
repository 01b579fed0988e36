package server

import (
	"errors"
	"fmt"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ghostline/game/replay"
	"ghostline/net/client"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/server/standings"
	"ghostline/server/store"
)

// disk is a real store, which fails as often as it is told to.
type disk struct {
	*standings.Standings
	file               *store.Store
	failures, attempts int
}

func newDisk(t *testing.T) *disk {
	db, err := store.Open(filepath.Join(t.TempDir(), "standings.db"), store.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return &disk{Standings: standings.New(db), file: db}
}

func (d *disk) Keep(id string, ended time.Time, server, room string, report *race.Report) ([]wire.RatingChange, error) {
	d.attempts++
	if d.attempts <= d.failures {
		return nil, errors.New("the disk is full")
	}
	return d.Standings.Keep(id, ended, server, room, report)
}

func TestNothingIsAnnouncedBeforeItIsKept(t *testing.T) {
	db := newDisk(t)
	r := newStepper(t, func(c *Config) { c.Store, c.Rooms[0].Rounds = db, 2 })
	a, b := r.joins("a", ""), r.joins("b", "")
	r.diskHung = true
	r.start(a, b)
	r.until("the finish", func() bool { return len(r.results.held) > 0 })
	a.send(wire.Request{Abort: true})
	a.send(wire.Request{Abandon: true})
	r.run(3 * time.Second)
	b = r.joinAs(r.dial("b"), wire.Join{Was: b.Status().Lobby.You})
	r.run(time.Second)
	if a.end() != nil || b.end() != nil || len(r.reported) > 0 || a.Status().Lobby.Championship.Raced > 0 {
		t.Fatal("the result is known, and has not been kept")
	}
	if silence := r.net.Now().Sub(a.heardAt); silence > wire.BeatEvery {
		t.Errorf("the room has been silent for %v", silence)
	}
	r.diskHung = false
	end := r.finish(b)
	if end.Result == nil || end.Unkept || len(end.Ratings) != 2 || len(r.reported) != 1 || a.Status().Lobby.Championship.Raced != 1 {
		t.Fatalf("the race ended with %+v, and %d reports", end, len(r.reported))
	}
	winner := end.Result.Cars[0]
	change := end.Ratings[slices.IndexFunc(end.Ratings, func(c wire.RatingChange) bool { return c.Car == winner.Car })]
	shown := slices.ContainsFunc(a.Status().Lobby.Players, func(p wire.Player) bool { return p.Name == winner.Name && p.Rating == change.After })
	if change.After <= change.Before || !shown {
		t.Errorf("the winner's rating went %+v, and the lobby shows %+v", change, a.Status().Lobby.Players)
	}
}

func TestAFailingDiskIsTriedAgainWithinABound(t *testing.T) {
	db := newDisk(t)
	r := newStepper(t, func(c *Config) { c.Store = db })
	v := r.joins("a", "")
	db.failures = 2
	r.start(v)
	if end := r.finish(v); end.Unkept || db.attempts != 3 || !v.told("trying again") {
		t.Errorf("after %d attempts the race ended with %+v", db.attempts, end)
	}
	db.failures = 1000
	r.start(v)
	end := r.finish(v)
	if r.run(time.Minute); !end.Unkept || end.Result == nil || db.attempts > 12 || !v.told("could not save") || r.stats().ResultsUnkept != 1 {
		t.Errorf("after %d attempts the race ended with %+v", db.attempts, end)
	}
}

func TestADiskThatNeverAnswersIsToldToTheOperator(t *testing.T) {
	db, unkept := newDisk(t), false
	r := newStepper(t, func(c *Config) {
		c.Name, c.Store, c.OnResult = strings.Repeat("long", 1000), db, func(_ string, report race.Report) { unkept = report.Unkept }
	})
	v := r.joins("a", "")
	r.diskHung = true
	r.start(v)
	r.finish(v)
	h := &Server{store: db}
	if h.view.Store(&view{at: time.Now().Add(time.Hour), storeSilent: r.results.storeSilent}); !unkept || !errors.Is(h.Healthy(), errSlowStore) {
		t.Errorf("unkept is %t, and the health check gives %v", unkept, h.Healthy())
	}
	r.diskHung = false
	r.start(v)
	if r.finish(v); unkept || r.results.storeSilent {
		t.Error("the disk has answered, and is still blamed")
	}
}

func TestATrustedLeaderCannotDodgeARatedLoss(t *testing.T) {
	db := newDisk(t)
	r := newStepper(t, func(c *Config) { c.Store, c.Rooms[0].Rounds = db, 2 })
	leader, rival := r.joins("leader", ""), r.joins("rival", "")
	for _, turn := range []struct {
		parked *visitor
		after  time.Duration
		counts bool
	}{{leader, 10 * time.Second, false}, {rival, 15 * time.Second, false}, {leader, 15 * time.Second, true}} {
		leader.parked, rival.parked = turn.parked == leader, turn.parked == rival
		r.start(leader, rival)
		r.run(turn.after) // with the countdown
		if leader.send(wire.Request{Abort: true}); turn.counts {
			leader.send(wire.Request{Abandon: true})
			leader.send(wire.Request{Remove: &wire.Removal{Player: rival.Status().Lobby.You}})
		}
		if end := r.finish(rival); (len(end.Ratings) == 2) != turn.counts || leader.told("is rated") != turn.counts {
			t.Errorf("an abort after %v with %s behind ended the race with %+v", turn.after, turn.parked.name, end)
		}
	}
}

func TestAResultSaysWhoDroveEachCar(t *testing.T) {
	db := newDisk(t)
	r := newStepper(t, func(c *Config) { c.Store, c.Rooms[0].Bots = db, 1 })
	pair, quitter := r.joinAs(r.dial("pair"), wire.Join{Seats: 2}), r.joins("quitter", "")
	r.start(pair, quitter)
	quitter.Leave()
	cars := r.finish(pair).Result.Cars
	kept, err := db.file.Recent(1)
	if err != nil {
		t.Fatal(err)
	}
	for _, car := range cars {
		want := map[string]wire.PlayerKey{"pair": pair.key, "quitter": quitter.key}[car.Name]
		if got := kept[0].Keys[car.Car]; got != string(want) || len(cars) != 4 {
			t.Errorf("%s, one of %d cars, has the key %q, not %q", car.Name, len(cars), got, want)
		}
	}
}

func TestQuestionsGiveStandingsAndARecordsReplay(t *testing.T) {
	db := newDisk(t)
	r := newStepper(t, func(c *Config) { c.Store = db })
	a, b := r.joins("a", ""), r.joins("b", "")
	r.start(a, b)
	r.finish(a)
	eventually(t, "the replay's check", func() bool { counts, err := db.file.Counts(); return err == nil && counts.Queued == 0 })
	v := r.dial("b")
	if ratings := r.question(v, wire.Question{Ratings: true}).Ratings; len(ratings.Top) != 2 || ratings.Own.Name != "b" || !ratings.Own.Yours {
		t.Errorf("the ratings are %+v", ratings)
	}
	track := r.question(v, wire.Question{Tracks: true}).Tracks.Tracks[0]
	board := r.question(v, wire.Question{Board: track.ID}).Board
	if len(board.Rows) != 2 || board.Own.Name != "b" || track.BestS != board.Rows[0].TimeS {
		t.Fatalf("the board of %+v is %+v", track, board)
	}
	v = r.dial("c")
	record := r.question(v, wire.Question{Record: board.Own.Record}).Record
	if race, err := replay.Decode(record.Replay); err != nil || race.Entrants[record.Car].Name != "b" {
		t.Errorf("the replay is not b's: %v", err)
	}
	for i, refused := range []bool{true, false, true} { // an unknown record, the last of the burst, and one too many
		q := wire.Question{Record: []int64{2, board.Own.Record, board.Own.Record}[i]}
		if a := r.question(v, q); (!a.Refusal.IsZero()) != refused {
			t.Errorf("download %d is answered with %q", i+2, a.Refusal)
		}
	}
}

func TestADrainLetsRacesEndAndStartsNone(t *testing.T) {
	db, fleet := newDisk(t), &neighbour{Fleet: newLocalFleet(time.Time{})}
	r := newStepper(t, func(c *Config) { c.Store, c.Fleet = db, fleet })
	racer, idler, seeker := r.joins("racer", ""), r.joins("idler", "lobby"), r.dial("seeker")
	r.start(racer)
	watcher := r.joins("watcher", "")
	watcher.ready()
	seeker.send(wire.Request{Ask: &wire.Question{Match: &wire.QuickMatch{}}})
	r.run(time.Second)
	r.drain()
	late := r.joinAs(r.dial("late"), wire.Join{})
	r.run(time.Second)
	for _, v := range []*visitor{idler, late} {
		if r.refused(v, reason.ShuttingDown); !v.knowsOf(netip.MustParseAddrPort("192.0.2.1:7777")) {
			t.Errorf("%s has nowhere to go", v.name)
		}
	}
	if load := fleet.load; r.answerTo(seeker, 0).Refusal.IsZero() || !load.Draining || len(load.Rooms) != 1 || !racer.told("shutting down") {
		t.Errorf("the seeker still waits, the racer was not told, or the fleet knows %+v", load)
	}
	racer = r.joinAs(r.dial("racer"), wire.Join{Was: racer.Status().Lobby.You})
	if end := r.finish(racer); end.Result == nil || db.attempts != 1 || len(r.reported) != 1 || !r.stopped() || len(r.conns) > 0 {
		t.Errorf("the race ended with %+v, and the server is %+v", end, r.stats())
	}
	r.refused(watcher, reason.ShuttingDown)
}

func TestADrainHasATimeLimit(t *testing.T) {
	r := newStepper(t, func(c *Config) { c.DrainFor = 2 * time.Second })
	v := r.joins("a", "")
	r.start(v)
	r.drain()
	if r.run(time.Second); !v.in(client.InRace) {
		t.Fatal("the race was given no time")
	}
	r.run(1100 * time.Millisecond)
	if r.refused(v, reason.ShuttingDown); !r.stopped() || len(r.reported) > 0 {
		t.Error("the server runs on, or has made up a result")
	}
}

func TestRacesThatEndTogetherDoNotExceedTheLimit(t *testing.T) {
	r := newStepper(t, func(c *Config) { c.Races = 1 })
	var racers []*visitor
	for i := range phases {
		racers = append(racers, r.joins(fmt.Sprint(i), fmt.Sprint(i)))
	}
	r.start(racers...)
	if r.until("the stop", r.stopped); r.stats().RacesEnded != 1 || len(r.reported) != 1 {
		t.Errorf("the results are of %q", r.reported)
	}
}

func TestAServerStopsAfterItsLastRace(t *testing.T) {
	r := newStepper(t, func(c *Config) { c.Races = 1 })
	first, second := r.joins("a", ""), r.joins("b", "other")
	r.start(first)
	r.run(time.Second)
	r.start(second)
	if r.finish(first); !r.stopped() || len(r.reported) != 1 {
		t.Errorf("the results are of %q", r.reported)
	}
	r.refused(first, reason.LastRace)
	r.refused(second, reason.LastRace)
}
