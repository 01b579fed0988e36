package connect

import (
	"testing"

	"ghostline/tracks"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/scene"
)

func TestSceneryIsBuiltAgainOnlyForAnotherTrackOrWeather(t *testing.T) {
	built := 0
	scenery := keepingLast(func(*tracks.Course, art.Weather) *scene.World { built++; return new(scene.World) })
	for i, race := range []struct {
		lengthM float64
		rain    float64
		built   int
	}{{400, 0, 1}, {400, 0, 1}, {500, 0, 2}, {500, 1, 3}} {
		scenery(&tracks.Course{Track: tracks.Track{Name: "Lane", Segments: []tracks.Segment{tracks.StraightTile(race.lengthM)}}}, art.Weather{Rain: race.rain})
		if built != race.built {
			t.Errorf("race %d: built %d times, want %d", i, built, race.built)
		}
	}
}
