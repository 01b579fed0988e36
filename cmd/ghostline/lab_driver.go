package main

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"ghostline/game/driver"
	"ghostline/lab/train/ppo"
	"ghostline/lab/trial"
)

type trainDriverCommand struct {
	Out       string             `default:"training" placeholder:"DIR" help:"The folder for the model, checkpoints and learning curves. A run in it is resumed."`
	Style     string             `default:"fast" help:"Whose settings to start from: fast, smooth, inside, or thesis for the thesis's reward alone."`
	Reward    map[string]float64 `mapsep:"," placeholder:"TERM=X,..." help:"Change the weights of reward terms, as in turning=-0.005,centre=-0.1."`
	Steps     *int64             `placeholder:"N" help:"Decisions to train the style for (default: the style's own)."`
	BaseSteps *int64             `placeholder:"N" help:"Decisions for the base that the style starts from; with 0 it starts from nothing."`
	Seed      uint64             `default:"1" help:"The same seed gives the same driver."`
}

func (c *trainDriverCommand) settings() (ppo.Settings, error) {
	s, err := ppo.Style(c.Style)
	if err != nil {
		return s, err
	}
	for _, term := range slices.Sorted(maps.Keys(c.Reward)) {
		if err := s.Reward.Set(term, c.Reward[term]); err != nil {
			return s, err
		}
	}
	if c.Steps != nil {
		s.Steps = *c.Steps
	}
	if c.BaseSteps != nil {
		s.BaseSteps = *c.BaseSteps
	}
	s.Seed = c.Seed
	return s, s.Check()
}

func (c *trainDriverCommand) Run(ctx context.Context, out *output) error {
	settings, err := c.settings()
	if err != nil {
		return usageError{err}
	}
	path, err := ppo.Train(ctx, c.Out, settings, out.stderr)
	if err != nil {
		return err
	}
	return report(out, trained{[]string{path}}, []string{"Race it with --driver onnx:" + path})
}

type driversCommand struct {
	Driver []string `sep:"none" placeholder:"D" help:"A driver to measure, in place of the learned ones; repeat it for more: ${drivers}."`
	More   []string `arg:"" optional:"" name:"driver" help:"More drivers, after --driver."`
	Unseen int      `default:"20" help:"How many unseen tracks."`
	Laps   int      `default:"${laps}" help:"Laps of each race."`
}

func (c *driversCommand) Run(ctx context.Context, out *output) error {
	options := trial.Options{Drivers: slices.Concat(c.Driver, c.More), Unseen: c.Unseen, Laps: c.Laps, Progress: out.stderr}
	if len(options.Drivers) == 0 {
		for _, style := range driver.LearnedStyles() {
			options.Drivers = append(options.Drivers, "learned:"+style)
		}
	}
	if err := options.Check(); err != nil {
		return usageError{err}
	}
	results, err := trial.Run(ctx, options)
	if err != nil {
		return err
	}
	racing := [][]string{{"Tracks", "Driver", "Finished", "Time", "Speed", "Crashes", "Helped", "Best lap", "At worst"}}
	style := [][]string{{}, {"Tracks", "Driver", "Off centre", "Entry", "Inside", "Cornering", "Hard braking", "Off road", "Wheel"}}
	for _, r := range results {
		ifFinished := func(format string, value float64) string {
			if r.Finished == 0 {
				return "-"
			}
			return fmt.Sprintf(format, value)
		}
		racing = append(racing, []string{
			r.Tracks, r.Driver, fmt.Sprintf("%d/%d", r.Finished, r.Races), ifFinished("%.1f s", r.TimeS), ifFinished("%.1f m/s", r.SpeedMPS),
			fmt.Sprint(r.Crashes), fmt.Sprint(r.Helped), ifFinished("%+.1f%%", 100*(r.LapRatio-1)), ifFinished("%+.1f%%", 100*(r.WorstLapRatio-1)),
		})
		style = append(style, []string{
			r.Tracks, r.Driver, fmt.Sprintf("%.1f m", r.OffCentreM), fmt.Sprintf("%.1f m", r.EntryM), fmt.Sprintf("%.1f m", r.InsideM),
			fmt.Sprintf("%.1f m/s²", r.CorneringMPS2),
			fmt.Sprintf("%.1f%%", 100*r.HardBraking), fmt.Sprintf("%.1f%%", 100*r.OffRoad), fmt.Sprintf("%.2f/s", r.WheelPerS),
		})
	}
	return report(out, map[string][]trial.Row{"results": results}, append(racing, style...)...)
}
