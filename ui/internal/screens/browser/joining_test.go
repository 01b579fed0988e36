package browser

import (
	"errors"
	"net/netip"
	"strings"
	"testing"

	"ghostline/net/discovery"
	"ghostline/server"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

func TestTheJoinScreenClipsAndOverlapsNothing(t *testing.T) {
	p := newPlayer(t, uitest.Options{})
	check := p.CheckLayout
	l := &fakeLAN{}
	j := p.openJoining(l)
	check("join, empty", "Looking for games")
	for range 9 {
		l.hosts = append(l.hosts, discovery.Host{
			Info: discovery.Info{Name: strings.Repeat("W", 64), Track: strings.Repeat("W", 64), Password: true},
			Addr: netip.MustParseAddrPort("192.0.2.1:7777"),
		})
	}
	j.Failed(errors.New(strings.Repeat("a long cause, ", 15) + "and its remedy"))
	j.needsPassword = true
	check("join", "and its remedy.")
}

func TestTheNetworkIsAskedOnlyWhileJoinIsOpen(t *testing.T) {
	p, l := newPlayer(t, uitest.Options{}), &fakeLAN{}
	p.openJoining(l)
	if l.open.Load() != 1 {
		t.Fatalf("%d browsers are open on the join screen", l.open.Load())
	}
	p.Press(widget.Back)
	p.Jobs.Wait()
	if l.open.Load() != 0 {
		t.Errorf("%d browsers are open on the menu", l.open.Load())
	}
}

func TestARefusedSearchIsExplainedUntilItIsAllowed(t *testing.T) {
	p := newPlayer(t, uitest.Options{})
	l := &fakeLAN{refusal: errors.New("this computer refused to send (no route to host): allow Ghostline, or the terminal that runs it, " +
		"in System Settings > Privacy & Security > Local Network")}
	p.openJoining(l)
	p.CheckLayout("a refused search", "Network.")
	l.refusal = nil
	p.Awaits("Looking for games")
}

func TestAPasswordIsRefusedByAGameThatHasNone(t *testing.T) {
	host, err := server.Host("127.0.0.1:0", "", room.Config{Settings: race.DefaultSettings()})
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close()
	p := newPlayer(t, uitest.Options{})
	p.openJoining(&fakeLAN{})
	j := p.Screen().(*joining)
	j.address.Set(host.Addr().String())
	j.password.Set("secret")
	p.Click("Join")
	p.Awaits("You gave a password")
}

func TestAHostedGameIsJoinedWithoutABrowser(t *testing.T) {
	host, err := server.Host("127.0.0.1:0", "", room.Config{Settings: race.DefaultSettings()})
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close()
	for _, listed := range []bool{false, true} {
		p, l := newPlayer(t, uitest.Options{}), &fakeLAN{}
		if listed {
			l.hosts, p.browser.openDirectory = []discovery.Host{{Addr: host.Addr()}}, nil // the list has said that it has no rooms
		}
		p.openJoining(l)
		if !listed {
			p.Write(host.Addr().String())
		}
		p.Press(widget.Accept)
		p.Awaits("CONNECTED TO")
		if p.browser.conn != nil || p.Game().Dedicated {
			t.Error("it is taken for a dedicated server")
		}
		p.Close()
	}
}
