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
	line    Line
	conn    transport.ConnID
	open    bool
	told    wire.Loss
	nextTry time.Time
	beatAt  time.Time
}

// probe finds out whether the silent host's port is closed. It never joins: while the old line may yet speak, that
// is the quicker way back.
func (t *Tether) probe(wanted bool, now time.Time) {
	c := &t.toHost
	switch {
	case !wanted:
		c.hangUp()
	case c.line == nil && !now.Before(c.nextTry):
		c.line = t.dial(t.status.Server, probePatience, false)
	case c.line != nil:
		if e, ok := c.line.Poll(); ok {
			t.ended(c, e.Err, now)
		}
	}
}

// ring keeps a call going for as long as it is wanted, and moves to it once it is let into the game.
func (t *Tether) ring(c *call, wanted bool, now time.Time) {
	if !wanted || t.status.Phase == Closed {
		c.hangUp()
		return
	}
	addr, key, own := t.status.Server, t.config.Key, false
	if c == &t.toBackup {
		if addr, key, own = t.backupAddr(), t.backupKey(), t.standby != nil; c.open && c.told < t.loss {
			t.knock(c, key)
		}
	}
	if c.line == nil && !now.Before(c.nextTry) {
		c.line = t.dial(addr, callPatience, own)
	}
	for c.line != nil {
		e, ok := c.line.Poll()
		switch {
		case !ok:
			if c.open && now.Sub(c.beatAt) >= wire.BeatEvery {
				c.beatAt = now
				c.line.Send(c.conn, transport.Datagram, nil)
			}
			return
		case e.Kind == transport.Opened:
			c.conn, c.open = e.Conn, true
			t.config.prove(c.line, e)
			t.knock(c, key)
		case e.Kind == transport.Closed:
			t.ended(c, e.Err, now)
		case e.Lane == transport.Reliable:
			t.move(c, addr, key, e)
		}
	}
}

// knock asks for this player's place back. To a backup that has not taken over, it is a vote that it should.
func (t *Tether) knock(c *call, key string) {
	join := t.comeback(key)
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
	if c.nextTry = now.Add(redialAfter); c != &t.toHost {
		return
	}
	if errors.Is(err, transport.ErrNotListening) {
		t.loss = max(t.loss, wire.PortClosed)
	}
	if t.line == nil && isRefusal(err) {
		t.close(err)
	}
}

// isRefusal reports whether calling again would get the same answer.
func isRefusal(err error) bool {
	refusals := []error{transport.ErrClosedByPeer, transport.ErrVersion, transport.ErrNeedPassword, transport.ErrWrongPassword, transport.ErrUnlocked}
	return slices.ContainsFunc(refusals, func(refusal error) bool { return errors.Is(err, refusal) })
}

// move makes a call that has been answered the game's line.
func (t *Tether) move(c *call, addr netip.AddrPort, key string, answer transport.Event) {
	if c == &t.toBackup {
		t.resign()
		t.takeover, t.standby = t.standby, nil
		t.status.Server, t.config.Key = addr, key
		if t.status.Moves++; t.takeover != nil {
			t.status.Hosting = t.takeover.Addr()
		}
	}
	t.config.Log.Info("back in the game", "server", addr.String())
	t.switchTo(c, answer.At)
	t.Receive(answer)
}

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
	t.quest.home.end()
	t.quest.other.end()
	t.status.Reconnecting = false
}
