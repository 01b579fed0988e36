package driving

import (
	"testing"

	"ghostline/game"
	"ghostline/game/assist"
	"ghostline/tracks"
)

func TestFirstTimersWithTheAidsFinishEveryTrackWithAtMostOneRescue(t *testing.T) {
	for _, class := range game.Classes() {
		o := Options{Class: class, Laps: 1}
		var alone, aided int32 // walls hit
		for i, track := range tracks.Builtins() {
			race, err := o.race(track)
			if err != nil {
				t.Fatal(err)
			}
			for k, kind := range firstTimerKinds() {
				drive := func(aids assist.Aids) result {
					r, err := watch(t.Context(), race, newFirstTimer(kind, race, aids, uint64(100*i+k)))
					if err != nil {
						t.Fatal(err)
					}
					return r
				}
				r := drive(assist.Aids{Steering: true, Braking: true})
				if !r.car.Finished() || r.rescues > 1 {
					t.Errorf("%s, %s, %s: %d rescues, and finished is %v", class.Name, track.Name, kind.name, r.rescues, r.car.Finished())
				}
				aided += r.car.WallHits
				if i == 0 {
					alone += drive(assist.Aids{}).car.WallHits
				}
			}
		}
		if aided > alone {
			t.Errorf("%s: %d walls were hit on all tracks with the aids, and %d on one without", class.Name, aided, alone)
		}
	}
}
