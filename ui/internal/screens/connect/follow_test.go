package connect

import (
	"testing"

	"ghostline/tracks"
	"ghostline/ui/internal/render/scene"
)

func TestSceneryIsBuiltAgainOnlyForAnotherTrack(t *testing.T) {
	built := 0
	scenery := keepingLast(func(*tracks.Course) *scene.World { built++; return new(scene.World) })
	for i, race := range []struct {
		lengthM float64
		built   int
	}{{400, 1}, {400, 1}, {500, 2}} {
		scenery(&tracks.Course{Track: tracks.Track{Name: "Lane", Segments: []tracks.Segment{tracks.StraightTile(race.lengthM)}}})
		if built != race.built {
			t.Errorf("race %d: built %d times, want %d", i, built, race.built)
		}
	}
}
