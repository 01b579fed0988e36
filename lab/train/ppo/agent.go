package ppo

import (
	"math"

	"ghostline/game/driver/policy"
	"ghostline/game/neural"
	"ghostline/lab/internal/nn"
)

const (
	hiddenUnits       = 128
	epochs, batchSize = 3, 1024 // the thesis's
	clipRatio         = 0.2
	clipNorm          = 1.0
	criticFaster      = 2 // its learning rate, as a multiple of the actor's

	// A mean beyond the controls' range is pulled back, or it would drift to where exploring changes nothing.
	meanBound, boundWeight = 1.25, 0.1
)

// agent is an actor, which gives the mean of each action, and a critic, which expects the reward to come.
type agent struct {
	actor, critic         *nn.MLP
	actorAdam, criticAdam nn.Adam
}

func newAgent(seed uint64) *agent {
	a := &agent{
		actor:  nn.NewMLP([]int{policy.Sensors, hiddenUnits, hiddenUnits, policy.Actions}, neural.Tanh, 2*seed),
		critic: nn.NewMLP([]int{policy.Sensors, hiddenUnits, hiddenUnits, 1}, neural.ReLU, 2*seed+1),
	}
	a.actor.ScaleOutput(0.02)
	a.critic.ScaleOutput(0.1)
	return a
}

// descend takes a step for each minibatch of an order of rows. slope gives a row's gradient from its outputs.
func descend(net *nn.MLP, adam *nn.Adam, b *batch, order []int, rate float32, slope func(row int, out, dOut []float32)) {
	var tape nn.Tape
	x, dOut := make([]float32, batchSize*policy.Sensors), make([]float32, batchSize*policy.Actions)
	for ; len(order) >= batchSize; order = order[batchSize:] {
		for i, row := range order[:batchSize] {
			copy(x[i*policy.Sensors:], rows(b.readings, policy.Sensors, row, 1))
		}
		out := net.Forward(x, batchSize, &tape)
		width := len(out) / batchSize
		for i, row := range order[:batchSize] {
			slope(row, rows(out, width, i, 1), rows(dOut, width, i, 1))
		}
		for i := range out {
			dOut[i] /= batchSize
		}
		net.Backward(&tape, dOut[:len(out)], nil)
		adam.Step(net.Params(), rate, clipNorm)
	}
}

func (a *agent) teachCritic(b *batch, order []int, rate float32) {
	descend(a.critic, &a.criticAdam, b, order, criticFaster*rate, func(row int, out, dOut []float32) {
		dOut[0] = out[0] - b.targets[row]
	})
}

func (a *agent) teachActor(b *batch, order []int, rate float32, noise spread) {
	standardise(b.advantages)
	descend(a.actor, &a.actorAdam, b, order, rate, func(row int, out, dOut []float32) {
		surrogate(out, rows(b.means, policy.Actions, row, 1), rows(b.actions, policy.Actions, row, 1), noise, b.advantages[row], dOut)
	})
}

// surrogate gives the gradient, by the means, of the clipped loss in Schulman et al., "Proximal Policy Optimization
// Algorithms".
func surrogate(means, oldMeans, actions []float32, noise spread, advantage float32, slope []float32) {
	var logRatio float32
	for i, action := range actions {
		now, then := (action-means[i])/noise[i], (action-oldMeans[i])/noise[i]
		logRatio += (then*then - now*now) / 2
	}
	ratio := float32(math.Exp(float64(min(logRatio, 1))))
	if advantage > 0 && ratio > 1+clipRatio || advantage < 0 && ratio < 1-clipRatio {
		ratio = 0
	}
	for i, mean := range means {
		slope[i] = -advantage*ratio*(actions[i]-mean)/(noise[i]*noise[i]) +
			2*boundWeight*(mean-min(max(mean, -meanBound), meanBound))
	}
}

// standardise gives values a mean of 0 and a deviation of 1.
func standardise(values []float32) {
	var sum, squares float64
	for _, v := range values {
		sum, squares = sum+float64(v), squares+float64(v)*float64(v)
	}
	mean := sum / float64(len(values))
	deviation := math.Sqrt(max(squares/float64(len(values))-mean*mean, 0)) + 1e-8
	for i, v := range values {
		values[i] = float32((float64(v) - mean) / deviation)
	}
}
