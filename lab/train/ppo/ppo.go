// Package ppo trains drivers by proximal policy optimisation on the game's own step, through the thesis's curriculum
// and then on generated tracks, or on rally stages alone. A driver learns from its reward alone: the package knows
// nothing of the racing line or of how the scripted drivers drive.
package ppo

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"ghostline/game/driver/cockpit"
	"ghostline/game/neural"
	"ghostline/internal/safefile"
	"ghostline/lab/internal/nn"
	"ghostline/lab/internal/run"
)

// recipeKey is the metadata in which a model records its settings.
const recipeKey = "recipe"

// Train trains one driver in a folder, going on from its checkpoints there, and returns the path of the model.
func Train(ctx context.Context, dir string, s Settings, progress io.Writer) (string, error) {
	return train(ctx, dir, s, s.atlas(), progress)
}

func (s *Settings) atlas() *atlas {
	if s.Rally {
		return newRallyAtlas()
	}
	return newAtlas()
}

// Outputs describes the files that Train writes in a folder.
func Outputs(dir string, s Settings) []safefile.Output {
	var outputs []safefile.Output
	stages := s.stages(nil, nil)
	for _, stage := range stages {
		outputs = append(outputs, run.CurveOutputs(dir, stage.name, curveColumns())...)
	}
	return append(outputs, neural.Output(filepath.Join(dir, stages[len(stages)-1].name+".onnx")))
}

func train(ctx context.Context, dir string, s Settings, roads *atlas, progress io.Writer) (string, error) {
	if err := s.Check(); err != nil {
		return "", err
	}
	a := newAgent(s.Seed)
	stages := s.stages(a, roads)
	for i, stage := range stages {
		if err := stage.run(ctx, dir, recipe(stages[:i+1]), progress); err != nil {
			return "", err
		}
	}
	own := stages[len(stages)-1]
	if err := nn.SetValues(a.actor.Params(), own.best.Actor); err != nil {
		return "", fmt.Errorf("the checkpoint of %s holds no driver; delete it to start again: %w", own.name, err)
	}
	model := neural.Encode(neural.Network{Dense: a.actor.Layers(), Meta: map[string]string{
		cockpit.VersionKey: fmt.Sprint(cockpit.Version), recipeKey: recipe(stages),
	}})
	path := filepath.Join(dir, own.name+".onnx")
	return path, safefile.Write(path, model)
}

// stages returns the two that make a base, if there is one, and then the style's own stage.
func (s *Settings) stages(a *agent, roads *atlas) []*stage {
	own := stage{
		schedule: fromScratch(), scoring: scoring{s.Reward, s.PID}, name: "driver-" + s.Style, rally: s.Rally,
		steps: s.Steps, seed: s.Seed, roads: roads, agent: a,
	}
	if s.Rally {
		own.schedule = rallying()
	}
	if s.BaseSteps == 0 {
		return []*stage{&own}
	}
	base, practice := own, own
	base.name, base.reward, base.steps = "driver-base", baseReward(), s.BaseSteps-s.BaseSteps/3
	practice.name, practice.reward, practice.steps = "driver-practice", racingReward(), max(s.BaseSteps/3, 1)
	practice.schedule, own.schedule = practising(), fineTuning()
	practice.firstRound, own.firstRound = base.rounds(), base.rounds()+practice.rounds()
	return []*stage{&base, &practice, &own}
}
