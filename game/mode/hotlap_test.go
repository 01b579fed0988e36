package mode

import (
	"math"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/tracks"
)

var flatOut = game.Control{Input: game.NewInput(0, 1, 0)}

func hotLapRace(course *tracks.Course, minutes int) *game.Race {
	return must(NewRace(course, 3, game.Options{Mode: game.HotLap, Minutes: minutes}))
}

func runUntil(r *game.Race, s *game.State, done func() bool, controls ...game.Control) {
	for !done() && !r.Over(s) {
		r.Step(s, controls)
	}
}

func TestCarsPassThroughEachOtherAndRunAgainUntilTheFlag(t *testing.T) {
	r := hotLapRace(road(), 2)
	s := r.Grid(2)
	runUntil(r, s, func() bool { return false }, flatOut, flatOut)
	result := r.Result(s, people(2))
	a, b := result.Cars[0], result.Cars[1]
	// The third run is under way at the flag, and ends at the time of the best.
	if s.Cars[0].CarHits > 0 || a.BestLapS != b.BestLapS || a.Car != 0 || !a.Finished || a.RaceTimeS != a.BestLapS ||
		result.SimS < 3*a.BestLapS || result.SimS > 3*a.BestLapS+5 || result.CutShort != "" {
		t.Errorf("got %+v", result)
	}
}

func TestALapIsTimedFromTheLineWheneverItBegins(t *testing.T) {
	r := hotLapRace(road(), 2)
	s := r.Grid(2)
	runUntil(r, s, func() bool { return s.Tick > game.StartTick+1000 }, flatOut, game.Control{})
	runUntil(r, s, func() bool { return s.Cars[1].BestLapMS > 0 }, flatOut, flatOut)
	if early, late := s.Cars[0].BestLapMS, s.Cars[1].BestLapMS; early == 0 || math.Abs(float64(early-late)) > 2 {
		t.Errorf("the same run took %d and %d ms", early, late)
	}
}

func TestARescueBeginsTheLapAgainAndKeepsTheBest(t *testing.T) {
	r := hotLapRace(loop(), 5)
	s := field(r, 500)
	c := &s.Cars[0]
	c.BestLapMS, c.Damage = 40_000, 0.5
	r.Step(s, []game.Control{{Input: game.Input{Rescue: true}}})
	if !RunningUp(c) || math.Abs(r.ProgressM(c)+runUpM) > 1 || c.BestLapMS != 40_000 || c.Damage > 0 || !c.Intangible() {
		t.Errorf("the car is %+v", *c)
	}
}

// secondRunMS returns the time of a run that follows a rescue, and these controls for so long.
func secondRunMS(class *game.Class, stutter uint8, before game.Control, beforeS float64) int32 {
	r := must(NewRace(road(), 1, game.Options{Mode: game.HotLap, Car: class.Name}))
	s := field(r, 500)
	s.Cars[0].Stutter = stutter
	r.Step(s, []game.Control{{Input: game.Input{Rescue: true}}})
	for range game.Ticks(beforeS) {
		r.Step(s, []game.Control{before})
	}
	runUntil(r, s, func() bool { return s.Cars[0].BestLapMS > 0 }, flatOut)
	return s.Cars[0].BestLapMS
}

func TestEveryRunOfAnOpenRoadStartsAlike(t *testing.T) {
	for _, class := range game.Classes() {
		plainMS := secondRunMS(class, 0, flatOut, 0)
		if ms := secondRunMS(class, 200, flatOut, 0); ms != plainMS {
			t.Errorf("%s: a run takes %d ms, but %d ms after a crash", class.Name, plainMS, ms)
		}
		if ms := secondRunMS(class, 0, game.Control{Input: game.NewInput(0, 0, 1)}, 8); math.Abs(float64(ms-plainMS)) > 20 {
			t.Errorf("%s: a run takes %d ms, but %d ms after backing up", class.Name, plainMS, ms)
		}
	}
}

func TestAfterTheFlagOnlyALapThatMayCountGoesOn(t *testing.T) {
	r := hotLapRace(road(), 1)
	s := field(r, 500, 500, 500, 500, 500, -5)
	s.Tick = Flag(r)
	for i, bestMS := range []int32{0, 30_000, 10_000, 30_000, 30_000, 0} {
		s.Cars[i].LapStartMS, s.Cars[i].BestLapMS = 40_000, bestMS
	}
	leaver, restarter := game.Control{Mode: game.Parked}, game.Control{Input: game.Input{Rescue: true}}
	r.Step(s, []game.Control{flatOut, flatOut, flatOut, leaver, restarter, flatOut})
	for i, want := range []bool{false, false, true, true, true, true} {
		if s.Cars[i].Finished() != want {
			t.Errorf("car %d is %+v", i, s.Cars[i])
		}
	}
}

func TestTheBestLapWinsEvenForOneWhoLeft(t *testing.T) {
	r := hotLapRace(road(), 1)
	s := field(r, 1900, 100, 200, 300, 0)
	for i, bestMS := range []int32{0, 51_000, 50_000, 51_000} {
		s.Cars[i].BestLapMS = bestMS
	}
	s.Cars[2].Mode = game.Parked
	entrants := people(5)
	entrants[4].Spare = true
	result := r.Result(s, entrants)
	if !slices.Equal(order(result), []int{2, 1, 3, 0}) || result.Cars[3].Finished {
		t.Errorf("got %+v", result.Cars)
	}
}

func TestARoundInWhichNobodyDrivesEndsAtTheFlag(t *testing.T) {
	r := hotLapRace(loop(), 1)
	s := r.Grid(1)
	runUntil(r, s, func() bool { return false }, game.Control{})
	if result := r.Result(s, people(1)); s.Tick != Flag(r) || result.CutShort == "" {
		t.Errorf("got %+v", result)
	}
}

func TestAStepOfAHotLapAllocatesNothing(t *testing.T) {
	r := hotLapRace(road(), 1)
	s, controls := field(r, 10, 10), []game.Control{flatOut, flatOut}
	if n := testing.AllocsPerRun(100, func() { r.Step(s, controls) }); n > 0 {
		t.Errorf("it allocates %v times", n)
	}
}
