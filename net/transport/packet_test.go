package transport

import (
	"bytes"
	"crypto/subtle"
	"encoding/binary"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestEachCounterIsAcceptedAtMostOnceAcrossTheWrap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		base := rapid.SampledFrom([]uint64{0, 1<<16 - 1000, 1<<32 - 1000}).Draw(t, "base")
		w, seen, newest := replayWindow{newest: base}, map[uint64]bool{}, base
		for _, offset := range rapid.SliceOf(rapid.Uint64Range(1, 3*replayWindowPackets)).Draw(t, "offsets") {
			counter := base + offset
			want := !seen[counter] && counter+replayWindowPackets > newest
			if w.expand(uint16(counter)) != counter || w.fresh(counter) != want {
				t.Fatalf("%d after %d: want fresh = %v", counter, newest, want)
			}
			if want {
				w.mark(counter)
				seen[counter], newest = true, max(newest, counter)
			}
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

// FuzzPacket gives a stranger's packet to a listener that has one connection.
func FuzzPacket(f *testing.F) {
	r := newOfflineListener(ListenConfig{})
	id := r.join(f, machine(1)).id
	f.Add(helloPacket())
	f.Add(handshake{kind: typeJoin, body: padded(nil)}.encode())
	f.Add(handshake{kind: typeProof, body: make([]byte, proofBytes)}.encode())
	f.Add(append(envelope{typeGoodbye, 0, 1}.appendHeader(nil), make([]byte, tagBytes)...))
	f.Fuzz(func(t *testing.T, packet []byte) {
		if h, ok := parseHandshake(packet); ok && !bytes.Equal(h.encode(), packet) {
			t.Error("a handshake does not encode to its own bytes")
		}
		if e, ok := parseEnvelope(packet); ok {
			if !bytes.HasPrefix(packet, e.appendHeader(nil)) {
				t.Error("an envelope does not encode to its own bytes")
			}
			e.conn = id
			packet = append(e.appendHeader(nil), packet[headerBytes:]...)
		}
		r.now = r.now.Add(time.Second)
		if reply := r.ask(packet, machine(2)); len(reply) > len(packet) || len(r.admission.attempts) > 1 {
			t.Errorf("%d bytes answered %d, or left some state", len(reply), len(packet))
		}
		wantNoEvent(t, r)
	})
}

// FuzzHandshake flips bits in the six packets of a real handshake. The client repeats itself as after a loss.
func FuzzHandshake(f *testing.F) {
	f.Add(uint8(0), []byte{})
	for target := range uint8(6) {
		f.Add(target, append(make([]byte, 20), 1))
	}
	f.Fuzz(func(t *testing.T, target uint8, flips []byte) {
		r := newOfflineListener(ListenConfig{})
		p := r.newPlayer()
		spoil := func(packet []byte, turn uint8) []byte {
			if packet = bytes.Clone(packet); turn == target%6 {
				subtle.XORBytes(packet, packet, flips)
			}
			return packet
		}
		for turn := uint8(0); turn < 12 && !p.accepted; turn += 2 {
			reply, ok := parseHandshake(spoil(r.ask(spoil(p.request.encode(), turn), machine(1)), turn+1))
			if ok && p.receive(reply) != nil {
				break
			}
		}
		if r.slots > 1 || len(flips) == 0 && !p.accepted {
			t.Fatalf("%d connections, and accepted = %v", r.slots, p.accepted)
		}
		if p.accepted {
			next(t, r)
			r.ask(p.seal(typeDatagram, "same keys"), machine(1))
			wantMessage(t, r, Datagram, "same keys")
		}
	})
}

// FuzzConnection is a player who has the keys and sends anything. Each record of the script is a packet's type, a byte
// that picks its address and the time that passes, and a body with its length.
func FuzzConnection(f *testing.F) {
	const maxMessage = 40
	segment := make([]byte, SegmentHeaderBytes+5)
	segment[4], segment[6], segment[20], segment[27] = 81, 64, 5, 1
	f.Add(append([]byte{2, 0, byte(len(segment))}, segment...))
	f.Add([]byte{0, 1, 4, 0, 0, 0, 0, 5, 1, 4, 1, 2, 3, 4, 1, 200, 1, 7, 3, 0, 2, 'h', 'i', 1, 0, 0})
	f.Add([]byte{8, 0, 4, 0x11, 0, 2, 7, 8, 0, 4, 0x11, 1, 2, 7, 7, 0, 4, 0, 0, 9, 0, 132, 0, 1, 0})
	f.Fuzz(func(t *testing.T, script []byte) {
		r := newOfflineListener(ListenConfig{})
		p, closed := r.join(t, machine(0)), false
		r.peers[p.id].stream.maxMessage = maxMessage
		r.Send(p.id, Reliable, make([]byte, 3*SegmentBytes)) // something to acknowledge
		for len(script) >= 3 {
			end := min(len(script), 3+int(script[2]))
			kind, choice, body := typeHeartbeat+packetType(script[0]%9)|flagReceipt*packetType(script[0]>>7), script[1], bytes.Clone(script[3:end])
			if script = script[end:]; kind == typeReliable {
				nameSegments(body, p.id)
			}
			r.now = r.now.Add(time.Duration(choice) * time.Millisecond)
			packet := p.seal(kind, string(body))
			r.receive(packet, machine(int(choice%2)), r.now)
			r.tick(r.now)
			for _, out := range r.sent() {
				if len(out.data) > MaxPacketBytes || out.to != machine(0) && len(out.data) > len(packet) {
					t.Fatalf("%d bytes went to %v after %d", len(out.data), out.to, len(packet))
				}
			}
			for e, ok := r.Poll(); ok; e, ok = r.Poll() {
				if closed || e.Channel == Reliable && len(e.Data) > maxMessage {
					t.Fatalf("got %+v; closed = %v", e, closed)
				}
				closed = e.Kind == Closed
			}
		}
	})
}

// nameSegments writes in the connection's random id, which a fuzzer would never find.
func nameSegments(b []byte, id ConnID) {
	for len(b) >= SegmentHeaderBytes {
		binary.LittleEndian.PutUint32(b, uint32(id))
		b = b[min(uint64(len(b)), SegmentHeaderBytes+uint64(binary.LittleEndian.Uint32(b[20:]))):]
	}
}
