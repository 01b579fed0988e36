package session

import (
	"net/netip"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/net/client"
	"ghostline/net/identity"
	"ghostline/net/linksim"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

const step, oneWay = 10 * time.Millisecond, 40 * time.Millisecond

// fleet is scripted servers that share one room, and one player's game, in virtual time.
type fleet struct {
	*Reconnector
	t       *testing.T
	net     *linksim.Network
	servers []*scripted
	conns   map[transport.ConnID]*scriptedConn
	dials   int
	cut     bool // the player's own link is down

	home     *scripted // as the registry has it
	freedAt  time.Time // when the registry forgets a dead home
	roomID   uint64
	inside   *scriptedConn // the player's connection to the room
	joins    []wire.Join   // that were let in
	requests []wire.Request
}

type scripted struct {
	addr       netip.AddrPort
	dead, mute bool          // a mute one shakes hands and answers nothing
	goodbye    reason.Reason // its answer to every Join
	sendsTo    *scripted     // whatever the registry says
}

type scriptedConn struct {
	*linksim.Link     // nil until it has shaken hands
	fleet             *fleet
	to                *scripted
	opensAt, giveUpAt time.Time
	handshake         transport.HandshakeHash
	proved, severed   bool
}

func (l *scriptedConn) Close() {}

func (l *scriptedConn) Poll() (transport.Event, bool) {
	f, now := l.fleet, l.fleet.net.Now()
	switch {
	case l.Link != nil:
	case now.After(l.giveUpAt):
		return transport.Event{Kind: transport.Closed, Err: transport.ErrNoReply}, true
	case l.to.dead || f.cut:
		l.opensAt = now.Add(6 * oneWay)
		fallthrough
	case now.Before(l.opensAt):
		return transport.Event{}, false
	default:
		l.Link = f.net.Dial(linksim.Conditions{Delay: oneWay})
		f.conns[l.ID()] = l
	}
	e, ok := l.Link.Poll()
	e.From = l.to.addr
	return e, ok
}

func newFleet(t *testing.T, servers int) *fleet {
	f := &fleet{t: t, net: linksim.New(1), conns: map[transport.ConnID]*scriptedConn{}, roomID: 1}
	for i := range servers {
		f.servers = append(f.servers, &scripted{addr: netip.AddrPortFrom(netip.AddrFrom4([4]byte{198, 19, 0, byte(1 + i)}), 7777)})
	}
	f.home = f.servers[0]
	return f
}

func (f *fleet) dial(addr netip.AddrPort, timeout time.Duration, _ bool) Conn {
	f.dials++
	for _, s := range f.servers {
		if s.addr == addr {
			return &scriptedConn{fleet: f, to: s, opensAt: f.net.Now().Add(6 * oneWay), giveUpAt: f.net.Now().Add(timeout)}
		}
	}
	f.t.Fatalf("it dialled %v", addr)
	return nil
}

func (f *fleet) enter(at *scripted) *fleet {
	conn := &scriptedConn{fleet: f, to: at, giveUpAt: f.net.Now()}
	opened, _ := conn.Poll()
	f.Reconnector = NewReconnector(conn, opened, f.dial, Config{
		Join:   wire.Join{Seats: 1, Room: "attic", Ticket: "first"},
		KeyFor: identity.Secret{}.Keys("x"), Signer: identity.Secret{}.Signer("x"),
		NewDriver: func(seat driver.Seat) (driver.Driver, error) { return driver.New("scripted", seat) },
	}, f.net.Now())
	f.t.Cleanup(f.Leave)
	return f
}

// racing returns a fleet whose first server runs the player's race.
func racing(t *testing.T, servers int) *fleet {
	f := newFleet(t, servers)
	f.enter(f.home).until("the lobby", time.Second, f.reached(client.InLobby))
	track, _ := tracks.Builtin(tracks.DefaultName)
	source := format.Encode(track)
	f.send(f.inside, wire.Notice{Start: &wire.RaceStart{Track: source, Hash: wire.RaceHash(source), Laps: 1, Entrants: []game.Entrant{{}}, Yours: []int{0}}})
	f.until("the race", time.Second, f.reached(client.InRace))
	return f
}

func (f *fleet) reached(phase client.Phase) func() bool {
	return func() bool { return f.Status().Phase == phase }
}

// kill stops a server without a word. The registry notices after a time.
func (f *fleet) kill(s *scripted, noticed time.Duration) {
	if s.dead = true; s == f.home {
		f.freedAt, f.inside = f.net.Now().Add(noticed), nil
	}
	for _, l := range f.conns {
		l.severed = l.severed || l.to == s
	}
}

// dismiss ends the room with a goodbye.
func (f *fleet) dismiss(goodbye reason.Reason) {
	f.net.Server().Disconnect(f.inside.ID(), goodbye)
	f.freedAt, f.inside = f.net.Now(), nil
}

func (f *fleet) run(d time.Duration) {
	for range d / step {
		for _, l := range f.conns {
			if l.severed || f.cut {
				l.Blackout(2 * step)
			}
		}
		f.net.Advance(step)
		for e, ok := f.net.Server().Poll(); ok; e, ok = f.net.Server().Poll() {
			f.serve(f.conns[e.Conn], e)
		}
		if f.inside != nil {
			f.net.Server().Send(f.inside.ID(), transport.Datagram, nil)
		}
		f.Advance(f.net.Now())
	}
}

func (f *fleet) until(what string, limit time.Duration, done func() bool) (took time.Duration) {
	f.t.Helper()
	for ; !done(); took += step {
		if f.run(step); took > limit {
			f.t.Fatalf("%s took over %v: %+v", what, limit, f.Status())
		}
	}
	return took
}

func (f *fleet) send(l *scriptedConn, n wire.Notice) {
	f.net.Server().Send(l.ID(), transport.Reliable, n.Encode())
}

func (f *fleet) serve(l *scriptedConn, e transport.Event) {
	if e.Kind == transport.Opened {
		l.handshake = e.Handshake
	}
	if e.Kind != transport.Received || e.Channel != transport.Reliable || l.severed || l.to.mute {
		return
	}
	switch r, err := wire.DecodeRequest(e.Data); {
	case err != nil:
		f.t.Fatal(err)
	case r.Prove != nil:
		l.proved = r.Prove.Verify(l.handshake)
	case r.Join != nil:
		f.place(l, *r.Join)
	case l == f.inside:
		f.requests = append(f.requests, r)
	}
}

func (f *fleet) place(l *scriptedConn, join wire.Join) {
	if !l.proved || join.Room != "attic" || join.Key != (identity.Secret{}).Keys("x")(l.to.addr) {
		f.t.Errorf("%v got %+v, with a proof: %t", l.to.addr, join, l.proved)
	}
	if l.to.goodbye == reason.ShuttingDown {
		f.sendFailover(l)
	}
	if !l.to.goodbye.IsZero() {
		f.net.Server().Disconnect(l.ID(), l.to.goodbye)
		return
	}
	if !f.freedAt.IsZero() && (f.net.Now().After(f.freedAt) || l.to == f.home) {
		f.home, f.freedAt = l.to, time.Time{}
		f.roomID++
	}
	to := f.home
	if l.to.sendsTo != nil {
		to = l.to.sendsTo
	}
	if to != l.to {
		f.send(l, wire.Notice{Ticket: &wire.Ticket{Addr: to.addr, Room: join.Room, Token: "for " + to.addr.String()}})
		return
	}
	if f.inside != nil {
		f.net.Server().Disconnect(f.inside.ID(), reason.Replaced)
	}
	f.inside, f.joins = l, append(f.joins, join)
	f.send(l, wire.Notice{Lobby: &wire.Lobby{You: 3, Room: join.Room, RoomID: f.roomID}})
	f.sendFailover(l)
}

func (f *fleet) sendFailover(l *scriptedConn) {
	var failover wire.Failover
	for _, s := range f.servers {
		failover.Servers = append(failover.Servers, s.addr)
	}
	f.send(l, wire.Notice{Failover: &failover})
}
