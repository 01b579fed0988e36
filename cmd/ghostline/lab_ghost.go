package main

import (
	"cmp"
	"context"
	"fmt"

	"ghostline/cmd/internal/cli"
	"ghostline/lab/dataset"
	"ghostline/lab/prediction"
)

type ghostCommand struct {
	Replays   replayFlags   `embed:""`
	Data      string        `placeholder:"DIR" help:"Score on a split of this dataset."`
	Split     dataset.Split `default:"test" enum:"test,validation" help:"test has the held-out families, for final scores. validation has the others, to tune on."`
	Races     int           `default:"144" help:"How many races to simulate, without --replay or --data."`
	Car       string        `default:"classic" placeholder:"CLASS" help:"The class of the simulated races (default: classic)."`
	Predictor []string      `sep:"none" placeholder:"P" help:"Also score this one, such as onnx:FILE. May be repeated."`
	OpenLoop  bool          `help:"Also score each predictor while it is shown the real car. --html does so too."`
	pageFlags
}

func (c *ghostCommand) Run(ctx context.Context, out *cli.Output) error {
	options := prediction.Options{
		Replays: c.Replays.files(), Split: c.Split, Races: c.Races, Car: c.Car, Predictors: c.Predictor,
		OpenLoop: c.OpenLoop || c.HTML != "", Progress: out.Stderr,
	}
	if err := cmp.Or(prediction.PageOutput(c.HTML).Check(c.Force, options.Replays...), options.Check()); err != nil {
		return cli.Usage(err)
	}
	if c.Data != "" {
		set, err := dataset.Open(c.Data)
		if err != nil {
			return err
		}
		set.Tell(out.Stderr)
		if options.Listed = set.Races(c.Split); len(options.Listed)+len(options.Replays) == 0 {
			return fmt.Errorf("%s has no %s races; record at least four races, or give it replays of four people", c.Data, c.Split)
		}
	}
	comparison, err := prediction.Compare(ctx, options)
	if err != nil {
		return err
	}
	return c.report(out, comparison)
}
