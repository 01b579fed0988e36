package results_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/tracks"
	"ghostline/ui/internal/catalogue"
	"ghostline/ui/internal/device"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/scene"
	"ghostline/ui/internal/screens/results"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

func TestKeysFromTheRaceDoNotWorkTheResults(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := p.InRace()
	hold := func(pressed widget.Keys) {
		p.Frame(device.State{Input: widget.Input{Pressed: pressed, Held: widget.Up | widget.Accept}})
	}
	hold(widget.Up | widget.Accept)
	s.EndRace()
	hold(0)
	hold(widget.Left | widget.Accept)
	for range 3 * time.Second / uitest.FrameTime {
		hold(0)
	}
	if p.Form.Focused() != "race again" || len(s.Requests) > 0 {
		t.Fatalf("the focus is on %q, and the server was asked %s", p.Form.Focused(), s.Asked())
	}
	p.Press(widget.Accept)
	if s.Asked() != `[{"ready":true}]` {
		t.Errorf("a fresh Enter asked %s", s.Asked())
	}
}

func TestLongResultsOpenAtThePlayersRowAndScrollToTheWinner(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	p.InRace().EndRace()
	p.Wait(shell.IgnoreAfterRace + 2*uitest.FrameTime)
	if !p.Sees("64 ") || p.Sees("+12.0") {
		t.Fatalf("the screen reads: %s", p.Text())
	}
	p.Form.Focus("results")
	for range game.MaxCars - results.MostRows {
		p.Press(widget.Up)
	}
	if p.Sees("64 ") || !p.Sees("+12.0") {
		t.Errorf("the screen reads: %s", p.Text())
	}
}

func TestAStageShowsItsSplitsAndLeadsOnToTheNext(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := p.Crowd()
	course, err := catalogue.Course("rally-7")
	if err != nil {
		t.Fatal(err)
	}
	p.Connector.Scenery = func(*tracks.Course, art.Weather) *scene.World { return uitest.DefaultWorld() }
	s.Says.Lobby.Choice.Track = "rally-7"
	s.StartRace(course)
	s.Shows.Splits = make([]game.Splits, game.MaxCars)
	s.Shows.Splits[0][0], s.Shows.Splits[game.MaxCars-1][0] = 46_655, 59_000
	p.CheckLayout("a split", "Split 1   0:59.000 +12.345")
	s.Shows.Mine = []int{game.MaxCars - 1, 0}
	s.Shows.Race = game.NewRace(course, 1)
	p.CheckLayout("a split screen", "−12.3")

	s.EndRace()
	result := s.Says.Last.Result
	for i := range result.Cars {
		car := &result.Cars[i]
		car.Laps, car.RaceTimeS, car.SplitsS = 0, 190+float64(i), [2]float64{40 + float64(i), 150.5}
	}
	s.Says.Last.Mine = []int{0}
	p.CheckLayout("a stage's results", "40.000 1:50 39.500")
	p.Wait(shell.IgnoreAfterRace + time.Second)
	p.Click("Next stage")
	if asked := s.Asked(); !strings.Contains(asked, `"rally-8"`) || !strings.HasSuffix(asked, `{"ready":true}]`) {
		t.Error(asked)
	}
}

func TestARoundLeadsThroughTheStandingsToTheNext(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := p.InRace()
	s.Championship(1)
	s.EndRace()
	p.Wait(shell.IgnoreAfterRace + 2*uitest.FrameTime)
	p.Press(widget.Accept)
	if !p.Sees("ROUND 2 OF 6 Speedway") || !p.Sees("+26 156") {
		t.Fatalf("the screen reads: %s", p.Text())
	}
	p.Press(widget.Accept)
	if s.Asked() != `[{"ready":true}]` {
		t.Errorf("asked %s", s.Asked())
	}
}

func TestConfettiIsForThePodiumAndNotForReducedMotion(t *testing.T) {
	moves := func(car int, reduced bool) bool {
		p := uitest.New(t, uitest.Options{})
		s := p.InRace()
		s.Shows.Mine, p.Settings.ReducedMotion = []int{car}, reduced
		s.EndRace()
		p.Wait(2 * time.Second)
		before := slices.Clone(p.Form.Marks)
		p.Wait(uitest.FrameTime)
		return !slices.Equal(before, p.Form.Marks)
	}
	if third, fourth, reduced := moves(2, false), moves(3, false), moves(0, true); !third || fourth || reduced {
		t.Errorf("confetti for third: %t, for fourth: %t, with reduced motion: %t", third, fourth, reduced)
	}
}

func TestResultsSayThatARaceOrItsReplayWasCutShort(t *testing.T) {
	p := uitest.New(t, uitest.Options{})
	s := p.InRace()
	s.EndRace()
	s.Says.Last.Result.CutShort, s.Says.Last.Result.ReplayEndsS = game.Abandoned, 12_345
	p.Wait(shell.IgnoreAfterRace + 2*uitest.FrameTime)
	p.CheckLayout("an abandoned race", "The race was abandoned: its players left or stopped driving.")
	p.CheckLayout("a truncated replay", "the replay holds only the first 12345 s.")
}
