package client

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"ghostline/game"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

// pumpEvery bounds how late an input leaves.
const pumpEvery = 5 * time.Millisecond

// Session runs a Tether on real sockets and its own goroutine, so that a slow or minimised window delays no input.
// Its methods may be called from any goroutine, and only Race and Close wait.
type Session struct {
	sockets sockets
	stop    context.CancelFunc
	done    chan struct{}

	mu     sync.Mutex
	tether *Tether
}

// Connect shakes hands with the server at addr and asks to join. The context bounds the handshake only.
func Connect(ctx context.Context, addr, password string, config Config) (*Session, error) {
	conn, dial, err := firstDial(ctx, addr, password, config)
	if err != nil {
		return nil, err
	}
	return newSession(conn, dial, config), nil
}

// firstDial also returns how to dial any server that this one names.
func firstDial(ctx context.Context, addr, password string, config Config) (*transport.Conn, transport.DialConfig, error) {
	dial := transport.DialConfig{Versions: wire.Versions(), Password: password, Secret: config.Signer, Wrap: config.wrap()}
	if dial.Secret == nil {
		dial.Secret = []byte(rand.Text())
	}
	conn, err := transport.Dial(ctx, addr, dial)
	return conn, dial, err
}

func newSession(conn *transport.Conn, dial transport.DialConfig, config Config) *Session {
	running, stop := context.WithCancel(context.Background())
	s := &Session{sockets: sockets{config: dial}, stop: stop, done: make(chan struct{})}
	if standBy := config.StandBy; standBy != nil {
		config.StandBy = func(local bool) (Standby, error) {
			standby, err := standBy(local)
			return unhurried{standby, &s.sockets}, err
		}
	}
	opened, _ := conn.Poll()
	s.tether = NewTether(s.sockets.adopt(conn), opened, s.sockets.dial, config, time.Now())
	go s.run(running)
	return s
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
	s.tether.Advance(time.Now())
	use(s.tether.Client)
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
	last, ready := s.Status(), true
	s.Request(wire.Request{Ready: &ready})
	for {
		status := s.Status()
		ended := status.Races != last.Races
		if ended && status.Last.Result != nil && len(status.Last.Mine) > 0 {
			return status, nil
		}
		moved := last.Reconnecting || status.Moves != last.Moves || status.Reopened != last.Reopened
		if ended || moved && !status.Reconnecting && !status.Lobby.Me().Racing { // the request may have gone down with the host
			s.Request(wire.Request{Ready: &ready})
		}
		if last = status; status.Phase == Closed {
			return status, status.Err
		}
		select {
		case <-ctx.Done():
			return status, ctx.Err()
		case <-ticker.C:
		}
	}
}

// Close says goodbye and frees the sockets. A game that this machine has taken over is handed on.
func (s *Session) Close() {
	s.stop()
	<-s.done
	s.now(func(*Client) { s.tether.Leave() })
	s.sockets.closing.Wait()
}
