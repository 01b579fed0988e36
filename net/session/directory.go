package session

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"ghostline/net/discovery"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

const (
	// How long a question waits for its answer, for a replay, and for news of a quick match.
	answerTimeout, replayTimeout, matchTimeout = 10 * time.Second, time.Minute, 2 * time.Minute
	maxPages                                   = 50
)

var errWrongAnswer = errors.New("the server's answer cannot be read: check that both sides run the same version")

// Directory asks a server for its rooms, standings and quick matches, without joining a room. Its methods wait
// for the answer, for a limited time, and may be called from any goroutine. If the server has closed an idle
// connection, the next question opens another. An error that is a reason.Reason is the server's refusal.
type Directory struct {
	addr    netip.AddrPort
	sockets *sockets
	config  Config
	open    context.Context
	stop    context.CancelFunc
	asking  sync.RWMutex              // each question holds it to read, so that Close can wait for them
	idle    atomic.Pointer[queryConn] // the connection between questions
}

// queryConn is a connection that one question at a time may use.
type queryConn struct {
	Conn
	id     transport.ConnID
	lastID uint32
}

// OpenDirectory shakes hands with the server at addr. Of the config, it uses Signer and Link. The context bounds the
// handshake only.
func OpenDirectory(ctx context.Context, addr, password string, config Config) (*Directory, error) {
	d := &Directory{sockets: newSockets(password, &config), config: config}
	c, from, err := d.connect(ctx, addr)
	if err != nil {
		return nil, err
	}
	d.addr = from
	d.open, d.stop = context.WithCancel(context.Background())
	d.idle.Store(c)
	return d, nil
}

// connect also returns the address that a name stands for.
func (d *Directory) connect(ctx context.Context, addr string) (*queryConn, netip.AddrPort, error) {
	conn, opened, err := d.sockets.connect(ctx, addr)
	if err != nil {
		return nil, netip.AddrPort{}, err
	}
	d.config.prove(conn, opened)
	return &queryConn{Conn: conn, id: opened.Conn}, opened.From, nil
}

// Rooms returns all the pages of the server's rooms as one, with those of its fleet's servers that this machine can reach.
func (d *Directory) Rooms(ctx context.Context) (*wire.RoomList, error) {
	var rooms []wire.RoomInfo
	listed := map[string]bool{} // a room that opens between two pages pushes another on to both
	for pages, from := 1, 0; ; pages++ {
		page, err := d.page(ctx, from)
		if err != nil {
			return nil, err
		}
		for _, room := range page.Rooms {
			if !listed[room.Name] {
				listed[room.Name] = true
				rooms = append(rooms, room)
			}
		}
		from += len(page.Rooms)
		if len(page.Rooms) == 0 || from >= page.Total || pages == maxPages {
			page.Rooms, page.Servers = rooms, resolveAll(d.addr, page.Servers)
			return page, nil
		}
	}
}

func (d *Directory) page(ctx context.Context, from int) (*wire.RoomList, error) {
	a, err := d.ask(ctx, wire.Question{Rooms: &wire.Page{From: from}}, answerTimeout, nil)
	return expect(a.Rooms, err)
}

// Ratings returns the best players, and this one.
func (d *Directory) Ratings(ctx context.Context) (*wire.Ratings, error) {
	a, err := d.ask(ctx, wire.Question{Ratings: true}, answerTimeout, nil)
	return expect(a.Ratings, err)
}

// Tracks returns the tracks that have records.
func (d *Directory) Tracks(ctx context.Context) (*wire.TrackList, error) {
	a, err := d.ask(ctx, wire.Question{Tracks: true}, answerTimeout, nil)
	return expect(a.Tracks, err)
}

// Board returns the records of the track that has this wire.TrackInfo.ID.
func (d *Directory) Board(ctx context.Context, track string) (*wire.Board, error) {
	a, err := d.ask(ctx, wire.Question{Board: track}, answerTimeout, nil)
	return expect(a.Board, err)
}

// Record downloads the replay of a wire.BoardRow.Record.
func (d *Directory) Record(ctx context.Context, id int64) (*wire.Record, error) {
	a, err := d.ask(ctx, wire.Question{Record: id}, replayTimeout, nil)
	return expect(a.Record, err)
}

// QuickMatch measures the ping to the fleet's servers, and waits for a room: pass the ticket to Join. It calls
// progress, if set, with each piece of news. To stop waiting, cancel the context.
func (d *Directory) QuickMatch(ctx context.Context, progress func(wire.Waiting)) (*wire.Ticket, error) {
	page, err := d.page(ctx, 0)
	if err != nil {
		return nil, err
	}
	a, err := d.ask(ctx, wire.Question{Match: &wire.QuickMatch{Pings: d.pings(ctx, page.Servers)}}, matchTimeout, progress)
	return expect(a.Ticket, err)
}

// pings leaves out the servers that do not reply.
func (d *Directory) pings(ctx context.Context, others []netip.AddrPort) []wire.Ping {
	pings := make([]wire.Ping, len(others)+1)
	var all sync.WaitGroup
	for i, named := range append([]netip.AddrPort{{}}, others...) {
		pings[i] = wire.Ping{Addr: named, MS: -1}
		if addr, err := resolve(d.addr, named); err == nil {
			all.Go(func() {
				if trip, ok := discovery.Ping(ctx, addr, d.sockets.config.Wrap); ok {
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
func (d *Directory) Join(ctx context.Context, ticket wire.Ticket, config Config) (*Session, error) {
	addr, err := resolve(d.addr, ticket.Addr)
	if err != nil {
		return nil, err
	}
	config.Room, config.Ticket = ticket.Room, ticket.Token
	return Connect(ctx, addr.String(), d.sockets.config.Password, config)
}

// Close ends every question, says goodbye and frees the sockets. It takes at most about a second.
func (d *Directory) Close() {
	d.stop()
	d.asking.Lock()
	defer d.asking.Unlock()
	if c := d.takeIdle(); c != nil {
		c.Close()
	}
	d.sockets.closing.Wait()
}

func expect[T wire.RoomList | wire.Ratings | wire.TrackList | wire.Board | wire.Record | wire.Ticket](part *T, err error) (*T, error) {
	if err == nil && part == nil {
		return nil, errWrongAnswer
	}
	return part, err
}

// takeIdle returns the idle connection, or nil if it is in use or has closed. It drops what has come since the last answer.
func (d *Directory) takeIdle() *queryConn {
	c := d.idle.Swap(nil)
	if c == nil {
		return nil
	}
	for e, ok := c.Poll(); ok; e, ok = c.Poll() {
		if e.Kind == transport.Closed {
			c.Close()
			return nil
		}
	}
	return c
}

// ask puts a question on the idle connection or, if that is in use or has closed, on a new one.
func (d *Directory) ask(ctx context.Context, q wire.Question, timeout time.Duration, progress func(wire.Waiting)) (wire.Answer, error) {
	d.asking.RLock()
	defer d.asking.RUnlock()
	if d.open.Err() != nil {
		return wire.Answer{}, transport.ErrDisconnected
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(d.open, cancel)()

	c := d.takeIdle()
	if c == nil {
		var err error
		if c, _, err = d.connect(ctx, d.addr.String()); err != nil {
			return wire.Answer{}, err
		}
	}
	a, err := c.ask(ctx, q, timeout, progress)
	if err != nil {
		c.Close() // which also withdraws the question
		return wire.Answer{}, err
	}
	if !d.idle.CompareAndSwap(nil, c) {
		c.Close()
	}
	if !a.Refusal.IsZero() {
		return wire.Answer{}, a.Refusal
	}
	return a, nil
}

func (c *queryConn) ask(ctx context.Context, q wire.Question, timeout time.Duration, progress func(wire.Waiting)) (wire.Answer, error) {
	c.lastID++
	q.ID = c.lastID
	send(c, c.id, wire.Request{Ask: &q})
	for newsAt := time.Now(); time.Since(newsAt) < timeout; {
		if ctx.Err() != nil {
			return wire.Answer{}, ctx.Err()
		}
		e, ok := c.Poll()
		switch {
		case !ok:
			time.Sleep(pollEvery)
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
				newsAt = e.At
				if progress != nil {
					progress(*a.Waiting)
				}
			}
		}
	}
	return wire.Answer{}, fmt.Errorf("%w from the server in %c: try again", transport.ErrNoReply, timeout)
}
