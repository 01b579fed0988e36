package ui

import (
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/ui/internal/widget"
)

// championship puts the lobby so many rounds into the longest championship, with more drivers than a grid holds.
func (s *stub) championship(raced int) {
	c := &wire.Championship{Raced: raced}
	for _, track := range tracks.Builtins()[:wire.MaxRounds] {
		c.Tracks = append(c.Tracks, track.Name)
	}
	for i, player := range s.status.Lobby.Players[:game.MaxCars+2] {
		c.Standings = append(c.Standings, wire.Standing{
			Profile: player.Profile, Player: player.ID, Points: 156 - i, Gained: 26, Places: slices.Repeat([]int{game.MaxCars}, raced),
		})
	}
	s.status.Lobby.Championship = c
}

func TestARoundLeadsThroughTheStandingsToTheNext(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.inRace()
	s.championship(1)
	s.endRace()
	p.wait(afterRaceDeaf + 2*frameTime)
	if p.press(widget.Accept); !p.sees("ROUND 2 OF 6 Speedway") || !p.sees("+26 156") {
		t.Fatalf("the screen reads: %s", p.text())
	}
	if p.press(widget.Accept); s.asked() != `[{"ready":true}]` {
		t.Errorf("asked %s", s.asked())
	}
}

func TestAbandoningTakesTwoPresses(t *testing.T) {
	p := newPlayer(t, Options{})
	s := p.crowd()
	s.championship(1)
	p.wait(frameTime)
	if p.click("Abandon"); len(s.requests) > 0 {
		t.Fatalf("one press asked %s", s.asked())
	}
	if p.press(widget.Accept); s.asked() != `[{"abandon":true}]` {
		t.Errorf("two presses asked %s", s.asked())
	}
}

func TestConfettiIsForThePodiumAndNotForReducedMotion(t *testing.T) {
	moves := func(car int, reduced bool) bool {
		p := newPlayer(t, Options{})
		s := p.inRace()
		s.frame.Mine, p.settings.ReducedMotion = []int{car}, reduced
		s.endRace()
		p.wait(2 * time.Second)
		before := slices.Clone(p.form.Marks)
		p.wait(frameTime)
		return !slices.Equal(before, p.form.Marks)
	}
	if third, fourth, reduced := moves(2, false), moves(3, false), moves(0, true); !third || fourth || reduced {
		t.Errorf("confetti for third: %t, for fourth: %t, with reduced motion: %t", third, fourth, reduced)
	}
}

func TestSplitScreenSeatsANamedSecondPlayer(t *testing.T) {
	p := newPlayer(t, Options{Name: "Ada"})
	p.show(newSplitScreen(p.app))
	p.awaits("P2’s car")
	p.click("Player 2’s name")
	p.write("Zoë")
	p.press(widget.Accept, widget.Accept)
	p.until("the race", func() bool { return p.party.race != nil })
	frame := &p.party.frame
	if first, second := frame.Entrants[frame.Mine[0]], frame.Entrants[frame.Mine[1]]; first.Name != "Ada" || second.Name != "Zoë" || first.Colour == second.Colour {
		t.Errorf("the players are %+v and %+v", first, second)
	}
}
