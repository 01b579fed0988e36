// Package ppo trains drivers by proximal policy optimisation on the game's own step, through the thesis's curriculum
// and then on generated tracks, or on rally stages alone. A driver learns from its reward alone: the package knows
// nothing of the racing line or of how the scripted drivers drive.
package ppo

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/game/driver/policy"
	"ghostline/game/neural"
	"ghostline/internal/safefile"
	"ghostline/lab/internal/nn"
	"ghostline/lab/internal/run"
)

// recipeKey is the metadata in which a model records its settings.
const recipeKey = "recipe"

// Train trains one driver in a folder, going on from its checkpoints there, and returns the path of the model.
func Train(ctx context.Context, dir string, s Settings, progress io.Writer) (string, error) {
	return train(ctx, dir, s, s.roadSet(), progress)
}

func (s *Settings) roadSet() *roadSet {
	if s.Rally {
		return newRallyRoadSet()
	}
	return newRoadSet()
}

// Outputs describes the files that Train writes in a folder.
func Outputs(dir string, s Settings) []safefile.Output {
	var outputs []safefile.Output
	phases := s.phases(nil, nil)
	for _, phase := range phases {
		outputs = append(outputs, run.CurveOutputs(dir, phase.name, curveColumns())...)
	}
	return append(outputs, neural.Output(filepath.Join(dir, phases[len(phases)-1].name+".onnx")))
}

func train(ctx context.Context, dir string, s Settings, roads *roadSet, progress io.Writer) (string, error) {
	if err := s.Check(); err != nil {
		return "", err
	}
	a := newAgent(s.Seed)
	phases := s.phases(a, roads)
	for i, phase := range phases {
		if err := phase.run(ctx, dir, recipe(phases[:i+1]), progress); err != nil {
			return "", err
		}
	}
	own := phases[len(phases)-1]
	if err := nn.SetValues(a.actor.Params(), own.best.Actor); err != nil {
		return "", fmt.Errorf("the checkpoint of %s holds no driver; delete it to start again: %w", own.name, err)
	}
	model := neural.Encode(neural.Network{Dense: a.actor.Layers(), Meta: map[string]string{
		policy.VersionKey: fmt.Sprint(policy.Version), recipeKey: recipe(phases),
	}})
	path := filepath.Join(dir, own.name+".onnx")
	return path, safefile.Write(path, model)
}

// phases returns the two that make a base, if there is one, and then the style's own phase. Every driver begins in the
// classic car. For another class the base gets used to that class before the style's phase, and a driver without a
// base does so after it.
func (s *Settings) phases(a *agent, roads *roadSet) []*phase {
	var phases []*phase
	add := func(name string, class *game.Class, plan schedule, score scoring, steps int64) {
		next := &phase{
			schedule: plan, scoring: score, name: driver.ModelName(name, class), class: class, rally: s.Rally,
			steps: steps, seed: s.Seed, roads: roads, agent: a,
		}
		for _, earlier := range phases {
			next.firstRound += earlier.rounds()
		}
		phases = append(phases, next)
	}
	own, class := scoring{s.Reward, s.PID}, cmp.Or(s.Class, game.Classic)
	if s.BaseSteps == 0 {
		plan := fromScratch()
		if s.Rally {
			plan = rallying()
		}
		add(s.Style, game.Classic, plan, own, s.Steps)
		if class != game.Classic {
			add(s.Style, class, adapting(), own, s.ClassSteps)
		}
		return phases
	}
	racing := scoring{reward: racingReward()}
	add("base", game.Classic, fromScratch(), scoring{reward: baseReward()}, s.BaseSteps-s.BaseSteps/3)
	add("practice", game.Classic, practising(), racing, max(s.BaseSteps/3, 1))
	if class != game.Classic {
		add("practice", class, adapting(), racing, s.ClassSteps)
	}
	add(s.Style, class, fineTuning(), own, s.Steps)
	return phases
}
