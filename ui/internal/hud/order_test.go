package hud

import (
	"slices"
	"testing"

	"ghostline/game"
)

func TestAListHoldsTheLeadersAndTheFollowedCarWithItsNeighbours(t *testing.T) {
	var f RunningOrder
	for cars := range game.MaxCars {
		f.Order = append(f.Order, cars)
		for _, rows := range []int{min(nearRows, cars+1), min(crowdRows, cars+1)} {
			for _, car := range f.Order {
				places, want := f.places(rows, car), []int{max(car-1, 0), car, min(car+1, cars)}
				if rows == crowdRows {
					want = append(want, 0, 1, 2)
				}
				missing := slices.ContainsFunc(want, func(place int) bool { return !slices.Contains(places, place) })
				if missing || !slices.IsSorted(places) || places[rows-1] > cars || len(slices.Compact(places)) != rows {
					t.Fatalf("car %d of %d in %d rows: %v", car, cars+1, rows, places)
				}
			}
		}
	}
}
