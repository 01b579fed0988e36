package ghost

import (
	"bytes"
	"context"
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/game/ghost"
	"ghostline/game/ghost/sense"
	"ghostline/game/neural"
	"ghostline/lab/dataset"
	"ghostline/lab/internal/nn"
	"ghostline/tracks/format/trackfile"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// small returns the options of a short training, on a few laps of three people.
func small(t testing.TB, width int) Options {
	t.Helper()
	o := Options{Dir: t.TempDir(), Rounds: 2, Width: width, Seed: 1}
	for seed := range uint64(2) {
		scene := dataset.Scene{Split: dataset.Train, Seed: seed, Cars: 2, Laps: 1}
		race, _, err := scene.Run(t.Context())
		check(t, err)
		o.Replays = append(o.Replays, filepath.Join(t.TempDir(), "race.replay"))
		check(t, race.Save(o.Replays[seed]))
	}
	return o
}

// begin returns the networks that a training starts from, and their races.
func begin(t testing.TB, o *Options) (*networks, source) {
	t.Helper()
	nets, err := o.start()
	check(t, err)
	races, err := o.open(t.Context())
	check(t, err)
	races.model, err = nets.model()
	check(t, err)
	return nets, races
}

func drivingOf(t testing.TB, o *Options) (*networks, *driving) {
	t.Helper()
	nets, races := begin(t, o)
	e := &driving{source: races, road: nets.forecasters[ghost.Road]}
	check(t, e.load(t.Context()))
	return nets, e
}

// descend moves the weights down their gradient, as far as that promises to lower the loss by so much.
func descend(net *nn.MLP, promised float64) {
	size := 0.0
	for _, p := range net.Params() {
		for _, g := range p.Grad {
			size += float64(g * g)
		}
	}
	for _, p := range net.Params() {
		for i, g := range p.Grad {
			p.Value[i] -= g * float32(promised/size)
		}
	}
}

// The gradient is pieced together from nudges, so this checks it against the loss itself.
func TestTheTracedGradientPredictsTheChangeInError(t *testing.T) {
	o := small(t, 16)
	nets, e := drivingOf(t, &o)
	rng, r := rand.New(rand.NewPCG(1, 1)), &e.rollouts[0]
	r.net = nets.policy
	windows := draw(e.windows, 400, rng)
	errorM := func() (mean float64) {
		r.drive(windows, mediumSteps)
		for i, w := range windows {
			for step := 1; step <= mediumSteps; step++ {
				mean += r.cars[step][i].Pos.Dist(w.car(step).Pos) / mediumSteps / float64(len(windows)*shards)
			}
		}
		return mean
	}
	before := errorM()
	r.learn(loss{medium: 1, feedback: valueX}, rng)
	const promised = 0.01
	descend(r.net, promised)
	if gained := before - errorM(); math.Abs(gained-promised) > 0.3*promised {
		t.Errorf("the error fell by %.4f m of a promised %v", gained, promised)
	}
}

func TestTheGradientThroughTheRegressionsPredictsTheChangeInError(t *testing.T) {
	o := small(t, 32)
	nets, races := begin(t, &o)
	lessons, err := loadLessons(t.Context(), races.train, races.model, ghost.Hands, nil)
	check(t, err)
	net := nets.forecasters[ghost.Hands]
	net.ScaleOutput(10) // so that the regressions matter
	errorOf := func(scale float32) float64 {
		tutor := tutor{net: net, weights: targetWeights(ghost.Hands)}
		tutor.take(lessons[0], scale)
		return tutor.fittedError
	}
	before := errorOf(1)
	promised := before / 1000
	descend(net, promised)
	if gained := before - errorOf(0); math.Abs(gained-promised) > 0.1*promised {
		t.Errorf("the error fell by %.3f of a promised %.3f", gained, promised)
	}
}

// errorsOf returns the validation errors of the model from which a training would start.
func errorsOf(t *testing.T, o Options, from string) []float64 {
	t.Helper()
	o.From = from
	nets, e := drivingOf(t, &o)
	columns, _ := e.validate(&[shards]*nn.MLP{nets.policy, nets.policy})
	return columns
}

// untilWritten is a context that ends once a file exists.
type untilWritten struct {
	context.Context
	path string
}

func (c untilWritten) Err() error {
	if _, err := os.Stat(c.path); err == nil {
		return context.Canceled
	}
	return nil
}

func TestTrainingLearnsAndAStopChangesNothing(t *testing.T) {
	const updates = 6
	o := small(t, 48)
	untrained := errorsOf(t, o, "")
	check(t, o.train(t.Context(), updates))
	file := filepath.Join(o.Dir, File)
	if trained := errorsOf(t, o, file); trained[1] > untrained[1]*0.9 {
		t.Errorf("errors went from %.2f to %.2f", untrained, trained)
	}
	whole, err := os.ReadFile(file)
	check(t, err)

	o.Dir = t.TempDir()
	err = o.train(untilWritten{t.Context(), filepath.Join(o.Dir, "ghost-policy.checkpoint")}, updates)
	if err == nil || !strings.Contains(err.Error(), "ghost stopped after round 1") {
		t.Fatalf("got %v", err)
	}
	check(t, o.train(t.Context(), updates))
	if resumed, _ := os.ReadFile(filepath.Join(o.Dir, File)); !bytes.Equal(whole, resumed) {
		t.Error("the resumed run gave another model")
	}
}

func TestFineTuningNeverLeavesAModelWorseOnTheValidationRaces(t *testing.T) {
	o := small(t, 2)
	o.From, o.Rounds = ShippedModel, 1
	before := errorsOf(t, o, ShippedModel)
	check(t, o.train(t.Context(), 2))
	after := errorsOf(t, o, filepath.Join(o.Dir, File))
	if after[0]*after[1]*after[2] > 1.1*before[0]*before[1]*before[2] {
		t.Errorf("errors went from %.3f to %.3f", before, after)
	}
}

// The release's trainer wrote both files in one run, so they hold the same network.
func TestABasicModelOrItsCheckpointIsTrainedFurtherFromWhereItWas(t *testing.T) {
	const basic = "testdata/basic.onnx"
	old, err := neural.Load(basic)
	check(t, err)
	dir := t.TempDir()
	data, err := os.ReadFile("testdata/v1.checkpoint")
	check(t, err)
	check(t, os.WriteFile(filepath.Join(dir, "ghost.checkpoint"), data, 0o600))

	rng := rand.New(rand.NewPCG(1, 1))
	in := make([]float32, ghost.Inputs)
	for i := range in {
		in[i] = float32(rng.NormFloat64())
	}
	var want [sense.Outputs]float32
	check(t, old.Run(in, want[:], 1))
	for _, o := range []Options{{From: basic}, {Dir: dir}} {
		nets, err := o.start()
		check(t, err)
		got := ghost.Weigh(in, nets.policy.Forward(in, 1, new(nn.Tape)))
		if math.Hypot(float64(got[0]-want[0]), float64(got[1]-want[1])) > 1e-4 || want[0] == 0 {
			t.Errorf("%+v answers %v, not %v", o, got, want)
		}
	}
}

func TestExamplesAreATableOfInputsAndAnswers(t *testing.T) {
	data, path := t.TempDir(), filepath.Join(t.TempDir(), "examples.csv")
	check(t, dataset.Record(t.Context(), dataset.Options{Dir: data, Races: 1, Seed: 1}))
	written, err := WriteExamples(t.Context(), data, path, 50, nil)
	check(t, err)
	table, err := os.ReadFile(path)
	check(t, err)
	rows, err := csv.NewReader(bytes.NewReader(table)).ReadAll()
	if err != nil || written != 50 || len(rows) != 51 || len(rows[0]) != 134+2 {
		t.Errorf("%d rows, %v: %.300s", len(rows), err, table)
	}
}

func TestExamplesComeFromEveryCar(t *testing.T) {
	data := t.TempDir()
	check(t, dataset.Record(t.Context(), dataset.Options{Dir: data, Races: 3, Seed: 1, Drivers: []string{"scripted:hard"}}))
	set, err := dataset.Open(data)
	check(t, err)
	drivenS, mostCars := 0.0, 0
	for _, race := range set.Races(dataset.Train) {
		r, err := race.Load()
		check(t, err)
		for _, car := range r.Result().Cars {
			drivenS += car.RaceTimeS
		}
		mostCars = max(mostCars, len(race.Drivers))
	}
	rows, err := WriteExamples(t.Context(), data, filepath.Join(t.TempDir(), "examples.csv"), maxExamples, nil)
	check(t, err)
	want := windowExamples * drivenS / game.Tick(startEvery*sense.EveryTicks).Seconds()
	if mostCars <= mostSimulatedCars || float64(rows) < 0.9*want {
		t.Errorf("%d rows of about %.0f, from fields of up to %d", rows, want, mostCars)
	}
}

func TestACheckpointGoesWithItsRacesAndNotWithTheirFilesNames(t *testing.T) {
	o := small(t, 2)
	o.Rounds = 1
	check(t, o.train(t.Context(), 1))
	renamed := filepath.Join(t.TempDir(), "renamed.replay")
	check(t, os.Rename(o.Replays[0], renamed))
	o.Replays[0] = renamed
	if err := o.train(t.Context(), 1); err != nil {
		t.Errorf("after a renaming: %v", err)
	}

	course, err := trackfile.Load("parkland")
	check(t, err)
	o.Dir, o.Replays = t.TempDir(), o.Replays[:1]
	trainOn := func(seed uint64) error {
		scene := dataset.Scene{Split: dataset.Train, Seed: seed, Cars: 1, Laps: 1, Course: course}
		race, _, err := scene.Run(t.Context())
		check(t, err)
		check(t, race.Save(renamed))
		return o.train(t.Context(), 1)
	}
	check(t, trainOn(1))
	if err := trainOn(2); err == nil || !strings.Contains(err.Error(), "other settings, data") {
		t.Errorf("with another race in the same file: %v", err)
	}
}

func BenchmarkUpdate(b *testing.B) {
	o := small(b, 2)
	o.From = ShippedModel
	nets, e := drivingOf(b, &o)
	rng := rand.New(rand.NewPCG(1, 1))
	b.Run("policy", func(b *testing.B) {
		for b.Loop() {
			e.learn(0, nets.policy, 1, rng)
		}
	})
	b.Run("forecaster", func(b *testing.B) {
		f := &forecasting{source: e.source, forecaster: ghost.Hands}
		check(b, f.load(b.Context()))
		for b.Loop() {
			f.learn(0, nets.forecasters[ghost.Hands], 1, rng)
		}
	})
}
