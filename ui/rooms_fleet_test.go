package ui

import (
	"context"
	"net/netip"
	"testing"

	"ghostline/net/client"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

// browseFleet browses the first of three servers. The second is dead.
func browseFleet(t *testing.T, locked bool) (p *player, first, third *fakeHall) {
	first, third = newFakeHall(), newFakeHall()
	first.rooms.Servers = []netip.AddrPort{netip.MustParseAddrPort("192.0.2.2:7777"), netip.MustParseAddrPort("192.0.2.3:7777")}
	third.rooms.Name, third.ratings.Top[0].Name = "The third", "Elsewhere"
	first.locked = locked
	p, r := browse(t, first, Options{})
	p.until("the other servers", func() bool { return len(r.spares) == 2 })
	r.hall.password = "secret"
	openFirst := p.openFoyer
	p.openFoyer = func(ctx context.Context, h hall, config client.Config) (foyer, error) {
		switch h.addr {
		case "192.0.2.2:7777":
			return nil, transport.ErrNotListening
		case "192.0.2.3:7777":
			return third, nil
		}
		return openFirst(ctx, h, config)
	}
	return p, first, third
}

func TestTheBrowserMovesToAnotherServerOfTheFleet(t *testing.T) {
	p, first, _ := browseFleet(t, false)
	first.with(func() { first.err = transport.ErrTimedOut })
	p.awaits("Trying the others")
	if p.awaits("The third"); p.sees("stopped answering") || !p.sees("192.0.2.3:7777") || p.line.password != "" {
		t.Errorf("it calls %+v, and reads: %s", p.line.hall, p.text())
	}
}

func TestTheBrowserOfALockedServerMovesToNoneThatIsOpen(t *testing.T) {
	p, first, _ := browseFleet(t, true)
	first.with(func() { first.err = transport.ErrTimedOut })
	p.until("the browser to give up", func() bool { _, browsing := p.screen.(*rooms); return !browsing })
}

func TestTheStandingsMoveToAnotherServerOfTheFleet(t *testing.T) {
	p, first, _ := browseFleet(t, false)
	p.click("Standings")
	first.with(func() { first.err = transport.ErrTimedOut })
	p.awaits("Elsewhere")
}

func TestAQuickMatchMovesOnFromAServerThatIsShuttingDown(t *testing.T) {
	p, first, third := browseFleet(t, false)
	p.click("Quick match")
	p.awaits("3 players are waiting")
	first.with(func() { first.err = &client.RefusalError{Reason: wire.ShuttingDown} })
	ticket := wire.Ticket{Room: "match 1", Token: "signed"}
	first.tickets <- wire.Ticket{}
	third.tickets <- ticket
	p.awaitsJoin(third, ticket)
}
