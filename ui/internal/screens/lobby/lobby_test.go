package lobby_test

import (
	"strings"
	"testing"
	"time"

	"ghostline/net/wire"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/screens/lobby"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

func TestAHeldKeyOutrunsASlowServerWithoutFloodingIt(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := p.Crowd()
	p.Wait(uitest.FrameTime)
	p.Click("Laps")
	for range 50 {
		p.Frame(device.State{Input: widget.Input{Pressed: widget.Right}})
	}
	p.Wait(play.SendEvery + uitest.FrameTime)
	if n := len(s.Requests); n > 10 || s.Requests[n-1].Choose.Laps != 53 {
		t.Errorf("fifty steps from 3 laps asked %s", s.Asked())
	}
	p.Wait(time.Second)
	if !p.Sees("Laps 3 ") {
		t.Errorf("the server never agreed, yet the lobby reads: %s", p.Text())
	}
}

func TestChoosingAGeneratedTrackTurnsDamageOff(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := p.Crowd()
	s.Says.Lobby.Choice.Damage = true
	p.Wait(uitest.FrameTime)
	p.Click("Track")
	p.Press(widget.Right)
	if asked := s.Asked(); !strings.Contains(asked, `"street-`) || strings.Contains(asked, "damage") {
		t.Error(asked)
	}
	s.Says.Lobby.Choice = wire.Choice{Track: "street-123456", Laps: 3, Driver: "scripted", Rounds: wire.MaxRounds}
	p.Wait(lobby.EchoWithin)
	p.CheckLayout("the leader's lobby", "123456")
	s.Says.Lobby.You++
	p.CheckLayout("a guest's lobby", "123456")
}

func TestAbandoningTakesTwoPresses(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := p.Crowd()
	s.Championship(1)
	p.Wait(uitest.FrameTime)
	p.Click("Abandon")
	if len(s.Requests) > 0 {
		t.Fatalf("one press asked %s", s.Asked())
	}
	p.Press(widget.Accept)
	if s.Asked() != `[{"abandon":true}]` {
		t.Errorf("two presses asked %s", s.Asked())
	}
}
