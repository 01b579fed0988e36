package cups

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/ui/internal/cup"
	"ghostline/ui/internal/screens/connect"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

func open(t *testing.T, o uitest.Options) (*uitest.Player, *Screen) {
	t.Helper()
	p := uitest.New(t, o)
	s := New(&p.Window, p.Launcher)
	p.Show(s)
	p.Awaits("Grand Tour")
	return p, s
}

// endRound has a stand-in for the room end a round of the chosen cup, with the player at a place in the standings.
func endRound(p *uitest.Player, s *Screen, raced, place int) *uitest.Stub {
	stub := p.Crowd()
	room := &stub.Says.Lobby
	room.Solo, room.Players = true, room.Players[:1]
	p.Enter(stub, connect.Plan{Cup: s, RaceAtOnce: true})
	stub.StartRace(p.Launcher.Race.Course)
	p.Wait(uitest.FrameTime)
	stub.EndRace()
	room.Championship = &wire.Championship{Tracks: s.chosen.Tracks, Raced: raced, Standings: make([]wire.Standing, 8)}
	room.Championship.Standings[place-1] = wire.Standing{Player: room.You, Points: 50}
	p.Wait(2 * shell.IgnoreAfterRace)
	p.Click("Standings")
	return stub
}

func TestACupStartsWithItsCarTracksAndRivals(t *testing.T) {
	p, _ := open(t, uitest.Options{})
	p.Launcher.Race.Rain = 1
	p.Click("Apex Cup")
	p.Press(widget.Accept)
	p.Awaits("km/h")
	g := p.Game()
	if g.Race.Class != game.Formula || g.Race.Rain != 0 || len(g.Frame.Entrants) != 8 || g.Frame.Entrants[0].Name != cup.Rivals()[0].Name {
		t.Errorf("%+v race in %s, in rain of %v", g.Frame.Entrants, g.Race.Class.Name, g.Race.Rain)
	}
	p.Until("the calendar", func() bool { return g.Status.Lobby.Championship != nil })
	if got := g.Status.Lobby.Championship.Tracks; !slices.Equal(got, cup.All()[3].Tracks) {
		t.Errorf("the calendar is %v", got)
	}
	p.Press(widget.Back)
	p.Click("Back to the cup")
	p.Awaits("Start the cup")
	if p.Game() != nil {
		t.Error("the server still runs")
	}
}

func TestOnlyThePodiumOfAFinishedCupWinsATrophy(t *testing.T) {
	for _, c := range []struct {
		raced, place, want int
		autopilot          bool
	}{{3, 1, 1, false}, {3, 3, 3, false}, {3, 4, 0, false}, {2, 1, 0, false}, {3, 1, 0, true}} {
		home := t.TempDir()
		p, s := open(t, uitest.Options{Home: home, Autopilot: c.autopilot})
		p.Press(widget.Right)
		endRound(p, s, c.raced, c.place)
		p.Close()
		stored, err := cup.Store{Folder: home}.Load()
		if got := stored.Place(s.chosen, cup.Medium); err != nil || got != c.want || len(stored) > 1 {
			t.Errorf("%+v leaves %v: %v", c, stored, err)
		}
	}
}

func TestATrophyIsShownAtOnceAndInTheNextRun(t *testing.T) {
	o := uitest.Options{Home: t.TempDir()}
	p, s := open(t, o)
	endRound(p, s, len(s.chosen.Tracks), 1)
	p.Click("Trophies")
	p.Awaits("1 of 18 golds")
	p.Close()
	p, _ = open(t, o)
	p.Awaits("1 of 18 golds")
}

func TestACupGoesOnOrIsGivenUpBetweenRounds(t *testing.T) {
	p, s := open(t, uitest.Options{})
	stub := endRound(p, s, 1, 5)
	p.Click("The cup")
	p.CheckLayout("between rounds", "Round 2 of 3")
	stub.Requests = nil
	p.Click("Round 2 of 3")
	if len(stub.Requests) != 1 || !*stub.Requests[0].Ready {
		t.Errorf("the room was asked %s", stub.Asked())
	}
	p.Click("Give up the cup")
	if p.Game() != nil || !p.Sees("Start the cup") {
		t.Errorf("after giving up: %s", p.Text())
	}
}

func TestEveryCupFitsTheWindowUnderAProblem(t *testing.T) {
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, cup.FileName), []byte(`{"version": 2}`), 0o600); err != nil {
		t.Fatal(err)
	}
	p, s := open(t, uitest.Options{Home: home})
	p.Awaits("a newer Ghostline")
	for _, c := range s.cups {
		p.CheckLayout(c.Name, "Falcon")
		p.Press(widget.Down)
	}
}
