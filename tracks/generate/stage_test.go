package generate

import (
	"crypto/sha256"
	"fmt"
	"math"
	"testing"

	"ghostline/tracks"
)

func TestEveryStageIsAFencedGravelTrailThatNeverTouchesItself(t *testing.T) {
	for i := range uint64(90) {
		seed := [...]uint64{i, FirstUnseenSeed + i, math.MaxUint64 - i/3}[i%3]
		stage := Stage(seed)
		for j := range stage.Segments {
			s := &stage.Segments[j]
			if s.WidthM < 7 || s.WidthM > 11 || s.Surface != tracks.Gravel || s.Left.Barrier != tracks.Fence || s.Right.Barrier != tracks.Fence {
				t.Errorf("seed %d: segment %+v", seed, s)
			}
			s.SlopePct = 0 // so that no crossing passes for a bridge
		}
		course, err := tracks.Compile(stage)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if grid := stage.Segments[0]; stage.Closed || course.LengthM < 2000 || course.LengthM > 3500 || grid.LengthM < course.StartM {
			t.Errorf("seed %d: %.0f m, starting with %+v", seed, course.LengthM, grid)
		}
		if len(course.Overlaps()) > 0 {
			t.Errorf("seed %d touches itself", seed)
		}
	}
}

func TestStagesHaveBendsOfEveryKindAndHills(t *testing.T) {
	const count = 40
	lacking := map[string]int{}
	for seed := range uint64(count) {
		has, segments := map[string]bool{}, Stage(seed).Segments
		for i, s := range segments[1:] {
			spiral := s.Shape == tracks.Spiral
			for feature, is := range map[string]bool{
				"a hairpin": s.Shape == tracks.Arc && s.RadiusM < 19, "a fast bend": spiral && min(s.RadiusM, s.EndRadiusM) > 45,
				"a tightening bend": spiral && s.EndRadiusM < s.RadiusM/2, "an opening bend": spiral && s.EndRadiusM > 2*s.RadiusM,
				"a narrow stretch": s.WidthM < 8, "a crest": segments[i].SlopePct > 2 && s.SlopePct < -2,
				"a dip": segments[i].SlopePct < -2 && s.SlopePct > 2,
			} {
				has[feature] = has[feature] || is
			}
		}
		for feature, is := range has {
			if !is {
				lacking[feature]++
			}
		}
	}
	for feature, stages := range lacking {
		if stages > count/4 {
			t.Errorf("%d of %d stages lack %s", stages, count, feature)
		}
	}
}

// Records, the shipped rally driver and published figures all name their stages by seed.
func TestASeedAlwaysGivesTheSameStage(t *testing.T) {
	hash := sha256.New()
	for _, seed := range []uint64{0, 1, 2, 3, FirstUnseenSeed} {
		stage := Stage(seed)
		hash.Write(fmt.Append(nil, stage.Name, stage.Theme, stage.Segments))
	}
	if got := fmt.Sprintf("%x", hash.Sum(nil)[:8]); got != "a871a7227e2f7249" {
		t.Errorf("the stages have changed, to %s", got)
	}
}

func BenchmarkStage(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		Stage(seed)
	}
}
