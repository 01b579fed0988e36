package transport

import "encoding/binary"

// The first byte of a packet is its type. Numbers are big-endian.
//
//	handshake:  type(1) "GHST"(4) protocol(2) physics(2) nonce(8) body
//	envelope:   type(1) connection(4) counter(2) encrypted body, tag(16)
//
// The handshake's header, the hello and the refusal are frozen, so that any two versions can tell that they differ.
type packetType byte

const (
	typeHello     packetType = 0x01 // body: padding
	typeRefuse    packetType = 0x02 // body: refusal(1)
	typeChallenge packetType = 0x03 // body: cookie(20)
	typeJoin      packetType = 0x04 // body: cookie(20) the claim to a rejoin key(32) padding
	typeOffer     packetType = 0x05 // exchange.go gives the bodies of these three
	typeProof     packetType = 0x06
	typeAccept    packetType = 0x07

	typeHeartbeat packetType = 0x10 // body: padding(4), so that a probe may answer it
	typeDatagram  packetType = 0x11 // body: one message
	typeReliable  packetType = 0x12 // body: KCP segments
	typeGoodbye   packetType = 0x13 // body: a reason.Reason, or nothing
	typeProbe     packetType = 0x14 // body: token(4)
	typeEcho      packetType = 0x15 // body: the probe's token
	typePadding   packetType = 0x16 // body: zeros, to try a size; mtu.go uses these three
	typeReceipt   packetType = 0x17 // body: the size(4) of the body that asked for it
	typeFragment  packetType = 0x18 // body: type(1) index(1) count(1) part of a body

	// flagReceipt, added to the type of a datagram, of KCP segments or of padding, asks for a receipt.
	flagReceipt packetType = 0x20
)

func (t packetType) isRequest() bool { return t == typeHello || t == typeJoin || t == typeProof }

const (
	magic          = "GHST"
	handshakeBytes = 17
	helloBytes     = 128 // of a hello or a join: larger than any reply, with room for later ones
	macBytes       = 16
	cookieBytes    = 4 + macBytes
	headerBytes    = 7
	tagBytes       = 16
)

// Why a listener refuses.
const (
	refuseVersion byte = 1 + iota
	_                  // a client learns from the offer that it needs a password
	refuseWrongPassword
	refuseFull
	refuseGuesses
	refuseCrowded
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
		return h, len(b) == helloBytes
	case typeOffer:
		return h, len(h.body) == offerBytes
	case typeProof:
		return h, len(h.body) == proofBytes
	case typeAccept:
		return h, len(h.body) == acceptBytes
	}
	return h, false
}

// padded fills the body of a hello or a join.
func padded(body []byte) []byte {
	return append(body, make([]byte, helloBytes-handshakeBytes-len(body))...)
}

// envelope is the part of a connection's packet that travels in the clear.
type envelope struct {
	kind    packetType
	conn    ConnID
	counter uint16 // the low bits
}

func (e envelope) appendHeader(b []byte) []byte {
	b = binary.BigEndian.AppendUint32(append(b, byte(e.kind)), uint32(e.conn))
	return binary.BigEndian.AppendUint16(b, e.counter)
}

func parseEnvelope(b []byte) (e envelope, ok bool) {
	size := len(b) - EnvelopeBytes
	if size < 0 || size > MaxDatagramBytes {
		return e, false
	}
	e = envelope{packetType(b[0]), ConnID(binary.BigEndian.Uint32(b[1:])), binary.BigEndian.Uint16(b[5:])}
	switch e.kind {
	case typeHeartbeat, typeProbe, typeEcho, typeReceipt:
		return e, size == HeartbeatBytes
	case typeDatagram, typeReliable, typeDatagram | flagReceipt, typeReliable | flagReceipt, typePadding | flagReceipt:
		return e, true
	case typeFragment:
		return e, size > fragmentHeaderBytes && size <= smallBodyBytes
	case typeGoodbye:
		return e, size <= MaxReasonBytes
	}
	return e, false
}
