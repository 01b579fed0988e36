package game

import (
	"math"
	"slices"

	"ghostline/tracks"
)

// Sectors is how many equal parts a road is timed in.
const Sectors = 3

// Splits holds a car's race time, in milliseconds, at the end of each sector but the last. It is 0 until it gets there.
type Splits [Sectors - 1]int32

// SplitsM returns how far along an open road each split is taken. A loop has laps, and no splits.
func SplitsM(course *tracks.Course) (along []float64) {
	if course.Track.Closed {
		return nil
	}
	for sector := 1; sector < Sectors; sector++ {
		along = append(along, course.StartM+(course.FinishM-course.StartM)*float64(sector)/Sectors)
	}
	return along
}

// SplitTimer takes a race's splits. They are no part of its state, since nothing in the step depends on them.
type SplitTimer struct {
	Cars []Splits

	splitsM []float64
	wasM    []float64 // by car
}

// NewSplitTimer returns a timer that starts from a state.
func (r *Race) NewSplitTimer(from *State) *SplitTimer {
	t := &SplitTimer{Cars: make([]Splits, len(from.Cars)), splitsM: SplitsM(r.Course)}
	if r.Mode == HotLap { // it has many runs, and no race time to split
		t.splitsM = nil
	}
	for i := range from.Cars {
		t.wasM = append(t.wasM, from.Cars[i].Along)
	}
	return t
}

// Observe must be given the state of every tick in turn. Only a car's first crossing counts, timed as a finish is.
func (t *SplitTimer) Observe(s *State) {
	for car := range t.wasM {
		t.ObserveCar(s, car)
	}
}

// ObserveCar is Observe for one car.
func (t *SplitTimer) ObserveCar(s *State, car int) {
	was, now := t.wasM[car], s.Cars[car].Along
	for i, split := range t.splitsM {
		if t.Cars[car][i] == 0 && was < split && split <= now {
			t.Cars[car][i] = int32(s.Tick-1-StartTick)*msPerTick + int32(math.Ceil(msPerTick*(split-was)/(now-was)))
		}
	}
	t.wasM[car] = now
}

// AddTo puts the splits into the race's result, but for any that were taken after its end.
func (t *SplitTimer) AddTo(result *Result) {
	for i := range result.Cars {
		car := &result.Cars[i]
		for split, ms := range t.Cars[car.Car] {
			if seconds := float64(ms) / 1000; seconds <= result.SimS {
				car.SplitsS[split] = seconds
			}
		}
	}
}

// HasSplits reports whether any car reached a split.
func (r *Result) HasSplits() bool {
	return slices.ContainsFunc(r.Cars, func(c CarResult) bool { return slices.Max(c.SplitsS[:]) > 0 })
}
