package generate

import (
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

func BenchmarkStage(b *testing.B) {
	for seed := uint64(0); b.Loop(); seed++ {
		Stage(seed)
	}
}
