package simulate

import (
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ghostline/internal/safefile"
	"ghostline/lab/study/report"
	"ghostline/server/study"
	"ghostline/server/study/records"
)

func designOf(t *testing.T, settings string) *study.Design {
	t.Helper()
	design, err := study.Parse([]byte("version = 2\n"+settings), "")
	if err != nil {
		t.Fatal(err)
	}
	return design
}

func usual(thresholdS float64, seed uint64) Options {
	return Options{Participants: 12, ThresholdS: thresholdS, Spread: 0.3, Slope: 2.5, Seed: seed}
}

// analysed goes through a database, as the commands do.
func analysed(t *testing.T, design *study.Design, options Options) report.Cohort {
	t.Helper()
	path := filepath.Join(t.TempDir(), "study.db")
	if err := Write(t.Context(), design, options, path); err != nil {
		t.Fatal(err)
	}
	data, err := records.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	c := report.Analyse(data).Cohorts[0]
	if !c.Simulated || c.Finished != options.Participants {
		t.Fatalf("simulated %v, and %d finished", c.Simulated, c.Finished)
	}
	return c
}

func TestObserversReachTheTargetRateAtTheirThreshold(t *testing.T) {
	const trials = 40000
	options := usual(0.8, 0)
	options.Spread = 0
	o := newObserver(&options, rand.New(rand.NewPCG(1, 1)))
	o.lapse = mostLapse
	for lengthS, want := range map[float64]float64{0.01: 0.5, 0.8: 0.75, 50: 1 - mostLapse} {
		right := 0.0
		for range trials {
			if o.sees("ghost", lengthS) || o.chance(0.5) {
				right++
			}
		}
		if math.Abs(right/trials-want) > 0.01 {
			t.Errorf("at %g s, %.3f are right; want %g", lengthS, right/trials, want)
		}
	}
}

func TestKnownThresholdsAreRecovered(t *testing.T) {
	t.Parallel()
	design := designOf(t, "method = 'threshold'\npredictors = ['ghost', 'dead-reckoning']")
	var misses []float64
	covered := 0
	for seed, truths := range slices.Repeat([][2]float64{{3, 0.5}, {1.5, 0.15}}, 3) {
		options := usual(truths[0], uint64(seed))
		options.ThresholdsS = map[string]float64{"dead-reckoning": truths[1]}
		c := analysed(t, design, options)
		if c.Verdict != report.Noticed {
			t.Error(c.Judgement)
		}
		for i, found := range c.Thresholds {
			misses = append(misses, math.Abs(*found.OutageS/truths[i]-1))
			if *found.LowS <= truths[i] && truths[i] <= *found.HighS {
				covered++
			}
		}
	}
	slices.Sort(misses)
	if median := misses[len(misses)/2]; median > 0.15 || covered*10 < len(misses)*9 {
		t.Errorf("the median miss is %.2f, and %d of %d intervals cover the truth", median, covered, len(misses))
	}
}

func TestThoseWhoSeeNothingGiveNoVerdict(t *testing.T) {
	t.Parallel()
	// With so wide a margin, only the control stands between these people and "equivalent".
	for _, settings := range []string{"margin = 1.5", "method = 'threshold'"} {
		for seed := range uint64(3) {
			if c := analysed(t, designOf(t, settings), usual(1000, seed)); c.Verdict != report.Inconclusive {
				t.Errorf("%s, seed %d: %v", settings, seed, c.Judgement)
			}
		}
	}
}

func TestRatingsFollowWhatIsSeen(t *testing.T) {
	t.Parallel()
	design := designOf(t, "margin = 1\nmark_key = true")
	// One such study in twenty is inconclusive by chance, and any change to the design's words draws other answers.
	verdicts := map[report.Verdict]int{}
	for seed := range uint64(6) {
		options := usual(10, seed)
		options.ThresholdsS = map[string]float64{"freeze": 0.1}
		verdicts[analysed(t, design, options).Verdict]++
	}
	if verdicts[report.Equivalent] < 5 || verdicts[report.Noticed] > 0 {
		t.Errorf("those who see only the control: %v", verdicts)
	}
	c := analysed(t, design, usual(0.4, 1))
	if c.Verdict != report.Noticed || *c.Marks[2].DPrime.Mean < 1 {
		t.Errorf("those who see L3: %v, with d′ of %v", c.Judgement, *c.Marks[2].DPrime.Mean)
	}
}

func TestGroupsTakeTurnsAsTheVictim(t *testing.T) {
	t.Parallel()
	options := usual(0.3, 1)
	options.Participants = 30
	options.Networked = true
	c := analysed(t, designOf(t, "levels = ['L1', 'L3']\nrepeats = 3"), options)
	victims := c.Checks[2]
	if len(c.Groups) != 10 || victims.Condition != "L3 (victims)" || victims.Participants != 30 || victims.Races != 30 || c.Verdict != report.Noticed {
		t.Errorf("%d groups, %+v, %v", len(c.Groups), victims, c.Judgement)
	}
}

func TestTheSeedDecidesTheParticipants(t *testing.T) {
	figures := func(seed uint64) string {
		options := usual(0.5, seed)
		options.Participants = 3
		text, err := json.Marshal(analysed(t, designOf(t, "method = 'threshold'"), options))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	if first := figures(1); first != figures(1) || first == figures(2) {
		t.Error("one seed must give one report, and another seed another")
	}
}

func TestOnlyAnEarlierSimulationIsReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "study.db")
	options := usual(1, 1)
	options.Participants = 1
	if err := errors.Join(Write(t.Context(), study.Default(), options, path), Output(path).Check(false)); err != nil {
		t.Fatal(err)
	}
	store, err := records.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	_, err = store.Begin(study.Default(), 2, records.Entry{})
	if err := errors.Join(err, store.Close()); err != nil {
		t.Fatal(err)
	}
	if err := Output(path).Check(false); !errors.Is(err, safefile.ErrKept) {
		t.Errorf("a database with a person in it: %v", err)
	}
}

func TestSenselessOptionsAreRefusedByName(t *testing.T) {
	for want, spoil := range map[string]func(*Options){
		"--participants is 0":     func(o *Options) { o.Participants = 0 },
		"--threshold-s is NaN":    func(o *Options) { o.ThresholdS = math.NaN() },
		"a multiple of 3":         func(o *Options) { o.Networked, o.Participants = true, 4 },
		"--spread is -1":          func(o *Options) { o.Spread = -1 },
		`names "gohst"`:           func(o *Options) { o.ThresholdsS = map[string]float64{"gohst": 1} },
		"--threshold-of ghost is": func(o *Options) { o.ThresholdsS = map[string]float64{"ghost": 0} },
	} {
		options := usual(1, 1)
		spoil(&options)
		if err := options.Check(study.Default()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", want, err)
		}
	}
}
