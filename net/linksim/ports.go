package linksim

import (
	"net/netip"

	"ghostline/net/reason"
	"ghostline/net/transport"
)

// Link is a client's transport.Port, and the handle on the network between it and the server.
type Link struct {
	port
	*duplex
	id   transport.ConnID
	addr netip.AddrPort
}

// ID names this connection at both ends.
func (l *Link) ID() transport.ConnID { return l.id }

// Addr is the made-up address that the server sees.
func (l *Link) Addr() netip.AddrPort { return l.addr }

// port is a transport.Port: a client's, with one end, or the server's, with one for each link.
type port struct {
	ends   map[transport.ConnID]*end
	events []transport.Event // held until they are polled
	next   int
}

// Send implements transport.Sender.
func (p *port) Send(conn transport.ConnID, channel transport.Channel, data []byte) {
	if e := p.ends[conn]; e != nil {
		e.send(channel, data)
	}
}

// Disconnect implements transport.Sender.
func (p *port) Disconnect(conn transport.ConnID, why reason.Reason) {
	if e := p.ends[conn]; e != nil {
		e.leave(transport.ErrDisconnected, why)
	}
}

// Poll implements transport.Port.
func (p *port) Poll() (transport.Event, bool) {
	if p.next == len(p.events) {
		clear(p.events)
		p.events, p.next = p.events[:0], 0
		return transport.Event{}, false
	}
	p.next++
	return p.events[p.next-1], true
}
