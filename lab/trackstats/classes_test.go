package trackstats

import (
	"encoding/json"
	"flag"
	"os"
	"slices"
	"testing"

	"ghostline/tracks"
	"ghostline/tracks/generate"
)

var fit = flag.Bool("fit", false, "fit the classes again, and write classes.json")

// sample returns the built-in tracks and some generated ones.
func sample(firstSeed, count uint64) []tracks.Track {
	list := tracks.Builtins()
	for seed := range count {
		list = append(list, generate.Track(firstSeed+seed))
	}
	return list
}

func analyse(tb testing.TB, track tracks.Track, options Options) *Report {
	tb.Helper()
	course, err := tracks.Compile(track)
	if err != nil {
		tb.Fatal(err)
	}
	r, err := Analyse(tb.Context(), course, options)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

func TestFitClasses(t *testing.T) {
	if !*fit {
		t.Skip("runs with -fit")
	}
	var overtaking, gaps [][]float64
	parts := make([][][]float64, 3)
	for _, track := range sample(1, 114) {
		r := analyse(t, track, Options{})
		overtaking, gaps = append(overtaking, r.overtakingPoint()), append(gaps, r.gapsPoint())
		for i := range parts {
			parts[i] = append(parts[i], r.FirstLap[i].overtakingPoint())
		}
	}
	c := classes{Overtaking: fitClusters(overtaking), Gaps: fitClusters(gaps)}
	for _, points := range parts {
		c.FirstLap = append(c.FirstLap, fitClusters(points))
	}
	data, err := json.MarshalIndent(c, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile("classes.json", append(data, '\n'), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestClassesTellOppositeTracksApart(t *testing.T) {
	for _, want := range []Report{
		{Figures: Figures{Overtakes: 3, Gains: Distribution{Variance: 3}, GapsS: Distribution{Mean: 8, Variance: 60}}, Overtaking: HardToPass, Gaps: StrungOut},
		{Figures: Figures{Overtakes: 16, Gains: Distribution{Variance: 9}, GapsS: Distribution{Mean: 1, Variance: 2}}, Overtaking: EasyToPass, Gaps: CloseRacing},
	} {
		want.Finished = 1
		r := Report{Figures: want.Figures, FirstLap: slices.Repeat([]LapPart{{Figures: want.Figures}}, 3)}
		if err := r.classify(); err != nil || r.Overtaking != want.Overtaking || r.Gaps != want.Gaps || r.FirstLap[2].Overtaking != want.Overtaking {
			t.Errorf("%+v is %q and %q: %v", r.Figures, r.Overtaking, r.Gaps, err)
		}
	}
}
