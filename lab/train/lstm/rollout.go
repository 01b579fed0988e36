package lstm

import (
	"math"
	"math/rand/v2"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/server/spg/thesis"
)

const (
	// horizonTicks is the longest that a ghost drives.
	horizonTicks = 3 * game.TicksPerSecond
	// catchUpShare is how much of its gap to the driver a rollout is taught to close with each prediction.
	catchUpShare = 0.25
	// predictedWeight makes the loss count for less after a predicted sample, where most of it cannot be learned.
	predictedWeight = 0.25
)

// horizon returns how many predictions in a row cover horizonTicks.
func horizon(l thesis.Layout) int { return (horizonTicks + l.SpacingTicks - 1) / l.SpacingTicks }

// rollout is a car that follows a recording, and then the model's predictions.
type rollout struct {
	window
	before, now thesis.Sample
}

// start puts the car at a recorded sample, counted from the window's present.
func (r *rollout) start(sample int) { r.before, r.now = r.sample(sample-1), r.sample(sample) }

func (r *rollout) describe(l thesis.Layout, features []float32) {
	l.Describe(features, r.stint.course, r.stint.grip, &r.before, &r.now)
}

// follow moves the car as the predictor would, except that a barrier only holds it in, and does not slow it.
func (r *rollout) follow(l thesis.Layout, change thesis.Change) {
	course, curve := r.stint.course, l.Curve(r.stint.class, r.now.Motion, change)
	r.before, r.now.Motion, r.now.Predicted = r.now, curve.End(), true
	if math.IsNaN(r.now.Pos.Len()) {
		r.now.Pos = r.before.Pos // a diverged model is found by its loss
	}
	along, offset := course.Locate(r.now.Pos, r.now.Along)
	road := course.At(along)
	inside := geom.Clamp(offset, road.LeftWall+game.CarWidthM/2, road.RightWall-game.CarWidthM/2)
	r.now.Pos, r.now.Along = r.now.Pos.Along(road.Dir.Right(), inside-offset), along
}

// target returns the change to learn at a sample: the driver's own, and a share of the way back to the driver.
func (r *rollout) target(l thesis.Layout, sample int) thesis.Change {
	from, truth, to := r.now.Motion, r.sample(sample).Motion, r.sample(sample+1).Motion
	kept := 1 - catchUpShare
	to.Pos, to.Vel = to.Pos.Along(from.Pos.Sub(truth.Pos), kept), to.Vel.Along(from.Vel.Sub(truth.Vel), kept)
	to.Heading += kept * geom.WrapAngle(from.Heading-truth.Heading)
	return l.Between(from, to)
}

// worker finds the gradient of one share of a batch.
type worker struct {
	net            *network
	features, dOut []float32
	loss           float64 // its part of the last batch's
}

// learn draws sequences, and adds the gradient of their mean absolute error to the network's.
func (w *worker) learn(data *corpus, rollouts bool, random *rand.Rand) {
	l := w.net.layout
	var rows [shardRows]struct {
		rollout
		recorded int // how many of its samples are
		mirrored bool
	}
	for i := range rows {
		own := 0
		if rollouts { // long rollouts more often, since they also contain the short ones
			own = int(math.Sqrt(random.Float64()) * float64(min(horizon(l), l.Steps+1)))
		}
		row := &rows[i]
		row.window, row.recorded, row.mirrored = data.draw(random, own+1), l.Steps-own, random.IntN(2) == 0
		row.start(1 - max(row.recorded, 1))
		row.now.Predicted = row.recorded == 0 // a long rollout pushes every recorded sample out of a short sequence
	}
	w.features, w.dOut = zeros(w.features, shardRows*l.Features()), zeros(w.dOut, l.Steps*shardRows*thesis.Outputs)
	w.loss = 0
	w.net.begin(shardRows)
	for step := range l.Steps {
		for i := range rows {
			features := w.features[i*l.Features():][:l.Features()]
			if rows[i].describe(l, features); rows[i].mirrored {
				thesis.MirrorFeatures(features)
			}
		}
		out := w.net.step(step, w.features)
		for i := range rows {
			row := &rows[i]
			sample := step + 1 - max(row.recorded, 1)
			got, want := thesis.Change(out[i*thesis.Outputs:]), row.target(l, sample)
			change := got
			if row.mirrored {
				want.Mirror()
				change.Mirror()
			}
			weight := 1.0
			if row.now.Predicted {
				weight = predictedWeight
			}
			w.charge(w.dOut[(step*shardRows+i)*thesis.Outputs:], got, want, weight/float64(batchRows*l.Steps))
			if sample < 0 {
				row.start(sample + 1)
			} else {
				row.follow(l, change)
			}
		}
	}
	w.net.backward(w.dOut)
}

// charge adds one prediction's absolute error to the loss, and writes its gradient.
func (w *worker) charge(dOut []float32, got, want thesis.Change, weight float64) {
	// Position is what a predictor is judged on; the rest matters as the next prediction's input.
	for i, share := range [thesis.Outputs]float64{1, 1, 0.7, 0.7, 0.3, 0.3} {
		miss := float64(got[i] - want[i])
		w.loss += weight * share * math.Abs(miss)
		dOut[i] = float32(math.Copysign(weight*share, miss))
	}
}
