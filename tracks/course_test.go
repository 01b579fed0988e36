package tracks

import (
	"math"
	"math/rand/v2"
	"testing"

	"ghostline/internal/geom"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func TestAnOvalCompilesToItsShape(t *testing.T) {
	c := mustCompile(t, oval())
	near(t, "the length", c.LengthM, 400+100*math.Pi, 1e-9)
	near(t, "the mean width", c.MeanWidth(), tileWidthM, 1e-9)
	near(t, "the third segment's start", c.SegmentStartM[2], 200+50*math.Pi, 1e-9)
	apex := c.At(200 + 25*math.Pi)
	near(t, "the apex's miss", apex.Pos.Dist(geom.Vec{X: 250, Y: 50}), 0, 0.005)
	near(t, "its heading", apex.Heading, math.Pi/2, 1e-6)
	near(t, "its curvature", c.CurvatureAt(200+25*math.Pi), 1.0/50, 1e-9)
	near(t, "its barrier", apex.RightWall, 12, 1e-9)
}

func TestDistancesWrapOnALoopAndStopOnAnOpenRoad(t *testing.T) {
	track := oval()
	loop := mustCompile(t, track)
	near(t, "before the line", loop.Wrap(-5), loop.LengthM-5, 1e-9)
	near(t, "two laps on", loop.Wrap(2*loop.LengthM+5), 5, 1e-9)
	near(t, "a gap back over the line", loop.Gap(5, loop.LengthM-5), -10, 1e-9)
	track.Closed = false
	road := mustCompile(t, track)
	near(t, "before the road", road.Wrap(-5), 0, 0)
	near(t, "a gap along it", road.Gap(5, road.LengthM-5), road.LengthM-10, 1e-9)
	near(t, "its start line", road.StartM, 80, 0)
	near(t, "its finish line", road.FinishM, road.LengthM-60, 0)
}

func TestASlightMissLeavesNoSeam(t *testing.T) {
	track := oval()
	track.Segments[0].LengthM += 0.4
	track.Segments[0].SlopePct = 0.2
	c := mustCompile(t, track)
	start, end := c.Points[0], c.Points[len(c.Points)-1]
	near(t, "the gap", end.Pos.Dist(start.Pos), 0, 1e-9)
	near(t, "the step", end.HeightM, start.HeightM, 1e-9)
}

func TestNeitherGroundNorBarrierHasAStep(t *testing.T) {
	for _, track := range Builtins() {
		c := mustCompile(t, track)
		for i, b := range c.Points[1:] {
			a := c.Points[i]
			near(t, track.Name+": the spacing", a.Pos.Dist(b.Pos), c.SpacingM, 0.001)
			near(t, track.Name+": the climb", b.HeightM-a.HeightM, a.Slope*c.SpacingM, 0.01)
			near(t, track.Name+": the banking", b.Bank, a.Bank, 0.02)
			near(t, track.Name+": the left barrier", b.LeftWall, a.LeftWall, 0.6)
			near(t, track.Name+": the right barrier", b.RightWall, a.RightWall, 0.6)
		}
	}
}

func TestBankingLowersTheInsideOfItsTurn(t *testing.T) {
	track := oval()
	track.Segments[1].BankDeg = 10
	p := mustCompile(t, track).At(280)
	near(t, "the height 5 m to the right", p.HeightAt(5), -5*math.Tan(10*math.Pi/180), 1e-9)
}

func TestSurfacesLieFromTheRoadOutwards(t *testing.T) {
	track := oval()
	track.Segments[1].Left.RunOff = Sand
	c := mustCompile(t, track)
	p := c.At(280)
	for offset, want := range map[float64]Surface{-8.1: Sand, -7.5: Kerb, -6.9: Asphalt, 7.9: Kerb, 8.1: Grass} {
		if got := c.SurfaceAt(&p, offset); got != want {
			t.Errorf("at %v m the surface is %d, want %d", offset, got, want)
		}
	}
}

// This covers both levels of the bridge, and both sides of each start line.
func TestLocateFindsAnyPlaceBetweenTheBarriers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, track := range Builtins() {
		c := mustCompile(t, track)
		for along := 0.0; along < c.LengthM; along += 0.37 {
			p := c.At(along)
			offset := geom.Lerp(p.LeftWall, p.RightWall, rng.Float64())
			gotAlong, gotOffset := c.Locate(p.Beside(offset), along+geom.Lerp(-5, 5, rng.Float64()))
			near(t, track.Name+": the miss along the road", c.Gap(along, gotAlong), 0, 0.02)
			near(t, track.Name+": the offset", gotOffset, offset, 0.02)
		}
	}
}

func TestACourseIgnoresLaterEdits(t *testing.T) {
	track := oval()
	c := mustCompile(t, track)
	track.Segments[0].Surface = Snow
	if got := c.SurfaceAt(&c.Points[5], 0); got != Asphalt {
		t.Errorf("the surface became %d", got)
	}
}

func BenchmarkCompile(b *testing.B) {
	track := Builtins()[0]
	for b.Loop() {
		mustCompile(b, track)
	}
}
