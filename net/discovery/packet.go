// Package discovery finds hosts on the local network. A Browser broadcasts queries, and each host replies from its game
// port through Answer. It knows nothing of the game beyond the few facts in Info, and trusts none of them.
package discovery

import (
	"encoding/binary"
	"math"

	"ghostline/internal/printable"
	"ghostline/net/transport"
)

// Numbers are big-endian, and a text is its length in one byte and then UTF-8. Later versions may only append to a
// reply, so that this one can list them.
//
//	query:  "GHST?"(5) token(8) padding to 192
//	reply:  "GHST!"(5) token(8) server(8) protocol(2) physics(2) players(2) max players(2) flags(1) name track rooms(2)
const (
	queryMagic = "GHST?"
	replyMagic = "GHST!"
	tokenEnd   = 13
	fixedBytes = 30
	queryBytes = 192 // more than the largest reply, so that a host amplifies nothing

	maxTextBytes = 64

	flagRacing   = 1 << 0
	flagPassword = 1 << 1
)

// Info is what a host tells those who look for a game.
type Info struct {
	ServerID            uint64 // drawn at random when the host starts; replies that share it are one host
	Name, Track         string // cut at 64 bytes
	Players, MaxPlayers int
	Rooms               int // 0 unless it is a server of many rooms
	Racing, Password    bool
	Versions            transport.Versions
}

// Answer returns the reply to a query, or nil if packet is not one. Call it from transport.ListenConfig.Answer.
func Answer(packet []byte, info Info) []byte {
	if len(packet) < queryBytes || string(packet[:len(queryMagic)]) != queryMagic {
		return nil
	}
	b := append([]byte(replyMagic), packet[len(queryMagic):tokenEnd]...)
	b = binary.BigEndian.AppendUint64(b, info.ServerID)
	for _, n := range []int{int(info.Versions.Protocol), int(info.Versions.Physics), info.Players, info.MaxPlayers} {
		b = binary.BigEndian.AppendUint16(b, count(n))
	}
	var flags byte
	if info.Racing {
		flags |= flagRacing
	}
	if info.Password {
		flags |= flagPassword
	}
	b = appendText(appendText(append(b, flags), info.Name), info.Track)
	return binary.BigEndian.AppendUint16(b, count(info.Rooms))
}

func count(n int) uint16 { return uint16(min(max(n, 0), math.MaxUint16)) }

func encodeQuery(token uint64) []byte {
	b := make([]byte, queryBytes)
	binary.BigEndian.PutUint64(b[copy(b, queryMagic):], token)
	return b
}

func parseReply(b []byte) (token uint64, info Info, ok bool) {
	if len(b) < fixedBytes || string(b[:len(replyMagic)]) != replyMagic {
		return 0, Info{}, false
	}
	be := binary.BigEndian
	info = Info{
		ServerID:   be.Uint64(b[13:]),
		Versions:   transport.Versions{Protocol: be.Uint16(b[21:]), Physics: be.Uint16(b[23:])},
		Players:    int(be.Uint16(b[25:])),
		MaxPlayers: int(be.Uint16(b[27:])),
		Racing:     b[29]&flagRacing != 0,
		Password:   b[29]&flagPassword != 0,
	}
	rest := b[fixedBytes:]
	for _, text := range []*string{&info.Name, &info.Track} {
		if len(rest) == 0 || len(rest) <= int(rest[0]) {
			return 0, Info{}, false
		}
		end := 1 + int(rest[0])
		*text, rest = printable.Line(string(rest[1:end]), maxTextBytes), rest[end:]
	}
	if len(rest) < 2 {
		return 0, Info{}, false
	}
	info.Rooms = int(be.Uint16(rest))
	return be.Uint64(b[len(replyMagic):]), info, true
}

func appendText(b []byte, text string) []byte {
	text = printable.Line(text, maxTextBytes)
	return append(append(b, byte(len(text))), text...)
}
