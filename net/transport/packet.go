package transport

import "encoding/binary"

// The first byte of a packet is its type. Numbers are big-endian.
//
//	handshake:  type(1) "GHST"(4) protocol(2) physics(2) nonce(8) body
//	envelope:   type(1) connection(4) counter(4) body
//
// The handshake's header, the hello and the refusal are frozen, so that any two versions can tell that they differ.
type packetType byte

const (
	typeHello     packetType = 0x01 // body: padding
	typeRefuse    packetType = 0x02 // body: refusal(1)
	typeChallenge packetType = 0x03 // body: cookie(20)
	typeJoin      packetType = 0x04 // body: cookie(20) proof(16)
	typeAccept    packetType = 0x05 // body: connection(4)

	typeHeartbeat packetType = 0x10 // no body
	typeDatagram  packetType = 0x11 // body: one message
	typeReliable  packetType = 0x12 // body: KCP segments
	typeGoodbye   packetType = 0x13 // body: the reason, in UTF-8
)

const (
	magic            = "GHST"
	clearHeaderBytes = 9
	handshakeBytes   = 17
	helloBytes       = 128 // larger than any reply, with room for later ones
	macBytes         = 16
	cookieBytes      = 4 + macBytes
)

// Why a listener refuses a hello or a join.
const (
	refuseVersion byte = 1 + iota
	refuseNeedPassword
	refuseWrongPassword
	refuseFull
)

// Versions are what two ends must agree on before they connect.
type Versions struct{ Protocol, Physics uint16 }

// nonce names one attempt to connect. The client draws it, and every handshake packet repeats it.
type nonce [8]byte

type handshake struct {
	kind     packetType
	versions Versions // the sender's
	nonce    nonce
	body     []byte
}

func (h handshake) encode() []byte {
	b := append([]byte{byte(h.kind)}, magic...)
	b = binary.BigEndian.AppendUint16(b, h.versions.Protocol)
	b = binary.BigEndian.AppendUint16(b, h.versions.Physics)
	return append(append(b, h.nonce[:]...), h.body...)
}

func parseHandshake(b []byte) (h handshake, ok bool) {
	if len(b) < handshakeBytes || len(b) > MaxPacketBytes || string(b[1:5]) != magic {
		return h, false
	}
	h = handshake{
		kind:     packetType(b[0]),
		versions: Versions{binary.BigEndian.Uint16(b[5:]), binary.BigEndian.Uint16(b[7:])},
		nonce:    nonce(b[9:]),
		body:     b[handshakeBytes:],
	}
	switch h.kind {
	case typeHello: // later versions may make these two longer
		return h, len(b) >= helloBytes
	case typeRefuse:
		return h, len(h.body) >= 1
	case typeChallenge:
		return h, len(h.body) == cookieBytes
	case typeJoin:
		return h, len(h.body) == cookieBytes+macBytes
	case typeAccept:
		return h, len(h.body) == 4
	}
	return h, false
}

type envelope struct {
	kind    packetType
	conn    ConnID
	counter uint32
	body    []byte
}

func (e envelope) encode() []byte {
	b := append(make([]byte, 0, clearHeaderBytes+len(e.body)), byte(e.kind))
	b = binary.BigEndian.AppendUint32(b, uint32(e.conn))
	b = binary.BigEndian.AppendUint32(b, e.counter)
	return append(b, e.body...)
}

func parseEnvelope(b []byte) (e envelope, ok bool) {
	if len(b) < clearHeaderBytes || len(b) > clearHeaderBytes+MaxDatagramBytes {
		return e, false
	}
	e = envelope{packetType(b[0]), ConnID(binary.BigEndian.Uint32(b[1:])), binary.BigEndian.Uint32(b[5:]), b[clearHeaderBytes:]}
	switch e.kind {
	case typeHeartbeat:
		return e, len(e.body) == 0
	case typeDatagram:
		return e, true
	case typeReliable:
		return e, validSegments(e.conn, e.body)
	case typeGoodbye:
		return e, len(e.body) <= MaxReasonBytes
	}
	return e, false
}
