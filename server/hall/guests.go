package hall

import (
	"cmp"
	"context"
	"net/netip"
	"time"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/internal/house"
	"ghostline/server/internal/match"
)

const (
	// A connection may be silent in the foyer for silentTicks at first, and for idleTicks after a question.
	silentTicks, idleTicks = int64(house.JoinWait / game.TickDuration), 2 * 60 * game.TicksPerSecond
	// placeWait is how long the fleet may take to find a room's server.
	placeWait = 3 * time.Second
	// maxEarly is how many requests may follow a Join before it has been decided.
	maxEarly = 16
)

// guest is one connection.
type guest struct {
	opened transport.Event
	key    wire.PlayerKey
	rating int
	room   *room // nil in the foyer
	gone   bool

	heard, asked bool
	activeAt     int64
	requests     house.Allowance
	questions    house.Allowance
	downloads    house.Allowance

	seek  *seek
	join  *wire.Join // while it is being decided
	early [][]byte   // the requests that have followed it
}

func (g *guest) addr() netip.Addr { return g.opened.From.Addr().Unmap().WithZone("") }

func (c *core) send(g *guest, n wire.Notice) {
	c.out.Send(g.opened.Conn, transport.Reliable, n.Encode())
}

func (c *core) dismiss(g *guest, why reason.Reason) {
	c.out.Disconnect(g.opened.Conn, why)
	c.forget(g)
}

func (c *core) refuse(g *guest, why reason.Reason) {
	c.counts.Refusals++
	c.dismiss(g, why)
}

func (c *core) forget(g *guest) {
	if c.cancelSeek(g); g.room != nil {
		delete(g.room.guests, g.opened.Conn)
	}
	delete(c.guests, g.opened.Conn)
	delete(c.foyer, g.opened.Conn)
	g.gone = true
}

// sweepFoyer sends away those who only take up a place.
func (c *core) sweepFoyer() {
	for _, g := range c.foyer {
		switch quiet := c.ticks - g.activeAt; {
		case !g.asked && quiet > silentTicks:
			c.dismiss(g, reason.NeverJoined)
		case quiet > idleTicks:
			c.dismiss(g, reason.Idle)
		}
	}
}

// request takes a message from someone who is in no room.
func (c *core) request(g *guest, data []byte) {
	switch {
	case !g.heard && house.Blocked(c.config.Blocked, g.addr()):
		c.refuse(g, reason.Blocked)
		return
	case !g.requests.Request(c.ticks), len(g.early) >= maxEarly:
		c.refuse(g, reason.Flood)
		return
	case g.join != nil:
		g.early = append(g.early, data)
		return
	}
	g.heard = true
	switch q, err := wire.DecodeRequest(data); {
	case err != nil:
		c.counts.Malformed++
	case q.Prove != nil && g.key == "":
		c.prove(g, q.Prove)
	case q.Ask != nil:
		g.asked, g.activeAt = true, c.ticks
		c.ask(g, q.Ask)
	case q.Join != nil:
		g.activeAt = c.ticks
		c.join(g, q.Join)
	default:
		c.counts.Malformed++
	}
}

func (c *core) prove(g *guest, proof *wire.Proof) {
	if !proof.Verify(g.opened.Handshake) {
		c.refuse(g, reason.BadProof)
		return
	}
	g.key = proof.Key
	c.rate(g)
}

// join decides where a guest who has asked for a room goes.
func (c *core) join(g *guest, join *wire.Join) {
	c.cancelSeek(g)
	g.join, join.Room = join, cmp.Or(join.Room, c.configured[0])
	if join.Ticket != "" {
		err := c.fleet.Redeem(join.Ticket, join.Room, g.key, c.now)
		if err == nil {
			c.admit(g, true)
			return
		}
		if join.Was == 0 { // one who comes back may still hold the ticket that first brought them
			c.refuse(g, reason.Of(err))
			return
		}
	}
	switch r := c.rooms[fold(join.Room)]; {
	case r != nil && r.awake:
		c.admit(g, false)
	case match.RoomSize(join.Room) > 0 && join.Was == 0:
		c.refuse(g, reason.Uninvited)
	default:
		c.place(g)
	}
}

// place asks the fleet where a room is, and sends the guest there.
func (c *core) place(g *guest) {
	name, key := g.join.Room, g.key
	placed := func(ticket *wire.Ticket, err error) {
		switch {
		case g.gone:
		case err != nil && c.stopping():
			c.sendOn(g)
		case err != nil:
			c.refuse(g, reason.Of(err))
		case ticket != nil:
			g.join, g.early = nil, nil
			c.send(g, wire.Notice{Ticket: ticket})
		default:
			c.admit(g, false)
		}
	}
	queued := c.placing.offer(errand{
		run: func(ctx context.Context) func() {
			ctx, cancel := context.WithTimeout(ctx, placeWait)
			defer cancel()
			ticket, err := c.fleet.Place(ctx, name, key)
			return func() { placed(ticket, err) }
		},
		failed: func(error) { placed(nil, reason.RoomNotFound) },
	})
	if !queued {
		c.refuse(g, reason.Busy)
	}
}

// admit lets a guest into a room of this hall, which it opens if it must.
func (c *core) admit(g *guest, ticket bool) {
	join, r := g.join, c.rooms[fold(g.join.Room)]
	matched := match.RoomSize(join.Room) > 0
	if matched && g.key != "" {
		join.Key = string(g.key) // so that one ticket is one place
	}
	back := r != nil && r.tenant != nil && r.tenant.Knows(join)
	if racing := back && r.tenant.Racing(); c.stopping() && !racing {
		c.sendOn(g)
		return
	}
	var err error
	switch {
	case r != nil && r.tenant == nil:
		err = reason.RoomFailed
	case c.players() >= c.config.MaxPlayers && !back:
		err = reason.Full
	case matched && !r.invites(g.key, ticket):
		err = reason.Uninvited
	case r == nil:
		// A match's room that has failed, or lost its server, opens again for those who know its name.
		if r, err = c.open(join.Room, g); err == nil && matched && join.Was == 0 {
			r.invited = map[wire.PlayerKey]bool{}
		}
	}
	if err != nil {
		c.refuse(g, reason.Of(err))
		return
	}
	if r.invited != nil {
		r.invited[g.key] = true
	}
	c.enter(g, r)
}

// invites reports whether a match's room, which is nil until it opens, takes a player. Tickets bring no more than
// the match was made for.
func (r *room) invites(key wire.PlayerKey, ticket bool) bool {
	return key != "" && (r == nil || r.invited == nil || r.invited[key] || ticket && len(r.invited) < match.RoomSize(r.name))
}

func (c *core) enter(g *guest, r *room) {
	conn, join, early := g.opened.Conn, g.join, g.early
	if c.tellPeers(); len(c.peers) > 0 { // ahead of the lobby, so that nobody is ever in a room with nowhere else to ask
		c.out.Send(conn, transport.Reliable, c.failover())
	}
	delete(c.foyer, conn)
	g.room, g.join, g.early, r.guests[conn] = r, nil, nil, g
	c.guard(r, func() {
		c.wake(r)
		r.tenant.Enter(g.opened, g.key, g.rating)
		for _, data := range append([][]byte{(&wire.Request{Join: join}).Encode()}, early...) {
			r.tenant.Receive(transport.Event{Kind: transport.Received, Conn: conn, At: c.now, Channel: transport.Reliable, Data: data})
		}
	})
}
