package ui

import (
	"math"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/uitest"
	"ghostline/ui/internal/widget"
)

func TestNoScreenClipsOrOverlapsItsText(t *testing.T) {
	p := newPlayer(t, Options{})
	check := p.CheckLayout
	check("menu", "Full screen")
	p.choose("Host a game")
	check("host", "let Ghostline through.")

	s := p.Crowd()
	check("lobby", "Start without them")
	s.Says.Lobby.StartsInS = 30
	check("lobby, counting", "Starts in 30 s")
	s.Says.Lobby.Players[0].Others[0] = wire.Profile{Name: uitest.LongName, Colour: 15}
	s.Says.Lobby.Choice.Rounds, s.Says.Lobby.Choice.Driver = wire.MaxRounds, "learned:smooth"
	check("lobby, two seats", "2 players")
	s.Says.Lobby.Solo = true
	check("solo setup, two seats", "Start the championship")
	s.Says.Lobby.Players[0].Others, s.Says.Lobby.Choice.Rounds = wire.Others{}, 0
	check("solo setup", "Start the race")

	s.StartRace(p.Launcher.Race.Course)
	s.Shows.Ghosts = []wire.Ghost{{Of: game.MaxCars - 1, Car: s.Shows.Cars[game.MaxCars-1], ErrorM: 12.34}}
	check("race", "ghost 12.3 m")
	s.Says.Moves++
	p.Wait(uitest.FrameTime)
	p.CheckLayout("a new host", "has taken over")
	for _, m := range p.Form.Marks {
		if strip := p.Form.Marks[len(p.Form.Marks)-2].Area; m.Area.Y > strip.Y+strip.H/2 && m.Area.Y < strip.Y+strip.H {
			t.Errorf("the news of a new host covers %+v", m)
		}
	}
	mine := &s.Shows.Confirmed.Cars[game.MaxCars-1]
	for mine.LapStartMS = 59_000; s.Shows.Race.LapsDone(mine) < game.MaxLaps-1; {
		mine.Gates++
	}
	check("final lap", "FINAL LAP")
	s.Shows.Cars[game.MaxCars-1].Heading += math.Pi
	s.Shows.Silence = 3 * time.Second
	check("wrong way", "WRONG WAY")
	s.Shows.Silence, s.Shows.Tick = 0, float64(game.Ticks(5000))
	for i := range s.Shows.Confirmed.Cars {
		car := &s.Shows.Confirmed.Cars[i]
		car.Gates, car.FinishMS, car.LastLapMS = 1e6, int32(5e6+i), 599999
	}
	check("finished", "64th PLACE")
	p.Wait(shell.IgnoreAfterRace)
	p.Press(widget.Back)
	check("pause", "Restart")
	s.EndRace()
	check("results, counting", "starts in 30 s")
	s.Says.Lobby.StartsInS = 0
	check("results", "98 laps done")
	s.Says.Last.Mine = []int{0, 1}
	s.Says.Races++
	check("results of two players", "2nd")
}

func TestNoChampionshipScreenClipsOrOverlapsItsText(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.Crowd()
	s.Championship(wire.MaxRounds - 1)
	p.CheckLayout("lobby", "Round 6 of 6")
	p.Click("Abandon")
	p.CheckLayout("lobby, abandoning", "Lose all points?")
	p.Click("Standings")
	p.CheckLayout("standings", "Downtown")
	s.Championship(wire.MaxRounds)
	p.CheckLayout("champion", "You are the champion!")
	s.Says.Lobby.You++
	p.CheckLayout("another champion", "is the champion!")
}
