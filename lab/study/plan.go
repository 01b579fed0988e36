package study

import (
	"slices"

	"ghostline/server/race"
)

// MaxNumber is the highest number that a participant can have.
const MaxNumber = 9999

// controlPredictor leaves an outage uncovered.
const controlPredictor = "freeze"

// PlannedRace is one rated race of a visit.
type PlannedRace struct {
	Level     race.Level `json:"level"`
	Predictor string     `json:"predictor"`
	Laps      int        `json:"laps"`
	Control   bool       `json:"control"` // the freeze race
}

// races lists a visit's races in no participant's order.
func (d *Design) races() []PlannedRace {
	var races []PlannedRace
	for range d.Repeats {
		for _, predictor := range d.Predictors {
			for _, level := range d.Levels {
				races = append(races, PlannedRace{level, predictor, d.Laps, false})
			}
		}
	}
	if d.FreezeControl {
		races = append(races, PlannedRace{slices.Max(d.Levels), controlPredictor, d.Laps, true})
	}
	return races
}

// Plan returns the races of a participant, who is counted from 1. The warm-up is left out, so race i is Plan[i-1].
//
// The orders are the rows of a Williams square. With n races, each group of n participants has every race once in
// every position. Each group also has every race once straight after every other; if n is odd, that takes two groups.
func (d *Design) Plan(participant int) []PlannedRace {
	races := d.races()
	n, row := len(races), participant-1
	plan := make([]PlannedRace, n)
	for position := range plan {
		step := (position + 1) / 2 // 0, 1, -1, 2, -2…, and the opposite in every second group
		if (position+row/n)%2 == 0 {
			step = -step
		}
		plan[position] = races[((row+step)%n+n)%n]
	}
	return plan
}

// GroupSize returns the number of participants whose multiples balance both position and carry-over.
func (d *Design) GroupSize() int {
	n := len(d.races())
	if n%2 == 1 && n > 1 {
		return 2 * n
	}
	return n
}
