package client

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"ghostline/game"
	"ghostline/net/wire"
	"ghostline/tracks"
)

// guessErrors stops the snapshots for a while, and adds up how far out the client is about the rivals that count, and
// how far out it would be if they held their inputs.
func (b *bench) guessErrors(silence time.Duration, counts func(*game.Car) bool) (guessedM, heldM float64) {
	from := b.race.confirmed.Clone()
	held := from.Clone()
	b.run(silence, nil)
	guessed := b.race.cars.now.Clone()
	for b.truth.Tick < guessed.Tick {
		b.step()
	}
	for controls := make([]game.Control, len(held.Cars)); held.Tick < guessed.Tick; b.race.Step(held, controls) {
		for car := range controls {
			controls[car] = held.Cars[car].Hold()
		}
	}
	for car := 1; car < len(held.Cars); car++ {
		if counts(&from.Cars[car]) {
			guessedM += guessed.Cars[car].Pos.Dist(b.truth.Cars[car].Pos)
			heldM += held.Cars[car].Pos.Dist(b.truth.Cars[car].Pos)
		}
	}
	return guessedM, heldM
}

func TestTheGuessAtRivalsBeatsHoldingTheirInputs(t *testing.T) {
	sliding := func(c *game.Car) bool { return math.Abs(c.Slip()) > 15*math.Pi/180 }
	for _, c := range []struct {
		track  string
		class  *game.Class
		counts func(*game.Car) bool
	}{
		{tracks.DefaultName, game.Classic, func(*game.Car) bool { return true }},
		{"quarry", game.Rally, sliding},
	} {
		b := newBenchIn(t, 6, c.track, c.class).racing(10 * time.Second)
		due := func() bool {
			return slices.ContainsFunc(b.race.confirmed.Cars[1:], func(car game.Car) bool { return c.counts(&car) })
		}
		var guessedM, heldM float64
		for range 8 {
			for waited := 0; !due() && waited < 600; waited++ {
				b.run(100*time.Millisecond, b.tellTruth)
			}
			guessed, held := b.guessErrors(1500*time.Millisecond, c.counts)
			guessedM += guessed
			heldM += held
			b.run(2*time.Second, b.tellTruth)
		}
		if t.Logf("%s: the guesses are %.1f m out in all, and held inputs %.1f m", c.class.Name, guessedM, heldM); guessedM >= heldM*2/3 {
			t.Error("that is too little better")
		}
	}
}

func TestOnlyAClientThatIsDrawnWatchesItsRivals(t *testing.T) {
	for _, headless := range []bool{false, true} {
		b := newBench(t, 3)
		b.headless = headless
		b.racing(3 * time.Second)
		learned := slices.ContainsFunc(b.race.guesser.rivals, func(v rival) bool { return v.history != nil && v.history.Memory != nil })
		if learned == headless {
			t.Errorf("headless %t: it has learned of a rival: %t", headless, learned)
		}
	}
}

// BenchmarkFrameAmongFifteenRivals gives a client's work for a frame at 60 Hz, by the age of the snapshots, each of
// which holds every car. The server's step is included.
func BenchmarkFrameAmongFifteenRivals(tb *testing.B) {
	for _, age := range []game.Tick{0, 6, 20, 50} {
		tb.Run(fmt.Sprint(time.Duration(age)*game.TickDuration), func(tb *testing.B) {
			b := newBench(tb, 16).racing(0)
			var inFlight []*wire.Snapshot
			tell := func() {
				inFlight = append(inFlight, b.snapshot())
				if m := inFlight[0]; b.truth.Tick-m.Tick >= age {
					m.Echo = wire.Echo{}
					b.deliver(m)
					inFlight = inFlight[1:]
				}
			}
			for tb.Loop() {
				b.run(frameTime, tell)
			}
		})
	}
}
