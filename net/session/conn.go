package session

import (
	"context"
	"crypto/rand"
	"net/netip"
	"sync"
	"time"

	"ghostline/net/transport"
	"ghostline/net/wire"
)

// Conn is one connection, which may still be shaking hands. Its first event is Opened or, if that fails, Closed.
type Conn interface {
	transport.Port
	// Close frees the connection, without waiting.
	Close()
}

// Dialler begins a connection, without waiting, and gives up on a silent address after the timeout. A local
// connection leads to this machine's own standby.
type Dialler func(addr netip.AddrPort, timeout time.Duration, local bool) Conn

func send(out transport.Sender, conn transport.ConnID, r wire.Request) {
	out.Send(conn, transport.Reliable, r.Encode())
}

// sockets opens real connections, all with one password, and closes them and standbys away from the caller's goroutine.
type sockets struct {
	config  transport.DialConfig
	closing sync.WaitGroup
}

func newSockets(password string, config *Config) *sockets {
	dial := transport.DialConfig{Versions: wire.Versions(), Password: password, Secret: config.Signer}
	if dial.Secret == nil {
		dial.Secret = []byte(rand.Text())
	}
	if config.Link != nil {
		dial.Wrap = config.Link.Wrap
	}
	return &sockets{config: dial}
}

// connect waits for the handshake, and also returns the connection's Opened event.
func (s *sockets) connect(ctx context.Context, addr string) (Conn, transport.Event, error) {
	conn, err := transport.Dial(ctx, addr, s.config)
	if err != nil {
		return nil, transport.Event{}, err
	}
	opened, _ := conn.Poll()
	c := &socketConn{Conn: conn, dialled: make(chan struct{}), cancel: func() {}, sockets: s}
	close(c.dialled)
	return c, opened, nil
}

// dial is a Dialler.
func (s *sockets) dial(addr netip.AddrPort, timeout time.Duration, local bool) Conn {
	config := s.config
	if local {
		config.Wrap = nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	c := &socketConn{dialled: make(chan struct{}), cancel: cancel, sockets: s}
	go func() {
		defer close(c.dialled)
		c.Conn, c.err = transport.Dial(ctx, addr.String(), config)
	}()
	return c
}

// socketConn is a Conn on a real socket.
type socketConn struct {
	*transport.Conn // nil if the handshake failed; with err, it is the dialling goroutine's until dialled is closed
	err             error
	dialled         chan struct{}
	cancel          context.CancelFunc
	sockets         *sockets
}

func (c *socketConn) Poll() (transport.Event, bool) {
	select {
	case <-c.dialled:
	default:
		return transport.Event{}, false
	}
	if c.err != nil {
		return transport.Event{Kind: transport.Closed, At: time.Now(), Err: c.err}, true
	}
	return c.Conn.Poll()
}

func (c *socketConn) Close() {
	c.cancel()
	c.sockets.closing.Go(func() {
		<-c.dialled
		if c.err == nil {
			_ = c.Conn.Close() // the goodbye is a courtesy: without it the server times us out
		}
	})
}

// asyncStandby is a Standby whose Close does not wait.
type asyncStandby struct {
	Standby
	sockets *sockets
}

func (s asyncStandby) Close() { s.sockets.closing.Go(s.Standby.Close) }
