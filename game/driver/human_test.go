package driver

import (
	"math"
	"testing"

	"ghostline/game"
	"ghostline/tracks"
)

func soloRace(course *tracks.Course, person Human, seed uint64) *testRace {
	h := newRace(course, 1, 0, "")
	h.drivers[0] = NewHuman(person, Seat{Race: h.Race, Seed: seed})
	return h
}

func TestKeysGiveEndValuesInPressesOfAtLeast60ms(t *testing.T) {
	course := defaultCourse()
	for seed := range uint64(8) {
		person := RandomHuman(seed)
		person.Keys = true
		h := soloRace(course, person, seed)
		var was [3]float64
		var since [3]game.Tick
		presses := 0
		for h.step(); !h.Over(h.state); h.step() {
			steer, throttle, brake := h.controls[0].Axes()
			for i, value := range [...]float64{steer, throttle, brake} {
				if value == was[i] {
					continue
				}
				if held := (h.state.Tick - since[i]).Seconds(); held < 0.06 || value != math.Round(value) {
					t.Fatalf("seed %d: control %d went to %v after %v s", seed, i, value, held)
				}
				was[i], since[i] = value, h.state.Tick
				if i == 0 && value != 0 {
					presses++
				}
			}
		}
		if rate := float64(presses) / h.state.Tick.Seconds(); rate < 0.5 || rate > 4 {
			t.Errorf("seed %d: %.1f steering presses a second", seed, rate)
		}
	}
}

func TestPeopleAreHardToPredictFromTheirLastInput(t *testing.T) {
	const window = 30 // ticks
	course := defaultCourse()
	for _, keys := range []bool{true, false} {
		var errors []float64
		for seed := range uint64(20) {
			person := RandomHuman(seed)
			person.Keys = keys
			for h := soloRace(course, person, seed).run(5); !h.Over(h.state); {
				guess, hold := h.state.Clone(), []game.Control{h.state.Cars[0].Hold()}
				for range window {
					h.step()
					h.Step(guess, hold)
					errors = append(errors, guess.Cars[0].Pos.Dist(h.state.Cars[0].Pos))
				}
			}
		}
		mean, _ := meanAndSpread(errors)
		t.Logf("keys %v: holding the last input errs by %.3f m, as a mean over 0.6 s", keys, mean)
		if mean < 0.12 {
			t.Errorf("keys %v: the error is only %.3f m", keys, mean)
		}
	}
}

func TestPeopleDifferMoreFromEachOtherThanFromThemselves(t *testing.T) {
	course := defaultCourse()
	var means, spreads []float64
	for person := range uint64(16) {
		var times []float64
		for seed := range uint64(3) {
			times = append(times, float64(soloRace(course, RandomHuman(person), seed).finish().state.Cars[0].FinishMS)/1000)
		}
		mean, spread := meanAndSpread(times)
		means, spreads = append(means, mean), append(spreads, spread)
	}
	_, between := meanAndSpread(means)
	within, _ := meanAndSpread(spreads)
	t.Logf("lap times vary by %.2f s between people, and %.2f s within one", between, within)
	if within == 0 || between < 3*within {
		t.Error("people are not distinct")
	}
}

func TestEvenTheWorstPersonFinishes(t *testing.T) {
	var worst Human
	for _, habit := range worst.habits() {
		*habit.value = habit.sloppy
	}
	reckless := worst
	reckless.Pace, reckless.TopMPS, reckless.EarlyS, reckless.Keys = 9, math.Inf(1), math.NaN(), true
	for _, track := range tracks.Builtins() {
		for _, person := range []Human{worst, reckless, {}} {
			if c := soloRace(ok(tracks.Compile(track)), person, 1).run(100).state.Cars[0]; !c.Finished() {
				t.Errorf("%s: %+v did not finish", track.Name, person)
			}
		}
	}
}
