package transport

import (
	"net/netip"
	"time"

	"ghostline/net/reason"
)

// ConnID names a connection. It stays the same when the peer's address changes.
type ConnID uint32

// Channel is one of the two ways in which a message can travel.
type Channel uint8

const (
	// Reliable messages arrive whole, once and in order, however long that takes.
	Reliable Channel = iota
	// Datagram messages may be lost or reordered, and never wait for one another.
	Datagram
)

// Limits on the size of one message.
const (
	// MaxDatagramBytes leaves room for the envelope in a 1,200-byte UDP payload.
	MaxDatagramBytes = 1160
	// MaxReliableBytes holds the largest track with room to spare.
	MaxReliableBytes = 4 << 20
)

// EventKind says what happened on a connection.
type EventKind uint8

// A connection gives one Opened, any number of Received, and one Closed.
const (
	Opened EventKind = iota
	Received
	Closed
)

// HandshakeHash is Noise's hash of a handshake. Both ends of a connection have the same, and no other connection has it.
type HandshakeHash [32]byte

// Event is something that happened on a connection.
type Event struct {
	Kind    EventKind
	Conn    ConnID
	From    netip.AddrPort // the peer's address when it Opened
	At      time.Time      // when it reached this machine, not when it was polled
	Channel Channel        // of a Received message
	Data    []byte         // a Received message, which the receiver may keep
	Err     error          // why it Closed

	Handshake HandshakeHash // when it Opened
}

// Sender takes messages out. Neither call ever blocks.
type Sender interface {
	// Send copies data and queues it. An unknown connection is ignored.
	Send(conn ConnID, channel Channel, data []byte)
	// Disconnect delivers what is queued on the reliable channel, then says goodbye with a reason that the peer shows.
	Disconnect(conn ConnID, why reason.Reason)
}

// Port is one end of a network: a real socket, or a simulated one from package linksim.
type Port interface {
	Sender
	// Poll returns the next event, or false when there is none yet.
	Poll() (Event, bool)
}
