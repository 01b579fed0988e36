package client

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"time"

	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

const (
	// How long a client looks for a game that it has lost, for a room that turns it away, and for a game whose host has quit.
	giveUpAfter, closedWait, quitWait = time.Minute, 15 * time.Second, 6 * time.Second
	// returnWithin is how long a lone guest who has taken over goes on calling the old host.
	returnWithin = 10 * time.Minute
	// callPatience allows for a slow link.
	callPatience = 5 * time.Second
	redialAfter  = 250 * time.Millisecond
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
	backupKey         string
	probe             probe
	toHost, toBackup  call
	standby, takeover Standby // this machine's, before and after it has taken over

	// A lone guest who has taken over cannot know that the host is gone, and calls it for a time.
	former      target
	formerUntil time.Time
	toFormer    call

	quest quest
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
			if e.At.After(t.heardAt) { // one from before a sleep must not make the sleep count
				t.heardAt = e.At
			}
			t.Receive(e)
			continue
		}
		t.dropLine()
		said := errors.Is(e.Err, transport.ErrClosedByPeer)
		switch t.cause = e.Err; {
		case t.status.Phase == Joining:
			if sentOn := errors.Is(e.Err, reason.ShuttingDown) && len(t.quest.servers) > 0; !sentOn {
				t.Receive(e)
			}
		case errors.Is(e.Err, reason.HandedOver) && t.backup.Addr.IsValid():
			t.loss, t.heardAt = wire.Quit, e.At
		case said && t.outlives(e.Err):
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
	lost := t.loss != wire.NotLost
	if lost && !t.status.Reconnecting {
		t.config.Log.Info("reconnecting", "server", t.status.Server.String())
	}
	if t.status.Reconnecting = lost; t.inHall() {
		t.seekRoom(silence, now)
		return
	}
	switch {
	case t.loss == wire.Quit && silence > quitWait:
		t.close(t.cause)
		return
	case silence > giveUpAfter:
		t.close(errGaveUp())
		return
	case silence > wire.LoneTakeOverAfter && now.Sub(t.toHost.openedAt) > callPatience: // or else the host is about to answer
		t.loss = max(t.loss, wire.LongSilent)
	}
	if len(t.status.Lobby.Players) > 1 {
		t.formerUntil = time.Time{} // others race here, so this is the game
	}
	t.probeBackup(now)
	t.ring(&t.toFormer, t.former, now.Before(t.formerUntil), now)
	// While the old line may yet speak, that is the quicker way back.
	t.ring(&t.toHost, t.host(), t.line == nil && t.loss != wire.Quit, now)
	followBackup := t.loss != wire.NotLost && t.backup.Addr.IsValid() || t.backup.Seek || t.elected()
	t.ring(&t.toBackup, target{t.backupAddr(), t.backupKey}, followBackup, now)
}

func errGaveUp() error {
	return fmt.Errorf("%w (it was called again for %v)", transport.ErrTimedOut, giveUpAfter)
}
