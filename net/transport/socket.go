package transport

import (
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
)

const socketBufferBytes = 1 << 20

// socket is the part of a net.UDPConn that moves packets without allocating.
type socket interface {
	ReadFromUDPAddrPort(b []byte) (int, netip.AddrPort, error)
	WriteToUDPAddrPort(b []byte, to netip.AddrPort) (int, error)
	LocalAddr() net.Addr
	Close() error
}

// nonBlockingSocket is one that can be given a packet without any risk of waiting.
type nonBlockingSocket interface {
	// trySend reports whether the packet has been sent. One that has not may still be written in the ordinary way.
	trySend(packet []byte, to netip.AddrPort) bool
}

func trySend(s socket, packet []byte, to netip.AddrPort) bool {
	nonBlocking, ok := s.(nonBlockingSocket)
	return ok && nonBlocking.trySend(packet, to)
}

func newSocket(conn *net.UDPConn, wrap func(net.PacketConn) net.PacketConn) socket {
	// A system that refuses keeps its default, which is enough for all but a crowded server.
	_ = conn.SetReadBuffer(socketBufferBytes)
	_ = conn.SetWriteBuffer(socketBufferBytes)
	if wrap == nil {
		return plainSocket(conn)
	}
	return &wrappedSocket{wrap(conn)}
}

type wrappedSocket struct{ net.PacketConn }

func (s wrappedSocket) ReadFromUDPAddrPort(b []byte) (int, netip.AddrPort, error) {
	n, addr, err := s.ReadFrom(b)
	from, _ := addr.(*net.UDPAddr)
	return n, from.AddrPort(), err
}

func (s wrappedSocket) WriteToUDPAddrPort(b []byte, to netip.AddrPort) (int, error) {
	return s.WriteTo(b, net.UDPAddrFromAddrPort(to))
}

// unmapped gives an IPv4 address its plain form, which a socket for both families hides.
func unmapped(addr netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
}

// renewableSocket is a client's socket, which can be replaced under those who use it.
type renewableSocket struct {
	open  func() (socket, error)
	fault atomic.Pointer[error] // of the latest write, or of a read since; nil if they worked

	mu      sync.Mutex
	current socket
	closed  bool
}

func (s *renewableSocket) get() socket {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

func (s *renewableSocket) note(err error) {
	if err == nil {
		s.fault.Store(nil)
	} else {
		s.fault.Store(new(err))
	}
}

func (s *renewableSocket) renew() {
	fresh, err := s.open()
	s.note(err) // so that it is tried again
	if err != nil {
		return
	}
	s.mu.Lock()
	spare := fresh
	if !s.closed {
		spare, s.current = s.current, fresh
	}
	s.mu.Unlock()
	_ = spare.Close() // it is probably broken already
}

func (s *renewableSocket) ReadFromUDPAddrPort(b []byte) (int, netip.AddrPort, error) {
	current := s.get()
	n, from, err := current.ReadFromUDPAddrPort(b)
	if err != nil && current == s.get() {
		s.note(err)
	}
	return n, from, err
}

func (s *renewableSocket) WriteToUDPAddrPort(b []byte, to netip.AddrPort) (int, error) {
	current := s.get()
	n, err := current.WriteToUDPAddrPort(b, to)
	if current == s.get() {
		s.note(err)
	}
	return n, err
}

func (s *renewableSocket) trySend(packet []byte, to netip.AddrPort) bool {
	sent := trySend(s.get(), packet, to)
	if sent {
		s.note(nil)
	}
	return sent
}

func (s *renewableSocket) LocalAddr() net.Addr { return s.get().LocalAddr() }

func (s *renewableSocket) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	return s.current.Close()
}
