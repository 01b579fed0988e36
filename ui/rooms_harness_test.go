package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"ghostline/net/client"
	"ghostline/net/wire"
	"ghostline/ui/internal/widget"
)

// fakeHall is a foyer that says what a test tells it to. It lets nobody in.
type fakeHall struct {
	mu      sync.Mutex
	rooms   wire.RoomList
	ratings wire.Ratings
	tracks  wire.TrackList
	board   wire.Board
	record  wire.Record
	err     error // the answer to every question, if set
	tickets chan wire.Ticket
	locked  bool

	open, queued int
	joined       []wire.Ticket
	unproved     bool // a connection had no key to prove
}

func (h *fakeHall) with(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
}

func answer[T any](h *fakeHall, part *T) (copied *T, err error) {
	h.with(func() { copied, err = new(*part), h.err })
	return copied, err
}

func (h *fakeHall) Rooms(context.Context) (*wire.RoomList, error)       { return answer(h, &h.rooms) }
func (h *fakeHall) Ratings(context.Context) (*wire.Ratings, error)      { return answer(h, &h.ratings) }
func (h *fakeHall) Tracks(context.Context) (*wire.TrackList, error)     { return answer(h, &h.tracks) }
func (h *fakeHall) Board(context.Context, string) (*wire.Board, error)  { return answer(h, &h.board) }
func (h *fakeHall) Record(context.Context, int64) (*wire.Record, error) { return answer(h, &h.record) }
func (h *fakeHall) Locked() bool                                        { return h.locked }
func (h *fakeHall) Close()                                              { h.with(func() { h.open-- }) }

func (h *fakeHall) QuickMatch(ctx context.Context, progress func(wire.Waiting)) (*wire.Ticket, error) {
	h.with(func() { h.queued++ })
	defer h.with(func() { h.queued-- })
	progress(wire.Waiting{Players: 3})
	select {
	case ticket := <-h.tickets:
		return answer(h, &ticket)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (h *fakeHall) Join(_ context.Context, ticket wire.Ticket, config client.Config) (*client.Session, error) {
	h.with(func() { h.joined, h.unproved = append(h.joined, ticket), h.unproved || config.Signer == nil })
	return nil, &client.RefusalError{Reason: "that room is full"}
}

// awkwardName is as wide as a name can be, or else markup or a script that runs from the right.
func awkwardName(i, runes int) string {
	return [...]string{strings.Repeat("W", runes), "<b>x</b>", "שלום עולם"}[i%3]
}

// newFakeHall has a thousand rooms, and full tables with the player far below their ends.
func newFakeHall() *fakeHall {
	h := &fakeHall{rooms: wire.RoomList{Hall: true, Name: "The club", CanOpen: true}, tickets: make(chan wire.Ticket, 1)}
	for i := range 1000 {
		room := wire.RoomInfo{Name: fmt.Sprint("room ", i), Track: "parkland", Players: i % 65, Places: 64, Racing: i%2 == 1, Rating: 1500}
		if i%100 == 5 {
			room.Track = "street-9999"
		}
		h.rooms.Rooms = append(h.rooms.Rooms, room)
	}
	date := time.Date(2026, 5, 28, 12, 0, 0, 0, time.UTC)
	for i := range wire.MaxRows {
		name := awkwardName(i, wire.MaxNameRunes)
		h.ratings.Top = append(h.ratings.Top, wire.RatingRow{Rank: i + 1, Name: name, Tag: "WWWWWW", Rating: 2500 - i, Races: 99999, Wins: 9999})
		h.board.Rows = append(h.board.Rows, wire.BoardRow{Rank: i + 1, Name: name, Tag: "WWWWWW", TimeS: 600, GhostS: float64(i) * 3.3, Date: date, Record: 1})
	}
	h.ratings.Own = &wire.RatingRow{Rank: 99999, Name: "Me", Rating: 1234, Races: 1000, Yours: true}
	h.board.Own = &wire.BoardRow{Rank: 99999, Name: "Me", TimeS: 999, Date: date, Yours: true}
	h.tracks.Tracks = []wire.TrackInfo{{ID: "a", Name: "oval"}, {ID: "b", Name: strings.Repeat("W", wire.MaxLabelRunes)}}
	return h
}

// call types the hall's address on the Join screen.
func (p *player) call(h *fakeHall) {
	p.openFoyer = func(_ context.Context, _ hall, config client.Config) (f foyer, err error) {
		h.with(func() {
			if h.unproved, err = h.unproved || config.Signer == nil, h.err; err == nil {
				h.open++
			}
		})
		return h, err
	}
	p.openJoining(&lan{})
	p.write("192.0.2.1")
	p.press(widget.Accept)
}

func browse(t *testing.T, h *fakeHall, options Options) (*player, *rooms) {
	t.Helper()
	p := newPlayer(t, options)
	p.call(h)
	p.awaits("99999th")
	t.Cleanup(func() {
		if p.close(); h.open != 0 || h.unproved {
			t.Errorf("%d foyers are left open; a connection without a key: %v", h.open, h.unproved)
		}
	})
	return p, p.screen.(*rooms)
}

func (p *player) awaitsJoin(h *fakeHall, want wire.Ticket) {
	p.t.Helper()
	p.awaits("That room is full.")
	h.with(func() {
		if !slices.Equal(h.joined, []wire.Ticket{want}) {
			p.t.Errorf("asked for %+v, and not %+v", h.joined, want)
		}
		h.joined = nil
	})
}

// inHall puts the player in a full room of the hall that they are browsing.
func (p *player) inHall(r *rooms) *stub {
	s := p.crowd()
	p.party.rooms, s.status.Lobby.Room = r, strings.Repeat("W", wire.MaxRoomRunes)
	for i := range s.status.Lobby.Players {
		s.status.Lobby.Players[i].Rating = 2000 + i
	}
	p.wait(2 * frameTime)
	return s
}
