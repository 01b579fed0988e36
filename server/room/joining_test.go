package room

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"ghostline/net/client"
	"ghostline/net/linksim"
	"ghostline/net/reason"
	"ghostline/net/wire"
)

func TestARestartedGameGetsItsCarBackFromANewAddress(t *testing.T) {
	t.Parallel()
	n := newLAN(t, oneLap, "a", "b")
	n.race(2 * time.Second)
	b := n.machines[1]
	was, cars := b.Status().Lobby, b.frame.Mine
	b.dead = true
	start := n.elapsed
	again := n.machine("b").join(n.ports[0].addr, "")
	n.until("driving", func() bool { return n.driving(again) })
	if now := again.Status().Lobby; now.Me() != was.Me() || len(now.Players) != 2 || !slices.Equal(again.frame.Mine, cars) || n.elapsed-start > 1200*time.Millisecond {
		t.Errorf("after %v, the lobby that was %+v is %+v", n.elapsed-start, was, now)
	}
	n.finish(n.machines[0], again)
}

func TestGamesThatShareAKeyAreTwoPlayersAndEachGetsItsOwnCarBack(t *testing.T) {
	n := newLAN(t, nil, "a", "twin", "twin")
	n.race(time.Second)
	first, second := n.machines[1], n.machines[2]
	second.dead = true
	again := n.machine("twin").join(n.ports[0].addr, "")
	n.until("driving", func() bool { return n.driving(first, again) })
	if first.frame.Mine[0] == second.frame.Mine[0] || again.frame.Mine[0] != second.frame.Mine[0] {
		t.Errorf("cars %v and %v, and then %v", first.frame.Mine, second.frame.Mine, again.frame.Mine)
	}
}

func TestARaceWaitsForItsOnlyDriverButNotForEver(t *testing.T) {
	t.Parallel()
	for away, waits := range map[time.Duration]bool{30 * time.Second: true, 58 * time.Second: false} {
		s := newStepper(t, nil)
		s.race(1, "scripted", linksim.Conditions{})
		s.guests[0].link.Blackout(time.Hour)
		s.run(away)
		back := s.join("p0", "scripted", linksim.Conditions{})
		if s.run(moment); (len(back.frame.Mine) == 1) != waits {
			t.Errorf("after %v: %+v", away, back.Status())
		}
	}
}

func TestWhoeverMissedTheFinishIsToldTheResult(t *testing.T) {
	t.Parallel()
	n := newLAN(t, oneLap, "a", "b")
	n.race(0)
	b := n.machines[1]
	b.side = 1
	report := n.finish(n.machines[0])
	b.side = 0
	if n.run(time.Second); b.Status().Phase != client.InLobby || b.Status().Last.Result.StateHash != report.Result.StateHash {
		t.Errorf("%+v", b.Status())
	}
}

func (s *stepper) joinFrom(ip, key string) *guest {
	g := &guest{link: s.net.DialFrom(netip.MustParseAddr(ip), linksim.Conditions{})}
	g.Client = client.New(g.link, g.link.ID(), client.Config{Join: wire.Join{Profile: wire.Profile{Name: key}, Key: key}}, s.net.Now())
	s.guests = append(s.guests, g)
	s.until("an answer", func() bool { return g.Status().Phase != client.Joining })
	return g
}

func (g *guest) refused(words string) bool {
	return strings.Contains(fmt.Sprint(g.Status().Err), words)
}

func (g *guest) remove(other *guest, ban bool) {
	g.Request(wire.Request{Remove: &wire.Removal{Player: other.Status().Lobby.You, Ban: ban}})
}

func TestAKickedPlayerLosesTheirCarAndOnlyTheLeaderKicks(t *testing.T) {
	eachKind(t, func(t *testing.T, s *stepper, a, b *guest) {
		s.race(0, "", linksim.Conditions{})
		b.remove(a, true)
		a.remove(a, true)
		s.run(moment)
		a.remove(b, false)
		s.run(moment)
		back := s.join("b", "scripted", linksim.Conditions{})
		if s.run(moment); !b.refused(reason.Kicked.Error()) || a.Status().Err != nil || back.Status().Phase != client.InRace || len(back.frame.Mine) > 0 {
			t.Errorf("%v; %+v", b.Status().Err, back.Status())
		}
	})
}

func TestABanCoversKeyAndAddressButNoBystander(t *testing.T) {
	s := newStepper(t, func(c *Config) { c.HostKey = "host" })
	host, local := s.joinFrom("127.0.0.1", "host"), s.joinFrom("127.0.0.1", "local")
	far, flatmate := s.joinFrom("198.18.0.9", "far"), s.joinFrom("198.18.0.9", "flatmate")
	host.remove(local, true)
	host.remove(far, true)
	if s.run(moment); !far.refused(reason.Banned.Error()) || !local.refused(reason.Banned.Error()) || flatmate.Status().Err != nil {
		t.Fatal(far.Status().Err, local.Status().Err, flatmate.Status().Err)
	}
	flatmate.Leave()
	for _, c := range []struct {
		ip, key string
		banned  bool
	}{{"198.18.0.9", "new", true}, {"198.18.0.10", "far", true}, {"127.0.0.1", "local", true}, {"127.0.0.1", "other", false}, {"198.18.0.9", "flatmate", false}} {
		if s.joinFrom(c.ip, c.key).refused(reason.Banned.Error()) != c.banned {
			t.Errorf("%+v", c)
		}
	}
	host.Request(wire.Request{Unban: host.Status().Lobby.Banned[1].Player})
	if s.run(moment); s.joinFrom("198.18.0.9", "far").Status().Err != nil {
		t.Error("the ban was not lifted")
	}
	for i := range wire.MaxBans {
		host.remove(s.joinFrom("127.0.0.1", fmt.Sprint(i)), true)
		s.run(moment)
	}
	if len(s.room.bans.list) != wire.MaxBans || !host.heard("lift one first") {
		t.Errorf("%d bans", len(s.room.bans.list))
	}
}

func TestAnOperatorsBansApplyAtOnce(t *testing.T) {
	s := newStepper(t, nil)
	in, out := s.joinFrom("198.18.1.1", "in"), s.joinFrom("198.18.0.9", "out")
	s.room.Block([]netip.Prefix{netip.MustParsePrefix("198.18.0.0/24"), netip.MustParsePrefix("198.18.2.2/32")})
	if s.run(moment); in.Status().Err != nil || !out.refused(reason.Blocked.Error()) || !s.joinFrom("198.18.2.2", "x").refused(reason.Blocked.Error()) {
		t.Error(in.Status().Err, out.Status().Err)
	}
}

func TestATrackThatDiffersIsRefusedByName(t *testing.T) {
	s := newStepper(t, nil)
	s.race(1, "scripted", linksim.Conditions{})
	start := &s.room.race.online.Start
	start.Track = []byte(strings.Replace(string(start.Track), "grand", "small", 1))
	late := s.join("late", "scripted", linksim.Conditions{})
	if s.run(moment); !late.refused(`track "parkland" under physics version`) {
		t.Error(late.Status().Err)
	}
}
