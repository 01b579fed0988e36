package hud

import (
	"math"
	"testing"

	"ghostline/game"
	"ghostline/tracks"
	"ghostline/ui/internal/paint"
)

// lapAt drives a car round at an even speed, and calls back as each gate is passed.
func lapAt(race *game.Race, s *game.State, mps float64, each func(metres float64)) {
	car := &s.Cars[0]
	done, startS := race.LapsDone(car), float64(car.LapStartMS)/1000
	for race.LapsDone(car) == done {
		car.Along = race.GateAlong(car.Gates)
		car.Gates++
		metres := race.ProgressM(car) - float64(done)*race.Course.LengthM
		nowS := startS + metres/mps
		s.Tick = game.StartTick + game.Ticks(nowS)
		if race.LapsDone(car) > done {
			car.LastLapMS, car.LapStartMS = int32(MS(nowS-startS)), int32(MS(nowS))
			if car.BestLapMS == 0 || car.LastLapMS < car.BestLapMS {
				car.BestLapMS = car.LastLapMS
			}
		}
		each(metres)
	}
}

func TestADeltaIsAgainstTheBestLapAndNotTheLast(t *testing.T) {
	track, _ := tracks.Builtin(tracks.DefaultName)
	course, err := tracks.Compile(track)
	if err != nil {
		t.Fatal(err)
	}
	race := game.NewRace(course, 9)
	s := race.Grid(1)
	var timed, late laps
	bestMPS := 0.0
	for lap, mps := range []float64{20, 25, 22, 24, 30, 28} {
		lapAt(race, s, mps, func(metres float64) {
			if timed.observe(race, s); lap >= 2 {
				late.observe(race, s)
			}
			got, known := timed.liveMS(0)
			if race.LapsDone(&s.Cars[0]) > lap {
				got, known = timed.lastMS(0)
			} else if lap >= 2 {
				if _, known := late.liveMS(0); known != (lap == 5) {
					t.Fatalf("lap %d: someone who joined after the second lap has a delta: %t", lap+1, known)
				}
			}
			if want := 1000 * (metres/mps - metres/bestMPS); known != (lap > 0) || known && math.Abs(float64(got)-want) > 45 {
				t.Fatalf("lap %d at %.0f m: %d ms, known %t, want %.0f", lap+1, metres, got, known, want)
			}
		})
		bestMPS = max(bestMPS, mps)
	}
}

func TestADeltaHasASignAsWellAsAColour(t *testing.T) {
	for ms, want := range map[int]struct {
		words string
		ink   paint.Colour
	}{-1230: {"−1.23", paint.Accent}, 40: {"+0.04", paint.Danger}, -4: {"±0.00", paint.Bright}} {
		if words, ink := Delta(ms, 2); words != want.words || ink != want.ink {
			t.Errorf("%d ms reads %s in %x", ms, words, ink)
		}
	}
}
