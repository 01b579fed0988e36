package hud

import (
	"slices"
	"strings"
	"testing"

	"ghostline/tracks"
)

func TestBendsAreCalledByTheirSideAndTightness(t *testing.T) {
	road := []tracks.Segment{tracks.StraightTile(200)}
	for _, passage := range [][]tracks.Segment{
		{tracks.TurnTile(8, 100)}, {tracks.TurnTile(40, 90)}, {tracks.TurnTile(-60, 40), tracks.TurnTile(80, 20)}, {tracks.TurnTile(-170, 20)},
	} {
		road = append(append(road, passage...), tracks.StraightTile(200))
	}
	course, err := tracks.Compile(tracks.Track{Name: "road", Segments: road})
	if err != nil {
		t.Fatal(err)
	}
	var calls []string
	for bends, along := bendsOf(course), 0.0; along < course.FinishM; along++ {
		if b, more := nextBend(bends, along, 20); b != nil && !strings.HasPrefix(more, "in ") {
			calls = append(calls, strings.TrimSpace(b.call()+" "+more))
		}
	}
	for _, b := range bendsOf(course) {
		if called, _ := nextBend(bendsOf(course), b.toM-1, 20); called == nil || *called != b {
			t.Errorf("a metre before the end of %+v, the note calls %+v", b, called)
		}
	}
	if calls = slices.Compact(calls); !slices.Equal(calls, []string{"Easy right", "Medium left into sharp right", "Sharp right", "Hairpin left"}) {
		t.Errorf("%q", calls)
	}
}
