package closure

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"ghostline/tracks"
)

// randomOpenTrack lays 4 to 30 straights, arcs and spirals at random until it has a road that does not cross
// itself, and then adds hills. Nothing keeps its ends in the open.
func randomOpenTrack(seed uint64) tracks.Track {
	rng := rand.New(rand.NewPCG(seed, 1))
	between := func(lo, hi float64) float64 { return lo + (hi-lo)*rng.Float64() }
	count := 4 + rng.IntN(27)
	for {
		t := tracks.Track{Name: "random"}
		widthM := between(8, 18)
		for range count {
			s := tracks.StraightTile(between(20, 250))
			if shape := rng.IntN(5); shape >= 2 {
				s = tracks.TurnTile(math.Copysign(between(10, 150), between(-1, 1.5)), between(15, 120))
				if shape == 4 {
					s.Shape, s.EndRadiusM = tracks.Spiral, between(15, 120)
				}
			}
			s.WidthM, s.EndWidthM = widthM, widthM
			t.Segments = append(t.Segments, s)
		}
		if c, err := tracks.Compile(t); err == nil && len(c.Overlaps()) == 0 {
			for i := range t.Segments {
				t.Segments[i].SlopePct = between(-4, 4)
			}
			return t
		}
	}
}

// endsAreFree reports whether each end could run on for 100 m with 30 m free on each side.
func endsAreFree(t tracks.Track) bool {
	lead := tracks.StraightTile(80)
	lead.Left.RunOffM, lead.Right.RunOffM = 30, 30
	t.Segments = slices.Concat([]tracks.Segment{lead, tracks.StraightTile(20)}, t.Segments, []tracks.Segment{tracks.StraightTile(20), lead})
	for i := range t.Segments {
		t.Segments[i].SlopePct = 0
	}
	c, err := tracks.Compile(t)
	return err == nil && len(c.Overlaps()) == 0
}

// checkLoop fails unless the track is a loop that meets its start and does not overlap itself.
func checkLoop(t *testing.T, loop tracks.Track) {
	t.Helper()
	end := loop.End()
	turnDeg := math.Remainder(end.Heading*180/math.Pi, 360)
	if !loop.Closed || end.Pos.Len() > 0.01 || math.Abs(end.HeightM) > 0.01 || math.Abs(turnDeg) > 0.01 {
		t.Fatalf("the loop ends at %+v", end)
	}
	c, err := tracks.Compile(loop)
	if err != nil {
		t.Fatal(err)
	}
	if overlaps := c.Overlaps(); len(overlaps) > 0 {
		t.Fatalf("the loop overlaps itself: %+v", overlaps)
	}
}

func TestRandomTracksCloseOrSayWhyNot(t *testing.T) {
	const count = 150
	failed := 0
	for seed := range uint64(count) {
		open := randomOpenTrack(seed)
		before := slices.Clone(open.Segments)
		loop, err := Close(open)
		if !reflect.DeepEqual(open.Segments, before) {
			t.Fatalf("seed %d: the caller's track changed", seed)
		}
		if err != nil {
			if endsAreFree(open) {
				t.Errorf("seed %d: both ends are free, yet %v", seed, err)
			}
			if failed++; !strings.Contains(err.Error(), "; ") {
				t.Errorf("seed %d: no remedy in %q", seed, err)
			}
			continue
		}
		checkLoop(t, loop)
		for _, s := range loop.Segments[len(before):] {
			walled := vergeM(s) == squeezedVergeM
			if walled && endsAreFree(open) {
				t.Errorf("seed %d: both ends are free, yet %+v is squeezed", seed, s)
			}
			if s.Shape == tracks.Arc && (s.RadiusM < squeezedRadiusM || s.RadiusM < tightestM && !walled) || math.Abs(s.SlopePct) > 12.001 {
				t.Errorf("seed %d: %+v is hard to drive", seed, s)
			}
		}
	}
	if failed > count/100 {
		t.Errorf("%d of %d stayed open", failed, count)
	}
}

// BenchmarkClose closes 1,000 random tracks in each operation.
func BenchmarkClose(b *testing.B) {
	const count = 1000
	var all, free []tracks.Track
	for seed := uint64(count); len(free) < count; seed++ {
		t := randomOpenTrack(seed)
		if all = append(all, t); endsAreFree(t) {
			free = append(free, t)
		}
	}
	b.Run("any", func(b *testing.B) { closeAll(b, all[:count]) })
	b.Run("free-ends", func(b *testing.B) { closeAll(b, free) })
}

func closeAll(b *testing.B, open []tracks.Track) {
	var times []float64
	closed, inTime := 0.0, 0.0
	for b.Loop() {
		for _, t := range open {
			start := time.Now()
			_, err := Close(t)
			ms := time.Since(start).Seconds() * 1000
			times = append(times, ms)
			if err == nil {
				closed++
				if ms < 30 {
					inTime++
				}
			}
		}
	}
	slices.Sort(times)
	b.ReportMetric(100*closed/float64(len(times)), "%closed")
	b.ReportMetric(100*inTime/float64(len(times)), "%closed-in-30ms")
	b.ReportMetric(times[len(times)/2], "median-ms")
	b.ReportMetric(times[len(times)*99/100], "p99-ms")
}
