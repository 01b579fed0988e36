package transport

import (
	"bytes"
	"net/netip"
	"testing"
	"time"
)

// offlineListener is a Listener with neither a socket nor a clock, so that a test chooses each packet's address and time.
type offlineListener struct {
	*Listener
	now    time.Time
	nonces uint16
}

type sentPacket struct {
	data []byte
	to   netip.AddrPort
}

func newOfflineListener(cfg ListenConfig) *offlineListener {
	return &offlineListener{Listener: newListener(nil, cfg), now: time.Now()}
}

// machine is an address that is only ever given to a offlineListener.
func machine(n int) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{198, 18, byte(n >> 8), byte(n)}), 1)
}

// sent empties the outbox.
func (r *offlineListener) sent() (packets []sentPacket) {
	var batch outbox
	r.swapOutbox(&batch)
	start := 0
	for _, p := range batch.packets {
		packets, start = append(packets, sentPacket{bytes.Clone(batch.data[start:p.end]), p.to}), p.end
	}
	return packets
}

// ask returns the reply to a packet, if there is one.
func (r *offlineListener) ask(packet []byte, from netip.AddrPort) []byte {
	r.receive(packet, from, r.now)
	for _, p := range r.sent() {
		if p.to == from {
			return p.data
		}
	}
	return nil
}

// player is a client whose packets the test carries.
type player struct{ *clientHandshake }

func (r *offlineListener) newPlayer() player { return r.newPlayerWith(DialConfig{}) }

func (r *offlineListener) newPlayerWith(cfg DialConfig) player {
	r.nonces++
	return player{newClientHandshake(cfg, nonce{byte(r.nonces), byte(r.nonces >> 8)}, machine(0))}
}

// step sends the player's request and hands it the reply.
func (r *offlineListener) step(p player, from netip.AddrPort) error {
	reply, ok := parseHandshake(r.ask(p.request.encode(), from))
	if !ok {
		return ErrNoReply
	}
	return p.receive(reply)
}

func (r *offlineListener) dial(from netip.AddrPort, password string) (player, error) {
	return r.dialWith(from, DialConfig{Password: password})
}

func (r *offlineListener) dialWith(from netip.AddrPort, cfg DialConfig) (player, error) {
	p := r.newPlayerWith(cfg)
	for range 3 {
		if err := r.step(p, from); err != nil {
			return p, err
		}
	}
	return p, nil
}

// join dials and takes the Opened event.
func (r *offlineListener) join(t testing.TB, from netip.AddrPort) player {
	t.Helper()
	p, err := r.dial(from, r.config.Password)
	if e, _ := r.Poll(); err != nil || !p.accepted || e.Conn != p.id || e.From != from {
		t.Fatalf("joining gave %v and %+v", err, e)
	}
	return p
}

func (p player) seal(kind packetType, body string) []byte {
	return p.keys.seal(nil, kind, p.id, []byte(body))
}

func (p player) read(t testing.TB, packet []byte, want packetType) string {
	t.Helper()
	e, _ := parseEnvelope(packet)
	if e.kind != want {
		t.Fatalf("got %x, want type %x", packet, want)
	}
	body, ok := p.keys.open(nil, packet, p.keys.replay.expand(e.counter))
	if !ok {
		t.Fatalf("%x does not open", packet)
	}
	return string(body)
}

func wantNoEvent(t testing.TB, p Port) {
	t.Helper()
	if e, ok := p.Poll(); ok {
		t.Fatalf("got %+v", e)
	}
}
