package client

import (
	"context"
	"sync"
	"time"

	"ghostline/game"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

// pumpEvery bounds how late an input leaves.
const pumpEvery = 5 * time.Millisecond

// Session runs a Client on a real socket and its own goroutine, so that a slow or minimised window delays no input.
// Its methods may be called from any goroutine, and only Race and Close wait.
type Session struct {
	conn *transport.Conn
	stop context.CancelFunc
	done chan struct{}

	mu     sync.Mutex
	client *Client
}

// Connect shakes hands with the server at addr and asks to join. The context bounds the handshake only.
func Connect(ctx context.Context, addr, password string, config Config) (*Session, error) {
	dial := transport.DialConfig{Versions: wire.Versions(), Password: password}
	if config.Link != nil {
		dial.Wrap = config.Link.Wrap
	}
	conn, err := transport.Dial(ctx, addr, dial)
	if err != nil {
		return nil, err
	}
	running, stop := context.WithCancel(context.Background())
	s := &Session{conn: conn, stop: stop, done: make(chan struct{}), client: New(conn, conn.ID(), config, time.Now())}
	go s.run(running)
	return s, nil
}

func (s *Session) run(ctx context.Context) {
	defer close(s.done)
	ticker := time.NewTicker(pumpEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			s.now(func(*Client) {})
		}
	}
}

// now brings the client up to the present, and hands it to use.
func (s *Session) now(use func(*Client)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for e, ok := s.conn.Poll(); ok; e, ok = s.conn.Poll() {
		s.client.Receive(e)
	}
	s.client.Advance(time.Now())
	use(s.client)
}

// Status returns what the client knows.
func (s *Session) Status() (status Status) {
	s.now(func(c *Client) { status = c.Status() })
	return status
}

// Frame is Client.Frame, at this very moment.
func (s *Session) Frame(f *Frame) (ok bool) {
	s.now(func(c *Client) { ok = c.Frame(f) })
	return ok
}

// Watch is Client.Watch.
func (s *Session) Watch(car int) { s.now(func(c *Client) { c.Watch(car) }) }

// Request is Client.Request.
func (s *Session) Request(r wire.Request) { s.now(func(c *Client) { c.Request(r) }) }

// Race says that the player is ready, and waits until a race in which they drove has ended with a result.
func (s *Session) Race(ctx context.Context) (Status, error) {
	ticker := time.NewTicker(game.TickDuration)
	defer ticker.Stop()
	ready, seen := true, s.Status().Races
	s.Request(wire.Request{Ready: &ready})
	for {
		status := s.Status()
		if status.Races != seen {
			if status.Last.Result != nil && len(status.Last.Mine) > 0 {
				return status, nil
			}
			seen = status.Races
			s.Request(wire.Request{Ready: &ready})
		}
		if status.Phase == Closed {
			return status, status.Err
		}
		select {
		case <-ctx.Done():
			return status, ctx.Err()
		case <-ticker.C:
		}
	}
}

// Close says goodbye and frees the socket.
func (s *Session) Close() {
	s.stop()
	<-s.done
	s.now((*Client).Leave)
	_ = s.conn.Close() // the goodbye is a courtesy: without it the server times us out
}
