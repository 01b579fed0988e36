package session

import (
	"errors"
	"slices"
	"time"

	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

const (
	// dialTimeout allows for a slow link.
	dialTimeout = 5 * time.Second
	redialAfter = 250 * time.Millisecond
)

// attempt is a connection beside the game's own, and when to dial it again. The zero value is due at once.
type attempt struct {
	conn     Conn // nil between tries
	id       transport.ConnID
	openedAt time.Time // zero until it has shaken hands
	beatAt   time.Time
	nextTry  time.Time
}

func (a *attempt) due(now time.Time) bool { return a.conn == nil && !now.Before(a.nextTry) }

func (a *attempt) open() bool { return !a.openedAt.IsZero() }

func (a *attempt) poll(now time.Time) (transport.Event, bool) {
	if a.conn == nil {
		return transport.Event{}, false
	}
	e, ok := a.conn.Poll()
	if ok && e.Kind == transport.Opened {
		a.id, a.openedAt = e.Conn, now
	}
	return e, ok
}

func (a *attempt) join(join wire.Join) { send(a.conn, a.id, wire.Request{Join: &join}) }

// beat tells the other end that the player is still there.
func (a *attempt) beat(now time.Time) {
	if a.open() && now.Sub(a.beatAt) >= wire.BeatEvery {
		a.beatAt = now
		a.conn.Send(a.id, transport.Datagram, nil)
	}
}

func (a *attempt) cancel() {
	if a.open() {
		a.conn.Disconnect(a.id, reason.Moved)
	}
	if a.conn != nil {
		a.conn.Close()
	}
	*a = attempt{}
}

// isRefusal reports whether dialling again would get the same answer.
func isRefusal(err error) bool {
	refusals := []error{transport.ErrClosedByPeer, transport.ErrVersion, transport.ErrNeedPassword, transport.ErrWrongPassword, transport.ErrUnlocked}
	return slices.ContainsFunc(refusals, func(refusal error) bool { return errors.Is(err, refusal) })
}
