package client

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"time"

	"ghostline/net/discovery"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

const (
	// How long a question waits for its answer, for a replay, and for news of a quick match.
	answerPatience, replayPatience, matchPatience = 10 * time.Second, time.Minute, 2 * time.Minute
	maxPages                                      = 50
)

// RefusalError is a server's refusal to answer a question, in words for the player.
type RefusalError struct {
	Why    reason.Reason
	Reason string // its words
}

func (e *RefusalError) Error() string { return e.Reason }

func (e *RefusalError) Unwrap() error { return e.Why }

var errWrongAnswer = errors.New("the server's answer cannot be read: check that both sides run the same version")

// Foyer asks a server questions without joining a room. Its methods wait for the answer, for a limited time, and may
// be called from any goroutine. If the server has closed an idle connection, the next question opens another.
type Foyer struct {
	addr    netip.AddrPort
	sockets sockets
	config  Config
	open    context.Context
	stop    context.CancelFunc
	asking  sync.RWMutex // each question holds it to read, so that Close can wait for them
	spare   chan *visit  // holds the connection between questions
}

// visit is a connection that one question at a time may use.
type visit struct {
	line   Line
	conn   transport.ConnID
	lastID uint32
}

// OpenFoyer shakes hands with the server at addr. Of the config, it uses Signer and Link. The context bounds the
// handshake only.
func OpenFoyer(ctx context.Context, addr, password string, config Config) (*Foyer, error) {
	conn, dial, err := firstDial(ctx, addr, password, config)
	if err != nil {
		return nil, err
	}
	f := &Foyer{sockets: sockets{config: dial}, config: config, spare: make(chan *visit, 1)}
	f.open, f.stop = context.WithCancel(context.Background())
	opened, _ := conn.Poll()
	f.addr = opened.From
	f.spare <- f.enter(conn, opened)
	return f, nil
}

func (f *Foyer) enter(conn *transport.Conn, opened transport.Event) *visit {
	f.config.prove(conn, opened)
	return &visit{line: f.sockets.adopt(conn), conn: opened.Conn}
}

// Addr returns the server's address.
func (f *Foyer) Addr() netip.AddrPort { return f.addr }

// Locked reports whether the server asked for the password.
func (f *Foyer) Locked() bool { return f.sockets.config.Password != "" }

// Ping measures the round trip to the server. It reports false after a second without a reply.
func (f *Foyer) Ping(ctx context.Context) (time.Duration, bool) {
	return discovery.Ping(ctx, f.addr, f.sockets.config.Wrap)
}

// Rooms returns all the pages of the server's rooms as one, with those of its fleet's servers that this machine can call.
func (f *Foyer) Rooms(ctx context.Context) (*wire.RoomList, error) {
	var rooms []wire.RoomInfo
	listed := map[string]bool{} // a room that opens between two pages pushes another on to both
	for pages, from := 1, 0; ; pages++ {
		page, err := f.page(ctx, from)
		if err != nil {
			return nil, err
		}
		for _, room := range page.Rooms {
			if !listed[room.Name] {
				listed[room.Name], rooms = true, append(rooms, room)
			}
		}
		if from += len(page.Rooms); len(page.Rooms) == 0 || from >= page.Total || pages == maxPages {
			page.Rooms, page.Servers = rooms, reachAll(f.addr, page.Servers)
			return page, nil
		}
	}
}

func (f *Foyer) page(ctx context.Context, from int) (*wire.RoomList, error) {
	a, err := f.ask(ctx, wire.Question{Rooms: &wire.Page{From: from}}, answerPatience, nil)
	return expect(a.Rooms, err)
}

// Ratings returns the best players, and this one.
func (f *Foyer) Ratings(ctx context.Context) (*wire.Ratings, error) {
	a, err := f.ask(ctx, wire.Question{Ratings: true}, answerPatience, nil)
	return expect(a.Ratings, err)
}

// Tracks returns the tracks that have records.
func (f *Foyer) Tracks(ctx context.Context) (*wire.TrackList, error) {
	a, err := f.ask(ctx, wire.Question{Tracks: true}, answerPatience, nil)
	return expect(a.Tracks, err)
}

// Board returns the records of the track that has this wire.TrackInfo.ID.
func (f *Foyer) Board(ctx context.Context, track string) (*wire.Board, error) {
	a, err := f.ask(ctx, wire.Question{Board: track}, answerPatience, nil)
	return expect(a.Board, err)
}

// Record downloads the replay of a wire.BoardRow.Record.
func (f *Foyer) Record(ctx context.Context, id int64) (*wire.Record, error) {
	a, err := f.ask(ctx, wire.Question{Record: id}, replayPatience, nil)
	return expect(a.Record, err)
}

// QuickMatch measures the ping to the fleet's servers, and waits for a room: pass the ticket to Join. It calls
// progress, if set, with each piece of news. To stop waiting, cancel the context.
func (f *Foyer) QuickMatch(ctx context.Context, progress func(wire.Waiting)) (*wire.Ticket, error) {
	page, err := f.page(ctx, 0)
	if err != nil {
		return nil, err
	}
	a, err := f.ask(ctx, wire.Question{Match: &wire.QuickMatch{Pings: f.pings(ctx, page.Servers)}}, matchPatience, progress)
	return expect(a.Ticket, err)
}

// pings leaves out the servers that do not reply.
func (f *Foyer) pings(ctx context.Context, others []netip.AddrPort) []wire.Ping {
	pings := make([]wire.Ping, len(others)+1)
	var all sync.WaitGroup
	for i, named := range append([]netip.AddrPort{{}}, others...) {
		pings[i] = wire.Ping{Addr: named, MS: -1}
		if addr, err := reach(f.addr, named); err == nil {
			all.Go(func() {
				if trip, ok := discovery.Ping(ctx, addr, f.sockets.config.Wrap); ok {
					pings[i].MS = int(trip.Milliseconds())
				}
			})
		}
	}
	all.Wait()
	return slices.DeleteFunc(pings, func(p wire.Ping) bool { return p.MS < 0 })
}

// Join is Connect for the room of a ticket, which may be a name alone. If this server asked for the password, so must
// that room's. It may be called after Close.
func (f *Foyer) Join(ctx context.Context, ticket wire.Ticket, config Config) (*Session, error) {
	addr, err := reach(f.addr, ticket.Addr)
	if err != nil {
		return nil, err
	}
	dial := f.sockets.config
	dial.Wrap = config.wrap()
	conn, err := transport.Dial(ctx, addr.String(), dial)
	if err != nil {
		return nil, err
	}
	config.Room, config.Ticket = ticket.Room, ticket.Token
	return newSession(conn, dial, config), nil
}

// Close ends every question, says goodbye and frees the sockets. It takes at most about a second.
func (f *Foyer) Close() {
	f.stop()
	f.asking.Lock()
	defer f.asking.Unlock()
	if v := f.takeSpare(); v != nil {
		v.line.Close()
	}
	f.sockets.closing.Wait()
}

func expect[T wire.RoomList | wire.Ratings | wire.TrackList | wire.Board | wire.Record | wire.Ticket](part *T, err error) (*T, error) {
	if err == nil && part == nil {
		return nil, errWrongAnswer
	}
	return part, err
}

func (f *Foyer) takeSpare() *visit {
	select {
	case v := <-f.spare:
		return v
	default:
		return nil
	}
}

// ask puts a question on the spare connection or, if that is in use or has closed, on a new one.
func (f *Foyer) ask(ctx context.Context, q wire.Question, patience time.Duration, progress func(wire.Waiting)) (wire.Answer, error) {
	f.asking.RLock()
	defer f.asking.RUnlock()
	if f.open.Err() != nil {
		return wire.Answer{}, transport.ErrDisconnected
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(f.open, cancel)()

	v := f.takeSpare()
	if v == nil || !v.alive() {
		conn, err := transport.Dial(ctx, f.addr.String(), f.sockets.config)
		if err != nil {
			return wire.Answer{}, err
		}
		opened, _ := conn.Poll()
		v = f.enter(conn, opened)
	}
	a, err := v.ask(ctx, q, patience, progress)
	if err != nil {
		v.line.Close() // which also withdraws the question
		return wire.Answer{}, err
	}
	select {
	case f.spare <- v:
	default:
		v.line.Close()
	}
	if !a.Refusal.IsZero() {
		return wire.Answer{}, &RefusalError{a.Refusal, a.Refusal.Error()}
	}
	return a, nil
}

// alive drops what has come since the last answer, and frees a line that has closed.
func (v *visit) alive() bool {
	for e, ok := v.line.Poll(); ok; e, ok = v.line.Poll() {
		if e.Kind == transport.Closed {
			v.line.Close()
			return false
		}
	}
	return true
}

func (v *visit) ask(ctx context.Context, q wire.Question, patience time.Duration, progress func(wire.Waiting)) (wire.Answer, error) {
	v.lastID++
	q.ID = v.lastID
	v.line.Send(v.conn, transport.Reliable, (&wire.Request{Ask: &q}).Encode())
	ticker := time.NewTicker(pumpEvery)
	defer ticker.Stop()
	for newsAt := time.Now(); time.Since(newsAt) < patience; {
		if ctx.Err() != nil {
			return wire.Answer{}, ctx.Err()
		}
		e, ok := v.line.Poll()
		switch {
		case !ok:
			<-ticker.C
		case e.Kind == transport.Closed:
			return wire.Answer{}, e.Err
		case e.Channel == transport.Reliable:
			n, err := wire.DecodeNotice(e.Data)
			switch a := n.Answer; {
			case err != nil:
				return wire.Answer{}, errWrongAnswer
			case a == nil || a.ID != q.ID:
			case a.Waiting == nil || q.Match == nil:
				return *a, nil
			default:
				if newsAt = e.At; progress != nil {
					progress(*a.Waiting)
				}
			}
		}
	}
	return wire.Answer{}, fmt.Errorf("%w from the server in %v: try again", transport.ErrNoReply, patience)
}
