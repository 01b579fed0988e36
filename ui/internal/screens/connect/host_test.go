package connect_test

import (
	"net/netip"
	"testing"

	"ghostline/ui/internal/uitest"
)

func TestAGuestIsToldOfTakingOverAndOfGoingBack(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := p.Crowd()
	s.Says.Moves, s.Says.Hosting = 1, netip.MustParseAddrPort("127.0.0.1:7777")
	p.Awaits("You are the host now")
	p.Awaits("Close the game") // no backup is proven yet
	s.Says.Backup = 2
	p.Awaits("Leave")

	s.Says.Moves, s.Says.Hosting = 2, netip.AddrPort{}
	s.Says.Returned = true
	p.Awaits("The host is back")
	if p.Game().Hosting() {
		t.Error("the window still takes itself for the host")
	}
}
