package main

import (
	"context"
	"path/filepath"

	"ghostline/cmd/internal/cli"
	"ghostline/internal/safefile"
	"ghostline/lab/train/lstm"
	"ghostline/server/spg/thesis"
)

type lstmCommand struct {
	Data     string  `required:"" placeholder:"DIR" help:"A dataset from lab record."`
	Out      string  `required:"" placeholder:"DIR" help:"Takes lstm.onnx, the learning curve, and a checkpoint to resume from."`
	Depth    int     `default:"3" help:"LSTM layers; 0 leaves a plain MLP."`
	Width    int     `default:"64" help:"Units in each LSTM layer."`
	MLPDepth int     `default:"3" name:"mlp-depth" help:"Dense layers before the output."`
	MLPWidth int     `default:"64" name:"mlp-width" help:"Units in each dense layer."`
	Sequence int     `default:"20" help:"Samples in a sequence."`
	Spacing  int     `default:"10" help:"Ticks of 0.02 s between samples."`
	Controls bool    `default:"true" negatable:"" help:"Add the controller data to each sample."`
	Rollouts bool    `default:"true" negatable:"" help:"Train on the model's own predictions too."`
	Samples  int     `default:"2000000" help:"How many sequences to train on."`
	Rate     float64 `default:"0.004" help:"The highest learning rate."`
	Seed     uint64  `default:"1" help:"The same seed gives the same model."`
	forceFlag
}

func (c *lstmCommand) recipe() lstm.Recipe {
	return lstm.Recipe{
		Layout: thesis.Layout{Steps: c.Sequence, SpacingTicks: c.Spacing, Controls: c.Controls},
		Depth:  c.Depth, Width: c.Width, MLPDepth: c.MLPDepth, MLPWidth: c.MLPWidth,
		Samples: c.Samples, Rate: c.Rate, Rollouts: c.Rollouts, Seed: c.Seed,
	}
}

func (c *lstmCommand) Run(ctx context.Context, out *cli.Output) error {
	options := lstm.Options{Data: c.Data, Dir: c.Out, Progress: out.Stderr, Recipe: c.recipe()}
	if err := options.Check(); err != nil {
		return cli.Usage(err)
	}
	if err := safefile.CheckAll(lstm.Outputs(c.Out), c.Force); err != nil {
		return err
	}
	if err := lstm.Train(ctx, options); err != nil {
		return err
	}
	model := filepath.Join(c.Out, lstm.File)
	return cli.Report(out, trained{[]string{model}}, []string{model})
}
