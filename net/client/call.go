package client

import (
	"cmp"
	"errors"
	"net/netip"
	"slices"
	"time"

	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

// call is the search for the game at one address.
type call struct {
	line     Line
	conn     transport.ConnID
	open     bool
	openedAt time.Time
	told     wire.Loss
	nextTry  time.Time
	beatAt   time.Time
}

// target is a server, and this player's key for it.
type target struct {
	addr netip.AddrPort
	key  string
}

// ring keeps a call going for as long as it is wanted, and moves to it once it is let into the game.
func (t *Tether) ring(c *call, to target, wanted bool, now time.Time) {
	if !wanted || t.status.Phase == Closed {
		c.hangUp()
		return
	}
	if c == &t.toBackup && c.open && c.told < t.loss {
		t.knock(c, to.key)
	}
	if c.line == nil && !now.Before(c.nextTry) {
		c.line = t.dial(to.addr, callPatience, c == &t.toBackup && t.standby != nil)
	}
	for c.line != nil {
		e, ok := c.line.Poll()
		switch {
		case !ok:
			c.beat(now)
			return
		case e.Kind == transport.Opened:
			c.conn, c.open, c.openedAt = e.Conn, true, now
			t.config.prove(c.line, e)
			t.knock(c, to.key)
		case e.Kind == transport.Closed:
			t.ended(c, e.Err, now)
		case e.Channel == transport.Reliable:
			t.move(c, to, e)
		}
	}
}

func (c *call) beat(now time.Time) {
	if c.open && now.Sub(c.beatAt) >= wire.BeatEvery {
		c.beatAt = now
		c.line.Send(c.conn, transport.Datagram, nil)
	}
}

// knock asks for this player's place back. To a backup that has not taken over, it is a vote that it should.
func (t *Tether) knock(c *call, key string) {
	join := t.comeback(key)
	if c == &t.toFormer {
		join.Lost = wire.TookOver
	}
	c.told = t.loss
	c.line.Send(c.conn, transport.Reliable, (&wire.Request{Join: &join}).Encode())
}

// comeback returns a request to join that says where this player was.
func (t *Tether) comeback(key string) wire.Join {
	join := t.config.Join
	join.Key, join.Was, join.Lost = key, t.status.Lobby.You, t.loss
	join.Room = cmp.Or(t.status.Lobby.Room, join.Room)
	if t.status.Phase == InRace {
		join.Race = &t.race.id
	}
	return join
}

func (t *Tether) ended(c *call, err error, now time.Time) {
	c.hangUp()
	c.nextTry = now.Add(redialAfter)
	switch {
	case !isRefusal(err):
	case c == &t.toHost:
		t.close(err)
	case c == &t.toFormer:
		t.formerUntil = time.Time{}
	}
}

// isRefusal reports whether calling again would get the same answer.
func isRefusal(err error) bool {
	refusals := []error{transport.ErrClosedByPeer, transport.ErrVersion, transport.ErrNeedPassword, transport.ErrWrongPassword, transport.ErrUnlocked}
	return slices.ContainsFunc(refusals, func(refusal error) bool { return errors.Is(err, refusal) })
}

// move makes a call that has been answered the game's line.
func (t *Tether) move(c *call, to target, answer transport.Event) {
	if c != &t.toHost {
		t.resign()
		t.former, t.formerUntil = t.host(), time.Time{}
		t.status.Server, t.config.Key = to.addr, to.key
		t.status.Moves++
		t.status.Returned = c == &t.toFormer
	}
	if c == &t.toBackup && t.standby != nil {
		t.takeover, t.standby = t.standby, nil
		t.status.Hosting = t.takeover.Addr()
		if t.loss == wire.LongSilent {
			t.formerUntil = answer.At.Add(returnWithin)
		}
	}
	t.config.Log.Info("back in the game", "server", to.addr.String())
	t.switchTo(c, answer.At)
	t.Receive(answer)
}

func (t *Tether) host() target { return target{t.status.Server, t.config.Key} }

// switchTo leaves the old line for a call's, and ends all other calls.
func (t *Tether) switchTo(c *call, heardAt time.Time) {
	if t.line != nil {
		t.line.Disconnect(t.conn, reason.Moved)
		t.dropLine()
	}
	t.line, t.heardAt, t.loss = c.line, heardAt, wire.NotLost
	t.rejoin(c.line, c.conn)
	*c = call{}
	t.stopLooking()
	t.appoint(wire.Backup{})
}

func (c *call) hangUp() {
	if c.line != nil {
		if c.open {
			c.line.Disconnect(c.conn, reason.Moved)
		}
		c.line.Close()
	}
	*c = call{}
}

func (t *Tether) stopLooking() {
	t.toHost.hangUp()
	t.toBackup.hangUp()
	t.toFormer.hangUp()
	t.probe.hangUp()
	t.quest.home.end()
	t.quest.other.end()
	t.status.Reconnecting = false
}
