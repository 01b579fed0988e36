package closure

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ghostline/tracks"
)

func road(segments ...tracks.Segment) tracks.Track {
	return tracks.Track{Name: "test", Segments: segments}
}

func oval() tracks.Track {
	return road(tracks.StraightTile(200), tracks.TurnTile(180, 50), tracks.StraightTile(200), tracks.TurnTile(180, 50))
}

func mustClose(t *testing.T, open tracks.Track) tracks.Track {
	t.Helper()
	loop, err := Close(open)
	if err != nil {
		t.Fatal(err)
	}
	checkLoop(t, loop)
	return loop
}

func TestAClosedTrackComesBackUnchanged(t *testing.T) {
	for _, track := range tracks.Builtins() {
		if !reflect.DeepEqual(mustClose(t, track), track) {
			t.Errorf("%s changed", track.Name)
		}
	}
}

func TestASmallMissMovesOnlyTheStraights(t *testing.T) {
	for _, open := range append(tracks.Builtins(), oval()) {
		open.Segments[0].LengthM += 12
		loop := mustClose(t, open)
		if !slices.EqualFunc(loop.Segments, open.Segments, func(a, b tracks.Segment) bool {
			return a.TurnDeg == b.TurnDeg && a.RadiusM == b.RadiusM
		}) {
			t.Errorf("%s: its turns changed", open.Name)
		}
	}
}

func TestASmallMissAddsNoSegment(t *testing.T) {
	for name, spoil := range map[string]func(s []tracks.Segment){
		"across parallel straights": func(s []tracks.Segment) { s[1].RadiusM += 5 },
		"in heading":                func(s []tracks.Segment) { s[3].TurnDeg -= 3 },
		"in height":                 func(s []tracks.Segment) { s[0].SlopePct = 4 },
		"in a spiral":               func(s []tracks.Segment) { s[1].Shape, s[1].EndRadiusM = tracks.Spiral, 56 },
	} {
		t.Run(name, func(t *testing.T) {
			open := oval()
			spoil(open.Segments)
			if loop := mustClose(t, open); len(loop.Segments) != len(open.Segments) {
				t.Errorf("%d segments became %d", len(open.Segments), len(loop.Segments))
			}
		})
	}
}

func TestNewRoadMatchesItsNeighbours(t *testing.T) {
	open := road(tracks.StraightTile(300), tracks.TurnTile(90, 60), tracks.StraightTile(150))
	last := &open.Segments[2]
	last.EndWidthM, last.Surface, last.Left.Barrier, last.SlopePct = 9, tracks.Dirt, tracks.Wall, 8
	loop := mustClose(t, open)
	if !slices.Equal(loop.Segments[:3], open.Segments) {
		t.Error("the old segments changed")
	}
	if next := loop.Segments[3]; next.Surface != tracks.Dirt || next.Left.Barrier != tracks.Wall || vergeM(next) != vergeM(*last) {
		t.Errorf("the new road begins with %+v", next)
	}
	for i, s := range loop.Segments {
		if next := loop.Segments[(i+1)%len(loop.Segments)]; s.EndWidthM != next.WidthM {
			t.Errorf("the width steps from %v to %v after segment %d", s.EndWidthM, next.WidthM, i+1)
		}
	}
}

func TestNewBendsHaveKerbsAndTheGridIsOnAStraight(t *testing.T) {
	right, straight := tracks.TurnTile(90, 45), tracks.StraightTile(50)
	open := road(tracks.StraightTile(100), right, straight, right, tracks.TurnTile(-90, 45), right, right, straight, straight)
	loop := mustClose(t, open)
	for _, s := range loop.Segments[len(open.Segments):] {
		if kerbed := s.Left.KerbM > 0 && s.Right.KerbM > 0; kerbed != (s.Shape == tracks.Arc) {
			t.Errorf("the kerbs of %+v", s)
		}
	}
	if course, _ := tracks.Compile(loop); course.GridInBend() {
		t.Errorf("the loop ends with %+v", loop.Segments[len(loop.Segments)-1])
	}
}

func TestAwkwardRoadsClose(t *testing.T) {
	climb, wide := tracks.StraightTile(200), tracks.StraightTile(300)
	climb.SlopePct = 30
	wide.WidthM, wide.EndWidthM, wide.Left.RunOffM = 40, 40, 30
	for name, open := range map[string]tracks.Track{
		"one short straight": road(tracks.StraightTile(5)),
		"one tile":           road(tracks.TurnTile(30, 15)),
		"a steep climb":      road(climb),
		"the widest road":    road(wide),
		"a long road":        road(tracks.StraightTile(20000)),
		"many segments":      road(slices.Repeat([]tracks.Segment{tracks.TurnTile(3, 40), tracks.TurnTile(-3, 40)}, 2000)...),
		"a missing turn":     road(oval().Segments[:3]...),
	} {
		t.Run(name, func(t *testing.T) { mustClose(t, open) })
	}
}

func TestBuiltinsCloseWithoutTheirLastTiles(t *testing.T) {
	for _, open := range tracks.Builtins() {
		open.Segments = open.Segments[:len(open.Segments)-5]
		t.Run(open.Name, func(t *testing.T) { mustClose(t, open) })
	}
}

func TestAnOldOverlapDoesNotPreventClosing(t *testing.T) {
	open, _ := tracks.Builtin("flyover")
	for i := range open.Segments {
		open.Segments[i].SlopePct = 0
	}
	open.Segments[0].LengthM += 10
	loop, err := Close(open)
	if err != nil || math.Abs(loop.End().Pos.X) > 0.01 {
		t.Errorf("it ends at %+v: %v", loop.End(), err)
	}
}

func TestRefusalsSayWhy(t *testing.T) {
	for want, open := range map[string]tracks.Track{
		"lead the end out": road(tracks.StraightTile(300), tracks.TurnTile(180, 100), tracks.TurnTile(180, 85), tracks.TurnTile(180, 70)),
		"track's length":   road(tracks.StraightTile(30000)),
		"the radius":       road(tracks.TurnTile(30, 1)),
	} {
		if _, err := Close(open); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
