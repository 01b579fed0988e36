package link

import (
	"net/netip"

	"ghostline/net/reason"
	"ghostline/net/transport"
)

// Link is a client's transport.Port, and the handle on the network between it and the server.
type Link struct {
	inbox
	*duplex
	addr   netip.AddrPort
	client *end
}

// ID names this connection at both ends.
func (l *Link) ID() transport.ConnID { return l.client.id }

// Addr is the made-up address that the server sees.
func (l *Link) Addr() netip.AddrPort { return l.addr }

// Send implements transport.Sender.
func (l *Link) Send(conn transport.ConnID, channel transport.Channel, data []byte) {
	if conn == l.ID() {
		l.client.send(channel, data)
	}
}

// Disconnect implements transport.Sender.
func (l *Link) Disconnect(conn transport.ConnID, why reason.Reason) {
	if conn == l.ID() {
		l.client.leave(transport.ErrDisconnected, why)
	}
}

// server is the transport.Port that all links share.
type server struct {
	inbox
	ends map[transport.ConnID]*end
}

func (s *server) Send(conn transport.ConnID, channel transport.Channel, data []byte) {
	if e := s.ends[conn]; e != nil {
		e.send(channel, data)
	}
}

func (s *server) Disconnect(conn transport.ConnID, why reason.Reason) {
	if e := s.ends[conn]; e != nil {
		e.leave(transport.ErrDisconnected, why)
	}
}

// inbox holds events until they are polled.
type inbox struct {
	events []transport.Event
	next   int
}

// Poll implements transport.Port.
func (b *inbox) Poll() (transport.Event, bool) {
	if b.next == len(b.events) {
		clear(b.events)
		b.events, b.next = b.events[:0], 0
		return transport.Event{}, false
	}
	b.next++
	return b.events[b.next-1], true
}
