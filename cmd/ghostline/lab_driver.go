package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ghostline/cmd/internal/cli"
	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/internal/safefile"
	"ghostline/lab/driving"
	"ghostline/lab/train/ppo"
)

type trainDriverCommand struct {
	Out        string   `default:"training" placeholder:"DIR" help:"The folder for the model, checkpoints and learning curves. A run in it is resumed."`
	Style      string   `placeholder:"S" help:"Whose settings to start from: fast (the default), smooth, inside, rally to train on rally stages, or thesis for the thesis's reward alone."`
	Reward     []string `placeholder:"gates|pid|TERM=X" help:"Choose the gate reward or the PID reward, which is the rally style's; or change the weights of terms, as in turning=-0.005,centre=-0.1."`
	Steps      *int64   `placeholder:"N" help:"Decisions to train the style for (default: the style's own)."`
	BaseSteps  *int64   `placeholder:"N" help:"Decisions for the base that the style starts from; with 0 it starts from nothing."`
	Car        string   `default:"classic" placeholder:"CLASS" help:"The class of car to train for (default: classic)."`
	ClassSteps *int64   `placeholder:"N" help:"Decisions in which a driver of the classic car gets used to another class."`
	Seed       uint64   `default:"1" help:"The same seed gives the same driver."`
	forceFlag
}

// rewarded returns the style's settings, with the reward that the flags ask for.
func (c *trainDriverCommand) rewarded() (ppo.Settings, error) {
	gates, pid, style := slices.Contains(c.Reward, "gates"), slices.Contains(c.Reward, "pid"), cmp.Or(c.Style, "fast")
	if pid {
		style = cmp.Or(c.Style, driver.RallyStyle)
	}
	s, err := ppo.Style(style)
	switch {
	case err != nil:
		return s, err
	case gates && pid:
		return s, errors.New("--reward names both gates and pid; choose one")
	case pid && s.PID == nil:
		return s, fmt.Errorf("the pid reward needs a goal, and the style %s trains on loops; use --style %s", style, driver.RallyStyle)
	case gates:
		s.UseGates()
	}
	for _, item := range c.Reward {
		if item == "gates" || item == "pid" {
			continue
		}
		term, text, _ := strings.Cut(item, "=")
		weight, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return s, fmt.Errorf("--reward cannot take %.40q; give gates, pid, or a term and a number, as in turning=-0.005", item)
		}
		if err := s.Set(term, weight); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (c *trainDriverCommand) settings() (ppo.Settings, error) {
	s, err := c.rewarded()
	if err != nil {
		return s, err
	}
	class, err := game.ClassNamed(c.Car)
	if err != nil {
		return s, err
	}
	if c.BaseSteps != nil {
		s.BaseSteps = *c.BaseSteps
	}
	s.UseClass(class)
	if c.ClassSteps != nil {
		s.ClassSteps = *c.ClassSteps
	}
	if c.Steps != nil {
		s.Steps = *c.Steps
	}
	s.Seed = c.Seed
	return s, s.Check()
}

func (c *trainDriverCommand) Run(ctx context.Context, out *cli.Output) error {
	settings, err := c.settings()
	if err != nil {
		return cli.Usage(err)
	}
	if err := safefile.CheckAll(ppo.Outputs(c.Out, settings), c.Force); err != nil {
		return err
	}
	path, err := ppo.Train(ctx, c.Out, settings, out.Stderr)
	if err != nil {
		return err
	}
	return cli.Report(out, trained{[]string{path}}, []string{"Race it with --driver onnx:" + path})
}

type driversCommand struct {
	Driver      []string `sep:"none" placeholder:"D" help:"A driver to measure, in place of the learned ones; repeat it for more: ${drivers}."`
	More        []string `arg:"" optional:"" name:"driver" help:"More drivers, after --driver."`
	Stages      bool     `help:"Drive unseen rally stages in place of tracks, and give confidence intervals. Add a model with onnx:FILE."`
	Unseen      *int     `placeholder:"N" help:"How many unseen tracks (default: 20) or stages (default: 100)."`
	Laps        int      `default:"${laps}" help:"Laps of each race. A stage is driven once."`
	Car         string   `default:"classic" placeholder:"CLASS" help:"The class of car (default: classic)."`
	FirstTimers bool     `help:"Measure simulated first-timers with and without the beginners' aids, in place of drivers."`
}

func (c *driversCommand) options() driving.Options {
	const unseenTracks, unseenStages = 20, 100
	options := driving.Options{Drivers: slices.Concat(c.Driver, c.More), Unseen: unseenTracks, Laps: c.Laps}
	styles := driver.LearnedStyles()
	if c.Stages {
		options.Unseen, styles = unseenStages, driver.ShippedStyles()
	}
	if c.Unseen != nil {
		options.Unseen = *c.Unseen
	}
	if len(options.Drivers) == 0 {
		for _, style := range styles {
			options.Drivers = append(options.Drivers, "learned:"+style)
		}
	}
	return options
}

func (c *driversCommand) Run(ctx context.Context, out *cli.Output) error {
	options := c.options()
	options.Progress = out.Stderr
	class, err := game.ClassNamed(c.Car)
	if err := cmp.Or(err, options.Check()); err != nil {
		return cli.Usage(err)
	}
	options.Class = class
	switch {
	case c.FirstTimers && len(c.Driver)+len(c.More) > 0:
		return cli.Usage(errors.New("--first-timers brings its own drivers; name none"))
	case c.FirstTimers:
		return compareAids(ctx, options, c.Stages, out)
	case c.Stages:
		return compareOnStages(ctx, options, out)
	}
	return compareOnTracks(ctx, options, out)
}

func compareAids(ctx context.Context, options driving.Options, stages bool, out *cli.Output) error {
	results, err := driving.RunFirstTimers(ctx, options, stages)
	if err != nil {
		return err
	}
	rows := [][]string{{"First-timer", "Aids", "Finished", "Rescues", "At most", "Crashes", "Time"}}
	for _, r := range results {
		time := "-"
		if r.Finished > 0 {
			time = fmt.Sprintf("%+.0f%%", 100*(r.TimeRatio-1))
		}
		rows = append(rows, []string{
			r.Kind, r.Aids, fmt.Sprintf("%d/%d", r.Finished, r.Races), fmt.Sprintf("%.2f", r.Rescues), fmt.Sprint(r.MostRescues),
			fmt.Sprintf("%.1f", r.Crashes), time,
		})
	}
	note := "Rescues and crashes are for one race, and time is against " + driving.Reference + "."
	return cli.Report(out, map[string][]driving.AidsRow{"results": results}, append(rows, nil, []string{note})...)
}

func compareOnStages(ctx context.Context, options driving.Options, out *cli.Output) error {
	results, err := driving.RunStages(ctx, options)
	if err != nil {
		return err
	}
	rows := [][]string{{"Driver", "Finished", "Rescued", "Helped", "Clean", "Time", "Fence hits a stage", "Off road", "Sliding"}}
	for _, r := range results {
		rows = append(rows, []string{
			r.Driver, withInterval(&r.FinishedShare, func(x float64) string { return fmt.Sprintf("%.1f%%", 100*x) }),
			fmt.Sprint(r.Rescued), fmt.Sprint(r.Helped), fmt.Sprint(r.Clean),
			withInterval(r.TimeRatio, func(x float64) string { return fmt.Sprintf("%+.1f%%", 100*(x-1)) }),
			withInterval(&r.FenceHits, func(x float64) string { return fmt.Sprintf("%.2f", x) }), fmt.Sprintf("%.1f%%", 100*r.OffRoad),
			fmt.Sprintf("%.1f%%", 100*r.Sliding),
		})
	}
	note := fmt.Sprintf("Stages: %d. Finished is without a rescue, and time is against %s. In brackets: 95%% intervals.", options.Unseen, driving.Reference)
	return cli.Report(out, map[string][]driving.StageRow{"results": results}, append(rows, nil, []string{note})...)
}

func withInterval(e *driving.Estimate, show func(float64) string) string {
	switch {
	case e == nil:
		return "-"
	case e.Interval == nil:
		return show(e.Mean)
	}
	return fmt.Sprintf("%s (%s to %s)", show(e.Mean), show(e.Interval[0]), show(e.Interval[1]))
}

func compareOnTracks(ctx context.Context, options driving.Options, out *cli.Output) error {
	results, err := driving.Run(ctx, options)
	if err != nil {
		return err
	}
	racing := [][]string{{"Tracks", "Driver", "Finished", "Time", "Speed", "Crashes", "Helped", "Best lap", "At worst"}}
	style := [][]string{{}, {"Tracks", "Driver", "Off centre", "Entry", "Inside", "Cornering", "Hard braking", "Off road", "Wheel", "Sliding"}}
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
			fmt.Sprintf("%.1f%%", 100*r.Sliding),
		})
	}
	return cli.Report(out, map[string][]driving.Row{"results": results}, append(racing, style...)...)
}
