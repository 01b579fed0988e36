package trackfile

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/generate"
	"ghostline/tracks/streets"
)

// receiver is a simulated GPS receiver.
type receiver struct {
	latitude, longitude float64 // of the track's origin
	stepM               float64 // between fixes, on a straight
	noiseM              float64 // of each fix
	driftM              float64 // of an error that changes over about a hundred metres
	pauses              int
	decimals            int // of a degree, if not 7
}

// record returns the fixes of a drive along a road for some distance, slowing for its bends.
func (r receiver) record(random *rand.Rand, at func(alongM float64) (pos geom.Vec, curvature float64), fromM, forM float64) (fixes []geom.Vec) {
	normal := func() geom.Vec { return geom.Vec{X: random.NormFloat64(), Y: random.NormFloat64()} }
	var wander, drift geom.Vec
	for goneM := 0.0; goneM < forM; {
		pos, curvature := at(fromM + goneM)
		_, ahead := at(fromM + goneM + r.stepM)
		stepM := r.stepM * geom.Clamp(0.1/math.Sqrt(max(math.Abs(curvature), math.Abs(ahead), 1e-9)), 0.3, 1)
		share := min(stepM/100, 1)
		wander = wander.Scale(1-share).Along(normal(), 2*r.driftM*math.Sqrt(share))
		drift = drift.Lerp(wander, share)
		count := 1
		if random.Float64() < float64(r.pauses)*stepM/forM {
			count = 20 + random.IntN(200)
		}
		for range count {
			fixes = append(fixes, pos.Add(drift).Along(normal(), r.noiseM))
		}
		goneM += stepM
	}
	return fixes
}

// degrees places a fix by the lengths of a degree on the WGS 84 ellipsoid, from their usual series.
func (r receiver) degrees(east, north float64) (latitude, longitude float64) {
	phi := geom.Radians(r.latitude)
	northM := 111132.92 - 559.82*math.Cos(2*phi) + 1.175*math.Cos(4*phi)
	eastM := 111412.84*math.Cos(phi) - 93.5*math.Cos(3*phi)
	return r.latitude + north/northM, math.Remainder(r.longitude+east/eastM, 360)
}

func (r receiver) gpx(fixes []geom.Vec) []byte {
	decimals := cmp.Or(r.decimals, 7)
	text := []byte("<gpx><trk><trkseg>\n")
	for _, f := range fixes {
		lat, lon := r.degrees(f.X, -f.Y)
		text = fmt.Appendf(text, "<trkpt lat=\"%.*f\" lon=\"%.*f\"/>\n", decimals, lat, decimals, lon)
	}
	return append(text, "</trkseg></trk></gpx>"...)
}

func along(c *tracks.Course) func(float64) (geom.Vec, float64) {
	return func(alongM float64) (geom.Vec, float64) {
		p := c.At(alongM)
		return p.Pos, p.Curvature
	}
}

// recovered records a generated loop in a random way, and returns the share by which its length comes back wrong.
func recovered(t testing.TB, seed uint64) (wrongShare float64, story string) {
	random := rand.New(rand.NewPCG(seed, 21))
	between := func(lo, hi float64) float64 { return geom.Lerp(lo, hi, random.Float64()) }
	loop := generate.Track(seed)
	if seed%4 == 0 {
		loop = streets.Circuit(seed)
	}
	course, err := tracks.Compile(loop)
	if err != nil {
		t.Fatal(err)
	}
	r := receiver{
		latitude: between(-65, 65), longitude: between(-180, 180), stepM: math.Exp(between(0, math.Log(30))),
		noiseM: between(0, 2), pauses: random.IntN(4),
	}
	laps := 1 + float64(random.IntN(2))*between(0, 4)
	story = fmt.Sprintf("seed %d, %.2f laps of %.0f m, %+.1f", seed, laps, course.LengthM, []float64{r.stepM, r.noiseM})
	got, err := decodeFile("a.gpx", r.gpx(r.record(random, along(course), between(0, course.LengthM), laps*course.LengthM)))
	if err != nil || !got.Meets() || math.Abs(got.End().Heading-loop.End().Heading) > 0.1 {
		return 1, fmt.Sprintf("%s: not the same way round a loop (%v)", story, err)
	}
	return got.Length()/course.LengthM - 1, story
}

func TestARecordingOfALoopGivesTheLoop(t *testing.T) {
	for seed := range uint64(40) {
		if share, story := recovered(t, seed); math.Abs(share) > 0.01 {
			t.Errorf("%s: the length is off by %.2f%%", story, 100*share)
		}
	}
}

// A fix every 25 or 30 m often falls on each side of a corner, and four decimals make stairs of 11 m.
func TestCoarseFixesKeepTheLengthOfStreets(t *testing.T) {
	const towns = 12
	for r, mostShare := range map[receiver]float64{
		{stepM: 25, noiseM: 1.5}: 0.005,
		{stepM: 30, noiseM: 0.2}: 0.005,
		{stepM: 3, decimals: 4}:  0.015,
	} {
		r.latitude = 41
		var meanShare float64
		for seed := range uint64(towns) {
			course, _ := tracks.Compile(streets.Circuit(seed))
			turned := func(alongM float64) (geom.Vec, float64) {
				return course.At(alongM).Pos.World(geom.Dir(float64(seed))), 0
			}
			got, err := decodeFile("a.gpx", r.gpx(r.record(rand.New(rand.NewPCG(seed, 3)), turned, 0, course.LengthM)))
			if err != nil {
				t.Fatal(err)
			}
			meanShare += math.Abs(got.Length()/course.LengthM-1) / towns
		}
		if meanShare > mostShare {
			t.Errorf("%+v: the length is off by %.2f%% on average", r, 100*meanShare)
		}
	}
}

// BenchmarkRecordings is the same on 1,000 other loops.
func BenchmarkRecordings(b *testing.B) {
	var misses []float64
	for b.Loop() {
		for seed := range uint64(1000) {
			share, story := recovered(b, 10_000+seed)
			if misses = append(misses, 100*math.Abs(share)); math.Abs(share) > 0.01 {
				b.Logf("%s: %+.2f%%", story, 100*share)
			}
		}
	}
	slices.Sort(misses)
	within, _ := slices.BinarySearch(misses, 1)
	b.ReportMetric(100*float64(within)/float64(len(misses)), "%within-1%")
	b.ReportMetric(misses[len(misses)/2], "median-%")
	b.ReportMetric(misses[len(misses)-1], "worst-%")
}

// longTrace returns a wavy loop of about 25 km as 100,000 fixes with 0.5 m of noise, and its length.
func longTrace() (gpx []byte, lengthM float64) {
	const count = 100_000
	random := rand.New(rand.NewPCG(1, 2))
	at := func(i int) geom.Vec {
		angle := 2 * math.Pi * float64(i) / count
		return geom.Dir(angle).Scale(3100 + 150*math.Sin(23*angle))
	}
	fixes := make([]geom.Vec, count)
	for i := range fixes {
		fixes[i] = at(i).Along(geom.Vec{X: random.NormFloat64(), Y: random.NormFloat64()}, 0.5)
		lengthM += at(i).Dist(at(i + 1))
	}
	return receiver{latitude: 50, longitude: 7}.gpx(fixes), lengthM
}

func TestNoiseDoesNotLengthenARoad(t *testing.T) {
	gpx, wantM := longTrace()
	if got, err := decodeFile("a.gpx", gpx); err != nil || !got.Meets() || math.Abs(got.Length()/wantM-1) > 0.002 {
		t.Errorf("got %.0f m for %.0f m, %v", got.Length(), wantM, err)
	}
}

func BenchmarkImport25km(b *testing.B) {
	gpx, _ := longTrace()
	for b.Loop() {
		if _, err := decodeFile("a.gpx", gpx); err != nil {
			b.Fatal(err)
		}
	}
}

// streetsThrough returns a way along straight streets between corners, which are given as x, y, x, y, and its length.
func streetsThrough(corners ...float64) (at func(float64) (geom.Vec, float64), lengthM float64) {
	var places []geom.Vec
	for pair := range slices.Chunk(corners, 2) {
		places = append(places, geom.Vec{X: pair[0], Y: pair[1]})
	}
	for i := 1; i < len(places); i++ {
		lengthM += places[i].Dist(places[i-1])
	}
	return func(alongM float64) (geom.Vec, float64) {
		i := 1
		for ; i < len(places)-1 && alongM > places[i].Dist(places[i-1]); i++ {
			alongM -= places[i].Dist(places[i-1])
		}
		return places[i-1].Lerp(places[i], alongM/places[i].Dist(places[i-1])), 0
	}, lengthM
}

func TestATripRoundOnesOwnStreetsCanBeRaced(t *testing.T) {
	for name, trip := range map[string]struct {
		corners []float64
		wantM   float64
		lessM   float64 // that noise may take off the far ends of streets that were driven both ways
		open    bool
		change  string
	}{
		"a block":              {[]float64{0, 0, 200, 0, 200, 120, 0, 120, 0, 0}, 640, 0, false, "moved the start"},
		"out and back":         {[]float64{0, 0, 300, 0, 300, 200, 300, 0, 0, 0}, 1000, 60, false, "moved apart"},
		"a dead end":           {[]float64{50, 0, 300, 0, 300, -150, 300, 200, 0, 200, 0, 0, 50, 0}, 1300, 60, false, "moved apart"},
		"a dead end inwards":   {[]float64{50, 0, 150, 0, 150, 120, 150, 0, 300, 0, 300, 200, 0, 200, 0, 0, 50, 0}, 1240, 240, false, "moved apart"},
		"from home":            {[]float64{-150, 0, 300, 0, 300, 200, 0, 200, 0, 0, -150, 0}, 1000, 0, false, "kept one lap"},
		"from a parking place": {[]float64{130, -60, 150, -60, 150, 0, 600, 0, 600, 400, 0, 400, 0, 0, 150, 0, 150, -60, 130, -60, 130, -52, 138, -52, 138, -60, 144, -60}, 2000, 0, false, "kept one lap"},
		"a figure of eight":    {[]float64{100, 0, 400, 0, 400, 200, 200, 200, 200, -200, 0, -200, 0, 0, 100, 0}, 1600, 0, false, "bridge"},
		"over one bridge": {
			[]float64{0, 100, 0, 0, 600, 0, 600, 200, 400, 200, 400, 0, 200, 0, 200, 200, 0, 200, 0, 100}, 2000, 0, false, "moved apart",
		},
		"to work": {[]float64{0, 0, 300, 0, 300, 200, 700, 200}, 900, 0, true, ""},
	} {
		for seed, r := range []receiver{
			{stepM: 1.4, noiseM: 0.3, driftM: 2, pauses: 3}, {stepM: 4, noiseM: 2, driftM: 2, pauses: 3}, {stepM: 12, noiseM: 1, driftM: 3}, {stepM: 5},
		} {
			r.latitude, r.longitude = -33, 151
			at, lengthM := streetsThrough(trip.corners...)
			source, _ := decodeSource("a.gpx", r.gpx(r.record(rand.New(rand.NewPCG(uint64(seed), 1)), at, 0, lengthM)))
			got, changes, err := source.build(1)
			if err != nil {
				t.Errorf("%s, %+v: %v", name, r, err)
				continue
			}
			course, _ := tracks.Compile(got)
			// Square corners are rounded, and a turn in the road becomes a hairpin.
			long := got.Length() > 0.95*trip.wantM-trip.lessM && got.Length() < 1.03*trip.wantM
			if got.Closed == trip.open || !long || len(course.Overlaps()) > 0 || course.GridInBend() ||
				!strings.Contains(strings.Join(changes, ";"), trip.change) {
				t.Errorf("%s, %+v: closed %v, %.0f m, grid in a bend %v, %q", name, r, got.Closed, got.Length(), course.GridInBend(), changes)
			}
		}
	}
}
