package transport

import (
	"bytes"
	"encoding/binary"
	"net/netip"
	"strings"
	"testing"
	"time"
	"unicode"

	"pgregory.net/rapid"
)

func TestEachCounterIsAcceptedAtMostOnceAcrossTheWrap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := rapid.SampledFrom([]uint32{0, 1<<32 - 100}).Draw(t, "base")
		w, seen, newest := replayWindow{newest: base}, map[uint32]bool{}, uint32(0)
		for _, offset := range rapid.SliceOf(rapid.Uint32Range(1, 200)).Draw(t, "offsets") {
			want := !seen[offset] && offset+replayWindowPackets > newest
			if w.fresh(base+offset) != want || w.fresh(base+newest+maxCounterLeap+1) {
				t.Fatalf("offset %d after %d: want fresh = %v", offset, newest, want)
			}
			if want {
				w.mark(base + offset)
				seen[offset], newest = true, max(newest, offset)
			}
		}
	})
}

func FuzzPrintable(f *testing.F) {
	f.Add("Zoë 車", uint8(20))
	f.Add("\x1b[31m\u202e\r\n\xff車車", uint8(9))
	f.Fuzz(func(t *testing.T, text string, limit uint8) {
		got := Printable(text, int(limit))
		unsafe := strings.ContainsFunc(got, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar })
		if unsafe || len(got) > int(limit) || Printable(got, int(limit)) != got {
			t.Errorf("got %q", got)
		}
	})
}

func FuzzAddress(f *testing.F) {
	f.Add("[fe80::1%eth0]:7777")
	f.Add("a:\n")
	f.Fuzz(func(t *testing.T, addr string) {
		if _, _, err := splitAddress(addr); err != nil {
			wantError(t, err, ErrBadAddress)
		}
	})
}

// FuzzPacket gives a packet to a listener that has one connection and no socket.
func FuzzPacket(f *testing.F) {
	const id = 7
	segment := append(binary.LittleEndian.AppendUint32(nil, id), make([]byte, 25)...)
	segment[4], segment[20], segment[27] = 81, 5, 1
	f.Add(helloPacket())
	f.Add(handshake{kind: typeJoin, body: make([]byte, cookieBytes+macBytes)}.encode())
	f.Add(envelope{typeReliable, id, 1, segment}.encode())
	f.Add(envelope{typeGoodbye, id, 1, []byte("bye")}.encode())
	f.Fuzz(func(t *testing.T, packet []byte) {
		if h, ok := parseHandshake(packet); ok && !bytes.Equal(h.encode(), packet) {
			t.Error("a handshake does not encode to its own bytes")
		}
		if e, ok := parseEnvelope(packet); ok && !bytes.Equal(e.encode(), packet) {
			t.Error("an envelope does not encode to its own bytes")
		}
		now, from := time.Now(), netip.AddrPortFrom(loopback4(), 1)
		l := &Listener{
			endpoint: &endpoint{outbox: make(chan outgoing, 8), peers: map[ConnID]*peer{}},
			config:   ListenConfig{MaxConns: 2}, cookies: newCookieJar(now), replies: rateLimit{perSecond: 1},
		}
		l.open(&peer{id: id, rate: rateLimit{perSecond: 1}}, DefaultMaxClientBytes, now)
		if l.receive(packet, from, now) {
			l.tick(now)
		} else if l.receiveStranger(packet, from, now); l.stats.BytesOut > int64(len(packet)) {
			t.Errorf("%d bytes answered %d", l.stats.BytesOut, len(packet))
		}
		if l.slots != 1 {
			t.Error("one packet made a player")
		}
	})
}
