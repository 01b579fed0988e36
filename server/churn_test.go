package server

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"ghostline/net/client"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/internal/match"
	"ghostline/server/race"
	"ghostline/server/room"
)

func TestWhateverPlayersDoNoRoomFailsAndNothingIsLeft(t *testing.T) {
	db := newDisk(t)
	r := newStepper(t, func(c *Config) {
		c.Store, c.MaxRooms, c.MaxPlayers, c.Opened.Policy.Leader = db, 5, 8, room.Trusted
	})
	rng, racer := rand.New(rand.NewPCG(1, 2)), r.joins("racer", "steady")
	for range 1500 {
		if racer.in(client.InLobby) {
			racer.ready()
		}
		if r.diskHung = r.diskHung != (rng.IntN(30) == 0); len(r.visitors) < 8 {
			v := r.dial(fmt.Sprint("p", rng.IntN(12)))
			if room := rng.IntN(7); room < 6 {
				r.joinAs(v, wire.Join{Room: []string{"", "a", "B", "b", "c", match.RoomName(2)}[room], Was: wire.PlayerID(rng.IntN(3)), Seats: rng.IntN(3)})
			}
		}
		v := r.visitors[1+rng.IntN(len(r.visitors)-1)]
		choice := wire.Choice{Track: []string{"sprint", "speedway", "nowhere"}[rng.IntN(3)], Laps: 1, Bots: rng.IntN(2), Driver: "scripted", Rounds: rng.IntN(3)}
		requests := []wire.Request{
			{Ready: new(true)}, {Start: true}, {Abort: true}, {Abandon: true}, {Choose: &choice}, {Offer: &wire.Offer{Bots: 1}},
			{Remove: &wire.Removal{Player: wire.PlayerID(rng.IntN(9)), Ban: true}}, {Join: &wire.Join{Room: "c"}},
			{Ask: &wire.Question{Match: &wire.QuickMatch{}}}, {Ask: &wire.Question{Ratings: true}},
		}
		if i := rng.IntN(len(requests) + 1); i < len(requests) {
			v.send(requests[i])
		} else {
			v.link.Disconnect(v.link.ID(), []reason.Reason{reason.Leaving, reason.Moved}[rng.IntN(2)])
		}
		r.run(40 * time.Millisecond)
	}
	for _, v := range r.visitors {
		v.link.Disconnect(v.link.ID(), reason.Leaving)
	}
	r.diskHung = false
	r.run(6 * time.Minute) // a championship waits five for its players
	stats, lone := r.stats(), r.fleet.(*localFleet)
	left := len(r.conns) + len(r.unplaced) + len(r.results.held) + len(r.matchmaker.byID) + len(r.matchmaker.byKey) + len(lone.seekers) + lone.queue.Len()
	if left > 0 || len(r.slots) != 1 || r.slots["main"].awake || stats.RoomFaults > 0 {
		t.Errorf("%d things are left, in %+v", left, stats)
	}
	if counts, err := db.file.Counts(); err != nil || counts.Results < 2 || counts.Results != len(r.reported) || int64(counts.Results) != stats.RacesEnded {
		t.Errorf("%d races ended, %d were reported and %d kept: %v", stats.RacesEnded, len(r.reported), counts.Results, err)
	}
}

// brittleDisk panics at every question, and at its first result.
type brittleDisk struct {
	*disk
	broke bool
}

func (*brittleDisk) Answer(*wire.Question, wire.PlayerKey) (wire.Answer, error) { panic("brittle") }

func (d *brittleDisk) Keep(id string, ended time.Time, server, room string, report *race.Report) ([]wire.RatingChange, error) {
	if !d.broke {
		d.broke = true
		panic("brittle")
	}
	return d.disk.Keep(id, ended, server, room, report)
}

func TestAPanicAwayFromTheTickFailsOneTaskAlone(t *testing.T) {
	db := &brittleDisk{disk: newDisk(t)}
	r := newStepper(t, func(c *Config) { c.Store = db })
	v := r.joins("a", "")
	r.start(v)
	if a := r.question(r.dial("b"), wire.Question{Ratings: true}); a.Refusal.IsZero() {
		t.Errorf("the answer is %+v", a)
	}
	if end := r.finish(v); end.Result == nil || end.Unkept || db.attempts != 1 {
		t.Errorf("the race ended with %+v", end)
	}
}
