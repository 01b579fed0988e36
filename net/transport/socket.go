package transport

import (
	"net"
	"net/netip"
)

const socketBufferBytes = 1 << 20

// socket is the part of a net.UDPConn that moves packets without allocating.
type socket interface {
	ReadFromUDPAddrPort(b []byte) (int, netip.AddrPort, error)
	WriteToUDPAddrPort(b []byte, to netip.AddrPort) (int, error)
	LocalAddr() net.Addr
	Close() error
}

func newSocket(conn *net.UDPConn, wrap func(net.PacketConn) net.PacketConn) socket {
	// A system that refuses keeps its default, which is enough for all but a crowded server.
	_ = conn.SetReadBuffer(socketBufferBytes)
	_ = conn.SetWriteBuffer(socketBufferBytes)
	if wrap == nil {
		return conn
	}
	return wrappedSocket{wrap(conn)}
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
