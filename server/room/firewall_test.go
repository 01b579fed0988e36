package room

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"ghostline/net/client"
	"ghostline/server/race"
)

// guest adds a machine that joins the first host.
func (n *lan) guest(name string, firewalled bool) *machine {
	m := n.machine(name)
	m.firewalled = firewalled
	return m.join(n.ports[0].addr, "")
}

// Whichever guests have firewalls, and whenever the host leaves, a hand-over that was promised loses nobody.
func TestAPromisedHandOverLosesNobody(t *testing.T) {
	t.Parallel()
	const guests, all = 3, 1<<3 - 1
	for firewalls := range all + 1 {
		for _, after := range []time.Duration{200 * time.Millisecond, 2500 * time.Millisecond, 4 * time.Second, 10 * time.Second} {
			n := newLAN(t, nil, "a")
			for i := range guests {
				n.guest(fmt.Sprint("guest ", i), firewalls&(1<<i) != 0)
			}
			n.run(after)
			promised := n.machines[0].Status().Backup != 0
			if promised && firewalls == all || !promised && firewalls != all && after == 10*time.Second {
				t.Errorf("firewalls %03b, after %v: a hand-over is promised: %t", firewalls, after, promised)
			}
			n.machines[0].quit()
			n.run(time.Second)
			for _, m := range n.machines[1:] {
				s := m.Status()
				if promised && (s.Moves != 1 || len(s.Lobby.Players) != guests) {
					t.Errorf("firewalls %03b, after %v: %s has %+v", firewalls, after, m.name, s)
				}
				if !promised && after == 10*time.Second && s.Phase != client.Closed {
					t.Errorf("%s was not told that the game has closed: %+v", m.name, s)
				}
			}
		}
	}
}

func TestTheRaceOutlivesAKilledHostWhoseFirstGuestHasAFirewall(t *testing.T) {
	t.Parallel()
	n := newLAN(t, nil, "a")
	b, c := n.guest("b", true), n.guest("c", false)
	n.race(time.Second)
	n.machines[0].dead = true
	if n.run(3 * time.Second); !n.driving(b, c) || !c.Status().Hosting.IsValid() {
		t.Errorf("%+v; %+v", b.Status(), c.Status())
	}
}

func TestThePromiseFollowsFirewallsThatChange(t *testing.T) {
	t.Parallel()
	n := newLAN(t, nil, "a")
	a, guests := n.machines[0], []*machine{n.guest("b", true), n.guest("c", true), n.guest("d", true)}
	for _, m := range guests {
		if n.run(30 * time.Second); a.Status().Backup != 0 {
			t.Fatalf("before %s lets calls in: %+v", m.name, a.Status())
		}
		m.firewalled = false
		if n.run(40 * time.Second); a.Status().Backup != m.Status().Lobby.You {
			t.Fatalf("once %s lets calls in: %+v", m.name, a.Status())
		}
		m.firewalled = true
	}
}

func TestAGuestWhoReachesNoBackupIsToldSoAndTheOthersRaceOn(t *testing.T) {
	t.Parallel()
	n := newLAN(t, nil, "a", "b", "c")
	a, far := n.machines[0], n.machine("far")
	far.remote, far.firewalled = true, true
	far.join(a.own.addr, "")
	n.run(12 * time.Second)
	n.race(0)
	ports := len(n.ports)
	if n.run(30 * time.Second); a.Status().Backup != 0 || len(n.ports) != ports {
		t.Errorf("%d more backups were tried; %+v", len(n.ports)-ports, a.Status())
	}
	a.quit()
	n.run(time.Second)
	if s := far.Status(); s.Phase != client.Closed || !strings.Contains(s.Err.Error(), "cannot reach") || !n.driving(n.machines[1:3]...) {
		t.Errorf("%+v; %+v", s, n.machines[1].Status())
	}
}

// Behind a router, a guest's address and the backup's port may lead to the host itself.
func TestAnotherServerAtTheBackupsAddressProvesNothing(t *testing.T) {
	n := newLAN(t, nil, "a", "b")
	other := n.machine("router").listen()
	other.addr = n.ports[1].addr
	other.room, _ = New(Config{Settings: race.DefaultSettings()}, other.net.Server())
	c := n.guest("c", false)
	if n.run(5 * time.Second); n.machines[0].Status().Backup != c.Status().Lobby.You {
		t.Errorf("%+v", n.machines[0].Status())
	}
}
