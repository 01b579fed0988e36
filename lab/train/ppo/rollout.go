package ppo

import (
	"math/rand/v2"

	"ghostline/game/driver/policy"
	"ghostline/lab/internal/nn"
)

const (
	// The work is cut into a fixed number of shards, so that the result does not depend on the number of cores.
	shards, carsPerShard = 4, 72
	horizon              = 64 // decisions of each car in a round
	shardSteps           = carsPerShard * horizon
	roundSteps           = shards * shardSteps

	discount, traceDecay = 0.98, 0.9
	valueScale           = 8 // the critic's unit, which keeps its output near 1

	validationDecisions = 700
)

// spread is the standard deviation of the exploration, for each action.
type spread [policy.Actions]float32

// batch is the experience of one round.
type batch struct {
	readings, actions, means []float32
	advantages, targets      []float32
}

func newBatch() *batch {
	floats := func(each int) []float32 { return make([]float32, roundSteps*each) }
	return &batch{floats(policy.Sensors), floats(policy.Actions), floats(policy.Actions), floats(1), floats(1)}
}

// rows returns some rows of a matrix.
func rows(matrix []float32, width, first, count int) []float32 {
	return matrix[first*width : (first+count)*width]
}

// tally sums outcomes.
type tally struct{ steps, reward, metres, crashes float64 }

func (t *tally) add(outcomes []outcome) {
	for _, o := range outcomes {
		t.steps++
		t.reward += float64(o.reward)
		t.metres += float64(o.metres)
		t.crashes += when(o.crashed)
	}
}

func (t tally) speedMPS() float64 { return t.metres / t.steps / decisionS }

// shard is carsPerShard cars, in worlds that go on from round to round.
type shard struct {
	Lesson int
	Worlds []*world

	tape     nn.Tape
	outcomes []outcome
}

// renew replaces the worlds whose time is up, and all of them when the lesson changes.
func (s *shard) renew(roads *roadSet, lesson int, rng *rand.Rand) (err error) {
	cars := fields(lesson)
	if lesson != s.Lesson || len(s.Worlds) == 0 {
		s.Lesson, s.Worlds = lesson, make([]*world, len(cars))
	}
	for i, w := range s.Worlds {
		if w != nil && lesson == practiceLesson {
			w.retry(rng)
		}
		if w == nil || w.Rounds <= 0 {
			if w, err = newWorld(roads, roads.pick(lesson, rng), cars[i]); err != nil {
				return err
			}
			w.scatter(rng, lesson)
		}
		w.Rounds--
		s.Worlds[i] = w
	}
	return nil
}

func (s *shard) sense(readings []float32) {
	for _, w := range s.Worlds {
		w.sense(readings)
		readings = readings[len(w.Seats)*policy.Sensors:]
	}
}

func (s *shard) act(answers []float32, score *scoring, outcomes []outcome, rng *rand.Rand) {
	for _, w := range s.Worlds {
		w.act(answers, score, outcomes, rng)
		answers, outcomes = answers[len(w.Seats)*policy.Actions:], outcomes[len(w.Seats):]
	}
}

// explore drives for a round, and fills shardSteps rows of the batch from the first.
func (s *shard) explore(a *agent, score *scoring, noise spread, b *batch, first int, rng *rand.Rand) {
	if s.outcomes == nil {
		s.outcomes = make([]outcome, shardSteps)
	}
	values := make([]float32, 0, shardSteps+carsPerShard)
	for step := 0; step < shardSteps; step += carsPerShard {
		readings := rows(b.readings, policy.Sensors, first+step, carsPerShard)
		means := rows(b.means, policy.Actions, first+step, carsPerShard)
		actions := rows(b.actions, policy.Actions, first+step, carsPerShard)
		s.sense(readings)
		values = append(values, a.critic.Forward(readings, carsPerShard, &s.tape)...)
		copy(means, a.actor.Forward(readings, carsPerShard, &s.tape))
		for i, mean := range means {
			actions[i] = mean + noise[i%policy.Actions]*float32(rng.NormFloat64())
		}
		s.act(actions, score, s.outcomes[step:], rng)
	}
	readings := make([]float32, carsPerShard*policy.Sensors)
	s.sense(readings)
	values = append(values, a.critic.Forward(readings, carsPerShard, &s.tape)...)
	estimate(s.outcomes, values, carsPerShard, b.advantages[first:], b.targets[first:])
}

// estimate is Schulman et al.'s generalised advantage estimation. A car's steps are so many rows apart, and values has
// one more step than outcomes.
func estimate(outcomes []outcome, values []float32, cars int, advantages, targets []float32) {
	for i := len(outcomes) - 1; i >= 0; i-- {
		advantage := outcomes[i].reward/valueScale - values[i]
		switch o := outcomes[i]; {
		case o.arrived: // valued as if the road went on, or a driver would learn to put off the finish
			advantage += discount * values[i]
		case !o.crashed || o.spared:
			advantage += discount * values[i+cars]
			if i+cars < len(outcomes) {
				advantage += discount * traceDecay * advantages[i+cars]
			}
		}
		advantages[i], targets[i] = advantage, advantage+values[i]
	}
}

// validate drives each validation track alone, from the grid and without exploring.
func validate(actor *nn.MLP, score *scoring, roads *roadSet) (t tally, err error) {
	s := shard{Worlds: make([]*world, carsPerShard), outcomes: make([]outcome, carsPerShard)}
	for i := range s.Worlds {
		if s.Worlds[i], err = newWorld(roads, roads.validation(i), 1); err != nil {
			return t, err
		}
		s.Worlds[i].Slick = mostSlick / 2 // which shows a driver that leaves no margin
	}
	readings, rng := make([]float32, carsPerShard*policy.Sensors), rand.New(rand.NewPCG(0, 0))
	for range validationDecisions {
		s.sense(readings)
		s.act(actor.Forward(readings, carsPerShard, &s.tape), score, s.outcomes, rng)
		t.add(s.outcomes)
	}
	return t, nil
}
