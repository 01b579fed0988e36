package transport

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"
	"sync"
	"testing"
	"time"
)

// testTimeout is far longer than anything takes, even on a loaded machine.
const testTimeout = 20 * time.Second

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func listen(t testing.TB, cfg ListenConfig) *Listener {
	l := must(Listen("127.0.0.1:0", cfg))
	t.Cleanup(func() { _ = l.Close() })
	return l
}

// join dials addr, which leads to l, and takes both Opened events.
func join(t testing.TB, l *Listener, addr string, cfg DialConfig) *Conn {
	t.Helper()
	c, err := Dial(t.Context(), addr, cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	for _, port := range []Port{l, c} {
		if e := next(t, port); e.Kind != Opened || e.Conn != c.ID() {
			t.Fatalf("first event is %+v, want Opened for %d", e, c.ID())
		}
	}
	return c
}

func pair(t testing.TB) (*Listener, *Conn) {
	l := listen(t, ListenConfig{})
	return l, join(t, l, l.Addr().String(), DialConfig{})
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(time.Millisecond) {
		if time.Since(start) > testTimeout {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func next(t testing.TB, p Port) (e Event) {
	t.Helper()
	eventually(t, "an event", func() (ok bool) { e, ok = p.Poll(); return ok })
	return e
}

func wantMessage(t *testing.T, p Port, channel Channel, data string) {
	t.Helper()
	if e := next(t, p); e.Kind != Received || e.Channel != channel || string(e.Data) != data {
		t.Fatalf("got kind %d, channel %d, %.40q, %v; want %.40q on channel %d", e.Kind, e.Channel, e.Data, e.Err, data, channel)
	}
}

// wantError checks an error's name, that it is one line, and that it holds the words that help.
func wantError(t *testing.T, err, want error, words ...string) {
	t.Helper()
	if !errors.Is(err, want) || strings.Contains(err.Error(), "\n") {
		t.Fatalf("got %v, want one line that is %q", err, want)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q lacks %q", err, word)
		}
	}
}

func dialError(t *testing.T, addr string, cfg DialConfig, within time.Duration) error {
	ctx, cancel := context.WithTimeout(t.Context(), within)
	defer cancel()
	c, err := Dial(ctx, addr, cfg)
	if err == nil {
		_ = c.Close()
	}
	return err
}

// rawSocket lets a test write and read packets itself.
type rawSocket struct{ *net.UDPConn }

func newRawSocket(t *testing.T) rawSocket {
	s := rawSocket{must(net.ListenUDP("udp4", &net.UDPAddr{IP: loopback4().AsSlice()}))}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func (s rawSocket) addr() string { return s.LocalAddr().String() }

func (s rawSocket) send(l *Listener, packet []byte) { must(s.WriteToUDPAddrPort(packet, l.Addr())) }

// await waits for the next packet of a type.
func (s rawSocket) await(kind packetType) {
	_ = s.SetReadDeadline(time.Now().Add(testTimeout))
	for buf := make([]byte, readBufferBytes); ; {
		if must(s.Read(buf)); packetType(buf[0]) == kind {
			return
		}
	}
}

func helloPacket() []byte {
	return handshake{kind: typeHello, body: make([]byte, helloBytes-handshakeBytes)}.encode()
}

// relay stands between one client and l, and passes each packet on as many times as copies says. It returns its address.
func relay(t *testing.T, l *Listener, copies func(packet []byte) int) string {
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	s := newRawSocket(t)
	running.Go(func() {
		var client netip.AddrPort
		var dial nonce
		for buf := make([]byte, readBufferBytes); ; {
			n, from, err := s.ReadFromUDPAddrPort(buf)
			if err != nil {
				return
			}
			to := client
			if from != l.Addr() {
				if h, ok := parseHandshake(buf[:n]); ok && h.nonce == dial && from != client {
					continue // Dial's probe for a closed port, which must not draw the game's replies to itself
				} else if ok {
					dial = h.nonce
				}
				client, to = from, l.Addr()
			}
			for range copies(buf[:n]) {
				_, _ = s.WriteToUDPAddrPort(buf[:n], to)
			}
		}
	})
	return s.addr()
}
