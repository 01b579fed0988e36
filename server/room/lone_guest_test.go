package room

import (
	"testing"
	"time"

	"ghostline/net/client"
	"ghostline/server/race"
)

func TestALoneGuestTakesOverFromASilentHost(t *testing.T) {
	t.Parallel()
	for _, firewalled := range []bool{false, true} {
		n := newLAN(t, oneLap, "a")
		b := n.guest("b", firewalled)
		n.race(time.Second)
		n.machines[0].dead = true
		took := n.until("racing again", func() bool { return b.Status().Phase == client.Closed || b.Status().Hosting.IsValid() && n.driving(b) })
		if took < 12*time.Second || took > 13*time.Second {
			t.Fatalf("after %v: %+v", took, b.Status())
		}
		n.finish(b)
	}
}

func TestAStallOfTenSecondsSetsOffNoTakeOver(t *testing.T) {
	t.Parallel()
	for _, roundTrip := range []time.Duration{2 * time.Millisecond, 700 * time.Millisecond} {
		for _, stall := range []time.Duration{5 * time.Second, 9800 * time.Millisecond, 10 * time.Second} {
			n := newLAN(t, nil, "a")
			n.conditions = lag(roundTrip)
			b := n.guest("b", false)
			n.race(time.Second)
			b.cut(stall)
			if n.run(8 * time.Second); b.Status().Moves > 0 || !n.driving(n.machines...) {
				t.Errorf("after %v at a round trip of %v: %+v", stall, roundTrip, b.Status())
			}
		}
	}
}

func TestALoneGuestGoesBackToAHostThatIsAlive(t *testing.T) {
	t.Parallel()
	for _, stopped := range []bool{false, true} {
		for _, apart := range []time.Duration{12100 * time.Millisecond, 20 * time.Second, 70 * time.Second} {
			n := newLAN(t, nil, "a", "b")
			a, b := n.machines[0], n.machines[1]
			n.race(time.Second)
			room, car := n.room(), b.frame.Mine[0]
			a.still = stopped
			a.cut(apart)
			a.still = false
			if !b.Status().Hosting.IsValid() {
				t.Fatalf("after %v apart: %+v", apart, b.Status())
			}
			n.run(2 * time.Second)
			if s := b.Status(); !n.driving(a, b) || n.room() != room || b.frame.Mine[0] != car || !s.Returned || s.Hosting.IsValid() {
				t.Fatalf("after %v apart, with the host stopped %t: %+v", apart, stopped, s)
			}
			if n.run(2 * time.Second); a.Status().Moves > 0 || a.Status().Backup != b.Status().Lobby.You {
				t.Errorf("the host has moved, or has no backup: %+v", a.Status())
			}
		}
	}
}

func TestALoneGuestLeavesItsRaceForNoOtherGameAtTheOldAddress(t *testing.T) {
	t.Parallel()
	n := newLAN(t, oneLap, "a", "b")
	a, b := n.machines[0], n.machines[1]
	n.race(time.Second)
	a.dead = true
	n.until("the take-over", func() bool { return b.Status().Hosting.IsValid() })
	restarted := n.machine("a")
	port := restarted.listen()
	port.addr = a.own.addr
	port.room, _ = New(Config{Settings: race.DefaultSettings(), Policy: Hosted(), HostKey: "new"}, port.net.Server())
	n.run(7 * time.Second)
	calls := len(n.lines)
	if n.finish(b); len(port.room.view().Players) > 0 || b.Status().Moves != 1 || len(n.lines) > calls {
		t.Errorf("%+v, after %d more calls", b.Status(), len(n.lines)-calls)
	}
}

func TestALoneGuestWhomOthersHaveJoinedStaysTheirHost(t *testing.T) {
	t.Parallel()
	n := newLAN(t, nil, "a", "b")
	a, b := n.machines[0], n.machines[1]
	a.side = 1
	n.until("the take-over", func() bool { return b.Status().Hosting.IsValid() })
	c := n.machine("c").join(b.Status().Hosting, "")
	n.run(time.Second)
	a.side = 0
	if n.run(10 * time.Second); b.Status().Moves != 1 || c.Status().Moves != 0 || len(c.Status().Lobby.Players) != 2 {
		t.Errorf("%+v; %+v", b.Status(), c.Status())
	}
}

func TestAHostWhoseOnlyGuestHasGoneChoosesTheNextAtOnce(t *testing.T) {
	n := newLAN(t, nil, "a", "b")
	a := n.machines[0]
	n.machines[1].dead = true
	if n.run(2 * time.Second); a.Status().Backup != 0 {
		t.Error("the host is promised a backup that is silent")
	}
	c := n.guest("c", false)
	if n.run(15 * time.Second); a.Status().Backup != c.Status().Lobby.You {
		t.Errorf("%+v", a.Status())
	}
}
