package client

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"time"

	"ghostline/net/transport"
	"ghostline/net/wire"
)

const (
	// How long a client looks for a game that it has lost, for one whose port is closed, and for one whose host has quit.
	giveUpAfter, closedWait, quitWait = time.Minute, 15 * time.Second, 6 * time.Second
	// A probe of a silent host is short, so that a closed port is known soon. A call allows for a slow link.
	probePatience, callPatience = 400 * time.Millisecond, 5 * time.Second
	redialAfter                 = 250 * time.Millisecond
)

// Line is one connection, which may still be shaking hands. Its first event is Opened or, if that fails, Closed.
type Line interface {
	transport.Port
	// Close frees the line, without waiting.
	Close()
}

// Dialler begins a connection, without waiting. It gives up on a silent address once its patience has run out.
// A line to this machine's own standby is own.
type Dialler func(addr netip.AddrPort, patience time.Duration, own bool) Line

// Standby is a server on this machine that waits to take a game over. No method but Close may wait.
type Standby interface {
	Addr() netip.AddrPort
	// Keep takes what the host has sent of its state.
	Keep(estate []byte)
	// TookOver reports whether it runs the game by now.
	TookOver() bool
	Close()
}

// Tether keeps a Client in its game: it calls a lost host again, and follows the game to its backup or, in a
// hall, to whichever server has the room. Like the Client, it has no I/O or clock of its own.
type Tether struct {
	*Client
	dial Dialler

	line    Line // nil once it has closed
	heardAt time.Time
	loss    wire.Loss
	cause   error // why the line closed

	backup            wire.Backup
	toHost, toBackup  call
	standby, takeover Standby // this machine's, before and after it has taken over

	quest quest
}

// call is the search for the game at one address.
type call struct {
	line    Line
	conn    transport.ConnID
	open    bool
	told    wire.Loss
	nextTry time.Time
	beatAt  time.Time
}

// NewTether returns a client that has asked to join, over a line that has given this Opened event.
func NewTether(line Line, opened transport.Event, dial Dialler, config Config, now time.Time) *Tether {
	if config.KeyFor != nil && config.Key == "" {
		config.Key = config.KeyFor(opened.From)
	}
	config.CanHost, config.Log = config.StandBy != nil, cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	config.prove(line, opened)
	t := &Tether{Client: New(line, opened.Conn, config, now), dial: dial, line: line, heardAt: now}
	t.status.Server, t.tether = opened.From, t
	t.config.Ticket = "" // it works once
	return t
}

// Advance takes in what has arrived, and lets time pass until now.
func (t *Tether) Advance(now time.Time) {
	// Time in which this process slept was not spent calling, and is no reason to give up.
	if slept := now.Sub(t.now) - wire.LostAfter; slept > 0 {
		t.heardAt = t.heardAt.Add(slept)
	}
	t.listen()
	if t.status.Phase != Closed {
		t.search(now)
	}
	if t.status.Phase == Closed {
		t.stopLooking()
		t.standDown()
	}
	t.Client.Advance(now)
}

// Leave says goodbye, and closes what this machine hosts.
func (t *Tether) Leave() {
	t.Client.Leave()
	t.stopLooking()
	t.standDown()
	t.dropLine()
	t.resign()
}

func (t *Tether) listen() {
	for t.line != nil {
		e, ok := t.line.Poll()
		if !ok {
			return
		}
		if e.Kind != transport.Closed {
			t.heardAt = e.At
			t.Receive(e)
			continue
		}
		t.dropLine()
		goodbye, said := errors.AsType[*transport.GoodbyeError](e.Err)
		switch t.cause = e.Err; {
		case t.status.Phase == Joining:
			if sentOn := said && goodbye.Reason == wire.ShuttingDown && len(t.quest.servers) > 0; !sentOn {
				t.Receive(e)
			}
		case said && goodbye.Reason == wire.HandedOver && t.backup.Addr.IsValid():
			t.loss, t.heardAt = wire.Quit, e.At
		case said && t.outlives(goodbye.Reason):
			t.heardAt = e.At
		case said || !errors.Is(e.Err, transport.ErrTimedOut):
			t.Receive(e)
		}
	}
}

func (t *Tether) dropLine() {
	if t.line != nil {
		t.line.Close()
		t.line = nil
	}
}

// search decides whom to call, and gives up when nobody is left to.
func (t *Tether) search(now time.Time) {
	silence := now.Sub(t.heardAt)
	if t.status.Phase != Joining && (t.line == nil || silence > wire.LostAfter) {
		t.loss = max(t.loss, wire.Silent)
	} else {
		t.loss = wire.NotLost
	}
	lost, backed := t.loss != wire.NotLost, t.backup.Addr.IsValid()
	if lost && !t.status.Reconnecting {
		t.config.Log.Info("reconnecting", "server", t.status.Server.String())
	}
	if t.status.Reconnecting = lost; t.inHall() {
		t.seekRoom(silence, now)
		return
	}
	switch {
	case t.loss == wire.Quit && silence > quitWait, t.loss == wire.PortClosed && t.line == nil && silence > closedWait:
		t.close(t.cause)
		return
	case silence > giveUpAfter:
		t.close(errGaveUp())
		return
	}
	if t.line != nil {
		t.probe(lost && t.standby != nil, now)
	} else {
		t.ring(&t.toHost, t.loss != wire.Quit, now)
	}
	t.ring(&t.toBackup, lost && backed || t.backup.Seek || t.elected(), now)
}

func errGaveUp() error {
	return fmt.Errorf("%w (it was called again for %v)", transport.ErrTimedOut, giveUpAfter)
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
		t.line.Disconnect(t.conn, wire.Moved)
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
			c.line.Disconnect(c.conn, wire.Moved)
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
