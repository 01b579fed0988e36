package ghost

import (
	"context"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"slices"

	"ghostline/game/ghost"
	"ghostline/game/ghost/ridge"
	"ghostline/lab/dataset"
	"ghostline/lab/internal/nn"
	"ghostline/lab/internal/run"
)

const (
	shardLooks = 1500 // a shard takes lessons until it has had so many looks

	// A shard drives some windows to their end, and more of them for 0.6 s only, which is cheaper.
	longWindows, shortWindows = 16, 60
	// Rollouts grow to their full length over this share of the training: a ghost that cannot drive yet learns
	// nothing from the far end of a window.
	growingShare = 0.03

	// A window with a slide is drawn this much more often, because simulated people slide less than players can.
	slideWeight = 3

	validationRaces, validationWindows = 150, 3000
)

var errNothingToLearn = errors.New("the races hold too little driving to train on and to validate on: give or record more")

// source is the races to learn from, and the model that watches them.
type source struct {
	train, validation []dataset.Race
	model             *ghost.Model
	progress          io.Writer
}

// forecasting is the exercise of a forecaster.
type forecasting struct {
	source
	forecaster       ghost.Forecaster
	lessons, heldOut []*lesson
	tutors           [shards]tutor
}

func forecastingColumns() []string { return []string{"error", "error_before_fitting"} }

func (e *forecasting) load(ctx context.Context) (err error) {
	if e.lessons, err = loadLessons(ctx, e.train, e.model, e.forecaster, e.progress); err != nil {
		return err
	}
	e.heldOut, err = loadLessons(ctx, e.validation, e.model, e.forecaster, nil)
	if err == nil && (len(e.lessons) == 0 || len(e.heldOut) == 0) {
		return errNothingToLearn
	}
	return err
}

func (e *forecasting) tutor(shard int, net *nn.MLP) *tutor {
	t := &e.tutors[shard]
	t.net, t.weights = net, targetWeights(e.forecaster)
	t.generalError, t.fittedError, t.looks = 0, 0, 0
	return t
}

func (e *forecasting) learn(shard int, replica *nn.MLP, _ float64, rng *rand.Rand) {
	for t := e.tutor(shard, replica); t.looks < shardLooks; {
		t.take(e.lessons[rng.IntN(len(e.lessons))], 1.0/(shardLooks*shards))
	}
}

func (e *forecasting) validate(replicas *[shards]*nn.MLP) (columns []float64, cost float64) {
	run.Together(shards, func(shard int) {
		t := e.tutor(shard, replicas[shard])
		for i := shard; i < len(e.heldOut); i += shards {
			t.take(e.heldOut[i], 0)
		}
	})
	var fitted, general, count float64
	for i := range e.tutors {
		t := &e.tutors[i]
		fitted += t.fittedError
		general += t.generalError
		count += float64(t.looks * ghost.Channels * ridge.Targets)
	}
	return []float64{fitted / count, general / count}, fitted
}

// driving is the exercise of the policy, which is the network that drives.
type driving struct {
	source
	road             *nn.MLP
	fresh            bool // the policy has never driven
	windows, heldOut []*window
	rollouts         [shards]rollout
}

func drivingColumns() []string {
	return []string{"error_0.3s_m", "error_0.6s_m", "error_3s_m", "wall_share", "lead_m"}
}

func (e *driving) load(ctx context.Context) (err error) {
	if e.windows, err = loadWindows(ctx, e.train, e.model, e.progress); err != nil {
		return err
	}
	held, err := loadWindows(ctx, e.validation, e.model, nil)
	if err != nil {
		return err
	}
	if len(e.windows) == 0 || len(held) == 0 {
		return errNothingToLearn
	}
	for _, w := range e.windows {
		if w.slides() {
			e.windows = append(e.windows, slices.Repeat([]*window{w}, slideWeight-1)...)
		}
	}
	e.heldOut = draw(held, min(validationWindows, len(held)), rand.New(rand.NewPCG(0, 0)))
	for i := range e.rollouts {
		e.rollouts[i].road = e.road.Replica()
	}
	return nil
}

func draw(from []*window, count int, rng *rand.Rand) []*window {
	windows := make([]*window, count)
	for i := range windows {
		windows[i] = from[rng.IntN(len(from))]
	}
	return windows
}

func (e *driving) learn(shard int, replica *nn.MLP, done float64, rng *rand.Rand) {
	r, steps := &e.rollouts[shard], longSteps
	if e.fresh {
		steps = min(mediumSteps+int((longSteps-mediumSteps)*done/growingShare), longSteps)
	}
	r.net = replica
	r.drive(draw(e.windows, longWindows, rng), steps)
	r.learn(longLoss(), rng)
	r.drive(draw(e.windows, shortWindows, rng), mediumSteps)
	r.learn(shortLoss(), rng)
}

func (e *driving) validate(replicas *[shards]*nn.MLP) (columns []float64, cost float64) {
	var scores [shards]score
	run.Together(shards, func(shard int) {
		r := &e.rollouts[shard]
		r.net = replicas[shard]
		share := e.heldOut[shard*len(e.heldOut)/shards : (shard+1)*len(e.heldOut)/shards]
		for batch := range slices.Chunk(share, shortWindows) {
			r.drive(batch, longSteps)
			r.score(&scores[shard])
		}
	})
	columns = make([]float64, len(scores[0]))
	for _, s := range scores {
		for i, sum := range s {
			columns[i] += sum / float64(len(e.heldOut))
		}
	}
	// A wall hit in one window of a hundred counts for as much as 5% more error.
	return columns, math.Cbrt(columns[0]*columns[1]*columns[2]) * (1 + 5*columns[3])
}
