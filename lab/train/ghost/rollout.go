package ghost

import (
	"math"
	"math/rand/v2"
	"slices"

	"ghostline/game"
	"ghostline/game/ghost"
	"ghostline/game/ghost/ridge"
	"ghostline/game/ghost/sense"
	"ghostline/internal/geom"
	"ghostline/lab/internal/nn"
)

const (
	// An action's slope is cut to this, so that one wild window cannot outweigh a batch.
	maxActionSlope = 6
	// reachWeight draws an answer that is beyond what the controls can do back to where it has a slope again.
	reachWeight = 0.05
)

// rollout drives a batch of ghosts in closed loop, and can then trace the loss back through all that they did: the
// step, what they sensed, and the network.
type rollout struct {
	net, road        *nn.MLP // the policy, and the forecaster that it consults
	windows          []*window
	steps            int
	cars             [longSteps + 1][]game.Car
	actions          [longSteps][]action
	tapes, roadTapes [longSteps]nn.Tape
	inputs, outputs  [longSteps][]float32 // the policy's

	mover            mover
	scene            sense.Scene
	dIn, dOut        []float32
	roadIn, dRoadOut []float32
	resensed         []float32
}

// drive runs each window for so many decisions.
func (r *rollout) drive(windows []*window, steps int) {
	r.windows, r.steps, r.cars[0] = windows, steps, r.cars[0][:0]
	for _, w := range windows {
		r.cars[0] = append(r.cars[0], *w.car(0))
	}
	for step := range steps {
		r.cars[step+1], r.actions[step] = r.cars[step+1][:0], r.actions[step][:0]
		r.sense(step)
		r.outputs[step] = r.net.Forward(r.inputs[step], len(windows), &r.tapes[step])
		for i, w := range windows {
			var a action
			answer := ghost.Weigh(r.inputs[step][i*ghost.Inputs:], r.outputs[step][i*ghost.Outputs:])
			a[0], a[1] = sense.Decide(answer[:], &r.cars[step][i])
			r.actions[step] = append(r.actions[step], a)
			r.cars[step+1] = append(r.cars[step+1], r.mover.hold(w, step, r.cars[step][i], a))
		}
	}
}

// sense works out the policy's input for every ghost.
func (r *rollout) sense(step int) {
	in := r.inputs[step][:0]
	r.roadIn = r.roadIn[:0]
	for i, w := range r.windows {
		r.scene.Look(w.race.Race, w.world(step), w.index, &r.cars[step][i])
		in = w.briefing.Append(in, &r.scene, &r.cars[step][i], game.Tick(step*sense.EveryTicks))
		r.roadIn = ghost.AppendRoadInput(r.roadIn, in[i*ghost.Inputs:])
		in = append(in, make([]float32, ghost.ForecastSize)...)
	}
	out := r.road.Forward(r.roadIn, len(r.windows), &r.roadTapes[step])
	for i, w := range r.windows {
		forecast := w.briefing.Road.Apply(out[i*ghost.ForecasterOutputs:])
		copy(in[i*ghost.Inputs+ghost.RoadColumn:], forecast[:])
	}
	r.inputs[step] = in
}

// learn adds the gradient of the last drive's loss to the network's.
func (r *rollout) learn(l loss, rng *rand.Rand) {
	weight := 1 / float64(len(r.windows)*shards)
	slopes := make([]vector, len(r.windows)) // of the loss, by each ghost as it is after the present step
	r.dIn = slices.Grow(r.dIn[:0], len(r.inputs[0]))[:len(r.inputs[0])]
	for step := r.steps - 1; step >= 0; step-- {
		r.dOut = r.dOut[:0]
		for i := range r.windows {
			byAction := r.throughStep(l, step, i, &slopes[i], float64(2*rng.IntN(2)-1))
			byAnswer := [...]float32{float32(byAction[0] * weight), float32(byAction[1] * weight)}
			r.dOut = append(r.dOut, byAnswer[:]...)
			for k, column := range ghost.Advice {
				r.dOut = append(r.dOut, byAnswer[k%sense.Outputs]*r.inputs[step][i*ghost.Inputs+column])
			}
		}
		if step == 0 {
			r.net.Backward(&r.tapes[step], r.dOut, nil)
			return
		}
		r.net.Backward(&r.tapes[step], r.dOut, r.dIn)
		r.throughAdvice(step)
		for i := range r.windows {
			r.throughSenses(step, i, l.feedback, &slopes[i], 1/weight)
		}
	}
}

// throughAdvice completes the slopes by the policy's input. Some of it is advice that the policy has weighed, and some
// has also gone through the forecaster.
func (r *rollout) throughAdvice(step int) {
	r.dRoadOut = append(r.dRoadOut[:0], make([]float32, len(r.windows)*ghost.ForecasterOutputs)...)
	for i, w := range r.windows {
		byInput, byAnswer, out := r.dIn[i*ghost.Inputs:], r.dOut[i*ghost.Outputs:], r.outputs[step][i*ghost.Outputs:]
		for k, column := range ghost.Advice {
			byInput[column] += byAnswer[k%sense.Outputs] * out[sense.Outputs+k]
		}
		for channel := range ghost.Channels {
			byGeneral, byFeature := split(r.dRoadOut, i, channel)
			copy(byGeneral[:], byInput[ghost.RoadColumn+channel*ridge.Targets:])
			w.briefing.Road[channel].AddSlopes(byFeature[:], byGeneral[:])
		}
	}
	r.road.InputGradient(&r.roadTapes[step], r.dRoadOut, r.roadIn)
	byRoadInput := r.roadIn
	for i := range r.windows {
		for _, columns := range ghost.RoadColumns() {
			for column := columns[0]; column < columns[1]; column++ {
				r.dIn[i*ghost.Inputs+column] += byRoadInput[0]
				byRoadInput = byRoadInput[1:]
			}
		}
	}
}

// throughStep moves a ghost's slope from after a decision to before it, and returns the slope by the model's answer.
func (r *rollout) throughStep(l loss, step, i int, slope *vector, sign float64) (byAction action) {
	w, from, to, a := r.windows[i], &r.cars[step][i], &r.cars[step+1][i], r.actions[step][i]
	if to.Scrape > game.ContactTicks-sense.EveryTicks {
		*slope = vector{} // what follows a crash is chance; the penalty for nearing the wall before it still counts
		return action{}
	}
	push := l.slope(w, step+1, to)
	slope[valueX] += push.X
	slope[valueY] += push.Y
	*slope, byAction = r.mover.traceBack(w, step, from, to, a, slope, sign)

	if size := math.Hypot(byAction[0], byAction[1]); size > maxActionSlope {
		for k := range slope {
			slope[k] *= maxActionSlope / size
		}
		byAction = action{byAction[0] * maxActionSlope / size, byAction[1] * maxActionSlope / size}
	}
	slope[valueWheel] += byAction[0] // the steering is the wheel plus the model's answer
	byAction[0] = sense.TurnScale * (byAction[0] + reachWeight*(a[0]-to.Wheel))
	byAction[1] += reachWeight * (a[1] - geom.Clamp(a[1], -1, 1))
	return byAction
}

// throughSenses adds the part of a ghost's slope that comes from its own decision depending on its values, from
// the first on.
func (r *rollout) throughSenses(step, i, first int, slope *vector, scale float64) {
	w, car := r.windows[i], &r.cars[step][i]
	sensed, byInput := r.inputs[step][i*ghost.Inputs:], r.dIn[i*ghost.Inputs:]
	r.scene.Look(w.race.Race, w.world(step), w.index, car)
	for value := first; value < valueCount; value++ {
		by := nudges()[value]
		other := nudged(w.race.Race, *car, value, by)
		r.resensed = w.briefing.Append(r.resensed[:0], &r.scene, &other, game.Tick(step*sense.EveryTicks))
		var change float32
		for k, number := range r.resensed {
			change += byInput[k] * (number - sensed[k])
		}
		slope[value] += float64(change) / by * scale
	}
}

// score sums, over windows: the mean error over each horizon, taken where decisions end; the wall hits that the
// driver did not have; and how far ahead of the driver the ghost ends.
type score [5]float64

// score adds the last drive, which must have been of full length.
func (r *rollout) score(s *score) {
	const walls, lead = 3, 4
	for i, w := range r.windows {
		for k, horizon := range [...]int{shortSteps, mediumSteps, longSteps} {
			for step := 1; step <= horizon; step++ {
				s[k] += r.cars[step][i].Pos.Dist(w.car(step).Pos) / float64(horizon)
			}
		}
		ghost, driven := &r.cars[longSteps][i], w.car(longSteps)
		if ghost.WallHits > w.car(0).WallHits && driven.WallHits == w.car(0).WallHits {
			s[walls]++
		}
		s[lead] += w.race.Course.Gap(driven.Along, ghost.Along)
	}
}
