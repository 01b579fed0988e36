package estimate

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"ghostline/lab/estimate/internal/shape"
	"ghostline/lab/trackstats"
	"ghostline/tracks"
	"ghostline/tracks/generate"
)

func shipped(t testing.TB) *Estimator {
	t.Helper()
	e, err := New()
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// This fails when the physics, the drivers or the features change and the model is not trained again.
func TestEstimatesAgreeWithRacesOnUnseenTracks(t *testing.T) {
	const count, allowedErrors = 4, 2.5
	e, misses := shipped(t), map[string]float64{}
	for seed := range uint64(count) {
		course, err := tracks.Compile(generate.Track(generate.FirstUnseenSeed + seed))
		if err != nil {
			t.Fatal(err)
		}
		f, err := trackstats.Measure(t.Context(), course)
		if err != nil {
			t.Fatal(err)
		}
		estimates, err := e.Track(course.Track)
		if err != nil || !estimates[0].Known {
			t.Fatal(estimates, err)
		}
		for i, raced := range []float64{f.MeanSpeedMPS, f.Overtakes, f.Collisions, f.PositionChanges, f.SpreadS} {
			if got := estimates[i]; got.Known {
				misses[got.Name] += math.Abs(got.Value-raced) / got.TypicalError / count
			}
		}
	}
	for name, miss := range misses {
		if miss > allowedErrors {
			t.Errorf("%s is out by %.1f typical errors", name, miss)
		}
	}
}

func TestAnyValidRoadHasFiniteFeaturesAndEstimates(t *testing.T) {
	e := shipped(t)
	segments := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) tracks.Segment {
		between := func(lo, hi float64) float64 { return rapid.Float64Range(lo, hi).Draw(t, "") }
		s := tracks.StraightTile(between(0.001, 1000))
		if rapid.Bool().Draw(t, "turns") {
			s = tracks.TurnTile(math.Copysign(between(0.001, 360), between(-1, 1)), between(tracks.MinRadiusM, 300))
		}
		s.WidthM, s.SlopePct, s.BankDeg = between(tracks.MinWidthM, tracks.MaxWidthM), between(-35, 35), between(-35, 35)
		s.Surface = tracks.Surface(rapid.IntRange(0, int(tracks.SurfaceCount)-1).Draw(t, "surface"))
		return s
	}), 1, 12)
	rapid.Check(t, func(t *rapid.T) {
		track := tracks.Track{Name: "drawn", Closed: rapid.Bool().Draw(t, "closed"), Segments: segments.Draw(t, "segments")}
		estimates, err := e.Track(track)
		if short := track.Length() < tracks.MinLengthM; short != (err != nil) {
			t.Fatalf("%.0f m gave %v", track.Length(), err)
		}
		numbers := shape.Driven(&track).Values
		for _, got := range estimates {
			numbers = append(numbers, got.Value, got.TypicalError)
		}
		for i, x := range numbers {
			if math.IsNaN(x) || math.IsInf(x, 0) {
				t.Fatalf("number %d is %v", i, x)
			}
		}
	})
}

func TestAFigureWithNoModelIsNotKnown(t *testing.T) {
	e := shipped(t)
	delete(e.file.Figures, "spread_s")
	estimates, err := e.Track(generate.Track(1))
	if err != nil || estimates[4] != (Estimate{Key: "spread_s", Name: "First to last", Unit: "s"}) {
		t.Error(estimates, err)
	}
}

func BenchmarkThreeKilometres(b *testing.B) {
	e, track := shipped(b), generate.Track(1)
	scale := 3000 / track.Length()
	for i := range track.Segments {
		s := &track.Segments[i]
		s.LengthM, s.RadiusM, s.EndRadiusM = scale*s.LengthM, scale*s.RadiusM, scale*s.EndRadiusM
	}
	for b.Loop() {
		if _, err := e.Track(track); err != nil {
			b.Fatal(err)
		}
	}
}
