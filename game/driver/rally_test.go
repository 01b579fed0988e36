package driver

import (
	"testing"

	"ghostline/tracks"
	"ghostline/tracks/generate"
)

func TestAFieldOfEightFinishesRallyStages(t *testing.T) {
	const stages = 3
	for _, spec := range []string{"learned:rally", "scripted", "human-like"} {
		var walls, cars float64
		for i := range uint64(stages) {
			course := ok(tracks.Compile(generate.Stage(generate.FirstUnseenSeed + i)))
			unfinished, wallHits, carHits := newRace(course, 1, i, grid(spec, 8)...).finish().tally()
			if walls, cars = walls+wallHits/stages, cars+carHits/stages; unfinished > 0 {
				t.Errorf("%s: %d did not finish %s", spec, unfinished, course.Track.Name)
			}
		}
		t.Logf("%s: each hit %.2f fences and %.2f cars", spec, walls, cars)
		if walls > 1 || cars > 2 {
			t.Errorf("%s had too many hits", spec)
		}
	}
}

// A lobby offers it on any track.
func TestTheRallyDriverGetsRoundTheBuiltInTracks(t *testing.T) {
	for _, track := range tracks.Builtins() {
		unfinished, walls, cars := newRace(ok(tracks.Compile(track)), 1, 1, grid("learned:rally", 8)...).finish().tally()
		t.Logf("%s: each hit %.2f walls and %.2f cars", track.Name, walls, cars)
		if unfinished > 0 {
			t.Errorf("%d did not finish %s", unfinished, track.Name)
		}
	}
}
