package generate

import (
	"testing"

	"ghostline/tracks"
)

func TestEveryGeneratedTrackHasRoomForAPitLane(t *testing.T) {
	for seed := range uint64(60) {
		track := Track(seed)
		var err error
		if track.Pit, err = tracks.SuggestPit(track); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if course, err := tracks.Compile(track); err != nil || len(course.Overlaps()) > 0 {
			t.Errorf("seed %d: the lane %+v overlaps the road, or: %v", seed, *track.Pit, err)
		}
	}
}
