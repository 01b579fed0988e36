package ui

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"ghostline/net/client"
	"ghostline/net/identity"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

// foyer is a client.Foyer, or a test's stand-in.
type foyer interface {
	Rooms(context.Context) (*wire.RoomList, error)
	Ratings(context.Context) (*wire.Ratings, error)
	Tracks(context.Context) (*wire.TrackList, error)
	Board(ctx context.Context, track string) (*wire.Board, error)
	Record(ctx context.Context, id int64) (*wire.Record, error)
	QuickMatch(ctx context.Context, progress func(wire.Waiting)) (*wire.Ticket, error)
	Join(context.Context, wire.Ticket, client.Config) (*client.Session, error)
	Locked() bool
	Close()
}

func openFoyer(ctx context.Context, h hall, config client.Config) (foyer, error) {
	return client.OpenFoyer(ctx, h.addr, h.password, config)
}

// hall is how to reach a server of many rooms.
type hall struct {
	addr, password string
	locked         bool // it must ask for the password, as the server that named it did
}

// foyerLine is a foyer that opens with its first question. Its methods wait, and so are for other goroutines than the frame's.
type foyerLine struct {
	hall
	dial func(context.Context) (foyer, error)

	asked atomic.Bool // the server has asked for the password

	mu     sync.Mutex
	foyer  foyer
	closed bool
}

// lineTo returns the window's one line, which now goes to this hall.
func (a *app) lineTo(h hall) *foyerLine {
	if a.line == nil || a.line.hall != h {
		a.hangUp()
		open, config := a.openFoyer, client.Config{Signer: a.secret.Signer(identity.Person), Link: a.options.Guest.Link}
		a.line = &foyerLine{hall: h, dial: func(ctx context.Context) (foyer, error) { return open(ctx, h, config) }}
	}
	return a.line
}

// hangUp gives the server its connection back, when the player has gone on from its foyer.
func (a *app) hangUp() {
	if a.line != nil {
		a.later(a.line.close)
		a.line = nil
	}
}

func (l *foyerLine) open(ctx context.Context) (foyer, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, transport.ErrDisconnected
	}
	if l.foyer == nil {
		f, err := l.dial(ctx)
		if err != nil {
			return nil, err
		}
		if l.locked && !f.Locked() {
			f.Close()
			return nil, transport.ErrUnlocked
		}
		l.foyer = f
		l.asked.Store(f.Locked())
	}
	return l.foyer, nil
}

func (l *foyerLine) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed = true; l.foyer != nil {
		l.foyer.Close()
	}
}

// over returns a question, for a query to ask.
func over[T any](l *foyerLine, question func(foyer, context.Context) (*T, error)) func(context.Context) (T, error) {
	return func(ctx context.Context) (answer T, err error) {
		f, err := l.open(ctx)
		if err != nil {
			return answer, err
		}
		got, err := question(f, ctx)
		if err != nil {
			return answer, err
		}
		return *got, nil
	}
}

func needsPassword(err error) bool {
	return errors.Is(err, transport.ErrNeedPassword) || errors.Is(err, transport.ErrWrongPassword)
}

func isSilence(err error) bool {
	return errors.Is(err, transport.ErrNoReply) || errors.Is(err, transport.ErrNotListening) || errors.Is(err, transport.ErrTimedOut)
}

func isClosing(err error) bool {
	goodbye, said := errors.AsType[*transport.GoodbyeError](err)
	refusal, refused := errors.AsType[*client.RefusalError](err)
	return said && goodbye.Reason == wire.ShuttingDown || refused && refusal.Reason == wire.ShuttingDown
}

// unheard says why a question that will be asked again has no answer. It is empty if there is no error.
func unheard(err error) string {
	switch {
	case err == nil:
		return ""
	case isSilence(err):
		return "The server has stopped answering. Still trying to reach it."
	}
	return farewell(err)
}
