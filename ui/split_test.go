package ui

import (
	"strings"
	"testing"

	"ghostline/net/wire"
)

func TestAHostOfFourAndAGuestOfThreeEachSplitTheirScreen(t *testing.T) {
	host := newPlayer(t, Options{Start: Host, Addr: "127.0.0.1:0", Name: "Host"})
	host.Awaits("FRIENDS JOIN AT")
	guest := newPlayer(t, Options{Start: Join, Addr: host.Game().Addresses[0], Name: "Guest"})
	guest.Awaits("THE LEADER CHOOSES")
	seats := map[*player]int{host: 4, guest: 3}
	for p, n := range seats {
		p.Game().Request(wire.Request{Seating: &wire.Seating{Seats: n}})
		p.Until("the seats", func() bool { return len(new(p.Game().Status.Lobby.Me()).Profiles()) == n })
	}
	guest.Game().SetReady(true)
	host.Game().SetReady(true)
	cars := map[int]bool{}
	for p, n := range seats {
		p.Awaits("POSITION")
		if views, cards := len(p.Scenes()), strings.Count(p.Text(), "POSITION"); views != n || cards != n {
			t.Errorf("%s has %d views and %d cards for %d players", p.Name, views, cards, n)
		}
		for _, car := range p.Game().Frame.Mine {
			cars[car] = true
		}
	}
	if len(cars) != 7 {
		t.Errorf("seven players drive the cars %v", cars)
	}
}
