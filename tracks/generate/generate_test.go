package generate

import (
	"crypto/sha256"
	"fmt"
	"math"
	"strings"
	"testing"

	"ghostline/tracks"
)

func TestEveryTrackIsARaceableLoopThatNeverTouchesItself(t *testing.T) {
	for i := range uint64(150) {
		seed := [...]uint64{i, FirstUnseenSeed + i, math.MaxUint64 - i/3}[i%3]
		track := Track(seed)
		course, err := tracks.Compile(track)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		grid := track.Segments[len(track.Segments)-1]
		if !track.Closed || course.LengthM < 800 || course.LengthM > 2000 || grid.Shape != tracks.Straight || grid.LengthM < 80 {
			t.Errorf("seed %d: %.0f m, ending in %+v", seed, course.LengthM, grid)
		}
		for j := range track.Segments {
			s := &track.Segments[j]
			if s.WidthM < 7 || s.WidthM > 30 || s.Shape != tracks.Straight && s.RadiusM < 15 {
				t.Errorf("seed %d: segment %+v", seed, s)
			}
			s.SlopePct = 0 // so that no crossing passes for a bridge
		}
		if flat, err := tracks.Compile(track); err != nil || len(flat.Overlaps()) > 0 {
			t.Errorf("seed %d touches itself (%v)", seed, err)
		}
	}
}

func TestTracksVary(t *testing.T) {
	const count = 200
	found := map[string]map[uint64]bool{}
	for seed := range uint64(count) {
		track := Track(seed)
		for _, s := range track.Segments {
			for feature, has := range map[string]bool{
				"clockwise": track.End().Heading > 0, "anticlockwise": track.End().Heading < 0,
				"hairpin": math.Abs(s.TurnDeg) > 135 && s.RadiusM <= 18, "sweeper": s.RadiusM > 100, "spiral": s.Shape == tracks.Spiral,
				"long straight": s.LengthM > 250, "narrow": s.WidthM < 9, "wide": s.WidthM > 22,
				"slope": s.SlopePct > 3, "banking": s.BankDeg != 0, "dirt": s.Surface == tracks.Dirt,
				"walls": s.Left.Barrier == tracks.Wall, "run-off": s.Left.RunOffM > 8, "night": track.Theme == "night",
			} {
				if found[feature] == nil {
					found[feature] = map[uint64]bool{}
				}
				if has {
					found[feature][seed] = true
				}
			}
		}
	}
	for feature, seeds := range found {
		if len(seeds) < count/25 {
			t.Errorf("only %d of %d tracks have %s", len(seeds), count, feature)
		}
	}
}

// Datasets, shipped models and published figures all name their tracks by seed.
func TestASeedAlwaysGivesTheSameTrack(t *testing.T) {
	text := fmt.Sprint(Track(0), Track(1), Track(2), Track(3), Track(FirstUnseenSeed))
	sum := sha256.Sum256([]byte(strings.ReplaceAll(text, " <nil>", ""))) // none has a pit lane
	if got := fmt.Sprintf("%x", sum[:8]); got != "2e0e672fc376b903" {
		t.Errorf("the tracks have changed, to %s", got)
	}
}

func TestANameSaysWhetherItsTrackIsUnseen(t *testing.T) {
	if !Unseen(Track(FirstUnseenSeed).Name) || Unseen(Name(FirstUnseenSeed-1)) || Unseen(tracks.DefaultName) {
		t.Error("a name is on the wrong side of FirstUnseenSeed")
	}
}

func BenchmarkTrack(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		Track(seed)
	}
}
