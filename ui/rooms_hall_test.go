package ui

import (
	"testing"

	"ghostline/server"
	realhall "ghostline/server/hall"
	"ghostline/ui/internal/widget"
)

func TestARealHallsRoomsAreEnteredLeftAndOpened(t *testing.T) {
	race := server.DefaultSettings()
	h, err := realhall.Start("127.0.0.1:0", realhall.Config{
		Password: "secret", Opened: &realhall.Room{Settings: race},
		Rooms: []realhall.Room{{Name: "Front", Settings: race}, {Name: "Cellar", Settings: race, Leader: realhall.Powerless}},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer h.Close()
	options := Options{Start: Join, Addr: h.Addr().String(), Password: "secret"}
	options.Guest.Room = "cellar"
	p := newPlayer(t, options)
	defer p.close()
	if p.awaits("A ROOM ON"); !p.sees("Cellar") {
		t.Errorf("the room is not named in: %s", p.text())
	}
	p.awaits("LOCKED BY THE SERVER")

	p.click("Leave")
	p.awaits("2 rooms")
	p.click("Quick match")
	p.awaits("This server has no quick match")
	p.click("Open a room")
	p.write("Attic")
	p.press(widget.Accept)
	if p.awaits("A ROOM ON"); !p.sees("Attic") || p.sees("LOCKED") || p.line != nil {
		t.Errorf("with the foyer at %v, it reads: %s", p.line, p.text())
	}
}
