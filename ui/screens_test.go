package ui

import (
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/net/client"
	"ghostline/net/transport"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/widget"
)

func (p *player) inRace() *stub {
	s := p.crowd()
	s.startRace(p.options.Race.Course)
	p.wait(frameTime)
	return s
}

func TestKeysFromTheRaceDoNotWorkTheResults(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.inRace()
	hold := func(pressed widget.Keys) {
		p.frame(device.State{Input: widget.Input{Pressed: pressed, Held: widget.Up | widget.Accept}})
	}
	hold(widget.Up | widget.Accept)
	s.endRace()
	hold(0)
	hold(widget.Left | widget.Accept)
	for range 3 * time.Second / frameTime {
		hold(0)
	}
	if p.form.Focused() != "Race again" || len(s.requests) > 0 {
		t.Fatalf("the focus is on %q, and the server was asked %s", p.form.Focused(), s.asked())
	}
	if p.press(widget.Accept); s.asked() != `[{"ready":true}]` {
		t.Errorf("a fresh Enter asked %s", s.asked())
	}
}

func TestLapsRankAndFinishComeFromTheServerAlone(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.inRace()
	predicted := &s.frame.Cars[s.frame.Mine[0]]
	predicted.Gates, predicted.FinishMS = 1e6, 59_000
	if p.wait(frameTime); !p.sees("POSITION 64 /64 LAP 1 /99") || p.sees("WINNER") {
		t.Errorf("a predicted win shows as: %s", p.text())
	}
	s.frame.Confirmed.Cars[s.frame.Mine[0]] = *predicted
	if p.wait(frameTime); !p.sees("POSITION 1 /64 LAP 99 /99") || !p.sees("WINNER") || !p.sees("ends in 92 s") {
		t.Errorf("a confirmed win shows as: %s", p.text())
	}
}

func TestARivalsGhostLeavesNoMark(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.inRace()
	before := slices.Clone(p.form.Marks)
	for i := range game.MaxCars - 1 {
		s.frame.Cars[i].Ghosted, s.frame.Confirmed.Cars[i].Ghosted = true, true
	}
	if p.wait(frameTime); !slices.Equal(before, p.form.Marks) {
		t.Errorf("the display changed to: %s", p.text())
	}
}

func TestANetworkRaceIsNotPausedAndSaysSo(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.inRace()
	p.press(widget.Back)
	p.frame(device.State{Driving: device.Brake})
	if input, _ := p.drivers[0].Drive(nil); input != (game.Input{}) {
		t.Errorf("working the menu drove the car: %+v", input)
	}
	if !p.sees("The race goes on") || len(s.requests) > 0 {
		t.Errorf("asked %s, and shows: %s", s.asked(), p.text())
	}
	s.status.Lobby.Leader++
	if p.wait(frameTime); p.sees("Abort") {
		t.Error("a guest is offered the leader's abort")
	}
}

func TestAWatcherSwitchesCar(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.crowd()
	s.startRace(p.options.Race.Course)
	s.frame.Mine, s.frame.Entrants[1].Name = nil, "Second"
	p.wait(frameTime)
	if p.press(widget.Right); !p.sees("Watching Second") {
		t.Errorf("the screen reads: %s", p.text())
	}
}

func TestAHeldKeyOutrunsASlowServerWithoutFloodingIt(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.crowd()
	p.wait(frameTime)
	p.click("Laps")
	for range 50 {
		p.frame(device.State{Input: widget.Input{Pressed: widget.Right}})
	}
	p.wait(sendEvery + frameTime)
	if n := len(s.requests); n > 10 || s.requests[n-1].Choose.Laps != 53 {
		t.Errorf("fifty steps from 3 laps asked %s", s.asked())
	}
	if p.wait(time.Second); !p.sees("Laps 3 ") {
		t.Errorf("the server never agreed, yet the lobby reads: %s", p.text())
	}
}

func TestTheNetworkIsAskedOnlyWhileJoinIsOpen(t *testing.T) {
	p, l := newPlayer(t, Options{}), &lan{}
	if p.openJoining(l); l.open.Load() != 1 {
		t.Fatalf("%d browsers are open on the join screen", l.open.Load())
	}
	p.press(widget.Back)
	if <-p.idle; l.open.Load() != 0 {
		t.Errorf("%d browsers are open on the menu", l.open.Load())
	}
}

func TestALostConnectionSaysWhy(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.inRace()
	s.status.Phase, s.status.Err = client.Closed, transport.ErrTimedOut
	if p.wait(frameTime); !p.sees("timed out") || p.party != nil {
		t.Errorf("the screen reads: %s", p.text())
	}
}

func TestABadPortIsExplained(t *testing.T) {
	p := newPlayer(t, Options{})
	p.show(newHosting(p.app))
	p.wait(frameTime)
	p.click("7777")
	p.write("70000")
	if p.press(widget.Accept); !p.sees("1 to 65535") {
		t.Errorf("the screen reads: %s", p.text())
	}
}

func TestTheNameIsRememberedAndDamageIsShown(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "settings.json"), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Run("first evening", func(t *testing.T) {
		p := newPlayer(t, Options{Home: folder})
		p.awaits("was damaged")
		p.click(defaultName)
		p.write("Zoë 山田")
	})
	t.Run("a name for one run", func(t *testing.T) {
		p := newPlayer(t, Options{Home: folder, Name: "Visitor"})
		p.awaits("Visitor")
		p.settings.Colour++
	})
	p := newPlayer(t, Options{Home: folder})
	if p.wait(frameTime); !p.sees("Zoë 山田") || p.sees("damaged") {
		t.Errorf("the next evening's menu reads: %s", p.text())
	}
}

func TestAHostIsToldWhatFriendsShouldType(t *testing.T) {
	local := func() []netip.Addr {
		return []netip.Addr{netip.MustParseAddr("192.0.2.1"), netip.MustParseAddr("fd00::1")}
	}
	for listening, want := range map[string]string{
		"[::]:7777":      "127.0.0.1:7777 192.0.2.1 [fd00::1]:7777",
		"0.0.0.0:9000":   "127.0.0.1:9000 192.0.2.1:9000 [fd00::1]:9000",
		"192.0.2.9:7777": "192.0.2.9:7777 192.0.2.9",
	} {
		own, others := ownAddresses(netip.MustParseAddrPort(listening), local)
		if got := own + " " + strings.Join(others, " "); got != want {
			t.Errorf("listening on %s gives %s, want %s", listening, got, want)
		}
	}
}

func TestStatsFindTheSlowFrames(t *testing.T) {
	var m meter
	if m.frame(0); m.stats() != (Stats{Frames: 1}) {
		t.Errorf("one frame gives %+v", m.stats())
	}
	for i := range 200 {
		m.frame(m.last + []time.Duration{900, 80, 40, 10}[min(i, 3)]*time.Millisecond)
	}
	if got, want := m.stats(), (Stats{Frames: 201, FPS: 66.9, FrameMSP99: 40}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
