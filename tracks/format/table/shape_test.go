package table

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/format/centreline"
	"ghostline/tracks/generate"
)

func build(text string) (centreline.Road, error) {
	line, err := Decode([]byte(text))
	if err != nil {
		return centreline.Road{}, err
	}
	return centreline.Build(line, "test", centreline.Options{})
}

func load(t testing.TB, text string) *tracks.Course {
	t.Helper()
	road, err := build(text)
	if err != nil {
		t.Fatal(err)
	}
	course, err := tracks.Compile(road.Track)
	if err != nil {
		t.Fatal(err)
	}
	return course
}

// deviations returns, in order of size, how far the middle of each row's road lies from the course read from them.
func deviations(text string, course *tracks.Course) []float64 {
	line, _ := Decode([]byte(text))
	road, _ := build(text)
	origin := road.Place(geom.Vec{})
	dir := road.Place(geom.Vec{X: 1}).Sub(origin)
	var found []float64
	var alongM, offsetM float64
	for i, p := range line.Points {
		ahead := line.Points[min(i+1, len(line.Points)-1)].Pos.Sub(line.Points[max(i-1, 0)].Pos)
		middle := p.Pos.Along(geom.Dir(ahead.Angle()).Right(), p.MiddleM)
		alongM, offsetM = course.Locate(middle.Sub(origin).Local(dir), alongM)
		found = append(found, math.Abs(offsetM))
	}
	slices.Sort(found)
	return found
}

// curve writes count rows of a line, at shares of the way from 0 to just short of 1.
func curve(count int, at func(share float64) (x, y float64)) string {
	var text strings.Builder
	for i := range count {
		x, y := at(float64(i) / float64(count))
		fmt.Fprintf(&text, "%.3f,%.3f,5.5,5.5\n", x, y)
	}
	return text.String()
}

func oval(share float64) (x, y float64) {
	return 200 * math.Cos(2*math.Pi*share), 100 * math.Sin(2*math.Pi*share)
}

const ovalM = 968.845

func TestRealCircuitsStayNearTheirPoints(t *testing.T) {
	folder := cmp.Or(os.Getenv("GHOSTLINE_REAL_TRACKS"), filepath.Join("..", "..", "..", "..", "shared", "tracks"))
	files, _ := filepath.Glob(filepath.Join(folder, "*", "*.csv"))
	if len(files) == 0 {
		t.Skip("set GHOSTLINE_REAL_TRACKS to a folder of real tracks")
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		course := load(t, string(data))
		found := deviations(string(data), course)
		worst := found[len(found)-1]
		t.Logf("%-18s %d rows, %d segments, median %.2f m, largest %.2f m", filepath.Base(file), len(found), len(course.Track.Segments), found[len(found)/2], worst)
		if worst > 1.2 || len(course.Track.Segments) > len(found)/5 {
			t.Errorf("%s is fitted badly", file)
		}
	}
}

func TestAWrittenTrackIsReadBackInShape(t *testing.T) {
	all := tracks.Builtins()
	for seed := range uint64(6) {
		all = append(all, generate.Track(seed))
	}
	for i, want := range all {
		want.Closed = i%4 != 3
		if !want.Closed {
			want.Segments, want.Pit = want.Segments[:len(want.Segments)*3/4], nil
		}
		data, err := Encode(want)
		if err != nil {
			t.Fatal(err)
		}
		got := load(t, string(data))
		turnDeg := geom.Degrees(got.Track.End().Heading - want.End().Heading)
		if got.Track.Closed != want.Closed || math.Abs(got.LengthM/want.Length()-1) > 0.002 || math.Abs(turnDeg) > 5 {
			t.Errorf("%s: closed %v, %.1f m for %.1f m, turned %.1f degrees more", want.Name, got.Track.Closed, got.LengthM, want.Length(), turnDeg)
		}
		if worst := slices.Max(deviations(string(data), got)); worst > 0.7 || len(got.Overlaps()) > 0 {
			t.Errorf("%s strays by %.2f m, with overlaps %v", want.Name, worst, got.Overlaps())
		}
	}
}

func TestAnAnticlockwiseLineTurnsLeft(t *testing.T) {
	if turnDeg := geom.Degrees(load(t, curve(200, oval)).Track.End().Heading); math.Abs(turnDeg+360) > 0.1 {
		t.Errorf("it turns %.1f degrees", turnDeg)
	}
}

func TestTheRoadLiesBetweenItsEdges(t *testing.T) {
	// The right of an anticlockwise lap is its outside, so the middle is 0.4 m further out.
	course := load(t, strings.ReplaceAll(curve(200, oval), ",5.5,5.5", ",5.9,5.1"))
	if gainM := course.LengthM - load(t, curve(200, oval)).LengthM; math.Abs(gainM-2*math.Pi*0.4) > 0.7 || math.Abs(course.MeanWidth()-11) > 0.01 {
		t.Errorf("it is %.2f m longer, and %.2f m wide", gainM, course.MeanWidth())
	}
}

func TestRoughAndSparseLinesGiveSmoothRoads(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noisy := func(spreadM float64) func(float64) (x, y float64) {
		return func(share float64) (x, y float64) {
			x, y = oval(share)
			return x + spreadM*random.NormFloat64(), y + spreadM*random.NormFloat64()
		}
	}
	for name, text := range map[string]string{
		"noisy":           curve(200, noisy(0.5)),
		"dense and noisy": curve(3000, noisy(0.2)),
		"sparse":          curve(40, oval),
		"three laps":      curve(600, func(share float64) (x, y float64) { return oval(share * 3) }),
		"overrun":         curve(200, func(share float64) (x, y float64) { return oval(share * 1.05) }),
	} {
		course := load(t, text)
		if !course.Track.Closed || math.Abs(course.LengthM/ovalM-1) > 0.005 || len(course.Track.Segments) > 30 {
			t.Errorf("%s: closed %v, %.1f m in %d segments", name, course.Track.Closed, course.LengthM, len(course.Track.Segments))
		}
		for _, s := range course.Track.Segments {
			if s.Shape != tracks.Straight && s.RadiusM < 30 {
				t.Errorf("%s has a radius of %.1f m, where the oval's least is 50", name, s.RadiusM)
			}
		}
	}
}

func TestTypedCornersAreRounded(t *testing.T) {
	for text, closed := range map[string]bool{
		"0,0\n300,0\n300,200\n0,200\n":      true,
		"0,0\n300,0\n300,200\n0,200\n0,0\n": true,
		"0,0\n400,0\n0,200\n":               true,
		"0,0\n1000,0\n":                     false,
	} {
		if course := load(t, text); course.Track.Closed != closed || course.LengthM < 900 || course.LengthM > 1050 {
			t.Errorf("%q: closed %v, %.1f m", text, course.Track.Closed, course.LengthM)
		}
	}
}

func TestACrossingGetsABridge(t *testing.T) {
	for _, start := range []float64{0, 0.03, 0.25, 0.4} {
		course := load(t, curve(300, func(share float64) (x, y float64) {
			angle := 2 * math.Pi * (share + start)
			return 300 * math.Sin(angle), 100 * math.Sin(2*angle)
		}))
		if overlaps := course.Overlaps(); len(overlaps) > 0 || course.Track.Segments[0].Left.RunOffM < 6 {
			t.Errorf("starting %g of the way round: %+v", start, overlaps)
		}
	}
}

func TestHeightsAreRead(t *testing.T) {
	course := load(t, "x,y,z\n0,0,100\n200,0,100\n400,0,120\n600,0,120\n")
	if riseM := course.Track.End().HeightM; math.Abs(riseM-20) > 0.1 || math.Abs(course.At(300).Slope-0.1) > 0.01 {
		t.Errorf("it rises %.2f m, at %.3f", riseM, course.At(300).Slope)
	}
}
