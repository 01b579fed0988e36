package thesis

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

func TestCurveArrivesWithThePredictedMotion(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		l := Layout{Steps: 1, SpacingTicks: minSpacingTicks + rng.IntN(20)}
		from := Motion{geom.Vec{X: 100}, geom.Dir(6 * rng.Float64()).Scale(20), 6 * rng.Float64(), rng.NormFloat64()}
		var want Change
		for i := range want {
			want[i] = 2*rng.Float32() - 1
		}
		curve := l.Curve(game.Classic, from, want)
		if vel, spin := curve.Rates(0); vel != from.Vel || spin != from.Spin {
			t.Fatalf("the curve starts at %v and %v, not at %+v", vel, spin, from)
		}
		for i, got := range l.Between(from, curve.End()) {
			if math.Abs(float64(got-want[i])) > 1e-4 {
				t.Fatalf("%d ticks: output %d is %v at the end, want %v", l.SpacingTicks, i, got, want[i])
			}
		}
	}
}

// road returns a straight, a banked arc, a spiral and a last tile. A side of -1 mirrors it.
func road(t *testing.T, side float64, last tracks.Segment) *tracks.Course {
	t.Helper()
	arc, spiral := tracks.TurnTile(30*side, 60), tracks.TurnTile(-30*side, 90)
	arc.BankDeg, spiral.Shape, spiral.EndRadiusM = 4*side, tracks.Spiral, 40
	course, err := tracks.Compile(tracks.Track{Name: "test", Segments: []tracks.Segment{tracks.StraightTile(400), arc, spiral, last}})
	if err != nil {
		t.Fatal(err)
	}
	return course
}

// sampleAt returns a sliding, steering car on a course.
func sampleAt(course *tracks.Course, along, side float64) Sample {
	p := course.At(along)
	heading := p.Heading + 0.1*side
	return Sample{
		Motion: Motion{p.Beside(2 * side), geom.Dir(heading - 0.05*side).Scale(along / 20), heading, 0.2 * side},
		Along:  along, Input: game.NewInput(0.5*side, 1, 0), Wheel: 0.3 * side, Accel: geom.Dir(heading + side),
	}
}

func featuresAt(course *tracks.Course, along, side float64) []float32 {
	l := Layout{Steps: 1, SpacingTicks: 10, Controls: true}
	before, now := sampleAt(course, along-5, side), sampleAt(course, along, side)
	features := make([]float32, l.Features())
	l.Describe(features, course, 0.9, &before, &now)
	return features
}

func TestMirroringGivesTheMirroredTracksData(t *testing.T) {
	right, left := road(t, 1, tracks.StraightTile(100)), road(t, -1, tracks.StraightTile(100))
	near := func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }
	for along := 380.5; along < 500; along += 7 {
		got, want := featuresAt(right, along, 1), featuresAt(left, along, -1)
		if MirrorFeatures(got); !slices.EqualFunc(got, want, near) {
			t.Errorf("features at %v m:\n got %v\nwant %v", along, got, want)
		}
		l := DefaultLayout()
		change := l.Between(sampleAt(right, along, 1).Motion, sampleAt(right, along+4, 1).Motion)
		other := l.Between(sampleAt(left, along, -1).Motion, sampleAt(left, along+4, -1).Motion)
		if change.Mirror(); !slices.EqualFunc(change[:], other[:], near) {
			t.Errorf("change at %v m: got %v, want %v", along, change, other)
		}
	}
}

func TestEngineSeesNothingBeyondItsTile(t *testing.T) {
	straight, bend := road(t, 1, tracks.StraightTile(100)), road(t, 1, tracks.TurnTile(30, 200))
	along := straight.SegmentStartM[3] - 3
	a, b := featuresAt(straight, along, 1), featuresAt(bend, along, 1)
	// The two courses are sampled at slightly different spacings.
	if !slices.EqualFunc(a, b, func(a, b float32) bool { return math.Abs(float64(a-b)) < 0.05 }) {
		t.Errorf("the next tile shows:\n%v\n%v", a, b)
	}
}

func TestLayoutSurvivesMetadataAndBadOnesAreNamed(t *testing.T) {
	lookUp := func(meta map[string]string) func(string) string {
		return func(key string) string { return meta[key] }
	}
	want := Layout{Steps: 7, SpacingTicks: 4, Controls: true}
	if got, err := DefaultLayout().WithMeta(lookUp(want.Meta())); got != want || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, c := range []struct{ key, value, says string }{
		{"steps", "many", "whole number"}, {"steps", "0", "1 to 100"}, {"steps", "60", "below 512"},
		{"spacing_ticks", "1", "2 to 50"}, {"spacing_ticks", "9223372036854775807", "2 to 50"}, {"controls", "2", "true or false"},
	} {
		l, err := DefaultLayout().WithMeta(lookUp(map[string]string{c.key: c.value}))
		if err == nil {
			err = l.Check(512)
		}
		if err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s=%s: got %v, want %q", c.key, c.value, err, c.says)
		}
	}
}
