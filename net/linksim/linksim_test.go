package linksim_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"ghostline/net/linksim"
	"ghostline/net/reason"
	"ghostline/net/transport"
)

const ms = time.Millisecond

func awful() linksim.Conditions {
	return linksim.Conditions{Delay: time.Second, Jitter: 100 * ms, Loss: 0.25, Duplicate: 0.05, Reorder: 0.05}
}

func drain(p transport.Port) (events []transport.Event) {
	for e, ok := p.Poll(); ok; e, ok = p.Poll() {
		events = append(events, e)
	}
	return events
}

// dial returns a connection whose Opened events have been checked and taken.
func dial(t *testing.T, seed uint64, c linksim.Conditions) (*linksim.Network, *linksim.Link) {
	n := linksim.New(seed)
	l := n.Dial(c)
	for _, port := range []transport.Port{l, n.Server()} {
		if got := drain(port); len(got) != 1 || got[0].Kind != transport.Opened || got[0].Conn != l.ID() {
			t.Fatalf("first events are %+v, want one Opened", got)
		}
	}
	return n, l
}

func wantOnlyClosed(t *testing.T, events []transport.Event, want error) {
	t.Helper()
	if len(events) != 1 || events[0].Kind != transport.Closed || !errors.Is(events[0].Err, want) {
		t.Fatalf("got %+v, want only Closed with %q", events, want)
	}
}

// stream sends count numbered datagrams, 20 ms apart, and returns the number and delay of each arrival.
func stream(t *testing.T, seed uint64, c linksim.Conditions, count int) (numbers []int, delays []time.Duration) {
	n, l := dial(t, seed, c)
	start := n.Now()
	for i := range count {
		l.Send(l.ID(), transport.Datagram, binary.BigEndian.AppendUint32(nil, uint32(i)))
		n.Advance(20 * ms)
	}
	n.Advance(2 * time.Second)
	for _, e := range drain(n.Server()) {
		i := int(binary.BigEndian.Uint32(e.Data))
		numbers, delays = append(numbers, i), append(delays, e.At.Sub(start)-time.Duration(i)*20*ms)
	}
	return numbers, delays
}

func wantNear(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > want/10 {
		t.Errorf("%s is %.4g, want %.4g within 10%%", what, got, want)
	}
}

func TestPerfectLinkDeliversCopiesAtOnceAndCountsOverhead(t *testing.T) {
	n, l := dial(t, 1, linksim.Conditions{})
	data := []byte("abc")
	l.Send(l.ID(), transport.Datagram, data)
	l.Send(l.ID(), transport.Reliable, data)
	l.Send(l.ID()+1, transport.Reliable, data)
	data[0] = 'x'
	n.Advance(0)
	got := drain(n.Server())
	if len(got) != 2 || string(got[0].Data) != "abc" || string(got[1].Data) != "abc" || got[0].Channel != transport.Datagram {
		t.Fatalf("got %+v", got)
	}
	if up, down := l.BytesUp(), l.BytesDown(); up != (23+3)+(23+24+4+3) || down != 23+24 {
		t.Errorf("counted %d bytes up and %d down", up, down)
	}
}

func TestLossComesInBurstsOfFour(t *testing.T) {
	const sent = 100_000
	for _, loss := range []float64{0.05, 0.25} {
		numbers, _ := stream(t, 1, linksim.Conditions{Loss: loss}, sent)
		bursts := 0.0
		for i := 1; i < len(numbers); i++ {
			if numbers[i] != numbers[i-1]+1 {
				bursts++
			}
		}
		lost := float64(sent - len(numbers))
		wantNear(t, "loss", lost/sent, loss)
		wantNear(t, "mean burst", lost/bursts, 4)
	}
}

func TestDelayStaysWithinJitter(t *testing.T) {
	_, delays := stream(t, 1, linksim.Conditions{Delay: 75 * ms, Jitter: 30 * ms}, 5000)
	low, high := time.Hour, time.Duration(0)
	for _, d := range delays {
		low, high = min(low, d), max(high, d)
	}
	if low < 45*ms || low > 46*ms || high < 104*ms || high > 105*ms {
		t.Errorf("delays span %v to %v, want 45 to 105 ms", low, high)
	}
}

func TestDuplicationAndReorderingHappenAtTheirRates(t *testing.T) {
	const sent = 20_000
	numbers, _ := stream(t, 1, linksim.Conditions{Duplicate: 0.1}, sent)
	wantNear(t, "duplication", float64(len(numbers)-sent)/sent, 0.1)
	numbers, _ = stream(t, 1, linksim.Conditions{Reorder: 0.1}, sent)
	late, newest := 0.0, 0
	for _, number := range numbers {
		if newest = max(newest, number); number < newest {
			late++
		}
	}
	wantNear(t, "reordering", late/sent, 0.1)
}

func TestTheSeedDecidesEverything(t *testing.T) {
	_, first := stream(t, 7, awful(), 500)
	_, again := stream(t, 7, awful(), 500)
	_, other := stream(t, 8, awful(), 500)
	if !reflect.DeepEqual(first, again) || reflect.DeepEqual(first, other) {
		t.Error("the same seed must repeat, and another must differ")
	}
}

func TestReliableMessagesArriveWholeOnceAndInOrder(t *testing.T) {
	for seed := range uint64(50) {
		n, l := dial(t, seed, awful())
		random, sizes := rand.New(rand.NewPCG(seed, 0)), make([]int, 20)
		for i := range sizes {
			sizes[i] = random.IntN(1 << random.IntN(16))
		}
		for i, size := range sizes {
			n.Server().Send(l.ID(), transport.Reliable, bytes.Repeat([]byte{byte(i)}, size))
			n.Advance(30 * ms)
		}
		n.Advance(3 * time.Minute)
		got := drain(l)
		if len(got) != len(sizes) {
			t.Fatalf("seed %d: %d events for %d messages", seed, len(got), len(sizes))
		}
		for i, e := range got {
			if !bytes.Equal(e.Data, bytes.Repeat([]byte{byte(i)}, sizes[i])) {
				t.Fatalf("seed %d: message %d differs", seed, i)
			}
		}
	}
}

func TestALostSegmentHoldsUpItsChannelButNotDatagrams(t *testing.T) {
	n, l := dial(t, 1, linksim.Conditions{Delay: 50 * ms})
	l.Blackout(ms)
	l.Send(l.ID(), transport.Reliable, []byte("first"))
	n.Advance(ms)
	l.Send(l.ID(), transport.Reliable, []byte("second"))
	l.Send(l.ID(), transport.Datagram, []byte("datagram"))
	n.Advance(time.Second)
	got := drain(n.Server())
	if len(got) != 3 || string(got[0].Data) != "datagram" || string(got[1].Data) != "first" || got[2].At.Sub(got[0].At) != 100*ms {
		t.Fatalf("got %+v, want the datagram, and both messages a round trip later", got)
	}
}

func TestOnlySilenceBeyondTheTimeoutClosesBothEnds(t *testing.T) {
	n, l := dial(t, 1, linksim.Conditions{Delay: 50 * ms})
	l.Blackout(transport.Timeout - time.Second)
	n.Advance(time.Minute)
	if got := append(drain(l), drain(n.Server())...); len(got) != 0 {
		t.Fatalf("a shorter blackout gave %+v", got)
	}
	l.SetConditions(linksim.Conditions{Loss: 1})
	n.Advance(transport.Timeout + time.Second)
	wantOnlyClosed(t, drain(l), transport.ErrTimedOut)
	wantOnlyClosed(t, drain(n.Server()), transport.ErrTimedOut)
}

func TestDisconnectDeliversAndThenGivesItsReason(t *testing.T) {
	n, l := dial(t, 1, linksim.Conditions{Delay: 50 * ms})
	l.Blackout(time.Second)
	n.Server().Send(l.ID(), transport.Reliable, []byte("results"))
	n.Server().Disconnect(l.ID(), reason.NoSuchRoom("race\x1b over"))
	n.Server().Send(l.ID(), transport.Reliable, []byte("too late"))
	l.Send(l.ID(), transport.Reliable, []byte("unheard"))
	n.Advance(time.Minute)
	wantOnlyClosed(t, drain(n.Server()), transport.ErrDisconnected)
	got := drain(l)
	wantOnlyClosed(t, got[1:], transport.ErrClosedByPeer)
	if string(got[0].Data) != "results" || !errors.Is(got[1].Err, reason.NoSuchRoom("race over")) {
		t.Errorf("got %+v", got)
	}
}

func TestLimitsCloseTheConnectionByName(t *testing.T) {
	_, l := dial(t, 1, linksim.Conditions{})
	l.Send(l.ID(), transport.Datagram, make([]byte, transport.MaxDatagramBytes+1))
	wantOnlyClosed(t, drain(l), transport.ErrTooLarge)

	n, l := dial(t, 1, linksim.Conditions{})
	l.Send(l.ID(), transport.Reliable, make([]byte, transport.MaxClientBytes+1))
	n.Advance(time.Second)
	wantOnlyClosed(t, drain(n.Server()), transport.ErrTooLarge)
	wantOnlyClosed(t, drain(l), transport.ErrClosedByPeer)

	n, l = dial(t, 1, linksim.Conditions{Loss: 1})
	for range 3 {
		n.Server().Send(l.ID(), transport.Reliable, make([]byte, transport.MaxReliableBytes))
	}
	wantOnlyClosed(t, drain(n.Server()), transport.ErrBacklog)
}

// BenchmarkHourWithEightClients sends a race's traffic over the worst link that the game must survive.
func BenchmarkHourWithEightClients(b *testing.B) {
	data := make([]byte, 100)
	for b.Loop() {
		n := linksim.New(1)
		links := make([]*linksim.Link, 8)
		for i := range links {
			links[i] = n.Dial(awful())
		}
		for tick := range 50 * 3600 {
			for _, l := range links {
				l.Send(l.ID(), transport.Datagram, data[:40])
				if tick%3 == 0 {
					n.Server().Send(l.ID(), transport.Datagram, data)
				}
				drain(l)
			}
			drain(n.Server())
			n.Advance(20 * ms)
		}
	}
}
