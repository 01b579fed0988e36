package main

import (
	"cmp"
	"context"

	"ghostline/cmd/internal/cli"
	"ghostline/lab/offload"
)

type offloadCommand struct {
	Driver      string `default:"scripted" help:"The built-in driver of both bots."`
	TargetDuels int    `default:"1000" placeholder:"N" help:"Duels at 400 ms and 10% loss, with prediction (${default})."`
	Duels       int    `default:"40" placeholder:"N" help:"Duels in each other cell (${default}); 0 leaves them out."`
	Seed        uint64 `default:"1" help:"Decides the bots' characters, and what the network loses."`
	pageFlags
}

func (c *offloadCommand) Run(ctx context.Context, out *cli.Output) error {
	options := offload.Options{Driver: c.Driver, Duels: c.Duels, TargetDuels: c.TargetDuels, Seed: c.Seed, Progress: out.Stderr}
	if err := cmp.Or(options.Check(), offload.PageOutput(c.HTML).Check(c.Force)); err != nil {
		return cli.Usage(err)
	}
	results, err := offload.Run(ctx, options)
	if err != nil {
		return err
	}
	return c.report(out, results)
}
