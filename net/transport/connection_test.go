package transport

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestBothLanesCarryCopiesBothWays(t *testing.T) {
	l, c := pair(t)
	for _, way := range [][2]Port{{l, c}, {c, l}} {
		for _, lane := range []Lane{Reliable, Datagram} {
			for _, text := range []string{"", "hello", strings.Repeat("x", MaxDatagramBytes)} {
				data := []byte(text)
				way[0].Send(c.ID()+1, lane, []byte("for nobody"))
				way[0].Send(c.ID(), lane, data)
				clear(data)
				wantMessage(t, way[1], lane, text)
			}
		}
	}
}

func TestTheLargestMessageArrivesInOnePiece(t *testing.T) {
	t.Parallel()
	l, c := pair(t)
	data := make([]byte, MaxReliableBytes)
	must(rand.NewChaCha8([32]byte{}).Read(data))
	l.Send(c.ID(), Reliable, data)
	wantMessage(t, c, Reliable, string(data))
}

func TestLossAndDuplicationLeaveOneConnectionAndAnOrderedStream(t *testing.T) {
	t.Parallel()
	l := listen(t, ListenConfig{})
	random := rand.New(rand.NewPCG(1, 1))
	c := join(t, l, relay(t, l, func(packet []byte) int {
		if len(packet) > MaxPacketBytes {
			t.Errorf("a packet of %d bytes", len(packet))
		}
		return []int{0, 1, 1, 2}[random.IntN(4)]
	}), DialConfig{})
	message := func(i int) string { return strings.Repeat(string(rune('0'+i)), i*i) }
	for i := range 70 {
		l.Send(c.ID(), Reliable, []byte(message(i)))
	}
	l.Disconnect(c.ID(), "race over")
	l.Send(c.ID(), Reliable, []byte("too late"))
	for i := range 70 {
		wantMessage(t, c, Reliable, message(i))
	}
	wantError(t, next(t, c).Err, ErrClosedByPeer, "race over")
	wantError(t, next(t, l).Err, ErrDisconnected)
	if e, ok := l.Poll(); ok {
		t.Errorf("after Closed came %+v", e)
	}
}

func TestCloseDeliversAndSaysGoodbye(t *testing.T) {
	l, c := pair(t)
	other := join(t, l, l.Addr().String(), DialConfig{})
	other.Send(other.ID(), Reliable, []byte("bye"))
	if err := other.Close(); err != nil {
		t.Fatal(err)
	}
	wantMessage(t, l, Reliable, "bye")
	wantError(t, next(t, l).Err, ErrClosedByPeer)

	l.Send(c.ID(), Reliable, []byte("results"))
	if err := l.Close(); err != nil {
		t.Fatal(err)
	}
	wantMessage(t, c, Reliable, "results")
	wantError(t, next(t, c).Err, ErrClosedByPeer, "shut down")
}

func TestDrainWaitsForAPeerThatHasNotAcknowledged(t *testing.T) {
	l, s := listen(t, ListenConfig{}), newRawSocket(t)
	id := s.join(t, l)
	l.Send(id, Reliable, []byte("results"))
	l.Disconnect(id, "over")
	ctx, cancel := context.WithTimeout(t.Context(), 3*closePatience)
	defer cancel()
	if l.Drain(ctx); ctx.Err() == nil || !l.hasWork() {
		t.Error("the listener gave up on a peer that was only lagging")
	}
}

func TestAPeersReasonIsMadePrintable(t *testing.T) {
	l, s := listen(t, ListenConfig{}), newRawSocket(t)
	s.send(l, envelope{typeGoodbye, s.join(t, l), 1, []byte("a\x1b[2J\nb\u202e\xff")}.encode())
	if got := next(t, l).Err.Error(); got != "the other side closed the connection: a[2J b" {
		t.Errorf("got %q", got)
	}
}

func TestSilenceIsFilledWithHeartbeatsAndEndsInATimeout(t *testing.T) {
	l, s := listen(t, ListenConfig{}), newRawSocket(t)
	id := s.join(t, l)
	s.await(typeHeartbeat)
	l.receive(envelope{typeHeartbeat, id, 1, nil}.encode(), l.Addr(), time.Now().Add(Timeout))
	l.tick(time.Now().Add(Timeout + time.Second))
	if e, ok := l.Poll(); ok {
		t.Fatalf("in spite of a heartbeat: %+v", e)
	}
	l.tick(time.Now().Add(2*Timeout + time.Second))
	wantError(t, next(t, l).Err, ErrTimedOut, "10s")
}

func TestAConnectionFollowsItsNewestPacketToANewAddress(t *testing.T) {
	l, before, after := listen(t, ListenConfig{}), newRawSocket(t), newRawSocket(t)
	id := before.join(t, l)
	after.send(l, envelope{typeDatagram, id, 2, []byte("new")}.encode())
	wantMessage(t, l, Datagram, "new")
	before.send(l, envelope{typeDatagram, id, 2, []byte("copy")}.encode())
	before.send(l, envelope{typeDatagram, id, 1, []byte("late")}.encode())
	wantMessage(t, l, Datagram, "late")
	l.Send(id, Datagram, []byte("found"))
	if got := after.await(typeDatagram)[clearHeaderBytes:]; string(got) != "found" {
		t.Errorf("got %q", got)
	}
}

func TestOversizedMessagesCloseTheConnectionByName(t *testing.T) {
	l, c := pair(t)
	c.Send(c.ID(), Reliable, make([]byte, DefaultMaxClientBytes))
	wantMessage(t, l, Reliable, string(make([]byte, DefaultMaxClientBytes)))
	c.Send(c.ID(), Reliable, make([]byte, DefaultMaxClientBytes+1))
	wantError(t, next(t, l).Err, ErrTooLarge)
	wantError(t, next(t, c).Err, ErrClosedByPeer, "size limit")

	_, c = pair(t)
	c.Send(c.ID(), Datagram, make([]byte, MaxDatagramBytes+1))
	wantError(t, next(t, c).Err, ErrTooLarge)
}

func TestAPeerThatCannotKeepUpIsDropped(t *testing.T) {
	t.Parallel()
	l := listen(t, ListenConfig{})
	id := newRawSocket(t).join(t, l)
	for range 3 {
		l.Send(id, Reliable, make([]byte, MaxReliableBytes))
	}
	wantError(t, next(t, l).Err, ErrBacklog)
}

func TestUnpolledMessagesAreBounded(t *testing.T) {
	t.Parallel()
	_, c := pair(t)
	for range 100 {
		c.Send(c.ID(), Reliable, make([]byte, DefaultMaxClientBytes))
	}
	wantError(t, next(t, c).Err, ErrClosedByPeer, "keep up")
}

func TestAFloodIsCutToTheRateLimitAndTheQueue(t *testing.T) {
	l := listen(t, ListenConfig{})
	id, now := newRawSocket(t).join(t, l), time.Now()
	counter := uint32(0)
	flood := func(at time.Time) {
		for range 2 * clientPacketsPerSecond {
			counter++
			l.receive(envelope{typeDatagram, id, counter, nil}.encode(), l.Addr(), at)
		}
	}
	flood(now)
	if got := l.Stats().OverLimit; got != clientPacketsPerSecond {
		t.Errorf("%d of 1,000 packets were dropped, want half", got)
	}
	flood(now.Add(time.Second))
	flood(now.Add(2 * time.Second))
	if got := int64(counter) - l.Stats().OverLimit; got != maxUnpolledDatagrams {
		t.Errorf("%d datagrams were queued, want %d", got, maxUnpolledDatagrams)
	}
}

func TestMalformedPacketsAreCountedAndHarmNobody(t *testing.T) {
	l, c := pair(t)
	fragment := append(binary.LittleEndian.AppendUint32(nil, uint32(c.ID())), make([]byte, 20)...)
	fragment[4], fragment[5] = 81, 3
	packets := [][]byte{
		{}, {0xff}, make([]byte, 5000), helloPacket()[:helloBytes-1],
		handshake{kind: typeRefuse, body: []byte{refuseFull}}.encode(),
		envelope{typeHeartbeat, c.ID(), 50, []byte("x")}.encode(),
		envelope{typeDatagram, c.ID(), 51, make([]byte, MaxDatagramBytes+1)}.encode(),
		envelope{typeReliable, c.ID(), 52, []byte("short")}.encode(),
		envelope{typeReliable, c.ID(), 53, fragment}.encode(),
	}
	s := newRawSocket(t)
	for _, packet := range packets {
		s.send(l, packet)
	}
	eventually(t, "the count", func() bool { return l.Stats().Malformed == int64(len(packets)) })
	c.Send(c.ID(), Reliable, []byte("still here"))
	wantMessage(t, l, Reliable, "still here")
}

// BenchmarkIdleSecond reports what a connection sends each way when it has nothing to say.
func BenchmarkIdleSecond(b *testing.B) {
	l, _ := pair(b)
	before := l.Stats().BytesOut
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric(float64(l.Stats().BytesOut-before)/b.Elapsed().Seconds(), "B/s")
}

// BenchmarkLargestMessage measures the reliable lane on loopback.
func BenchmarkLargestMessage(b *testing.B) {
	l, c := pair(b)
	data := make([]byte, MaxReliableBytes)
	b.SetBytes(MaxReliableBytes)
	for b.Loop() {
		l.Send(c.ID(), Reliable, data)
		next(b, c)
	}
}
