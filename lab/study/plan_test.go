package study

import (
	"maps"
	"testing"

	"pgregory.net/rapid"

	"ghostline/server/race"
)

func TestAnyDesignIsBalancedForPositionAndCarryOver(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := &Design{
			Levels:        []race.Level{race.L1, race.L2, race.L3}[rapid.IntRange(0, 2).Draw(t, "levels"):],
			Predictors:    []string{"ghost", "freeze", "lstm"}[rapid.IntRange(0, 2).Draw(t, "predictors"):],
			Repeats:       rapid.IntRange(1, 4).Draw(t, "repeats"),
			FreezeControl: rapid.Bool().Draw(t, "control"),
		}
		due := tally(d.races())
		n, group := len(d.races()), d.GroupSize()
		first := 1 + group*rapid.IntRange(0, 3).Draw(t, "group")
		columns, follows := make([][]PlannedRace, n), map[[2]PlannedRace]int{}
		for i := range group {
			plan := d.Plan(first + i)
			if !maps.Equal(tally(plan), due) {
				t.Fatalf("participant %d races %v", first+i, plan)
			}
			for position, race := range plan {
				if columns[position] = append(columns[position], race); position > 0 {
					follows[[2]PlannedRace{plan[position-1], race}]++
				}
			}
		}
		for position, column := range columns {
			if !maps.Equal(tally(column[:n]), due) {
				t.Fatalf("position %d holds %v", position+1, column)
			}
		}
		for a := range due {
			for b := range due {
				if want := due[a] * due[b] * group / n; a != b && follows[[2]PlannedRace{a, b}] != want {
					t.Fatalf("%v follows %v %d times, not %d", b, a, follows[[2]PlannedRace{a, b}], want)
				}
			}
		}
	})
}

func tally(races []PlannedRace) map[PlannedRace]int {
	counts := map[PlannedRace]int{}
	for _, race := range races {
		counts[race]++
	}
	return counts
}

func TestTheControlFreezesAtTheHighestLevel(t *testing.T) {
	plan := designOf(t, "levels = ['L2', 'L1']\nfreeze_control = true").Plan(1)
	if tally(plan)[PlannedRace{race.L2, "freeze", 2, true}] != 1 || len(plan) != 5 {
		t.Error(plan)
	}
}
