package server

import (
	"cmp"
	"context"
	"net/netip"
	"time"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/internal/limit"
	"ghostline/server/internal/match"
)

const (
	// idleTicks is how long a connection that is in no room may be silent after a question.
	idleTicks = 2 * 60 * game.TicksPerSecond
	// placeWait is how long the fleet may take to find a room's server.
	placeWait = 3 * time.Second
	// maxEarly is how many requests may follow a Join before it has been decided.
	maxEarly = 16
)

// connection is one player's, to a dedicated server.
type connection struct {
	opened transport.Event
	key    wire.PlayerKey
	rating int
	slot   *slot // nil while it is in no room
	gone   bool

	heard, asked bool
	activeAt     int64
	requests     limit.Allowance
	questions    limit.Allowance
	downloads    limit.Allowance

	seek  *matchRequest
	join  *wire.Join // while it is being decided
	early [][]byte   // the requests that have followed it
}

func (conn *connection) addr() netip.Addr { return conn.opened.From.Addr().Unmap().WithZone("") }

func (c *core) send(conn *connection, n wire.Notice) {
	c.out.Send(conn.opened.Conn, transport.Reliable, n.Encode())
}

func (c *core) dismiss(conn *connection, why reason.Reason) {
	c.out.Disconnect(conn.opened.Conn, why)
	c.forget(conn)
}

func (c *core) refuse(conn *connection, why reason.Reason) {
	c.counts.Refusals++
	c.dismiss(conn, why)
}

func (c *core) forget(conn *connection) {
	c.matchmaker.cancel(conn)
	if conn.slot != nil {
		delete(conn.slot.conns, conn.opened.Conn)
	}
	delete(c.conns, conn.opened.Conn)
	delete(c.unplaced, conn.opened.Conn)
	conn.gone = true
}

// sweepUnplaced sends away those who only take up a place.
func (c *core) sweepUnplaced() {
	for _, conn := range c.unplaced {
		switch quiet := c.ticks - conn.activeAt; {
		case !conn.asked && quiet > limit.JoinTicks:
			c.dismiss(conn, reason.NeverJoined)
		case quiet > idleTicks:
			c.dismiss(conn, reason.Idle)
		}
	}
}

// request takes a message from someone who is in no room.
func (c *core) request(conn *connection, data []byte) {
	switch {
	case !conn.heard && limit.Blocked(c.config.Blocked, conn.addr()):
		c.refuse(conn, reason.Blocked)
		return
	case !conn.requests.Request(c.ticks), len(conn.early) >= maxEarly:
		c.refuse(conn, reason.Flood)
		return
	case conn.join != nil:
		conn.early = append(conn.early, data)
		return
	}
	conn.heard = true
	switch q, err := wire.DecodeRequest(data); {
	case err != nil:
		c.counts.Malformed++
	case q.Prove != nil && conn.key == "":
		c.prove(conn, q.Prove)
	case q.Ask != nil:
		conn.asked, conn.activeAt = true, c.ticks
		c.questions.ask(conn, q.Ask)
	case q.Join != nil:
		conn.activeAt = c.ticks
		c.join(conn, q.Join)
	default:
		c.counts.Malformed++
	}
}

func (c *core) prove(conn *connection, proof *wire.Proof) {
	if !proof.Verify(conn.opened.Handshake) {
		c.refuse(conn, reason.BadProof)
		return
	}
	conn.key = proof.Key
	c.results.rate(conn)
}

// join decides where a player who has asked for a room goes.
func (c *core) join(conn *connection, join *wire.Join) {
	c.matchmaker.cancel(conn)
	conn.join, join.Room = join, cmp.Or(join.Room, c.configured[0])
	if join.Ticket != "" {
		err := c.fleet.Redeem(join.Ticket, join.Room, conn.key, c.now)
		if err == nil {
			c.admit(conn, true)
			return
		}
		if join.Was == 0 { // one who comes back may still hold the ticket that first brought them
			c.refuse(conn, reason.Of(err))
			return
		}
	}
	switch s := c.slots[fold(join.Room)]; {
	case s != nil && s.awake:
		c.admit(conn, false)
	case match.RoomSize(join.Room) > 0 && join.Was == 0:
		c.refuse(conn, reason.Uninvited)
	default:
		c.place(conn)
	}
}

// place asks the fleet where a room is, and sends the player there.
func (c *core) place(conn *connection) {
	name, key := conn.join.Room, conn.key
	placed := func(ticket *wire.Ticket, err error) {
		switch {
		case conn.gone:
		case err != nil && c.stopping():
			c.sendOn(conn)
		case err != nil:
			c.refuse(conn, reason.Of(err))
		case ticket != nil:
			conn.join, conn.early = nil, nil
			c.send(conn, wire.Notice{Ticket: ticket})
		default:
			c.admit(conn, false)
		}
	}
	queued := c.workers.placing.offer(task{
		run: func(ctx context.Context) func() {
			ctx, cancel := context.WithTimeout(ctx, placeWait)
			defer cancel()
			ticket, err := c.fleet.Place(ctx, name, key)
			return func() { placed(ticket, err) }
		},
		failed: func(error) { placed(nil, reason.RoomNotFound) },
	})
	if !queued {
		c.refuse(conn, reason.Busy)
	}
}

// admit lets a player into a room of this server, which it opens if it must.
func (c *core) admit(conn *connection, ticket bool) {
	join, s := conn.join, c.slots[fold(conn.join.Room)]
	isMatch := match.RoomSize(join.Room) > 0
	if isMatch && conn.key != "" {
		join.Key = string(conn.key) // so that one ticket is one place
	}
	back := s != nil && s.room != nil && s.room.Players().Knows(join)
	if racing := back && s.room.Racing(); c.stopping() && !racing {
		c.sendOn(conn)
		return
	}
	var err error
	switch {
	case s != nil && s.room == nil:
		err = reason.RoomFailed
	case c.players() >= c.config.MaxPlayers && !back:
		err = reason.Full
	case isMatch && !s.invites(conn.key, ticket):
		err = reason.Uninvited
	case s == nil:
		// A match's room that has failed, or lost its server, opens again for those who know its name.
		if s, err = c.open(join.Room, conn); err == nil && isMatch && join.Was == 0 {
			s.invited = map[wire.PlayerKey]bool{}
		}
	}
	if err != nil {
		c.refuse(conn, reason.Of(err))
		return
	}
	if s.invited != nil {
		s.invited[conn.key] = true
	}
	c.enter(conn, s)
}

// invites reports whether a match's room, which is nil until it opens, takes a player. Tickets bring no more than
// the match was made for.
func (s *slot) invites(key wire.PlayerKey, ticket bool) bool {
	return key != "" && (s == nil || s.invited == nil || s.invited[key] || ticket && len(s.invited) < match.RoomSize(s.name))
}

func (c *core) enter(conn *connection, s *slot) {
	id := conn.opened.Conn
	requests := append([][]byte{(&wire.Request{Join: conn.join}).Encode()}, conn.early...)
	c.tellPeers()
	if len(c.peers) > 0 { // ahead of the lobby, so that nobody is ever in a room with nowhere else to ask
		c.out.Send(id, transport.Reliable, failover(c.peers))
	}
	delete(c.unplaced, id)
	conn.slot = s
	conn.join, conn.early = nil, nil
	s.conns[id] = conn
	c.guard(s, func() {
		c.wake(s)
		player := s.room.Players().Open(conn.opened)
		player.Key, player.Rating = conn.key, conn.rating
		for _, data := range requests {
			s.room.Receive(transport.Event{Kind: transport.Received, Conn: id, At: c.now, Channel: transport.Reliable, Data: data})
		}
	})
}
