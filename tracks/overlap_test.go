package tracks

import (
	"math"
	"slices"
	"testing"

	"ghostline/internal/geom"
)

// crossing passes over its own first straight, 150 m from the start, at that height.
func crossing(heightM float64) Track {
	turn := TurnTile(270, 50)
	turn.SlopePct = 100 * heightM / turn.Length()
	return Track{Name: "crossing", Segments: []Segment{StraightTile(200), turn, StraightTile(150)}}
}

func TestACrossingIsFoundWhereItIs(t *testing.T) {
	found := mustCompile(t, crossing(0)).Overlaps()
	if len(found) != 1 {
		t.Fatalf("found %+v", found)
	}
	near(t, "its start", found[0].FromM, 139, 2.1)
	near(t, "its end", found[0].ToM, 161, 2.1)
	near(t, "the other stretch", found[0].OtherM, 200+75*math.Pi+39, 2.1)
	near(t, "its place", found[0].Pos.Dist(geom.Vec{X: 139}), 0, 2.1)
}

func TestABridgeNeedsItsClearance(t *testing.T) {
	for heightM, want := range map[float64]int{6.9: 1, -6.9: 1, 7.1: 0, -7.1: 0} {
		if found := mustCompile(t, crossing(heightM)).Overlaps(); len(found) != want {
			t.Errorf("at %v m, found %+v", heightM, found)
		}
	}
}

func TestOverlapIsJudgedFromBarrierToBarrier(t *testing.T) {
	// The two straights are 40 m apart, and the second takes 11 m of that.
	for runOffM, want := range map[float64]int{21.9: 0, 22.1: 1} {
		track := Track{Name: "hairpin", Segments: []Segment{StraightTile(200), TurnTile(180, 20), StraightTile(200)}}
		track.Segments[0].Right.RunOffM = runOffM
		if found := mustCompile(t, track).Overlaps(); len(found) != want {
			t.Errorf("with %v m of run-off, found %+v", runOffM, found)
		}
	}
}

func TestFlyoverCrossesItselfOnlyByItsBridge(t *testing.T) {
	track, _ := Builtin("flyover")
	for i := range track.Segments {
		track.Segments[i].SlopePct = 0
	}
	c := mustCompile(t, track)
	found := c.Overlaps()
	if len(found) != 1 || track.Segments[c.At(found[0].OtherM).Segment].Name != "Bridge" {
		t.Errorf("flattened, it has %+v", found)
	}
}

func BenchmarkOverlaps(b *testing.B) {
	coil := Track{Name: "coil", Segments: slices.Repeat([]Segment{TurnTile(360, 20)}, 390)}
	for _, c := range []*Course{builtinCourse(b, DefaultName), mustCompile(b, coil)} {
		b.Run(c.Track.Name, func(b *testing.B) {
			for b.Loop() {
				c.Overlaps()
			}
		})
	}
}
