package transport

import (
	"bytes"
	"errors"
	"net"
	"net/netip"
	"sync"
	"testing"
	"time"

	"ghostline/net/reason"
)

func TestNeitherChannelCanBeReadOnTheWay(t *testing.T) {
	const secret = "meet me at turn four"
	l := listen(t, ListenConfig{})
	c := join(t, l, relay(t, l, func(packet []byte) int {
		if bytes.Contains(packet, []byte(secret)) {
			t.Errorf("a packet of type %x is in the clear", packet[0])
		}
		return 1
	}), DialConfig{})
	for _, way := range [][2]Port{{l, c}, {c, l}} {
		for _, channel := range []Channel{Reliable, Datagram} {
			way[0].Send(c.ID(), channel, []byte(secret))
			wantMessage(t, way[1], channel, secret)
		}
	}
}

func TestNoBitOfAPacketCanBeChangedAndNoneCountsTwice(t *testing.T) {
	r := newOfflineListener(ListenConfig{})
	p, other := r.join(t, machine(1)), r.join(t, machine(2))
	packet := p.seal(typeDatagram, "left")
	for bit := range 8 * len(packet) { // two of these bits make it a goodbye or a probe
		forged := bytes.Clone(packet)
		forged[bit/8] ^= 1 << (bit % 8)
		r.ask(forged, machine(1))
	}
	r.ask(other.keys.seal(nil, typeGoodbye, p.id, nil), machine(1))
	r.Send(p.id, Datagram, []byte("reflected"))
	r.ask(r.sent()[0].data, machine(1))
	wantNoEvent(t, r)
	r.ask(packet, machine(1))
	r.ask(packet, machine(1))
	wantMessage(t, r, Datagram, "left")
	wantNoEvent(t, r)
}

func TestForgedGoodbyesAndRefusalsDoNotEndAClientsConnection(t *testing.T) {
	l, c := pair(t)
	c.receive(append(envelope{typeGoodbye, c.ID(), 999}.appendHeader(nil), make([]byte, tagBytes)...), l.Addr(), time.Now())
	c.receive(handshake{typeRefuse, Versions{}, c.nonce, []byte{refuseFull}}.encode(), l.Addr(), time.Now())
	l.Send(c.ID(), Reliable, []byte("still here"))
	wantMessage(t, c, Reliable, "still here")
}

func TestAHostWithoutThePasswordCannotAccept(t *testing.T) {
	r := newOfflineListener(ListenConfig{Password: "its own"})
	p, err := r.dial(machine(1), "the real host's")
	wantError(t, err, ErrWrongPassword)
	if _ = p.receive(handshake{kind: typeAccept, body: make([]byte, acceptBytes)}); p.accepted {
		t.Error("a made-up accept was taken")
	}
}

func TestAnUnverifiedAddressGetsNoStateAndNoLargerReply(t *testing.T) {
	r := newOfflineListener(ListenConfig{})
	p := r.newPlayer()
	for step := range 3 {
		request := p.request.encode()
		if reply := r.ask(request, machine(2)); len(reply) > len(request) || len(r.admission.attempts) != step/2 {
			t.Errorf("step %d: %d bytes answered %d, with %d attempts", step, len(reply), len(request), len(r.admission.attempts))
		}
		wantNoEvent(t, r)
		if err := r.step(p, machine(1)); err != nil {
			t.Fatal(err)
		}
	}
	if !p.accepted {
		t.Error("copies from elsewhere spoilt the handshake")
	}
}

func TestTheHostMovesOnlyToAnAddressThatEchoesItsToken(t *testing.T) {
	r := newOfflineListener(ListenConfig{})
	home, away, thief := machine(1), machine(2), machine(3)
	p := r.join(t, home)
	wantAt := func(want netip.AddrPort) {
		t.Helper()
		r.Send(p.id, Datagram, nil)
		if got := r.sent()[0].to; got != want {
			t.Fatalf("sent to %v, want %v", got, want)
		}
	}
	beat := p.seal(typeHeartbeat, "0000")
	r.ask(beat, home)
	if r.ask(beat, thief) != nil || r.ask(p.seal(typeDatagram, ""), thief) != nil {
		t.Error("a replay, or a packet smaller than a probe, drew a reply")
	}
	r.ask(p.seal(typeEcho, "0000"), thief)
	wantAt(home)

	token := p.read(t, r.ask(p.seal(typeHeartbeat, "0000"), away), typeProbe)
	r.ask(p.seal(typeEcho, token), thief)
	wantAt(home)
	r.ask(p.seal(typeEcho, token), away)
	wantAt(away)

	r.ask(p.seal(typeEcho, p.read(t, r.ask(p.seal(typeHeartbeat, "0000"), home), typeProbe)), home)
	r.ask(p.seal(typeEcho, token), away)
	wantAt(home)
}

func TestAClientWhoseSocketBreaksKeepsItsConnection(t *testing.T) {
	t.Parallel()
	var sockets sync.Map
	l := listen(t, ListenConfig{})
	c := join(t, l, l.Addr().String(), DialConfig{Wrap: func(s net.PacketConn) net.PacketConn {
		sockets.LoadOrStore("first", s)
		return s
	}})
	first, _ := sockets.Load("first")
	_ = first.(net.PacketConn).Close()
	l.Send(c.ID(), Reliable, []byte("found you"))
	var e Event
	eventually(t, "the host to follow", func() (ok bool) {
		c.Send(c.ID(), Datagram, nil) // as a player in the lobby does
		time.Sleep(FlushInterval)
		e, ok = c.Poll()
		return ok
	})
	if string(e.Data) != "found you" {
		t.Errorf("got %+v", e)
	}
}

func TestASilentSocketIsReplacedOnceAndNotInAnOrdinaryBlackout(t *testing.T) {
	_, c := pair(t)
	for _, step := range []struct {
		silence time.Duration
		renewed bool
	}{{2 * time.Second, false}, {2 * renewAfterSilence, true}, {3 * renewAfterSilence, false}} {
		before := c.own.get()
		if c.watch(time.Now().Add(step.silence)); (c.own.get() != before) != step.renewed {
			t.Errorf("after %v, want renewed = %v", step.silence, step.renewed)
		}
	}
}

// guess spoils a proof instead of stretching a wrong password, which the host cannot tell apart.
func (r *offlineListener) guess(from netip.AddrPort) error {
	p := r.newPlayer()
	if err := r.step(p, from); err != nil {
		return err
	}
	r.ask(p.request.encode(), from)
	p.request.kind, p.request.body = typeProof, bytes.Repeat([]byte{9}, proofBytes)
	return r.step(p, from)
}

func TestPasswordGuessesAreLimitedForEachAddressAndOverall(t *testing.T) {
	r := newOfflineListener(ListenConfig{Password: "right"})
	for range addressGuessesPerMinute {
		wantError(t, r.guess(machine(1)), ErrWrongPassword)
	}
	_, err := r.dial(machine(1), "right")
	wantError(t, err, ErrGuesses, "wait a minute")
	checked := addressGuessesPerMinute
	for i := range guessesPerMinute + 20 {
		if errors.Is(r.guess(machine(2+i)), ErrWrongPassword) {
			checked++
		}
	}
	if checked != guessesPerMinute {
		t.Errorf("%d guesses were checked, want %d", checked, guessesPerMinute)
	}
	r.now = r.now.Add(time.Minute)
	r.join(t, machine(1))
}

func TestAnAttemptTakesOneGuess(t *testing.T) {
	r := newOfflineListener(ListenConfig{})
	p := r.newPlayer()
	_, _ = r.step(p, machine(1)), r.step(p, machine(1))
	r.ask(handshake{typeProof, Versions{}, p.request.nonce, bytes.Repeat([]byte{9}, proofBytes)}.encode(), machine(1))
	wantError(t, r.step(p, machine(1)), ErrWrongPassword)
}

func TestHandshakesAndRepliesAreLimitedAndForgotten(t *testing.T) {
	r := newOfflineListener(ListenConfig{})
	flood := func(count int, from func(i int) netip.AddrPort) int {
		r.now = r.now.Add(attemptLife + time.Second)
		for i := range count {
			p := r.newPlayer()
			_ = r.step(p, from(i))
			r.ask(p.request.encode(), from(i))
		}
		return len(r.admission.attempts)
	}
	one := func(int) netip.AddrPort { return machine(1) }
	if many, single := flood(300, machine), flood(100, one); many != handshakesPerSecond || single != addressHandshakeBurst {
		t.Errorf("%d attempts from many addresses, then %d from one", many, single)
	}
	for want, from := range map[int]func(int) netip.AddrPort{addressRepliesPerSecond: one, repliesPerSecond: machine} {
		r.now = r.now.Add(time.Second)
		replies := 0
		for i := range want + 100 {
			replies += min(1, len(r.ask(helloPacket(), from(i))))
		}
		if replies != want {
			t.Errorf("%d replies, want %d", replies, want)
		}
	}
}

func TestOneAddressCannotFillTheHostUnlessItIsLoopback(t *testing.T) {
	r := newOfflineListener(ListenConfig{MaxConns: 100, MaxConnsPerAddress: 2})
	first, _ := r.join(t, machine(1)), r.join(t, machine(1))
	_, err := r.dial(machine(1), "")
	wantError(t, err, ErrCrowded)
	for range addressHandshakeBurst + 1 {
		r.join(t, netip.AddrPortFrom(loopback4(), 1))
	}
	r.Disconnect(first.id, reason.Kicked)
	next(t, r)
	r.join(t, machine(1))
}

func TestAnAddressThatMayHoldACrowdGetsUpToHalfOfTheRates(t *testing.T) {
	now, addr := time.Now(), machine(1).Addr()
	for conns, want := range map[int][2]int{2: {10, 10}, 32: {10, 10}, 96: {30, 30}, 100_000: {100, 60}} {
		d, got := newAdmission("", conns, now), [2]int{}
		for d.allowHandshake(addr, nil, now) { // uses up the burst
		}
		for ms := range 1000 {
			if d.allowHandshake(addr, nil, now.Add(time.Duration(ms)*time.Millisecond)) {
				got[0]++
			}
		}
		for d.guesses.allow(addr, now) {
			got[1]++
		}
		if got != want {
			t.Errorf("with %d connections, an address has %v handshakes a second and guesses a minute, not %v", conns, got, want)
		}
	}
}

func TestAClientsBytesAreLimited(t *testing.T) {
	r := newOfflineListener(ListenConfig{})
	p, body := r.join(t, machine(1)), string(make([]byte, 1024-EnvelopeBytes))
	for range 400 {
		r.ask(p.seal(typeDatagram, body), machine(1))
	}
	if got, want := 400-r.Stats().OverLimit, int64(clientBytesPerSecond/1024); got < want || got > want+1 {
		t.Errorf("%d KiB got through, want %d", got, want)
	}
}
