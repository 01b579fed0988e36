package lobby_test

import (
	"testing"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/ui/internal/play"
	"ghostline/ui/internal/screens/lobby"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

func lastChoice(p *uitest.Player, s *uitest.Stub) (choice wire.Choice) {
	p.Wait(play.SendEvery + uitest.FrameTime)
	for _, r := range s.Requests {
		if r.Choose != nil {
			choice = *r.Choose
		}
	}
	s.Says.Lobby.Choice = choice
	return choice
}

func TestTheLeaderChoosesEveryOptionAndAGuestCanReadThem(t *testing.T) {
	for _, solo := range []bool{false, true} {
		p := uitest.New(t, uitest.Options{})
		s := p.Crowd()
		s.Says.Lobby.Solo = solo
		step := func(row string) {
			p.Click(row)
			p.Press(widget.Right)
			lastChoice(p, s)
		}
		p.Wait(uitest.FrameTime)
		step("Car")
		p.CheckLayout("a class's preview", game.Rally.Summary[:12])
		for _, about := range []string{"drops out", "best lap wins", "every place"} {
			step("Mode")
			p.CheckLayout("a mode's description", about)
		}
		p.Click("More options")
		for _, row := range []string{"Damage", "Direction", "Weather", "Time", "Handicap"} {
			step(row)
		}
		want := game.Options{Car: "rally", Mode: game.Teams, Damage: true, Reverse: true, Rain: 0.3, TimeOfDay: game.Dawn, Handicap: true}
		if got := lastChoice(p, s).Options; got != want {
			t.Errorf("the leader chose %+v", got)
		}
		p.CheckLayout("the options", "sets no records")
		s.Says.Lobby.You++
		s.Requests = nil
		p.Wait(lobby.EchoWithin)
		if step("Weather"); len(s.Requests) > 0 {
			t.Errorf("a guest asked %s", s.Asked())
		}
	}
}

func TestARallyStageStartsOnTheRallyCarAndGivesTheOtherBack(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := p.Crowd()
	s.Says.Lobby.Choice.Car = "muscle"
	p.Wait(uitest.FrameTime)
	p.Click("Track")
	p.Press(widget.Left)
	if c := lastChoice(p, s); c.Car != "rally" {
		t.Errorf("%s is raced in %s", c.Track, c.Car)
	}
	p.Press(widget.Left)
	if c := lastChoice(p, s); c.Car != "muscle" {
		t.Errorf("%s is raced in %s", c.Track, c.Car)
	}
}
