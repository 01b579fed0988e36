package browser

import (
	"context"
	"net/netip"
	"testing"

	"ghostline/net/reason"
	"ghostline/net/session"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/ui/internal/uitest"
)

// browseFleet browses the first of three servers. The second is dead.
func browseFleet(t *testing.T, locked bool) (p *player, first, third *fakeServer) {
	first, third = newFakeServer(), newFakeServer()
	first.rooms.Servers = []netip.AddrPort{netip.MustParseAddrPort("192.0.2.2:7777"), netip.MustParseAddrPort("192.0.2.3:7777")}
	third.rooms.Name, third.ratings.Top[0].Name = "The third", "Elsewhere"
	p, r := browse(t, first, uitest.Options{})
	p.Until("the other servers", func() bool { return len(r.spares) == 2 })
	if locked {
		r.endpoint.password = "secret"
	}
	openFirst := p.browser.openDirectory
	p.browser.openDirectory = func(ctx context.Context, h endpoint, config session.Config) (directory, error) {
		switch h.addr {
		case "192.0.2.2:7777":
			return nil, transport.ErrNotListening
		case "192.0.2.3:7777":
			if h.password != "" { // the third is open
				return nil, transport.ErrUnlocked
			}
			return third, nil
		}
		return openFirst(ctx, h, config)
	}
	return p, first, third
}

func TestTheBrowserMovesToAnotherServerOfTheFleet(t *testing.T) {
	p, first, _ := browseFleet(t, false)
	first.with(func() { first.err = transport.ErrTimedOut })
	p.Awaits("Trying the others")
	p.Awaits("The third")
	if p.Sees("stopped answering") || !p.Sees("192.0.2.3:7777") || p.browser.conn.password != "" {
		t.Errorf("it calls %+v, and reads: %s", p.browser.conn.endpoint, p.Text())
	}
}

func TestTheBrowserOfALockedServerMovesToNoneThatIsOpen(t *testing.T) {
	p, first, _ := browseFleet(t, true)
	first.with(func() { first.err = transport.ErrTimedOut })
	p.Until("the browser to give up", func() bool { _, browsing := p.Screen().(*rooms); return !browsing })
}

func TestTheStandingsMoveToAnotherServerOfTheFleet(t *testing.T) {
	p, first, _ := browseFleet(t, false)
	p.Click("Standings")
	first.with(func() { first.err = transport.ErrTimedOut })
	p.Awaits("Elsewhere")
}

func TestAQuickMatchMovesOnFromAServerThatIsShuttingDown(t *testing.T) {
	p, first, third := browseFleet(t, false)
	p.Click("Quick match")
	p.Awaits("3 players are waiting")
	first.with(func() { first.err = reason.ShuttingDown })
	ticket := wire.Ticket{Room: "match 1", Token: "signed"}
	first.tickets <- wire.Ticket{}
	third.tickets <- ticket
	p.awaitsJoin(third, ticket)
}
