package training

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"ghostline/lab/estimate/internal/model"
	"ghostline/lab/estimate/internal/regress"
	"ghostline/lab/estimate/internal/shape"
	"ghostline/lab/trackstats"
	"ghostline/tracks"
	"ghostline/tracks/generate"
)

// invented returns ovals whose speed follows from their shape, and whose other figures are noise.
func invented(seed uint64, count int) []example {
	d := trackSampler{rand.New(rand.NewPCG(seed, 0))}
	examples := make([]example, count)
	for i := range examples {
		t := tracks.Track{Closed: true, Segments: d.oval(tracks.StraightTile(1))}
		examples[i] = example{t, label{Figures: trackstats.Figures{MeanSpeedMPS: 5 * math.Log(t.Segments[0].WidthM), Overtakes: d.between(1, 20)}}}
	}
	return examples
}

func TestOnlyFiguresThatBeatTheMeanAreWrittenAndRealTracksShapeNone(t *testing.T) {
	c := comparison{generated: invented(1, 40)}
	_, alone, err := c.compare(t.Context(), nil)
	if _, known := alone[model.MeanSpeed]; err != nil || !known || len(alone) != 1 {
		t.Fatal(alone, err)
	}
	c.real = invented(2, minReal)
	c.again = c.real
	results, tested, err := c.compare(t.Context(), nil)
	if err != nil || !reflect.DeepEqual(alone, tested) {
		t.Fatal("real tracks changed the model", err)
	}
	if speed := results.Figures[0]; choose(speed.Fits).Real.R2 < 0.99 || speed.Ceiling.R2 != 1 {
		t.Error(results.Tables())
	}
	data, err := model.Encode(shape.DrivenNames(), tested)
	if err != nil {
		t.Fatal(err)
	}
	if file, err := model.Decode(data, shape.DrivenNames()); err != nil || !reflect.DeepEqual(file.Figures, tested) {
		t.Error("the file does not read back", err)
	}
}

func TestAFigureThatFailsOnRealTracksIsNotShown(t *testing.T) {
	if (&Fit{Generated: Score{R2: 0.9}, Real: &Score{R2: -0.1}}).beatsMean() {
		t.Error("it is shown")
	}
}

func TestOvertakesAreShownOnlyOnTheProofOfRealTracks(t *testing.T) {
	c := comparison{generated: invented(1, minTracks)}
	for i := range c.generated {
		f := &c.generated[i].figures
		f.Overtakes = f.MeanSpeedMPS
	}
	_, figures, err := c.compare(t.Context(), nil)
	_, speed := figures[model.MeanSpeed]
	if _, overtakes := figures[model.Overtakes]; err != nil || !speed || overtakes {
		t.Error(figures, err)
	}
}

func TestNoTrackHelpsToPredictItself(t *testing.T) {
	examples, set := invented(3, 25), featureSets()[2]
	noise := newProblem(targets()[2], set.scale, examples, set.rows(examples))
	for _, kind := range regress.Kinds() {
		if s := noise.crossValidate(kind, len(examples), 1); s.R2 > leastR2 {
			t.Errorf("%s explains %.2f of noise", kind, s.R2)
		}
	}
}

func TestLabelsAreReusedOnlyForTheSameRoadAndSimulation(t *testing.T) {
	l, track := labeller{dir: t.TempDir()}, generate.Track(2)
	track.Closed, track.Segments = false, []tracks.Segment{tracks.StraightTile(tracks.MinLengthM)}
	speed := func(track tracks.Track) float64 {
		f, err := l.label(t.Context(), track)
		if err != nil {
			t.Fatal(err)
		}
		return f.MeanSpeedMPS
	}
	raced := speed(track)
	files, _ := filepath.Glob(filepath.Join(l.dir, "*.json"))
	store := func(text string) {
		if err := os.WriteFile(files[0], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if store(`{"mean_spe`); speed(track) != raced {
		t.Error("a broken label was not raced again")
	}
	if store(`{"mean_speed_mps":99}`); speed(track) != 99 || speed(nudged(track)) == 99 {
		t.Error("the label was not used for its own road alone")
	}
	if l.probe = "other physics"; speed(track) != raced {
		t.Error("a label outlived its simulation")
	}
}

func TestTrainingTracksAreSeededAndGoBeyondTheGenerator(t *testing.T) {
	longestM, widestM := 0.0, 0.0
	for i := range 30 {
		track := corpusTrack(1, i)
		longestM, widestM = max(longestM, track.Length()), max(widestM, track.Segments[0].WidthM)
	}
	if longestM < 5000 || widestM < 20 || !reflect.DeepEqual(corpusTrack(1, 2), corpusTrack(1, 2)) {
		t.Errorf("up to %.0f m long and %.0f m wide, or not repeatable", longestM, widestM)
	}
}
