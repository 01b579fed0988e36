package room

import (
	"slices"
	"testing"

	"ghostline/server/race"
	"ghostline/tracks"
)

func TestAShuffleHasEachTrackOnceAndNoneTwiceRunning(t *testing.T) {
	config := Config{Settings: race.Settings{Seed: 1}, Rotation: []*tracks.Course{{}, {}, {}, {}}, Shuffle: true}
	rotation, orders := newRotation(&config), map[[4]*tracks.Course]bool{}
	var last *tracks.Course
	for range 50 {
		var order [4]*tracks.Course
		for i := range order {
			next := rotation.next()
			if next == last || slices.Contains(order[:], next) {
				t.Fatal("a track came again too soon")
			}
			order[i], last = next, next
		}
		orders[order] = true
	}
	if len(orders) < 10 {
		t.Errorf("50 shuffles gave %d orders", len(orders))
	}
}
