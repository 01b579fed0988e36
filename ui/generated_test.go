package ui

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/tracks/named"
	"ghostline/ui/internal/render"
	"ghostline/ui/internal/trial"
	"ghostline/ui/internal/widget"
)

func TestTheMenuOpensAStageWhoseNumberCanBeSteppedAndTyped(t *testing.T) {
	p := newPlayer(t, Options{})
	p.wait(frameTime)
	p.click("Rally stage")
	p.awaits("Start the race")
	chosen := func() string { return p.party.status.Lobby.Choice.Track }
	if kind, _, _ := named.Split(chosen()); kind != named.Rally || p.sees("Laps") || p.sees("Damage") {
		t.Fatalf("%s: %s", chosen(), p.text())
	}
	p.click("Number")
	p.write("41")
	p.press(widget.Accept, widget.Right)
	p.until("stage 42", func() bool { return chosen() == "rally-42" })
	p.checkLayout("a stage's setup", "Each number is another")
	p.press(widget.Up, widget.Left)
	p.until("circuit 42", func() bool { return chosen() == "street-42" && p.sees("Laps") })
}

func TestChoosingAGeneratedTrackTurnsDamageOff(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.crowd()
	s.status.Lobby.Choice.Damage = true
	p.wait(frameTime)
	p.click("Track")
	p.press(widget.Right)
	if asked := s.asked(); !strings.Contains(asked, `"street-`) || strings.Contains(asked, "damage") {
		t.Error(asked)
	}
	s.status.Lobby.Choice = wire.Choice{Track: "street-123456", Laps: 3, Driver: "scripted", Rounds: wire.MaxRounds}
	p.wait(echoWithin)
	p.checkLayout("the leader's lobby", "123456")
	s.status.Lobby.You++
	p.checkLayout("a guest's lobby", "123456")
}

func TestANumberStopsAtBothEnds(t *testing.T) {
	if stepNumber(0, -1) != 0 || stepNumber(math.MaxUint64, 1) != math.MaxUint64 || stepNumber(5, -1) != 4 || stepNumber(5, 0) != 5 {
		t.Error("it has wrapped round, or stepped wrongly")
	}
}

func TestTheCatalogueKeepsFewGeneratedTracks(t *testing.T) {
	c := catalogue{}
	for number := range uint64(mostGenerated + 2) {
		if c.find(named.Rally.Name(number)) == nil || len(c) > mostGenerated {
			t.Fatalf("at %d it holds %d", number, len(c))
		}
	}
}

func TestAStageShowsItsSplitsAndLeadsOnToTheNext(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.crowd()
	course, err := namedCourse("rally-7")
	if err != nil {
		t.Fatal(err)
	}
	p.scenery = func(*tracks.Course) *render.World { return defaultWorld() }
	s.status.Lobby.Choice.Track = "rally-7"
	s.startRace(course)
	s.frame.Splits = make([]game.Splits, game.MaxCars)
	s.frame.Splits[0][0], s.frame.Splits[game.MaxCars-1][0] = 46_655, 59_000
	p.checkLayout("a split", "Split 1   0:59.000 +12.345")
	s.frame.Mine = []int{game.MaxCars - 1, 0}
	s.frame.Race = game.NewRace(course, 1)
	p.checkLayout("a split screen", "−12.3")

	s.endRace()
	result := s.status.Last.Result
	for i := range result.Cars {
		car := &result.Cars[i]
		car.Laps, car.RaceTimeS, car.SplitsS = 0, 190+float64(i), [2]float64{40 + float64(i), 150.5}
	}
	s.status.Last.Mine = []int{0}
	p.checkLayout("a stage's results", "40.000 1:50 39.500")
	p.wait(afterRaceDeaf + time.Second)
	p.click("Next stage")
	if asked := s.asked(); !strings.Contains(asked, `"rally-8"`) || !strings.HasSuffix(asked, `{"ready":true}]`) {
		t.Error(asked)
	}
}

func TestATimeTrialKeepsRecordsForEachNumber(t *testing.T) {
	home := t.TempDir()
	second, err := generatedVenue(named.Rally, 2)
	if err != nil {
		t.Fatal(err)
	}
	lap := &trial.Lap{Name: defaultName, Splits: trial.Splits{40_000, 41_000, 42_345}, Set: time.Now()}
	if err := trial.NewStore(home, func(error) {}).Save(second.key, lap); err != nil {
		t.Fatal(err)
	}
	p := newPlayer(t, Options{Home: home})
	p.show(newTrials(p.app))
	p.awaits("Rally stage")
	p.click("Rally stage")
	p.checkLayout("stage 1", "None yet")
	p.press(widget.Right)
	p.awaits("2:03.345")
	p.checkLayout("stage 2", fmt.Sprintf("%.2f km", second.course.LengthM/1000))
}
