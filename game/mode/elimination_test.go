package mode

import (
	"slices"
	"testing"

	"ghostline/game"
)

func eliminationRace() *game.Race {
	return must(NewRace(road(), 1, game.Options{Mode: game.Elimination}))
}

// serve steps the race until the judge has put out all that it means to, and returns those cars.
func serve(r *game.Race, j *Judge, s *game.State) (out []int) {
	j.Observe(s)
	for car, ok := j.Next(); ok; car, ok = j.Next() {
		controls := make([]game.Control, len(s.Cars))
		controls[car].Mode = game.Retired
		r.Step(s, controls)
		out = append(out, car)
	}
	return out
}

// With four cars, the road has cuts at 1,000 and 1,500 m.
func TestTheLastCarDropsOutWhenTheLeaderReachesACut(t *testing.T) {
	r := eliminationRace()
	for name, c := range map[string]struct {
		progressM []float64
		want      []int
	}{
		"before the cut":            {[]float64{999, 900, 700, 800}, nil},
		"at it":                     {[]float64{1001, 900, 700, 800}, []int{2}},
		"a tie goes by the grid":    {[]float64{700, 1001, 700, 800}, []int{2}},
		"two cars race to the line": {[]float64{1900, 100}, nil},
		"a lone car":                {[]float64{1900}, nil},
		"three go at once":          {[]float64{801, 10, 700, 30, 600, 500, 20, 400, 300, 200, 100}, []int{1, 6, 3}},
	} {
		s := field(r, c.progressM...)
		if out := serve(r, NewJudge(r, s), s); !slices.Equal(out, c.want) {
			t.Errorf("%s: %v dropped out", name, out)
		}
		ranked := r.Rank(s, nil)
		if slices.Reverse(ranked); !slices.Equal(ranked[:len(c.want)], c.want) {
			t.Errorf("%s: from the back, the order is %v", name, ranked)
		}
	}
}

func TestEveryFieldIsCutToTwoBeforeTheFinish(t *testing.T) {
	for _, laps := range []int{1, 3, game.MaxLaps} {
		r := must(NewRace(loop(), laps, game.Options{Mode: game.Elimination}))
		for cars := 3; cars <= game.MaxCars; cars++ {
			s, out, lastM := r.Grid(cars), 0, 0.0
			for cut := cutAfter(r, s, out); cut.Dropping > 0; cut = cutAfter(r, s, out) {
				if cut.AheadM-lastM < leastBetweenCutsM*0.75 {
					t.Fatalf("%d cars, %d laps: a cut at %.0f m follows one at %.0f m", cars, laps, cut.AheadM, lastM)
				}
				out, lastM = out+cut.Dropping, cut.AheadM
			}
			if cars-out != finalists || lastM >= float64(laps)*r.Course.LengthM {
				t.Fatalf("%d cars, %d laps: %d drop out, the last at %.0f m", cars, laps, out, lastM)
			}
		}
	}
}

func TestWhoeverIsOutStaysOutAndDoesNotEndTheRace(t *testing.T) {
	r := eliminationRace()
	s := field(r, 1001, 900, 700, 800)
	serve(r, NewJudge(r, s), s)
	outS := (s.Tick - game.StartTick).Seconds()
	controls := make([]game.Control, 4)
	controls[2].Input = game.NewInput(0, 1, 0)
	for range 60 * game.TicksPerSecond {
		r.Step(s, controls)
	}
	last := r.Result(s, people(4)).Cars[3]
	if c := &s.Cars[2]; !c.Intangible() || c.Speed() > 1 || r.Over(s) || last.Car != 2 || last.Finished || last.OutS != outS {
		t.Errorf("the car is %+v, and its result %+v", *c, last)
	}
}

func TestANewJudgeCarriesOnFromWhoIsOut(t *testing.T) {
	r := eliminationRace()
	s := field(r, 1001, 900, 700, 800)
	serve(r, NewJudge(r, s), s)
	if out := serve(r, NewJudge(r, s), s); out != nil {
		t.Errorf("the same cut also took %v", out)
	}
	// The old judge was lost with a verdict still to give.
	s.Cars[0] = field(r, 1501).Cars[0]
	if out := serve(r, NewJudge(r, s), s); !slices.Equal(out, []int{3}) || !slices.Equal(r.Rank(s, nil), []int{0, 1, 3, 2}) {
		t.Errorf("the second cut took %v, and the order is %v", out, r.Rank(s, nil))
	}
}
