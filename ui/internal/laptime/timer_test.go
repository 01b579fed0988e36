package laptime

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/tracks"
)

func oval() tracks.Track {
	half := append([]tracks.Segment{tracks.StraightTile(120)}, slices.Repeat([]tracks.Segment{tracks.TurnTile(30, 30)}, 6)...)
	return tracks.Track{Name: "oval", Closed: true, Segments: slices.Repeat(half, 2)}
}

func compile(t testing.TB, track tracks.Track) *tracks.Course {
	t.Helper()
	course, err := tracks.Compile(track)
	if err != nil {
		t.Fatal(err)
	}
	return course
}

// run is a scripted driver's race, as a timer sees it.
type run struct {
	every  game.Tick                        // how often the timer sees a state
	meddle func(*game.State, *game.Control) // before each step
	after  func(*Timer, *game.State)        // each step
}

func (r run) drive(t testing.TB, race *game.Race) (laps []*Lap) {
	t.Helper()
	bot, err := driver.New("scripted:hard", driver.Seat{Race: race})
	if err != nil {
		t.Fatal(err)
	}
	state, timer := race.Grid(1), NewTimer(race, "")
	for !race.Over(state) {
		input, _ := bot.Drive(state)
		controls := []game.Control{{Input: input}}
		if r.meddle != nil {
			r.meddle(state, &controls[0])
		}
		if race.Step(state, controls); state.Tick%r.every == 0 && !race.Over(state) {
			if lap := timer.Observe(state.Tick, &state.Cars[0]); lap != nil {
				if laps = append(laps, lap); lap.MS() != int(state.Cars[0].LastLapMS) {
					t.Errorf("a lap of %d ms is %d ms to the server", lap.MS(), state.Cars[0].LastLapMS)
				}
			}
		}
		if r.after != nil {
			r.after(timer, state)
		}
	}
	result := race.Result(state, make([]game.Entrant, 1))
	laps = append(laps, timer.Finish(&result.Cars[0]))
	if got := laps[len(laps)-1].MS(); got != int(state.Cars[0].LastLapMS) {
		t.Fatalf("the last lap is %d ms, and %d ms to the server", got, state.Cars[0].LastLapMS)
	}
	return laps
}

func TestSectorsDoNotDependOnTheFrameRate(t *testing.T) {
	road := oval()
	road.Closed, road.Segments = false, road.Segments[:8]
	for _, track := range []tracks.Track{oval(), road} {
		race := game.NewRace(compile(t, track), 3)
		fine, coarse := run{every: 1}.drive(t, race), run{every: 9}.drive(t, race)
		if len(fine) != race.Laps || len(coarse) != race.Laps {
			t.Fatalf("%d and %d laps of %d", len(fine), len(coarse), race.Laps)
		}
		for i, lap := range coarse {
			if lap.Fault != "" || (lap.Start == Standing) != (i == 0) {
				t.Errorf("lap %d is a %v with fault %q", i+1, lap.Start, lap.Fault)
			}
			for sector, ms := range lap.Splits {
				if ms < 1000 || math.Abs(float64(ms-fine[i].Splits[sector])) > 5 {
					t.Errorf("lap %d has sectors %v, or %v when every tick is seen", i+1, lap.Splits, fine[i].Splits)
				}
			}
		}
	}
}

func TestAStoredTraceRunsInStepWithTheLapThatMadeIt(t *testing.T) {
	race := game.NewRace(compile(t, oval()), 2)
	laps, compared := run{every: 3}.drive(t, race), 0
	for _, lap := range laps {
		var err error
		if lap.Trace, err = decodeTrace(lap.Trace.encode()); err != nil {
			t.Fatal(err)
		}
	}
	run{every: 2, after: func(timer *Timer, s *game.State) {
		car := &s.Cars[0]
		trace, ok := laps[StartOf(race, car)].Trace.At(race, RaceMS(float64(s.Tick))-float64(car.LapStartMS))
		if !car.Finished() && (!ok || trace.Pos.Dist(car.Pos) > 0.05) {
			t.Fatalf("at tick %d the trace is at %v, and its car at %v", s.Tick, trace.Pos, car.Pos)
		}
		if ms, ok := timer.Delta(laps[timer.Lap().Start].Trace); ok {
			if compared++; ms < -5 || ms > 5 {
				t.Fatalf("at tick %d a lap is %d ms from itself", s.Tick, ms)
			}
		}
	}}.drive(t, race)
	if compared < 1000 {
		t.Errorf("only %d deltas", compared)
	}
}

func TestOnlyTheLapWithAFaultIsNotCounted(t *testing.T) {
	race := game.NewRace(compile(t, oval()), 3)
	const during = game.StartTick + 25*game.TicksPerSecond // the second lap
	lag := func(ticks game.Tick) func(*game.State, *game.Control) {
		return func(s *game.State, c *game.Control) { c.Ghost = s.Tick >= during && s.Tick < during+ticks }
	}
	for _, c := range []struct {
		meddle func(*game.State, *game.Control)
		fault  Fault
		lagMS  int
	}{
		{func(s *game.State, c *game.Control) { c.Rescue = s.Tick == during }, rescued, 0},
		{lag(25), "", 500},
		{lag(26), lagged, 520},
	} {
		laps := run{every: 3, meddle: c.meddle}.drive(t, race)
		if laps[0].Fault != "" || laps[1].Fault != c.fault || laps[1].LagMS != c.lagMS || laps[2].Fault != "" || laps[2].LagMS != 0 {
			t.Errorf("want %q in lap 2; got %q, %q with %d ms of lag, %q", c.fault, laps[0].Fault, laps[1].Fault, laps[1].LagMS, laps[2].Fault)
		}
	}
	if lap := (run{every: 100}).drive(t, race)[1]; lap.Fault != unseen {
		t.Errorf("a lap that could hide a rescue has fault %q", lap.Fault)
	}
}

func TestReversingOverALineGainsNothing(t *testing.T) {
	race := game.NewRace(compile(t, oval()), 2)
	clean := run{every: 3}.drive(t, race)
	for sector := range Sectors {
		lineM, wentBack := race.Course.LengthM*(1+float64(sector)/Sectors), false
		laps := run{every: 3, meddle: func(s *game.State, c *game.Control) {
			beyond := race.ProgressM(&s.Cars[0]) - lineM
			if wentBack = wentBack || beyond < -5 && s.Cars[0].Mode == game.Overridden; !wentBack && (beyond > 5 || s.Cars[0].Mode == game.Overridden) {
				road := race.Course.At(s.Cars[0].Along)
				*c = game.Override(road.Dir.Scale(-10), road.Heading)
			}
		}}.drive(t, race)
		if !wentBack || len(laps) != 2 || laps[1].Splits[sector] < clean[1].Splits[sector]+1000 ||
			!slices.Equal(laps[1].Splits[:sector], clean[1].Splits[:sector]) {
			t.Errorf("back over line %d: %d laps, with %v against %v", sector, len(laps), laps[1].Splits, clean[1].Splits)
		}
	}
}

func TestEveryBuiltInTrackHasTargetsInOrder(t *testing.T) {
	for _, track := range tracks.Builtins() {
		targets, err := DriveTargets(t.Context(), compile(t, track), game.Classic)
		if err != nil {
			t.Fatal(err)
		}
		for _, laps := range targets {
			if laps[Gold] == nil || laps[Gold].MS() >= laps[Silver].MS() || laps[Silver].MS() >= laps[Bronze].MS() {
				t.Fatalf("%s: gold %d, silver %d, bronze %d", track.Name, laps[Gold].MS(), laps[Silver].MS(), laps[Bronze].MS())
			}
			if medal, won := targets.Won(laps[Silver]); !won || medal != Silver {
				t.Errorf("%s: the silver time wins %v", track.Name, medal)
			}
			t.Log(track.Name, laps[Gold].Start, laps[Gold].MS(), laps[Silver].MS(), laps[Bronze].MS(), "trace bytes:", len(laps[Bronze].Trace.encode()))
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := DriveTargets(ctx, compile(t, oval()), game.Classic); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func FuzzDecodeTrace(f *testing.F) {
	race := game.NewRace(compile(f, oval()), 1)
	f.Add(run{every: 3}.drive(f, race)[0].Trace[:8].encode(), 100.0)
	f.Add([]byte{traceVersion, 0xff, 0xff, 0xff, 0xff, 0x7f}, 0.0)
	f.Fuzz(func(t *testing.T, data []byte, ms float64) {
		g, err := decodeTrace(data)
		if err != nil {
			return
		}
		if again, err := decodeTrace(g.encode()); err != nil || !slices.Equal(g, again) {
			t.Fatalf("it does not survive saving: %v", err)
		}
		if car, ok := g.At(race, ms); ok && math.IsNaN(car.Pos.X+car.Heading+race.Spot(&car).Along) {
			t.Fatalf("the car is %+v", car)
		}
	})
}
