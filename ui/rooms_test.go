package ui

import (
	"errors"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"ghostline/net/client"
	"ghostline/net/discovery"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/ui/internal/widget"
)

func TestTheBrowserFindsOneRoomInAThousand(t *testing.T) {
	h := newFakeHall()
	p, _ := browse(t, h, Options{})
	if p.press(widget.End); !p.sees("room 999") || !p.sees("1234") {
		t.Errorf("at the list's end: %s", p.text())
	}
	p.write("STREET 70")
	p.awaits("1 of 1000 rooms")
	p.press(widget.Accept, widget.Accept)
	p.awaitsJoin(h, wire.Ticket{Room: "room 705"})
	p.write("!")
	p.awaits("No room matches")
}

func TestTheSelectionStaysOnItsRoomAsTheListChanges(t *testing.T) {
	h := newFakeHall()
	p, _ := browse(t, h, Options{})
	p.press(widget.PageDown, widget.Home, widget.Down, widget.Down, widget.Down)
	h.with(func() { h.rooms.Rooms = h.rooms.Rooms[2:] })
	p.awaits("998 rooms")
	p.press(widget.Accept)
	p.awaitsJoin(h, wire.Ticket{Room: "room 3"})
}

func TestAQuickMatchCanBeCancelledRefusedOrFound(t *testing.T) {
	h := newFakeHall()
	p, _ := browse(t, h, Options{})
	p.click("Quick match")
	p.awaits("3 players are waiting")
	p.awaits("0:02")
	p.press(widget.Back)
	p.until("an empty queue", func() (empty bool) { h.with(func() { empty = h.queued == 0 }); return empty })

	p.click("Quick match")
	h.with(func() { h.err = &client.RefusalError{Reason: "the queue is full"} })
	h.tickets <- wire.Ticket{}
	p.awaits("The queue is full.")
	h.with(func() { h.err = nil })

	ticket := wire.Ticket{Addr: netip.MustParseAddrPort("192.0.2.2:7777"), Room: "match 1", Token: "signed"}
	p.click("Quick match")
	h.tickets <- ticket
	p.awaitsJoin(h, ticket)
}

func TestARoomIsOpenedByItsName(t *testing.T) {
	h := newFakeHall()
	p, _ := browse(t, h, Options{})
	p.click("Open a room")
	p.write(" room 7")
	p.awaits("A room has this name already")
	p.write("b ")
	p.press(widget.Accept)
	p.awaitsJoin(h, wire.Ticket{Room: "room 7b"})
	h.with(func() { h.rooms.CanOpen = false })
	p.press(widget.Back)
	p.until("no way to open one", func() bool { return !p.sees("Open a room") })
}

func TestTheBrowserOutlastsALostServerAndAsksForANewPassword(t *testing.T) {
	h := newFakeHall()
	p, _ := browse(t, h, Options{})
	h.with(func() { h.err = transport.ErrNotListening })
	p.awaits("stopped answering")
	h.with(func() { h.err = nil })
	p.until("the list again", func() bool { return !p.sees("stopped answering") && p.sees("Racing") })
	h.with(func() { h.err = transport.ErrNeedPassword })
	p.awaits("PASSWORD")
	h.with(func() { h.err = nil })
	p.write("secret")
	p.press(widget.Accept)
	if p.awaits("1000 rooms"); p.line.password != "secret" {
		t.Errorf("it calls %+v", p.line.hall)
	}
}

func TestAHostedGameIsJoinedWithoutABrowser(t *testing.T) {
	host, err := server.Start("127.0.0.1:0", server.Config{Settings: server.DefaultSettings()})
	if err != nil {
		t.Fatal(err)
	}
	defer host.Close()
	for _, listed := range []bool{false, true} {
		p, l := newPlayer(t, Options{}), &lan{}
		if listed {
			l.hosts, p.openFoyer = []discovery.Host{{Addr: host.Addr()}}, nil // the list has said that it has no rooms
		}
		if p.openJoining(l); !listed {
			p.write(host.Addr().String())
		}
		p.press(widget.Accept)
		if p.awaits("CONNECTED TO"); p.line != nil || p.party.rooms != nil {
			t.Error("it is taken for a hall")
		}
		p.close()
	}
}

func TestLeavingARoomOrBeingSentAwayLeadsToTheBrowser(t *testing.T) {
	p, r := browse(t, newFakeHall(), Options{})
	p.inHall(r)
	p.click("Leave")
	p.awaits("1000 rooms")

	s := p.inHall(r)
	s.status.Phase, s.status.Err = client.Closed, &transport.GoodbyeError{Reason: "the leader has kicked you"}
	p.awaits("The leader has kicked you.")
	p.wait(afterRaceDeaf)
	p.click("Back to the rooms")
	p.awaits("1000 rooms")
}

func TestAPlayerIsToldOfANewRoomOnAnotherServer(t *testing.T) {
	p, r := browse(t, newFakeHall(), Options{})
	s := p.inHall(r)
	s.startRace(p.options.Race.Course)
	p.wait(2 * frameTime)
	s.status.Phase, s.status.Reopened, s.status.Why = client.InLobby, 1, client.ServerLost
	s.status.Server = netip.MustParseAddrPort("192.0.2.2:7777")
	p.awaits("NEXT RACE")
	if !p.sees("The server was lost") || !p.sees("does not count") || r.hall.addr != "192.0.2.2:7777" {
		t.Errorf("it browses %s, and reads: %s", r.hall.addr, p.text())
	}
}

func TestTheLastResultsOutlastAServerThatShutsDown(t *testing.T) {
	p, r := browse(t, newFakeHall(), Options{})
	s := p.inHall(r)
	s.startRace(p.options.Race.Course)
	p.wait(2 * frameTime)
	s.status.Chat = append(s.status.Chat, wire.ChatLine{From: wire.Profile{Name: "Joker"}, Text: wire.ShuttingDown})
	if p.wait(frameTime); p.sees("shutting down") {
		t.Error("a player's chat passes for the server's word")
	}
	s.status.Chat = append(s.status.Chat, wire.ChatLine{Text: "The server is shutting down after this race"}, wire.ChatLine{Text: "Joker left"})
	p.awaits("shutting down after this race.")
	s.endRace()
	s.status.Last.Ratings = []wire.RatingChange{{Car: s.frame.Mine[0], Before: 1500, After: 1488}}
	s.status.Phase, s.status.Err = client.Closed, &transport.GoodbyeError{Reason: wire.ShuttingDown}
	p.wait(2 * afterRaceDeaf)
	for _, words := range []string{"falls from 1500 to 1488", "−12", "has shut down"} {
		if !p.sees(words) {
			t.Errorf("%q is missing from: %s", words, p.text())
		}
	}
	p.click("Race again")
	p.awaits("Server closed")
}

func TestNoScreenOfAHallClipsOrOverlapsItsText(t *testing.T) {
	h := newFakeHall()
	h.rooms.Name = strings.Repeat("W", wire.MaxLabelRunes)
	h.rooms.Rooms = slices.Clone(h.rooms.Rooms)
	for i := range 3 {
		h.rooms.Rooms[i].Name, h.rooms.Rooms[i].Players = awkwardName(i, wire.MaxRoomRunes), 64
	}
	p, r := browse(t, h, Options{})
	r.failed(errors.New(strings.Repeat("a long cause, ", 13) + "and its remedy"))
	p.checkLayout("rooms", "<b>x</b>")
	p.click("Open a room")
	p.checkLayout("opening", "everyone has left.")
	p.click("Back")
	p.click("Quick match")
	p.checkLayout("matching", "as you wait.")
	p.click("Cancel")
	p.click("Standings")
	p.awaits("Oval")
	p.checkLayout("ratings", "You are 99999th, with 1234")
	p.click("Oval")
	p.awaits("You are 99999th, with 16:39.000")
	p.checkLayout("records", "GHOST 3.30 s")
	h.with(func() { h.board.Own = &wire.BoardRow{Name: "Me", TimeS: 999, Yours: true} })
	p.click("Ratings")
	p.click("Oval")
	p.awaits("Your 16:39.000 has no rank")
	p.checkLayout("records, with a flagged lap", "fair play checks")

	s := p.inHall(r)
	p.checkLayout("lobby", "2001")
	s.status.Lobby.Fixed = true
	p.checkLayout("a locked lobby", "LOCKED BY THE SERVER")
	s.startRace(p.options.Race.Course)
	p.wait(frameTime)
	s.endRace()
	for car := range s.frame.Entrants {
		s.status.Last.Ratings = append(s.status.Last.Ratings, wire.RatingChange{Car: car, Before: 1500, After: 1600})
	}
	p.checkLayout("results", "rises from 1500 to 1600")
	s.status.Last.Ratings, s.status.Last.Unkept = nil, true
	s.status.Races++
	p.checkLayout("results, not kept", "could not keep this result")
}
