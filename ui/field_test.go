package ui

import (
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/ui/internal/widget"
)

// watchedStub notes the cars that a session is told to watch.
type watchedStub struct {
	*stub
	cars []int
}

func (s *watchedStub) Watch(car int) { s.cars = append(s.cars, car) }

func TestTheSessionIsToldOnceOfEachCarThatASpectatorFollows(t *testing.T) {
	p := newPlayer(t, Options{})
	s := &watchedStub{stub: p.crowd()}
	p.party.session = s
	s.startRace(p.options.Race.Course)
	s.frame.Mine = nil
	p.wait(afterRaceDeaf)
	p.press(widget.Left)
	if p.wait(afterRaceDeaf); !slices.Equal(s.cars, []int{0, game.MaxCars - 1}) {
		t.Errorf("told of %v", s.cars)
	}
}

func TestLongResultsOpenAtThePlayersRowAndScrollToTheWinner(t *testing.T) {
	p := newPlayer(t, Options{})
	p.inRace().endRace()
	if p.wait(afterRaceDeaf + 2*frameTime); !p.sees("64 ") || p.sees("+12.0") {
		t.Fatalf("the screen reads: %s", p.text())
	}
	p.form.Focus("results")
	for range game.MaxCars - mostRows {
		p.press(widget.Up)
	}
	if p.sees("64 ") || !p.sees("+12.0") {
		t.Errorf("the screen reads: %s", p.text())
	}
}
