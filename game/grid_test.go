package game

import (
	"math"
	"slices"
	"strings"
	"testing"

	"ghostline/tracks"
)

func wide(s tracks.Segment, widthM float64) tracks.Segment {
	s.WidthM, s.EndWidthM = widthM, widthM
	return s
}

// shortLoop is about as short as a loop may be.
func shortLoop(t *testing.T, widthM float64) *Race {
	half := []tracks.Segment{wide(tracks.StraightTile(79), widthM), wide(tracks.TurnTile(180, 15), widthM)}
	return raceOn(t, 1, true, slices.Repeat(half, 2)...)
}

func straightRoad(t *testing.T, widthM float64) *Race {
	return raceOn(t, 1, false, wide(tracks.StraightTile(400), widthM))
}

func TestEveryFieldThatFitsStandsClearInOrderBehindTheLine(t *testing.T) {
	bent := raceOn(t, 1, false, tracks.TurnTile(180, 15), tracks.StraightTile(300))
	want := map[*Race]int{
		stadium(t, 1): MaxCars, shortLoop(t, tracks.MinWidthM): MaxCars, shortLoop(t, 14): MaxCars,
		straightRoad(t, 12): MaxCars, straightRoad(t, tracks.MinWidthM): 27, bent: bent.Capacity(),
	}
	for _, track := range tracks.Builtins() {
		want[raceOn(t, 1, true, track.Segments...)] = MaxCars
	}
	for r, most := range want {
		if r.Capacity() != most || r.CheckField(most) != nil || most < usualCars {
			t.Errorf("%.0f m of track hold %d cars, want %d", r.Course.LengthM, r.Capacity(), most)
		}
		for cars := 1; cars <= most; cars++ {
			s := started(r, cars)
			r.Step(s, make([]Control, cars))
			order := r.Rank(s, nil)
			for i, c := range s.Cars {
				at := r.Bearing(&c)
				if c.CarHits+c.WallHits > 0 || r.ProgressM(&c) >= 0 || order[i] != i || math.Abs(at.Offset)+halfWidthM > at.Road.HalfWidth {
					t.Fatalf("%.0f m of track, slot %d of %d: %+v", r.Course.LengthM, i, cars, c)
				}
			}
		}
	}
}

func TestTooLargeAFieldIsRefusedWithTheNumberThatFits(t *testing.T) {
	if err := straightRoad(t, tracks.MinWidthM).CheckField(28); err == nil || !strings.Contains(err.Error(), "holds 27 cars") {
		t.Error(err)
	}
}

func TestTheBackOfALongGridGainsNothingByRescueAndDrivesAWholeLap(t *testing.T) {
	for _, r := range []*Race{shortLoop(t, 14), stadium(t, 1), straightRoad(t, 14)} {
		s, controls := started(r, MaxCars), make([]Control, MaxCars)
		last := &s.Cars[MaxCars-1]
		fromM := r.ProgressM(last)
		controls[MaxCars-1].Rescue = true
		if r.Step(s, controls); r.ProgressM(last) > fromM+0.01 || last.Gates != 0 {
			t.Errorf("a rescue took the last car from %.1f m to %.1f m", fromM, r.ProgressM(last))
		}
		alone, drivenM := &State{Tick: s.Tick, Grip: 1, Cars: []Car{*last}}, 0.0
		c := &alone.Cars[0]
		wantM := r.Course.FinishM - r.Course.StartM - r.ProgressM(c)
		for !c.Finished() && drivenM < 2*wantM && alone.Tick < Ticks(300) {
			from := c.Along
			r.Step(alone, []Control{follow(r, c, 0, 10)})
			drivenM += r.Course.Gap(from, c.Along)
		}
		if !c.Finished() || math.Abs(drivenM-wantM) > 1 {
			t.Errorf("finished: %v, after %.1f m of %.1f", c.Finished(), drivenM, wantM)
		}
	}
}

func TestALargeFieldHasLongerToFinish(t *testing.T) {
	r := stadium(t, 1)
	for cars, wantS := range map[int]float64{1: 45, 16: 45, MaxCars: 93} {
		s := started(r, cars)
		s.Cars[0].FinishMS = 1000
		if deadline, _ := r.Deadline(s); deadline != StartTick+Ticks(1+wantS) {
			t.Errorf("%d cars: the race ends at tick %d", cars, deadline)
		}
	}
}
