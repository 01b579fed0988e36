package lstm

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"ghostline/game"
	"ghostline/game/neural"
	"ghostline/game/replay"
	"ghostline/lab/dataset"
	"ghostline/server/spg/thesis"
	"ghostline/tracks"
	"ghostline/tracks/format/trackfile"
)

func tiny() Recipe {
	r := DefaultOptions().Recipe
	r.Steps, r.Depth, r.Width, r.MLPDepth, r.MLPWidth, r.Rate = 3, 1, 16, 1, 16, 0.01
	r.Samples = 2 * roundBatches * batchRows
	return r
}

// oneLap returns one simulated driver's lap, and its stints.
func oneLap(t *testing.T, l thesis.Layout) (*replay.Replay, []stint) {
	t.Helper()
	course, err := trackfile.Load(tracks.DefaultName)
	if err != nil {
		t.Fatal(err)
	}
	scene := dataset.Scene{Split: dataset.Train, Seed: 1, Cars: 1, Laps: 1, Course: course, Drivers: []string{"human-like:preview"}}
	recording, race, err := scene.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	stints, err := stintsOf(recording, race, l)
	if err != nil {
		t.Fatal(err)
	}
	return recording, stints
}

func TestTrainingSeesWhatThePredictorSees(t *testing.T) {
	l := DefaultOptions().Layout
	recording, stints := oneLap(t, l)
	steps, _ := recording.Steps()
	var history []game.Car
	for state := range steps {
		if history = append(history, state.Cars[0]); state.Cars[0].Pos == stints[0].samples[l.Steps].Pos {
			break
		}
	}
	live, trained := make([]float32, l.Steps*l.Features()), make([]float32, l.Features())
	l.Sequence(live, recording.Race.Course, stints[0].grip, func(ticks int) *game.Car { return &history[len(history)-1-ticks] })
	for step := range l.Steps {
		car := rollout{window: window{&stints[0], l.Steps}}
		car.start(step + 1 - l.Steps)
		if car.describe(l, trained); !near(trained, live[step*l.Features():]) {
			t.Fatalf("step %d is %v in training, and %v in a race", step, trained, live[step*l.Features():])
		}
	}
}

func near(a, b []float32) bool {
	for i := range a {
		if math.Abs(float64(a[i]-b[i])) > 1e-4 {
			return false
		}
	}
	return true
}

func TestTrainingBeatsConstantVelocityInClosedLoop(t *testing.T) {
	for _, depth := range []int{0, 1} {
		r := tiny()
		r.Depth = depth
		trainer := newTrainer(r)
		_, stints := oneLap(t, r.Layout)
		trainer.training = newCorpus(stints)
		trainer.validation = trainer.training
		untrained := trainer.validate()
		for batch := range trainer.batches {
			trainer.learn(batch)
		}
		for i, got := range trainer.validate() {
			if got > untrained[i]/2 {
				t.Errorf("depth %d, horizon %d: the error went from %v only to %v", depth, i, untrained[i], got)
			}
		}
	}
}

func TestExportedModelGivesTheLastStepsPrediction(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, depth := range []int{0, 1, 3} {
		r := tiny()
		r.Depth = depth
		net, input := newNetwork(r), make([]float32, r.Steps*r.Features())
		for i := range input {
			input[i] = float32(random.NormFloat64())
		}
		var want []float32
		net.begin(1)
		for step := range r.Steps {
			want = net.step(step, input[step*r.Features():][:r.Features()])
		}
		model, err := neural.Decode(File, neural.Encode(net.export()))
		if err != nil {
			t.Fatal(err)
		}
		got := make([]float32, thesis.Outputs)
		if err := model.Run(input, got, 1); err != nil || !near(got, want) {
			t.Errorf("depth %d: got %v and %v, want %v", depth, got, err, want)
		}
	}
}

// stopper cancels a run when its bar first shows training.
type stopper context.CancelFunc

func (stop stopper) Write(line []byte) (int, error) {
	if bytes.HasPrefix(line, []byte("lstm")) {
		stop()
	}
	return len(line), nil
}

func TestStopsAndCoresDoNotChangeTheModel(t *testing.T) {
	data := t.TempDir()
	if err := dataset.Record(t.Context(), dataset.Options{Dir: data, Races: 4, Seed: 1, Drivers: []string{dataset.HumanLike}}); err != nil {
		t.Fatal(err)
	}
	finish := func(dir string) []byte {
		if err := Train(t.Context(), Options{Data: data, Dir: dir, Recipe: tiny()}); err != nil {
			t.Fatal(err)
		}
		file, err := os.ReadFile(filepath.Join(dir, File))
		if err != nil {
			t.Fatal(err)
		}
		return file
	}
	unbroken, dir := finish(t.TempDir()), t.TempDir()

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	if err := Train(ctx, Options{data, dir, stopper(stop), tiny()}); err == nil || !strings.Contains(err.Error(), "round 1 of 2") {
		t.Fatalf("the stopped run gave %v", err)
	}
	if !bytes.Equal(finish(dir), unbroken) {
		t.Error("a resumed run on one core gave another model")
	}
}

func TestBadRecipesAreRefusedBeforeAnyWork(t *testing.T) {
	for says, spoil := range map[string]func(*Recipe){
		"LSTM's depth": func(r *Recipe) { r.Depth = -1 },
		"MLP's width":  func(r *Recipe) { r.MLPWidth = 1 << 30 },
		"samples":      func(r *Recipe) { r.Samples = 0 },
		"rate":         func(r *Recipe) { r.Rate = math.NaN() },
		"reach back":   func(r *Recipe) { r.Steps = 60 },
	} {
		o := DefaultOptions()
		spoil(&o.Recipe)
		if err := Train(t.Context(), o); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want a word on %q", err, says)
		}
	}
}
