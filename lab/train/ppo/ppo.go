// Package ppo trains drivers by proximal policy optimisation on the game's own step, through the thesis's curriculum
// and then on generated tracks, or on rally stages alone. A driver learns from its reward alone: the package knows
// nothing of the racing line or of how the scripted drivers drive.
package ppo

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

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

// phases returns the two that make a base, if there is one, and then the style's own phase.
func (s *Settings) phases(a *agent, roads *roadSet) []*phase {
	own := phase{
		schedule: fromScratch(), scoring: scoring{s.Reward, s.PID}, name: "driver-" + s.Style, rally: s.Rally,
		steps: s.Steps, seed: s.Seed, roads: roads, agent: a,
	}
	if s.Rally {
		own.schedule = rallying()
	}
	if s.BaseSteps == 0 {
		return []*phase{&own}
	}
	base, practice := own, own
	base.name, base.reward, base.steps = "driver-base", baseReward(), s.BaseSteps-s.BaseSteps/3
	practice.name, practice.reward, practice.steps = "driver-practice", racingReward(), max(s.BaseSteps/3, 1)
	practice.schedule, own.schedule = practising(), fineTuning()
	practice.firstRound, own.firstRound = base.rounds(), base.rounds()+practice.rounds()
	return []*phase{&base, &practice, &own}
}
