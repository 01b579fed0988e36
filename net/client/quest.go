package client

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

const (
	// failoverAfter is the silence after which a hall's room is asked for anew.
	failoverAfter = 2 * time.Second
	// peerPatience is short, so that a second dead server costs little. A slow link gets callPatience later on.
	peerPatience = 2 * time.Second
	// askAgainAfter is the wait while the fleet still believes in the lost server, and twice it follows a refusal.
	askAgainAfter = 500 * time.Millisecond
	maxHops       = 4
)

var errSentRound = errors.New("the servers keep sending this game on to one another: try again in a moment")

// quest is the search for a hall's room: at the server that had it, and at the others of its fleet in turn. The two
// errands shake hands side by side, but only one at a time asks to join. If both were let into one room, the later
// would replace the connection that the game had just moved to.
type quest struct {
	servers          []netip.AddrPort
	turn             uint
	home, other      errand
	upset            Upset     // if a goodbye has named it
	failure, refusal error     // the newest of each
	refusedAt        time.Time // of the first
}

// errand is a call that follows tickets.
type errand struct {
	call
	addr     netip.AddrPort // zero until it is given one
	token    string
	hops     int
	failover *wire.Failover // if it came ahead of the lobby
	askedAt  time.Time      // zero unless its Join awaits an answer
}

func (q *quest) asking() bool { return !q.home.askedAt.IsZero() || !q.other.askedAt.IsZero() }

func (e *errand) end() {
	e.hangUp()
	*e = errand{}
}

// inHall reports whether the game is in a hall's room, or on its way to one with a ticket.
func (t *Tether) inHall() bool {
	return t.status.Lobby.Room != "" || t.status.Phase == Joining && t.line == nil
}

// directions takes a notice about other servers. A client without a tether has nowhere to go, and ignores it.
func (c *Client) directions(n *wire.Notice) {
	switch t := c.tether; {
	case t == nil:
	case n.Failover != nil:
		t.learn(t.status.Server, n.Failover)
	case t.status.Phase == Joining:
		t.line.Disconnect(t.conn, reason.Moved)
		t.dropLine()
		t.quest.servers = []netip.AddrPort{t.status.Server} // to ask again, if the room's server has just died
		t.quest.other.addr = t.status.Server
		t.follow(&t.quest.other, n.Ticket, t.now)
	}
}

func (t *Tether) learn(from netip.AddrPort, f *wire.Failover) {
	t.quest.servers = reachAll(from, f.Servers)
}

// outlives reports whether the game goes on after this goodbye from a hall. While a Join is on its way, any goodbye
// may be the old connection making way for the new.
func (t *Tether) outlives(goodbye error) bool {
	switch {
	case !t.inHall():
		return false
	case errors.Is(goodbye, reason.ShuttingDown):
		t.quest.upset = ServerShutDown
	case errors.Is(goodbye, reason.RoomFailed):
		t.quest.upset = RoomFailed
	default:
		return t.quest.asking()
	}
	return true
}

// seekRoom is search for a hall, which has no backup.
func (t *Tether) seekRoom(silence time.Duration, now time.Time) {
	q, lost := &t.quest, t.loss != wire.NotLost
	if err := t.hopeless(silence, now); err != nil {
		t.close(err)
		return
	}
	if t.status.Phase == Joining {
		t.run(&q.other, true, now)
		return
	}
	if !lost {
		q.refusedAt = time.Time{}
	}
	gone := lost && (t.line == nil || silence > failoverAfter)
	t.run(&q.home, gone, now)
	stillGone := gone && t.loss != wire.NotLost // home may just have answered
	t.run(&q.other, stillGone && len(q.servers) > 0, now)
}

// hopeless returns why the search is over, if it is.
func (t *Tether) hopeless(silence time.Duration, now time.Time) error {
	q := &t.quest
	alone := len(q.servers) == 0
	switch {
	case t.status.Phase == Joining && silence > closedWait:
		return cmp.Or(q.failure, transport.ErrNoReply)
	case t.loss == wire.NotLost:
	case q.upset == ServerShutDown && (alone && silence > quitWait || silence > closedWait):
		return t.cause
	case !q.refusedAt.IsZero() && t.line == nil && now.Sub(q.refusedAt) > closedWait:
		return q.refusal
	case silence > giveUpAfter:
		return errGaveUp()
	}
	return nil
}

// run keeps an errand going for as long as it is wanted. One that has asked to join hears the answer even so, since
// the room may have given it the old connection's place.
func (t *Tether) run(e *errand, wanted bool, now time.Time) {
	if t.status.Phase == Closed || !wanted && e.askedAt.IsZero() {
		e.end()
		return
	}
	if wanted && e.line == nil && !now.Before(e.nextTry) {
		t.setOut(e, now)
	}
	for e.line != nil {
		event, ok := e.line.Poll()
		if !ok {
			break
		}
		t.hear(e, event, now)
	}
	switch {
	case !e.askedAt.IsZero() && now.Sub(e.askedAt) > callPatience:
		t.failed(e, fmt.Errorf("%w from %v: try again", transport.ErrNoReply, e.addr), now)
	case wanted && e.open && !t.quest.asking() && !now.Before(e.nextTry):
		join := t.comeback(t.keyAt(e.addr))
		join.Ticket, e.token, e.askedAt = e.token, "", now
		e.line.Send(e.conn, transport.Reliable, (&wire.Request{Join: &join}).Encode())
	}
}

func (t *Tether) setOut(e *errand, now time.Time) {
	q := &t.quest
	switch {
	case e.addr.IsValid():
	case e == &q.home:
		e.addr = t.status.Server
	default: // a room's players start at different servers, to share the handshakes out
		e.addr = q.servers[(uint(t.status.Lobby.You)+q.turn)%uint(len(q.servers))]
		q.turn++
	}
	patience := callPatience
	if e.addr != t.status.Server && t.status.Phase != Joining && now.Sub(t.heardAt) < transport.Timeout {
		patience = peerPatience
	}
	e.line = t.dial(e.addr, patience, false)
}

func (t *Tether) keyAt(addr netip.AddrPort) string {
	if addr == t.status.Server || t.config.KeyFor == nil {
		return t.config.Key
	}
	return t.config.KeyFor(addr)
}

func (t *Tether) hear(e *errand, event transport.Event, now time.Time) {
	switch {
	case event.Kind == transport.Opened:
		e.conn, e.open = event.Conn, true
		t.config.prove(e.line, event)
	case event.Kind == transport.Closed:
		t.failed(e, event.Err, now)
	case event.Channel == transport.Reliable && !e.askedAt.IsZero():
		switch n, err := wire.DecodeNotice(event.Data); {
		case err != nil:
			t.status.Malformed++
		case n.Ticket != nil:
			t.follow(e, n.Ticket, now)
		case n.Failover != nil:
			e.failover = n.Failover
		case n.Lobby != nil:
			t.arrive(e, n.Lobby, event)
		}
	}
}

// follow sends an errand where a ticket says.
func (t *Tether) follow(e *errand, ticket *wire.Ticket, now time.Time) {
	addr, err := reach(e.addr, ticket.Addr)
	if err == nil && e.hops == maxHops {
		err = errSentRound
	}
	switch joining := t.status.Phase == Joining; {
	case err != nil:
		t.refused(e, err, now)
	case !joining && addr == t.status.Server && t.quest.home.addr == addr && e != &t.quest.home:
		// The other errand is calling there already. This one keeps its line, since a handshake is dear.
		e.askedAt, e.nextTry = time.Time{}, now.Add(askAgainAfter)
	default:
		hops := e.hops + 1
		e.end()
		if e.addr, e.token, e.hops = addr, ticket.Token, hops; joining {
			t.config.Room = ticket.Room
		}
	}
}

// failed takes the end of an errand's line.
func (t *Tether) failed(e *errand, err error, now time.Time) {
	said := errors.Is(err, transport.ErrClosedByPeer)
	passing := said && (e.askedAt.IsZero() || errors.Is(err, reason.ShuttingDown) || errors.Is(err, reason.RoomFailed))
	if isRefusal(err) && !passing {
		t.refused(e, err, now)
		return
	}
	e.end()
	if t.quest.failure, e.nextTry = err, now.Add(redialAfter); said {
		e.nextTry = now.Add(askAgainAfter)
	}
}

// refused ends the game, unless another server may yet say otherwise.
func (t *Tether) refused(e *errand, err error, now time.Time) {
	q := &t.quest
	e.end()
	if q.refusal, e.nextTry = err, now.Add(2*askAgainAfter); q.refusedAt.IsZero() {
		q.refusedAt = now
	}
	if t.status.Phase == Joining || t.line == nil && len(q.servers) == 0 {
		t.close(err)
	}
}

// arrive makes an errand that has been let into a room the game's line.
func (t *Tether) arrive(e *errand, lobby *wire.Lobby, answer transport.Event) {
	joining := t.status.Phase == Joining
	fresh := !joining && lobby.RoomID != t.status.Lobby.RoomID
	if fresh && t.loss == wire.NotLost { // the old room has spoken again, and the race is there
		e.end()
		return
	}
	found, key, why := *e, t.keyAt(e.addr), cmp.Or(t.quest.upset, ServerLost)
	*e = errand{}
	t.quest.upset, t.quest.refusedAt = NoUpset, time.Time{}
	if joining || found.addr != t.status.Server {
		t.quest.servers = nil
	}
	if found.failover != nil {
		t.learn(found.addr, found.failover)
	}
	t.status.Server, t.config.Key = found.addr, key
	t.switchTo(&found.call, answer.At)
	switch {
	case joining:
		t.repeat(t.habits.early...)
	case fresh:
		t.config.Log.Info("in a new room", "room", lobby.Room, "server", found.addr.String())
		t.startAfresh(why)
	default:
		t.config.Log.Info("back in the game", "server", found.addr.String())
	}
	t.Receive(answer)
}
