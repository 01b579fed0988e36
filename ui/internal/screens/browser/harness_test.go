package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"ghostline/net/discovery"
	"ghostline/net/session"
	"ghostline/net/wire"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

// player has a browser in their window.
type player struct {
	*uitest.Player
	browser *Browser
}

func newPlayer(t *testing.T, options uitest.Options) *player {
	t.Helper()
	p := uitest.New(t, options)
	return &player{p, New(p.Shell, p.Launcher)}
}

func (p *player) openJoining(l *fakeLAN) *joining {
	p.browser.SearchLAN = func() (LAN, error) { l.open.Add(1); return l, nil }
	j := p.browser.Joining(&p.Window)
	p.Show(j)
	p.Wait(2 * uitest.FrameTime)
	return j.(*joining)
}

// fakeServer is a directory that says what a test tells it to. It lets nobody in.
type fakeServer struct {
	mu      sync.Mutex
	rooms   wire.RoomList
	ratings wire.Ratings
	tracks  wire.TrackList
	board   wire.Board
	record  wire.Record
	err     error // the answer to every question, if set
	tickets chan wire.Ticket

	open, queued int
	joined       []wire.Ticket
	unproved     bool // a connection had no key to prove
}

func (h *fakeServer) with(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
}

func replyWith[T any](h *fakeServer, part *T) (copied *T, err error) {
	h.with(func() { copied, err = new(*part), h.err })
	return copied, err
}

func (h *fakeServer) Rooms(context.Context) (*wire.RoomList, error) { return replyWith(h, &h.rooms) }

func (h *fakeServer) Ratings(context.Context) (*wire.Ratings, error) { return replyWith(h, &h.ratings) }

func (h *fakeServer) Tracks(context.Context) (*wire.TrackList, error) { return replyWith(h, &h.tracks) }

func (h *fakeServer) Board(context.Context, string) (*wire.Board, error) {
	return replyWith(h, &h.board)
}

func (h *fakeServer) Record(context.Context, int64) (*wire.Record, error) {
	return replyWith(h, &h.record)
}

func (h *fakeServer) Close() { h.with(func() { h.open-- }) }

func (h *fakeServer) QuickMatch(ctx context.Context, progress func(wire.Waiting)) (*wire.Ticket, error) {
	h.with(func() { h.queued++ })
	defer h.with(func() { h.queued-- })
	progress(wire.Waiting{Players: 3})
	select {
	case ticket := <-h.tickets:
		return replyWith(h, &ticket)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (h *fakeServer) Join(_ context.Context, ticket wire.Ticket, config session.Config) (*session.Session, error) {
	h.with(func() { h.joined, h.unproved = append(h.joined, ticket), h.unproved || config.Signer == nil })
	return nil, errors.New("that room is full")
}

// awkwardName is as wide as a name can be, or else markup or a script that runs from the right.
func awkwardName(i, runes int) string {
	return [...]string{strings.Repeat("W", runes), "<b>x</b>", "שלום עולם"}[i%3]
}

// newFakeServer has a thousand rooms, and full tables with the player far below their ends.
func newFakeServer() *fakeServer {
	h := &fakeServer{rooms: wire.RoomList{ManyRooms: true, Name: "The club", CanOpen: true}, tickets: make(chan wire.Ticket, 1)}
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

// call types the server's address on the Join screen.
func (p *player) call(h *fakeServer) {
	p.browser.openDirectory = func(_ context.Context, _ endpoint, config session.Config) (f directory, err error) {
		h.with(func() {
			if h.unproved, err = h.unproved || config.Signer == nil, h.err; err == nil {
				h.open++
			}
		})
		return h, err
	}
	p.openJoining(&fakeLAN{})
	p.Write("192.0.2.1")
	p.Press(widget.Accept)
}

func browse(t *testing.T, h *fakeServer, options uitest.Options) (*player, *rooms) {
	t.Helper()
	p := newPlayer(t, options)
	p.call(h)
	p.Awaits("99999th")
	t.Cleanup(func() {
		p.Close()
		if h.open != 0 || h.unproved {
			t.Errorf("%d connections are left open; a connection without a key: %v", h.open, h.unproved)
		}
	})
	return p, p.Screen().(*rooms)
}

func (p *player) awaitsJoin(h *fakeServer, want wire.Ticket) {
	p.T.Helper()
	p.Awaits("That room is full.")
	h.with(func() {
		if !slices.Equal(h.joined, []wire.Ticket{want}) {
			p.T.Errorf("asked for %+v, and not %+v", h.joined, want)
		}
		h.joined = nil
	})
}

// inRoom puts the player in a full room of the server that they are browsing.
func (p *player) inRoom(r *rooms) *uitest.Stub {
	s := p.Crowd()
	p.Enter(s, connect.Plan{Rooms: func(session.Status) connect.RoomList { return r }})
	s.Says.Lobby.Room = strings.Repeat("W", wire.MaxRoomRunes)
	for i := range s.Says.Lobby.Players {
		s.Says.Lobby.Players[i].Rating = 2000 + i
	}
	p.Wait(2 * uitest.FrameTime)
	return s
}

// fakeLAN is a network that sends nothing.
type fakeLAN struct {
	hosts   []discovery.Host
	open    atomic.Int32
	refusal error
}

func (l *fakeLAN) Hosts() []discovery.Host { return l.hosts }
func (l *fakeLAN) Close() error            { l.open.Add(-1); return nil }
func (l *fakeLAN) Err() error              { return l.refusal }
