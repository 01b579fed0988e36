// Package browser finds a game to join: the list of those on the network, and a dedicated server's rooms, quick match
// and standings.
package browser

import (
	"context"
	"errors"
	"sync"
	"time"

	"ghostline/net/discovery"
	"ghostline/net/identity"
	"ghostline/net/session"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/shell"
)

// LAN is a discovery.Browser, or a test's stand-in, which broadcasts nothing.
type LAN interface {
	Hosts() []discovery.Host
	Err() error
	Close() error
}

// Browser is what the screens of this package share. It has one connection at most, to the server that they show.
type Browser struct {
	*launch.Launcher
	SearchLAN     func() (LAN, error)
	openDirectory func(context.Context, endpoint, session.Config) (directory, error)
	conn          *connection
}

// New returns a browser that hangs up when a shell closes.
func New(s *shell.Shell, launcher *launch.Launcher) *Browser {
	b := &Browser{Launcher: launcher, openDirectory: openDirectory}
	b.SearchLAN = func() (LAN, error) { return discovery.Browse() }
	s.Attach(b)
	return b
}

// Update hangs up once the player is in a game.
func (b *Browser) Update(win *shell.Window) {
	if b.Connector.Game != nil {
		b.hangUp(win)
	}
}

// Close hangs up.
func (b *Browser) Close(win *shell.Window) { b.hangUp(win) }

// Plan returns the way into the game at an address. If that is a dedicated server's room, it is left for their list.
func (b *Browser) Plan(win *shell.Window, to launch.Remote) connect.Plan {
	return connect.Plan{Open: b.Join(win, to), Addr: to.Addr, Room: to.Room, Rooms: func(status session.Status) connect.RoomList {
		if status.Lobby.Room == "" {
			return nil
		}
		r := b.newRooms(endpoint{addr: to.Addr, password: to.Password}, nil, nil)
		r.learn(status.Server)
		return r
	}}
}

// directory answers questions about a server's rooms and records. It is a session.Directory, or a test's stand-in.
type directory interface {
	Rooms(context.Context) (*wire.RoomList, error)
	Ratings(context.Context) (*wire.Ratings, error)
	Tracks(context.Context) (*wire.TrackList, error)
	Board(ctx context.Context, track string) (*wire.Board, error)
	Record(ctx context.Context, id int64) (*wire.Record, error)
	QuickMatch(ctx context.Context, progress func(wire.Waiting)) (*wire.Ticket, error)
	Join(context.Context, wire.Ticket, session.Config) (*session.Session, error)
	Close()
}

func openDirectory(ctx context.Context, h endpoint, config session.Config) (directory, error) {
	return session.OpenDirectory(ctx, h.addr, h.password, config)
}

// endpoint is how to reach a server of many rooms.
type endpoint struct {
	addr, password string
}

// connection is a directory that opens with its first question. Its methods wait, and so are for other goroutines than the frame's.
type connection struct {
	endpoint
	dial func(context.Context) (directory, error)

	mu        sync.Mutex
	directory directory
	closed    bool
}

// connectTo returns the browser's one connection, and first moves it to this server if need be.
func (b *Browser) connectTo(win *shell.Window, h endpoint) *connection {
	if b.conn == nil || b.conn.endpoint != h {
		b.hangUp(win)
		open, config := b.openDirectory, session.Config{Signer: b.Secret.Signer(identity.Person), Link: b.Guest.Link}
		b.conn = &connection{endpoint: h, dial: func(ctx context.Context) (directory, error) { return open(ctx, h, config) }}
	}
	return b.conn
}

// hangUp gives the server its connection back.
func (b *Browser) hangUp(win *shell.Window) {
	if b.conn != nil {
		win.Jobs.Queue(b.conn.close)
		b.conn = nil
	}
}

func (c *connection) open(ctx context.Context) (directory, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, transport.ErrDisconnected
	}
	if c.directory == nil {
		f, err := c.dial(ctx)
		if err != nil {
			return nil, err
		}
		c.directory = f
	}
	return c.directory, nil
}

func (c *connection) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	if c.directory != nil {
		c.directory.Close()
	}
}

// over returns a question, for a job to ask.
func over[T any](l *connection, question func(directory, context.Context) (*T, error)) func(context.Context) (T, error) {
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

// unheard says why a question that will be asked again has no answer. It is empty if there is no error.
func unheard(err error) string {
	switch {
	case err == nil:
		return ""
	case play.IsSilence(err):
		return "The server has stopped answering. Still trying to reach it."
	}
	return play.Explain(err)
}

// answer is the newest that a server has given to a question which a screen keeps asking.
type answer[T any] struct {
	value T
	known bool  // there has been one
	err   error // of the newest try

	job   *shell.Job
	reply *reply[T] // the job's, or nil if there is none to take
	dueAt time.Duration
}

type reply[T any] struct {
	value T
	err   error
}

// refresh asks again so long after each reply, and reports whether it has just taken one. The answer changes at no
// other time, so a caller can compare it with what it was.
func (q *answer[T]) refresh(win *shell.Window, every time.Duration, question func(context.Context) (T, error)) bool {
	if q.job.Pending() || win.Now < q.dueAt {
		return false
	}
	r := q.reply
	if r == nil {
		q.job = shell.Compute(win.Jobs, shell.Concurrent, question, func(value T, err error) { q.reply = &reply[T]{value, err} })
		return false
	}
	q.reply, q.dueAt = nil, win.Now+every
	q.err = r.err
	if r.err == nil {
		q.value, q.known = r.value, true
	}
	return true
}

// stop drops any question that is under way. The next refresh asks at once.
func (q *answer[T]) stop() {
	q.job.Cancel()
	q.reply, q.dueAt = nil, 0
}
