package client

import (
	"context"
	"fmt"
	"net/netip"
	"sync"
	"time"

	"ghostline/net/transport"
)

// reach returns where this machine finds an address that a server has named. No address is that server itself.
func reach(server, named netip.AddrPort) (netip.AddrPort, error) {
	ip := named.Addr().Unmap()
	switch {
	case !named.IsValid():
		return server, nil
	case ip.IsLoopback() && !server.Addr().IsLoopback():
		return named, fmt.Errorf("the room is at %v, which only its own machine can reach: tell the host", named)
	case ip.IsLinkLocalUnicast():
		ip = ip.WithZone(server.Addr().Zone())
	}
	return netip.AddrPortFrom(ip, named.Port()), nil
}

// reachAll is reach for the others of a server's fleet. It leaves out those that cannot be reached.
func reachAll(server netip.AddrPort, others []netip.AddrPort) (addrs []netip.AddrPort) {
	for _, named := range others {
		if addr, err := reach(server, named); err == nil && addr != server {
			addrs = append(addrs, addr)
		}
	}
	return addrs
}

// sockets opens real lines, and closes them and standbys away from the caller's goroutine.
type sockets struct {
	config  transport.DialConfig
	closing sync.WaitGroup
}

// socketLine is a Line on a real socket.
type socketLine struct {
	*transport.Conn // nil if the handshake failed; with err, it is the dialling goroutine's until dialled is closed
	err             error
	dialled         chan struct{}
	cancel          context.CancelFunc
	sockets         *sockets
}

func (s *sockets) dial(addr netip.AddrPort, patience time.Duration, own bool) Line {
	config := s.config
	if own {
		config.Wrap = nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	l := &socketLine{dialled: make(chan struct{}), cancel: cancel, sockets: s}
	go func() {
		defer close(l.dialled)
		l.Conn, l.err = transport.Dial(ctx, addr.String(), config)
	}()
	return l
}

func (s *sockets) adopt(conn *transport.Conn) Line {
	l := &socketLine{Conn: conn, dialled: make(chan struct{}), cancel: func() {}, sockets: s}
	close(l.dialled)
	return l
}

func (l *socketLine) Poll() (transport.Event, bool) {
	select {
	case <-l.dialled:
	default:
		return transport.Event{}, false
	}
	if l.err != nil {
		return transport.Event{Kind: transport.Closed, At: time.Now(), Err: l.err}, true
	}
	return l.Conn.Poll()
}

func (l *socketLine) Close() {
	l.cancel()
	l.sockets.closing.Go(func() {
		if <-l.dialled; l.err == nil {
			_ = l.Conn.Close() // the goodbye is a courtesy: without it the server times us out
		}
	})
}

// unhurried is a Standby whose Close does not wait.
type unhurried struct {
	Standby
	sockets *sockets
}

func (u unhurried) Close() { u.sockets.closing.Go(u.Standby.Close) }
