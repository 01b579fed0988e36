package session

import (
	"context"
	"errors"
	"net/netip"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"ghostline/net/discovery"
	"ghostline/net/identity"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

// mockServer is a scripted server on a real socket.
type mockServer struct {
	*transport.Listener
	proofs, closed atomic.Int32
}

func newMockServer(t *testing.T, password string, answer func(d *mockServer, conn transport.ConnID, r wire.Request)) *mockServer {
	listener, err := transport.Listen("127.0.0.1:0", transport.ListenConfig{
		Versions: wire.Versions(), Password: password, Answer: func(p []byte) []byte { return discovery.Answer(p, discovery.Info{}) },
	})
	if err != nil {
		t.Fatal(err)
	}
	d, done := &mockServer{Listener: listener}, make(chan struct{})
	t.Cleanup(func() { <-done; _ = listener.Close() })
	go func() {
		defer close(done)
		handshakes := map[transport.ConnID]transport.HandshakeHash{}
		for t.Context().Err() == nil {
			e, ok := d.Poll()
			switch r, err := wire.DecodeRequest(e.Data); {
			case !ok:
				time.Sleep(time.Millisecond)
			case e.Kind == transport.Opened:
				handshakes[e.Conn] = e.Handshake
			case e.Kind == transport.Closed:
				d.closed.Add(1)
			case err != nil:
			case r.Prove == nil:
				answer(d, e.Conn, r)
			case r.Prove.Verify(handshakes[e.Conn]):
				d.proofs.Add(1)
			}
		}
	}()
	return d
}

func (d *mockServer) reply(conn transport.ConnID, q *wire.Question, a wire.Answer) {
	a.ID = q.ID
	d.Send(conn, transport.Reliable, (&wire.Notice{Answer: &a}).Encode())
}

func (d *mockServer) directory(t *testing.T, password string) *Directory {
	f, err := OpenDirectory(t.Context(), d.Addr().String(), password, Config{Signer: identity.Secret{}.Signer("x")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	return f
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(time.Millisecond) {
		if time.Since(start) > 10*time.Second {
			t.Fatal("still waiting for", what)
		}
	}
}

func TestTheDirectoryJoinsPagesAndOutlastsItsConnection(t *testing.T) {
	const total = 2*wire.MaxRoomsPerPage + 7
	d := newMockServer(t, "", func(d *mockServer, conn transport.ConnID, r wire.Request) {
		switch q := r.Ask; {
		case q.Rooms != nil:
			list := wire.RoomList{ManyRooms: true, Total: total}
			for i := q.Rooms.From; i < min(total, q.Rooms.From+wire.MaxRoomsPerPage); i++ {
				list.Rooms = append(list.Rooms, wire.RoomInfo{Name: strconv.Itoa(i)})
			}
			d.reply(conn, q, wire.Answer{Rooms: &list})
		case q.Tracks:
			d.Disconnect(conn, reason.Idle)
		case q.Ratings:
			d.reply(conn, q, wire.Answer{Board: &wire.Board{}})
		default:
			d.reply(conn, q, wire.Answer{Refusal: reason.NoReplay})
		}
	})
	f, ctx := d.directory(t, ""), t.Context()
	if _, err := f.Record(ctx, 1); !errors.Is(err, reason.NoReplay) {
		t.Errorf("a refusal: %v", err)
	}
	if _, err := f.Ratings(ctx); !errors.Is(err, errWrongAnswer) {
		t.Errorf("the answer to another question: %v", err)
	}
	if _, err := f.Tracks(ctx); !errors.Is(err, transport.ErrClosedByPeer) {
		t.Errorf("a goodbye: %v", err)
	}
	if list, err := f.Rooms(ctx); err != nil || len(list.Rooms) != total || d.proofs.Load() != 2 {
		t.Errorf("%v, with %d proofs", err, d.proofs.Load())
	}
}

func TestAQuickMatchSendsPingsAndIsCancelledByLeaving(t *testing.T) {
	other := newMockServer(t, "", nil)
	d := newMockServer(t, "", func(d *mockServer, conn transport.ConnID, r wire.Request) {
		if q := r.Ask; q.Rooms != nil {
			d.reply(conn, q, wire.Answer{Rooms: &wire.RoomList{ManyRooms: true, Servers: []netip.AddrPort{other.Addr()}}})
		} else {
			d.reply(conn, q, wire.Answer{Waiting: &wire.Waiting{Players: len(q.Match.Pings)}})
		}
	})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	pings := 0
	_, err := d.directory(t, "").QuickMatch(ctx, func(w wire.Waiting) { pings = w.Players; cancel() })
	if !errors.Is(err, context.Canceled) || pings != 2 {
		t.Errorf("%v, with %d pings", err, pings)
	}
	eventually(t, "the goodbye", func() bool { return d.closed.Load() == 1 })
}

func TestATicketNeitherDropsAPasswordNorGivesItAway(t *testing.T) {
	for _, c := range []struct {
		first, second string
		want          error
	}{{"secret", "", transport.ErrUnlocked}, {"", "secret", transport.ErrNeedPassword}} {
		second := newMockServer(t, c.second, func(*mockServer, transport.ConnID, wire.Request) { t.Error("it joined") })
		ticket := wire.Ticket{Addr: second.Addr(), Room: "attic"}
		first := newMockServer(t, c.first, func(d *mockServer, conn transport.ConnID, _ wire.Request) {
			d.Send(conn, transport.Reliable, (&wire.Notice{Ticket: &ticket}).Encode())
		})
		if _, err := first.directory(t, c.first).Join(t.Context(), ticket, Config{}); !errors.Is(err, c.want) {
			t.Errorf("from the directory: %v", err)
		}
		session, err := Connect(t.Context(), first.Addr().String(), c.first, Config{})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := session.Race(t.Context()); !errors.Is(err, c.want) {
			t.Errorf("from a join: %v", err)
		}
		session.Close()
	}
}

func TestAPlayerWhoGivesAPasswordNeverJoinsAnOpenServer(t *testing.T) {
	addr := newMockServer(t, "", func(*mockServer, transport.ConnID, wire.Request) { t.Error("it joined") }).Addr().String()
	if _, err := Connect(t.Context(), addr, "secret", Config{}); !errors.Is(err, transport.ErrUnlocked) {
		t.Errorf("joining: %v", err)
	}
	if _, err := OpenDirectory(t.Context(), addr, "secret", Config{}); !errors.Is(err, transport.ErrUnlocked) {
		t.Errorf("listing the rooms: %v", err)
	}
}
