package race

import (
	"math/rand/v2"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
)

// A tight pack loses inputs at random, some of them rescues. Whatever the rewind keeps must leave all others as they
// were, and be what stepping the whole field gives.
func TestARewindNeverMovesAnotherCar(t *testing.T) {
	const cars = 8
	settings, dice := DefaultSettings(), rand.New(rand.NewPCG(1, 2))
	settings.Laps, settings.Bots, settings.Ghosts.Predictor = 1, 0, "follow-road"
	s, err := New(settings, Options{Players: make([]game.Entrant, cars), Rewind: true, Record: true})
	if err != nil {
		t.Fatal(err)
	}
	var drivers [cars]driver.Driver
	var buffers [cars]inputBuffer
	var darkUntil [cars]game.Tick
	for car := range cars {
		drivers[car], _ = driver.New("scripted:hard", driver.Seat{Race: s.Race, Car: car})
	}
	for !s.Over() {
		tick := s.State.Tick + 1
		for car := range cars {
			if dice.IntN(20) == 0 {
				darkUntil[car] = tick + game.Tick(dice.IntN(22))
			}
			if tick >= darkUntil[car] {
				want := s.State.Clone()
				s.fill(car, buffers[car].at)
				if want.Cars[car] = s.State.Cars[car]; !want.Equal(s.State) {
					t.Fatalf("tick %d: a rewind of car %d moved another", tick, car)
				}
			}
			input, _ := drivers[car].Drive(s.State)
			input.Rescue = dice.IntN(3000) == 0
			buffers[car][tick%bufferTicks].tick, buffers[car][tick%bufferTicks].input = tick, input
			s.Feeds[car].Input, s.Feeds[car].Arrived = input, tick >= darkUntil[car]
		}
		if err := s.Step(); err != nil {
			t.Fatal(err)
		}
	}
	report, fates := s.Report(), map[Fate]int{}
	for _, gap := range report.Gaps {
		fates[gap.Fate]++
	}
	if verified, err := report.Replay.Verify(); err != nil || verified.StateHash != report.Result.StateHash || len(fates) != 3 {
		t.Errorf("%v, with gaps of these fates: %v", err, fates)
	}
}
