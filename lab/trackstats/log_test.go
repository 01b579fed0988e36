package trackstats

import (
	"math"
	"testing"

	"ghostline/game"
	"ghostline/tracks"
)

// acted returns the log of a race on a straight kilometre, in which the cars keep 20 m apart at 20 m/s. act may move
// the second car by some metres, and do as it likes to the first two.
func acted(t *testing.T, act func(seconds float64, cars []game.Car) (secondAheadM float64)) *raceLog {
	t.Helper()
	course, err := tracks.Compile(tracks.Track{Name: "straight", Segments: []tracks.Segment{tracks.StraightTile(1140)}})
	if err != nil {
		t.Fatal(err)
	}
	race := game.NewRace(course, laps)
	s := race.Grid(Cars)
	l := newRaceLog(race, 0, s)
	for s.Tick = game.StartTick + 1; l.racing > 0; s.Tick++ {
		seconds := (s.Tick - game.StartTick).Seconds()
		for i := range s.Cars {
			s.Cars[i] = game.Car{FinishMS: s.Cars[i].FinishMS}
			s.Cars[i].Vel.X = 20
		}
		aheadM := act(seconds, s.Cars)
		for i := range s.Cars {
			c, m := &s.Cars[i], 20*seconds-5-float64(20*i)
			if i == 1 {
				m += aheadM
			}
			c.Along, c.Pos.X, c.Gates = course.StartM+m, m, int32(max(math.Floor(m/10)+1, 0))
			if m >= 1000 && !c.Finished() {
				c.FinishMS = int32(seconds * 1000)
			}
		}
		l.observe(s)
	}
	l.end(s)
	return l
}

// gains draws the second car level at a time, and then 10 m ahead.
func gains(seconds, levelS float64) float64 { return min(max(20+10*(seconds-levelS), 0), 30) }

func TestOnlyAPassThatIsEarnedAndHeldIsAnOvertake(t *testing.T) {
	for name, scene := range map[string]struct {
		act  func(float64, []game.Car) float64
		want float64
	}{
		"a procession":       {func(float64, []game.Car) float64 { return 0 }, 0},
		"a clean pass":       {func(s float64, _ []game.Car) float64 { return gains(s, 20) }, 1},
		"a pass and a reply": {func(s float64, _ []game.Car) float64 { return gains(s, 20) - gains(s, 30) }, 2},
		"side by side":       {func(s float64, _ []game.Car) float64 { return 20 + 3*math.Sin(s) }, 0},
		"a lunge that fails": {func(s float64, _ []game.Car) float64 { return max(27-10*math.Abs(s-20), 0) }, 0},
		"a better start":     {func(s float64, _ []game.Car) float64 { return gains(s, 3) }, 0},
		"past a rescued car": {func(s float64, cars []game.Car) float64 {
			if s == 18 {
				cars[0].Shield = 100
			}
			return gains(s, 20)
		}, 0},
		"past a stranded car": {func(s float64, cars []game.Car) float64 { cars[0].Vel.X = 1; return gains(s, 20) }, 0},
	} {
		if got := (raceLogs{acted(t, scene.act)}).overall().Overtakes * Grids; got != scene.want {
			t.Errorf("%s: %v overtakes, want %v", name, got, scene.want)
		}
	}
}

func TestAnOvertakeIsPlacedWhereTheCarsWereLevel(t *testing.T) {
	l := acted(t, func(s float64, _ []game.Car) float64 { return gains(s, 20) })
	if e := l.events[0]; e.Car != 1 || e.Other != 0 || math.Abs(e.progressM-395) > 4 || e.What() != "Steady 1 passes Ace 1" {
		t.Errorf("got %+v: %s", e, e.What())
	}
	parts := raceLogs{l}.firstLap()
	if parts[0].Overtakes != 0 || parts[0].PositionChanges != 0 || parts[1].Overtakes == 0 || parts[1].PositionChanges != 2.0/Cars {
		t.Errorf("a pass at 40%% of the lap gives %+v", parts)
	}
}

func TestAProcessionHasItsOwnSpeedAndGaps(t *testing.T) {
	f := raceLogs{acted(t, func(float64, []game.Car) float64 { return 0 })}.overall()
	if f.MeanSpeedMPS != 20 || math.Abs(f.GapsS.Mean-1) > 0.01 || math.Abs(f.SpreadS-7) > 0.03 || f.Finished != 1 || f.PositionChanges != 0 {
		t.Errorf("got %+v", f)
	}
}

func TestALongTouchIsOneCollision(t *testing.T) {
	f := raceLogs{acted(t, func(s float64, cars []game.Car) float64 {
		if s > 10 && s < 13 || s > 20 && s < 21 {
			cars[0].Bump, cars[1].Bump = game.ContactTicks, game.ContactTicks
		}
		if s > 30 && s < 35 && int(s*4)%2 == 0 {
			cars[0].Scrape = game.ContactTicks
		}
		return 0
	})}.overall()
	if f.CarCollisions*Grids != 2 || f.WallCollisions*Grids != 1 || f.Collisions*Grids != 3 {
		t.Errorf("got %+v", f)
	}
}

func TestACarThatStopsIsLastAndHasNoGap(t *testing.T) {
	f := raceLogs{acted(t, func(s float64, _ []game.Car) float64 { return -20 * max(s-10, 0) })}.overall()
	if f.Finished != 0.875 || f.Gains.values[1] != -6 || len(f.GapsS.values) != Cars-2 {
		t.Errorf("got %+v", f)
	}
}

func TestMomentsOfAKnownSample(t *testing.T) {
	if d := distributionOf([]float64{0, 0, 0, 4}); d.Mean != 1 || d.Variance != 3 || d.Skewness != 1.155 {
		t.Errorf("got %+v", d)
	}
}
