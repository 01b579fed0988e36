package main

import (
	"context"

	"ghostline/cmd/internal/cli"
	"ghostline/internal/safefile"
	"ghostline/lab/estimate/training"
	"ghostline/tracks/format"
)

type trainEstimatesCommand struct {
	Real   []string `arg:"" optional:"" help:"Real tracks to score on. The model that is written never trains on them."`
	Out    string   `required:"" placeholder:"DIR" help:"Gets estimates.json, and the races' results to resume from."`
	Tracks int      `default:"600" help:"How many tracks to generate and race."`
	Seed   uint64   `default:"1" help:"The same seed gives the same model."`
	forceFlag
}

func (c *trainEstimatesCommand) Run(ctx context.Context, out *cli.Output) error {
	o := training.Options{Dir: c.Out, Tracks: c.Tracks, Seed: c.Seed, Progress: out.Stderr}
	for _, name := range c.Real {
		course, err := format.Load(name)
		if err != nil {
			return err
		}
		o.Real = append(o.Real, course.Track)
	}
	if err := o.Check(); err != nil {
		return cli.Usage(err)
	}
	if err := safefile.CheckAll(training.Outputs(c.Out), c.Force, c.Real...); err != nil {
		return err
	}
	results, err := training.Train(ctx, o)
	if err != nil {
		return err
	}
	return cli.Report(out, results, append(results.Tables(), []string{results.Model})...)
}
