package driver

import (
	"testing"

	"ghostline/game"
	"ghostline/tracks"
)

func TestTheLargestFieldFinishes(t *testing.T) {
	short := ok(tracks.Compile(tracks.Track{Name: "short", Closed: true, Segments: []tracks.Segment{
		tracks.StraightTile(50), tracks.TurnTile(180, 25), tracks.StraightTile(50), tracks.TurnTile(180, 25),
	}}))
	courses := []*tracks.Course{short, openRoad(tracks.StraightTile(200), tracks.TurnTile(90, 30), tracks.StraightTile(300))}
	for _, track := range tracks.Builtins() {
		courses = append(courses, ok(tracks.Compile(track)))
	}
	for _, course := range courses {
		laps := 1
		if course == short { // where the leaders lap the rest
			laps = game.DefaultLaps
		}
		h := newRace(course, laps, 1, grid("scripted", game.MaxCars)...).finish()
		if unfinished, walls, cars := h.tally(); unfinished > 0 || walls > 0.75 || cars > 3 {
			t.Errorf("%s: %d did not finish; each hit %.1f walls and %.1f cars", course.Track.Name, unfinished, walls, cars)
		}
	}
}

// BenchmarkTickOfTheLargestField gives the cost of the drivers and the step together, over a lap from the start.
func BenchmarkTickOfTheLargestField(b *testing.B) {
	for _, spec := range []string{"scripted", "human-like"} {
		b.Run(spec, func(b *testing.B) {
			course, ticks := defaultCourse(), 0
			b.ReportAllocs()
			for b.Loop() {
				ticks += int(newRace(course, 1, 1, grid(spec, game.MaxCars)...).finish().state.Tick)
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(ticks), "µs/tick")
		})
	}
}
