package ppo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/lab/internal/nn"
	"ghostline/lab/internal/run"
)

const (
	lessonShare        = 0.025 // of a curriculum's steps, for each lesson: 300,000 by default, as in the thesis
	rallyPracticeShare = 0.5   // of a rally driver's steps, after which it practises
	validationRounds   = 20
	crashPrice         = 50 // what a crash takes from a validation's reward
)

// ramp is a value at the start of a phase and at its end.
type ramp struct{ from, to float64 }

func (r ramp) at(share float64) float32 { return float32(geom.Lerp(r.from, r.to, share)) }

// schedule says how the learning rate and the exploration shrink.
type schedule struct {
	curriculum         bool
	rate, steer, pedal ramp
}

func fromScratch() schedule {
	return schedule{true, ramp{7e-4, 2e-4}, ramp{0.35, 0.2}, ramp{0.5, 0.35}}
}

func practising() schedule {
	return schedule{false, ramp{3e-4, 1.5e-4}, ramp{0.22, 0.2}, ramp{0.45, 0.4}}
}

func fineTuning() schedule {
	return schedule{false, ramp{3e-4, 1e-5}, ramp{0.2, 0.15}, ramp{0.4, 0.3}}
}

// adapting takes a driver that has learned in the classic car to another class.
func adapting() schedule {
	return schedule{false, ramp{6e-4, 5e-5}, ramp{0.3, 0.18}, ramp{0.45, 0.35}}
}

// rallying is a whole training in one phase.
func rallying() schedule {
	return schedule{false, ramp{1e-3, 3e-5}, ramp{0.35, 0.17}, ramp{0.5, 0.35}}
}

// phase trains an agent on one reward.
type phase struct {
	schedule
	scoring
	name  string
	class *game.Class
	rally bool
	steps int64
	seed  uint64
	// firstRound counts the rounds of the phases before, so that this one does not meet the same worlds again.
	firstRound int

	roads  *roadSet
	agent  *agent
	shards [shards]shard
	batch  *batch
	best   pick
}

// pick is the actor that has done best on the validation tracks.
type pick struct {
	Actor  [][]float32
	Score  float64
	Latest float64 // the score of the actor that was validated last
}

// saved is a phase between two rounds.
type saved struct {
	Actor, Critic         [][]float32
	ActorAdam, CriticAdam nn.Adam
	Shards                [shards]shard
	Best                  pick
}

func (s *phase) rounds() int { return int((s.steps + roundSteps - 1) / roundSteps) }

// recipe is the settings of some phases, each of which goes on from the last.
func recipe(phases []*phase) string {
	var parts []string
	for _, s := range phases {
		part := fmt.Sprintf("%+v %+v, %d steps, seed %d", s.schedule, s.reward, s.steps, s.seed)
		if s.rally {
			part += ", on rally stages"
		}
		if s.class != game.Classic {
			part += ", in the " + s.class.Name + " car"
		}
		if s.pid != nil {
			part += fmt.Sprintf(", PID %+v", *s.pid)
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

func curveColumns() []string { return []string{"reward", "validation", "speed_mps", "crashes_per_km"} }

// run does the rounds that are left.
func (s *phase) run(ctx context.Context, dir, recipe string, progress io.Writer) error {
	s.batch, s.roads = newBatch(), s.roads.in(s.class)
	t := run.Training[saved]{
		Dir: dir, Name: s.name, Recipe: recipe, Rounds: s.rounds(), Progress: progress,
		Columns: curveColumns(), Plotted: 2,
		Save: s.save, Restore: s.restore, Round: s.round,
	}
	return t.Run(ctx)
}

func (s *phase) rng(round, stream int) *rand.Rand {
	const apart = 0x9e3779b97f4a7c15 // sets neighbouring numbers far apart
	sequence := uint64(round*(shards+1)+stream)*2 + uint64(when(s.curriculum))
	return rand.New(rand.NewPCG(s.seed*apart+uint64(s.firstRound+round), sequence*apart))
}

func (s *phase) lesson(share float64) int {
	if s.rally && share < rallyPracticeShare {
		return lessonCount
	}
	if !s.curriculum {
		return practiceLesson
	}
	return min(int(share/lessonShare), lessonCount)
}

func (s *phase) share(round int) float64 { return float64(round) / float64(s.rounds()) }

func (s *phase) noise(round int) spread {
	return spread{s.steer.at(s.share(round)), s.pedal.at(s.share(round))}
}

// round returns a point of the learning curve.
func (s *phase) round(ctx context.Context, round int) ([]float64, error) {
	err := s.explore(ctx, round)
	if err == nil {
		err = s.learn(ctx, round)
	}
	if err == nil && (round == 0 || (s.rounds()-1-round)%validationRounds == 0) {
		err = s.validate()
	}
	t := s.tally()
	return []float64{t.reward / t.steps, s.best.Latest, t.speedMPS(), 1000 * t.crashes / max(t.metres, 1)}, err
}

func (s *phase) explore(ctx context.Context, round int) error {
	return run.Each(ctx, shards, func(i int) error {
		rng := s.rng(round, i)
		if err := s.shards[i].renew(s.roads, s.lesson(s.share(round)), rng); err != nil {
			return err
		}
		s.shards[i].explore(s.agent, &s.scoring, s.noise(round), s.batch, i*shardSteps, rng)
		return nil
	})
}

// learn teaches the two networks side by side, which they can as they share nothing.
func (s *phase) learn(ctx context.Context, round int) error {
	var order []int
	for rng := s.rng(round, shards); len(order) < epochs*roundSteps; {
		order = append(order, rng.Perm(roundSteps)...)
	}
	rate := s.rate.at(s.share(round))
	learners := []func(){
		func() { s.agent.teachActor(s.batch, order, rate, s.noise(round)) },
		func() { s.agent.teachCritic(s.batch, order, rate) },
	}
	return run.Each(ctx, len(learners), func(i int) error { learners[i](); return nil })
}

// tally sums the last round.
func (s *phase) tally() (t tally) {
	for i := range s.shards {
		t.add(s.shards[i].outcomes)
	}
	return t
}

// validate scores the actor, and keeps it if it is the best so far.
func (s *phase) validate() error {
	t, err := validate(s.agent.actor, &s.scoring, s.roads)
	if err != nil {
		return err
	}
	score := (t.reward - crashPrice*t.crashes) / t.steps
	if s.best.Actor == nil || score > s.best.Score {
		s.best.Actor, s.best.Score = nn.Values(s.agent.actor.Params()), score
	}
	s.best.Latest = score
	return nil
}

func (s *phase) save() saved {
	a := s.agent
	return saved{nn.Values(a.actor.Params()), nn.Values(a.critic.Params()), a.actorAdam, a.criticAdam, s.shards, s.best}
}

func (s *phase) restore(from saved) error {
	for i := range from.Shards {
		if err := from.Shards[i].reopen(s.roads); err != nil {
			return err
		}
	}
	s.agent.actorAdam, s.agent.criticAdam, s.shards, s.best = from.ActorAdam, from.CriticAdam, from.Shards, from.Best
	return errors.Join(nn.SetValues(s.agent.actor.Params(), from.Actor), nn.SetValues(s.agent.critic.Params(), from.Critic))
}

// reopen checks a shard that came from a checkpoint, and finds its roads again.
func (s *shard) reopen(roads *roadSet) error {
	fits := func(w *world, cars int) bool {
		return len(w.Seats) == cars && len(w.State.Cars) >= cars && w.Road >= 0 && w.Road < len(roads.roads)
	}
	if s.Lesson < 0 || !slices.EqualFunc(s.Worlds, fields(s.Lesson), fits) {
		return errors.New("the worlds do not fit the lesson")
	}
	for _, w := range s.Worlds {
		if err := w.open(roads); err != nil {
			return err
		}
	}
	return nil
}
