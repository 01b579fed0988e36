package transport

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"ghostline/internal/nettest"
)

// isolate is nettest.Isolate for a test that needs nft.
func isolate(t *testing.T) bool {
	if _, err := exec.LookPath("nft"); err != nil {
		t.Skip("needs nft")
	}
	t.Parallel()
	return nettest.Isolate(t)
}

// joinOverCable joins a host on a machine of its own.
func joinOverCable(t *testing.T, lan *nettest.LAN) (m *nettest.Machine, l *Listener, c *Conn) {
	m = lan.Add()
	m.Do(func() { l = must(Listen("", ListenConfig{})) })
	t.Cleanup(func() { _ = l.Close() })
	return m, l, join(t, l, m.IP, DialConfig{})
}

// dropOver makes a machine drop the packets over a length, on their way in or out.
func dropOver(m *nettest.Machine, hook string, length int) {
	m.Run(fmt.Sprintf("table inet %s {\nchain c {\ntype filter hook %[1]s priority 0\nmeta length > %d drop\n}\n}\n", hook, length), "nft", "-f", "-")
}

func TestBothChannelsWorkOnAPathThatDropsLargePackets(t *testing.T) {
	if !isolate(t) {
		return
	}
	lan := nettest.NewLAN(t)
	for name, narrow := range map[string]func(*nettest.Machine){
		"to the host":   func(m *nettest.Machine) { dropOver(m, "input", 1000) },
		"from the host": func(m *nettest.Machine) { dropOver(m, "output", 1000) },
		"both ways":     func(m *nettest.Machine) { dropOver(m, "input", 441); dropOver(m, "output", 441) },
		"a small MTU":   func(m *nettest.Machine) { m.Run("", "ip", "link", "set", "eth0", "mtu", "576") },
	} {
		t.Log(name)
		m, l, c := joinOverCable(t, lan)
		exchange := func(message string) {
			l.Send(c.ID(), Reliable, []byte(message))
			c.Send(c.ID(), Reliable, []byte(message))
			wantMessage(t, c, Reliable, message)
			wantMessage(t, l, Reliable, message)
		}
		exchange(strings.Repeat("before ", 300)) // the path narrows in the middle of a game
		narrow(m)
		exchange(strings.Repeat("after ", 2000))
		for _, way := range [][2]Port{{l, c}, {c, l}} {
			for _, size := range []int{smallBodyBytes, smallBodyBytes + 1, 2 * fragmentBytes, MaxDatagramBytes} {
				snapshot := strings.Repeat("snapshot", 200)[:size]
				way[0].Send(c.ID(), Datagram, []byte(snapshot))
				wantMessage(t, way[1], Datagram, snapshot)
			}
		}
	}
}

func TestAPathTooSmallEvenForFragmentsIsNamedAtBothEnds(t *testing.T) {
	if !isolate(t) {
		return
	}
	lan := nettest.NewLAN(t)
	var ways [][2]Port
	for _, hook := range []string{"output", "input"} {
		m, l, c := joinOverCable(t, lan)
		dropOver(m, hook, 300)
		way := [2]Port{l, c}
		if hook == "input" {
			way = [2]Port{c, l}
		}
		way[0].Send(c.ID(), Reliable, make([]byte, 5000))
		ways = append(ways, way)
	}
	for _, way := range ways {
		wantError(t, next(t, way[0]).Err, ErrStalled, "MTU")
		wantError(t, next(t, way[1]).Err, ErrStalled, "MTU")
	}
}

func TestARefusedSendIsNotBlamedOnTheHost(t *testing.T) {
	if !isolate(t) {
		return
	}
	m := nettest.NewLAN(t).Add()
	dropOver(m, "output", 0)
	m.Run("", "ip", "route", "add", "prohibit", "10.8.0.0/24")
	for addr, cause := range map[string]string{nettest.OwnIP: "operation not permitted", "10.8.0.1": "permission denied"} {
		var err error
		m.Do(func() { err = dialError(t, addr, DialConfig{}, time.Second) })
		wantError(t, err, ErrSendRefused, cause, "this computer's own firewall")
	}
}
