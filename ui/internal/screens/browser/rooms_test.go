package browser

import (
	"errors"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"ghostline/net/client"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/server/race"
	"ghostline/server/room"
	"ghostline/ui/internal/launch"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

func TestTheBrowserFindsOneRoomInAThousand(t *testing.T) {
	h := newFakeServer()
	p, _ := browse(t, h, uitest.Options{})
	p.Press(widget.End)
	if !p.Sees("room 999") || !p.Sees("1234") {
		t.Errorf("at the list's end: %s", p.Text())
	}
	p.Write("STREET 70")
	p.Awaits("1 of 1000 rooms")
	p.Press(widget.Accept, widget.Accept)
	p.awaitsJoin(h, wire.Ticket{Room: "room 705"})
	p.Write("!")
	p.Awaits("No room matches")
}

func TestTheSelectionStaysOnItsRoomAsTheListChanges(t *testing.T) {
	h := newFakeServer()
	p, _ := browse(t, h, uitest.Options{})
	p.Press(widget.PageDown, widget.Home, widget.Down, widget.Down, widget.Down)
	h.with(func() { h.rooms.Rooms = h.rooms.Rooms[2:] })
	p.Awaits("998 rooms")
	p.Press(widget.Accept)
	p.awaitsJoin(h, wire.Ticket{Room: "room 3"})
}

func TestAQuickMatchCanBeCancelledRefusedOrFound(t *testing.T) {
	h := newFakeServer()
	p, _ := browse(t, h, uitest.Options{})
	p.Click("Quick match")
	p.Awaits("3 players are waiting")
	p.Awaits("0:02")
	p.Press(widget.Back)
	p.Until("an empty queue", func() (empty bool) { h.with(func() { empty = h.queued == 0 }); return empty })

	p.Click("Quick match")
	h.with(func() { h.err = errors.New("the queue is full") })
	h.tickets <- wire.Ticket{}
	p.Awaits("The queue is full.")
	h.with(func() { h.err = nil })

	ticket := wire.Ticket{Addr: netip.MustParseAddrPort("192.0.2.2:7777"), Room: "match 1", Token: "signed"}
	p.Click("Quick match")
	h.tickets <- ticket
	p.awaitsJoin(h, ticket)
}

func TestARoomIsOpenedByItsName(t *testing.T) {
	h := newFakeServer()
	p, _ := browse(t, h, uitest.Options{})
	p.Click("Open a room")
	p.Write(" room 7")
	p.Awaits("A room has this name already")
	p.Write("b ")
	p.Press(widget.Accept)
	p.awaitsJoin(h, wire.Ticket{Room: "room 7b"})
	h.with(func() { h.rooms.CanOpen = false })
	p.Press(widget.Back)
	p.Until("no way to open one", func() bool { return !p.Sees("Open a room") })
}

func TestTheBrowserOutlastsALostServerAndAsksForANewPassword(t *testing.T) {
	h := newFakeServer()
	p, _ := browse(t, h, uitest.Options{})
	h.with(func() { h.err = transport.ErrNotListening })
	p.Awaits("stopped answering")
	h.with(func() { h.err = nil })
	p.Until("the list again", func() bool { return !p.Sees("stopped answering") && p.Sees("Racing") })
	h.with(func() { h.err = transport.ErrNeedPassword })
	p.Awaits("PASSWORD")
	h.with(func() { h.err = nil })
	p.Write("secret")
	p.Press(widget.Accept)
	p.Awaits("1000 rooms")
	if p.browser.conn.password != "secret" {
		t.Errorf("it calls %+v", p.browser.conn.endpoint)
	}
}

func goodbye(why reason.Reason) error {
	return transport.ReadGoodbye(why.Encode(transport.MaxReasonBytes))
}

func TestLeavingARoomOrBeingSentAwayLeadsToTheBrowser(t *testing.T) {
	p, r := browse(t, newFakeServer(), uitest.Options{})
	p.inRoom(r)
	p.Click("Leave")
	p.Awaits("1000 rooms")

	s := p.inRoom(r)
	s.Says.Phase, s.Says.Err = client.Closed, goodbye(reason.Kicked)
	p.Awaits("The lobby's leader has removed you from this game.")
	p.Wait(shell.IgnoreAfterRace)
	p.Click("Back to the rooms")
	p.Awaits("1000 rooms")
}

func TestAPlayerIsToldOfANewRoomOnAnotherServer(t *testing.T) {
	p, r := browse(t, newFakeServer(), uitest.Options{})
	s := p.inRoom(r)
	s.StartRace(p.Launcher.Race.Course)
	p.Wait(2 * uitest.FrameTime)
	s.Says.Phase, s.Says.Reopened, s.Says.Why = client.InLobby, 1, reason.ReopenedAfterLoss
	s.Says.Server = netip.MustParseAddrPort("192.0.2.2:7777")
	p.Awaits("NEXT RACE")
	if !p.Sees("The server was lost") || !p.Sees("does not count") || r.endpoint.addr != "192.0.2.2:7777" {
		t.Errorf("it browses %s, and reads: %s", r.endpoint.addr, p.Text())
	}
}

func TestTheLastResultsOutlastAServerThatShutsDown(t *testing.T) {
	p, r := browse(t, newFakeServer(), uitest.Options{})
	s := p.inRoom(r)
	s.StartRace(p.Launcher.Race.Course)
	p.Wait(2 * uitest.FrameTime)
	s.Says.Chat = append(s.Says.Chat, wire.ChatLine{From: wire.Profile{Name: "Joker"}, Text: reason.Draining.Error()})
	p.Wait(uitest.FrameTime)
	if strings.Count(p.Text(), "shutting down") != 1 || !p.Sees("Joker: The server") {
		t.Error("a player's chat passes for the server's word")
	}
	s.Says.Chat = append(s.Says.Chat, wire.ChatLine{Event: reason.Draining}, wire.ChatLine{Event: reason.PlayerLeft("Joker")})
	p.Awaits("shutting down after this race.")
	s.EndRace()
	s.Says.Last.Ratings = []wire.RatingChange{{Car: s.Shows.Mine[0], Before: 1500, After: 1488}}
	s.Says.Phase, s.Says.Err = client.Closed, goodbye(reason.ShuttingDown)
	p.Wait(2 * shell.IgnoreAfterRace)
	for _, words := range []string{"falls from 1500 to 1488", "−12", "has shut down"} {
		if !p.Sees(words) {
			t.Errorf("%q is missing from: %s", words, p.Text())
		}
	}
	p.Click("Ready for the next race")
	p.Awaits("Server closed")
}

func TestNoScreenOfAHallClipsOrOverlapsItsText(t *testing.T) {
	h := newFakeServer()
	h.rooms.Name = strings.Repeat("W", wire.MaxLabelRunes)
	h.rooms.Rooms = slices.Clone(h.rooms.Rooms)
	for i := range 3 {
		h.rooms.Rooms[i].Name, h.rooms.Rooms[i].Players = awkwardName(i, wire.MaxRoomRunes), 64
	}
	p, r := browse(t, h, uitest.Options{})
	r.Failed(errors.New(strings.Repeat("a long cause, ", 13) + "and its remedy"))
	p.CheckLayout("rooms", "<b>x</b>")
	p.Click("Open a room")
	p.CheckLayout("opening", "everyone has left.")
	p.Click("Back")
	p.Click("Quick match")
	p.CheckLayout("matching", "as you wait.")
	p.Click("Cancel")
	p.Click("Standings")
	p.Awaits("Oval")
	p.CheckLayout("ratings", "You are 99999th, with 1234")
	p.Click("Oval")
	p.Awaits("You are 99999th, with 16:39.000")
	p.CheckLayout("records", "GHOST 3.30 s")
	h.with(func() { h.board.Own = &wire.BoardRow{Name: "Me", TimeS: 999, Yours: true} })
	p.Click("Ratings")
	p.Click("Oval")
	p.Awaits("Your 16:39.000 has no rank")
	p.CheckLayout("records, with a flagged lap", "fair play checks")

	s := p.inRoom(r)
	p.CheckLayout("lobby", "2001")
	s.Says.Lobby.Fixed = true
	p.CheckLayout("a locked lobby", "LOCKED BY THE SERVER")
	s.StartRace(p.Launcher.Race.Course)
	p.Wait(uitest.FrameTime)
	s.EndRace()
	for car := range s.Shows.Entrants {
		s.Says.Last.Ratings = append(s.Says.Last.Ratings, wire.RatingChange{Car: car, Before: 1500, After: 1600})
	}
	p.CheckLayout("results", "rises from 1500 to 1600")
	s.Says.Last.Ratings, s.Says.Last.Unkept = nil, true
	s.Says.Races++
	p.CheckLayout("results, not kept", "could not keep this result")
}

func TestARealHallsRoomsAreEnteredLeftAndOpened(t *testing.T) {
	settings := race.DefaultSettings()
	h, err := server.Start("127.0.0.1:0", server.Config{
		Password: "secret", Opened: &room.Config{Settings: settings},
		Rooms: []room.Config{{Name: "Front", Settings: settings}, {Name: "Cellar", Settings: settings, Policy: room.Policy{Leader: room.Powerless}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	p := newPlayer(t, uitest.Options{})
	p.Show(p.Connector.Connect(p.browser.Plan(&p.Window, launch.Remote{Addr: h.Addr().String(), Password: "secret", Room: "cellar"})))
	defer p.Close()
	p.Awaits("A ROOM ON")
	if !p.Sees("Cellar") {
		t.Errorf("the room is not named in: %s", p.Text())
	}
	p.Awaits("LOCKED BY THE SERVER")

	p.Click("Leave")
	p.Awaits("2 rooms")
	p.Click("Quick match")
	p.Awaits("This server has no quick match")
	p.Click("Open a room")
	p.Write("Attic")
	p.Press(widget.Accept)
	p.Awaits("A ROOM ON")
	if !p.Sees("Attic") || p.Sees("LOCKED") || p.browser.conn != nil {
		t.Errorf("with a connection to %v, it reads: %s", p.browser.conn, p.Text())
	}
}
