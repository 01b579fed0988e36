package transport

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"runtime"
	"syscall"
	"testing"
	"time"

	"ghostline/net/reason"
)

func TestBusyPortIsNamed(t *testing.T) {
	l := listen(t, ListenConfig{})
	_, err := Listen(l.Addr().String(), ListenConfig{})
	wantError(t, err, ErrPortBusy, fmt.Sprint("UDP port ", l.Addr().Port()))
}

func TestBadAddressesAreNamed(t *testing.T) {
	for _, addr := range []string{"", " ", "127.0.0.1:0", "127.0.0.1:65536", "127.0.0.1:port", "127.0.0.1:1:2", "[::1", "not a\nname"} {
		wantError(t, dialError(t, addr, DialConfig{}, testTimeout), ErrBadAddress)
	}
	_, err := Listen("192.0.2.1:0", ListenConfig{})
	wantError(t, err, ErrBadAddress, "not one of this computer's")
}

func TestAddressesMayLackAPort(t *testing.T) {
	for addr, want := range map[string]string{
		"10.0.0.1": "10.0.0.1 7777", "  pc:80  ": "pc 80", "pc": "pc 7777", ":9": " 9",
		"::1": "::1 7777", "[::1]": "::1 7777", "[::1]:9": "::1 9", "fe80::1%eth0": "fe80::1%eth0 7777",
	} {
		if host, port, err := splitAddress(addr); err != nil || fmt.Sprint(host, " ", port) != want {
			t.Errorf("%q gave %q, %d, %v; want %q", addr, host, port, err, want)
		}
	}
}

func TestDiallingLoopbackBindsOnlyLoopback(t *testing.T) {
	for _, host := range []string{"localhost", "[::1]"} {
		t.Run(host, func(t *testing.T) {
			l, err := Listen(host+":0", ListenConfig{})
			if err != nil {
				t.Skip("this machine lacks the address:", err)
			}
			t.Cleanup(func() { _ = l.Close() })
			c := join(t, l, fmt.Sprint(host, ":", l.Addr().Port()), DialConfig{})
			if local := c.socket.LocalAddr().(*net.UDPAddr); !local.IP.IsLoopback() {
				t.Errorf("bound %v", local)
			}
		})
	}
}

func TestASilentHostSuggestsAFirewall(t *testing.T) {
	t.Parallel()
	s := newRawSocket(t)
	port := fmt.Sprint("UDP port ", s.LocalAddr().(*net.UDPAddr).Port)
	wantError(t, dialError(t, s.addr(), DialConfig{}, 400*time.Millisecond), ErrNoReply, "firewall", port)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Dial(ctx, s.addr(), DialConfig{})
	wantError(t, err, context.Canceled)
}

func TestAClosedPortIsToldApartFromAFirewall(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Go turns off Windows' report of a closed port")
	}
	t.Parallel()
	// A socket connected elsewhere keeps its port from other programs, yet the system treats the port as closed.
	holder := must(net.Dial("udp", newRawSocket(t).addr()))
	defer func() { _ = holder.Close() }()
	wantError(t, dialError(t, holder.LocalAddr().String(), DialConfig{}, 2*time.Second), ErrNotListening, "host has started")
}

func TestAClientMayStartBeforeItsHost(t *testing.T) {
	s := newRawSocket(t)
	result := make(chan error)
	go func() { result <- dialError(t, s.addr(), DialConfig{}, testTimeout) }()
	s.await(typeHello)
	_ = s.Close()
	time.Sleep(4 * retryInterval)
	l := must(Listen(s.addr(), ListenConfig{}))
	defer func() { _ = l.Close() }()
	if err := <-result; err != nil {
		t.Error(err)
	}
}

func TestAnotherVersionIsRefusedWithBothNumbers(t *testing.T) {
	l := listen(t, ListenConfig{Versions: Versions{3, 4}})
	for _, v := range []Versions{{3, 5}, {2, 4}} {
		err := dialError(t, l.Addr().String(), DialConfig{Versions: v}, testTimeout)
		wantError(t, err, ErrVersion, "(protocol 3, physics 4;", fmt.Sprintf("yours has protocol %d, physics %d", v.Protocol, v.Physics))
	}
}

func TestThePasswordIsCheckedButNeverSent(t *testing.T) {
	const password = "chequered flag"
	l := listen(t, ListenConfig{Password: password})
	addr := relay(t, l, func(packet []byte) int {
		if bytes.Contains(packet, []byte(password)) {
			t.Error("the password is on the wire")
		}
		return 1
	})
	wantError(t, dialError(t, addr, DialConfig{}, testTimeout), ErrNeedPassword)
	wantError(t, dialError(t, addr, DialConfig{Password: "guess"}, testTimeout), ErrWrongPassword)
	join(t, l, addr, DialConfig{Password: password})
}

func TestAPlayerWithAPasswordRefusesAHostWithNone(t *testing.T) {
	r := newOfflineListener(ListenConfig{})
	p, err := r.dial(machine(1), "chequered flag")
	wantError(t, err, ErrUnlocked, "asks for none")
	if len(p.request.body) > 0 {
		t.Error("the impostor was given a proof to test guesses against")
	}
	wantNoEvent(t, r)
}

func TestAPasswordIsTheSameHoweverItsAccentsAreComposed(t *testing.T) {
	spellings := []string{"caf\u00e9 \ud55c", "cafe\u0301 \u1112\u1161\u11ab"}
	for i, hosts := range spellings {
		r := newOfflineListener(ListenConfig{Password: hosts})
		if p, err := r.dial(machine(1), spellings[1-i]); err != nil || !p.accepted {
			t.Errorf("%+q did not open a game locked with %+q: %v", spellings[1-i], hosts, err)
		}
	}
}

func TestAFullHostRefusesUntilSomeoneLeaves(t *testing.T) {
	l := listen(t, ListenConfig{MaxConns: 1})
	addr := l.Addr().String()
	c := join(t, l, addr, DialConfig{})
	wantError(t, dialError(t, addr, DialConfig{}, testTimeout), ErrFull)
	c.Disconnect(c.ID(), reason.Leaving)
	wantError(t, next(t, l).Err, ErrClosedByPeer)
	join(t, l, addr, DialConfig{})
}

func TestAClosedSessionsPacketsNeverMakeANewPlayer(t *testing.T) {
	r := newOfflineListener(ListenConfig{})
	p := r.newPlayer()
	var requests [][]byte
	for range 3 {
		requests = append(requests, p.request.encode())
		_ = r.step(p, machine(1))
	}
	if reply, _ := parseHandshake(r.ask(requests[2], machine(1))); reply.kind != typeAccept {
		t.Fatal("a repeated proof did not draw the accept again")
	}
	next(t, r)
	r.ask(p.seal(typeGoodbye, ""), machine(1))
	wantError(t, next(t, r).Err, ErrClosedByPeer)
	for range 2 * attemptLife / time.Second {
		for _, packet := range append(requests, p.seal(typeDatagram, "")) {
			r.ask(packet, machine(1))
		}
		r.now = r.now.Add(time.Second)
	}
	wantNoEvent(t, r)
}

func TestACookieServesOneAddressForAShortTime(t *testing.T) {
	r := newOfflineListener(ListenConfig{})
	p := r.newPlayer()
	_ = r.step(p, machine(1))
	elsewhere := r.ask(p.request.encode(), machine(2))
	r.now = r.now.Add(cookieLife + time.Second)
	late := r.ask(p.request.encode(), machine(1))
	if packetType(elsewhere[0]) != typeChallenge || packetType(late[0]) != typeChallenge {
		t.Errorf("got %x and %x, want new challenges", elsewhere, late)
	}
}

func TestAnswerMayNotReplyWithMoreThanItWasSent(t *testing.T) {
	l, s := listen(t, ListenConfig{Answer: func(packet []byte) []byte {
		if packet[0] != '?' {
			return nil
		}
		return []byte("!here")
	}}), newRawSocket(t)
	for _, packet := range []string{"?", "other", "?pad."} {
		s.send(l, []byte(packet))
	}
	s.await('!')
	if stats := l.Stats(); stats.Malformed != 2 || stats.PacketsOut != 1 {
		t.Errorf("got %+v, want two malformed packets and one reply", stats)
	}
}

func TestARefusedSendNamesWhatEachSystemMeansByIt(t *testing.T) {
	send := func(errno syscall.Errno) error {
		return &net.OpError{Op: "write", Err: os.NewSyscallError("sendto", errno)}
	}
	wantError(t, explainSend(send(syscall.EHOSTUNREACH), "darwin"), ErrSendRefused, "Privacy & Security > Local Network")
	wantError(t, explainSend(send(syscall.EHOSTUNREACH), "linux"), ErrNoRoute)
	wantError(t, explainSend(send(syscall.ENETUNREACH), "darwin"), ErrNoRoute)
	wantError(t, explainSend(send(windowsNetUnreach), "windows"), ErrNoRoute)
	wantError(t, explainSend(send(syscall.EPERM), "linux"), ErrSendRefused, "own firewall")
}
