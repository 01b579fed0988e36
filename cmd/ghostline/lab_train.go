package main

import (
	"context"
	"fmt"
	"path/filepath"

	"ghostline/cmd/internal/cli"
	"ghostline/internal/safefile"
	"ghostline/lab/train"
	"ghostline/lab/train/ghost"
)

type trainGhostCommand struct {
	Data   string `required:"" placeholder:"DIR" help:"A dataset from lab record."`
	Out    string `required:"" placeholder:"DIR" help:"Gets the model, its checkpoint and its learning curve."`
	Rounds int    `default:"${ghost_rounds}" help:"Rounds of 100 updates."`
	Width  int    `default:"${ghost_width}" help:"Units in a hidden layer."`
	Seed   uint64 `default:"1" help:"The same seed gives the same model."`
	forceFlag
}

// trained says where a training left its models.
type trained struct {
	Models []string `json:"models"`
}

func (c *trainGhostCommand) Run(ctx context.Context, out *cli.Output) error {
	o := ghost.Options{Data: c.Data, Dir: c.Out, Rounds: c.Rounds, Width: c.Width, Seed: c.Seed, Progress: out.Stderr}
	if err := o.Check(); err != nil {
		return cli.Usage(err)
	}
	if err := safefile.CheckAll(ghost.Outputs(c.Out), c.Force); err != nil {
		return err
	}
	if err := ghost.Train(ctx, o); err != nil {
		return err
	}
	model := filepath.Join(c.Out, ghost.File)
	return cli.Report(out, trained{[]string{model}}, []string{model})
}

type trainAllCommand struct {
	Out string `required:"" placeholder:"DIR" help:"Gets the models, their data, checkpoints and learning curves."`
	forceFlag
}

func (c *trainAllCommand) Run(ctx context.Context, out *cli.Output) error {
	models, err := train.All(ctx, c.Out, c.Force, out.Stderr)
	if err != nil {
		return err
	}
	var rows [][]string
	for _, model := range models {
		rows = append(rows, []string{model})
	}
	return cli.Report(out, trained{models}, rows...)
}

type examplesCommand struct {
	Data string `required:"" placeholder:"DIR" help:"A dataset from lab record."`
	CSV  string `required:"" placeholder:"FILE" help:"Gets the rows."`
	Rows int    `default:"200000" help:"The most rows to write."`
	forceFlag
}

func (c *examplesCommand) Run(ctx context.Context, out *cli.Output) error {
	if err := ghost.ExamplesOutput(c.CSV).Check(c.Force); err != nil {
		return cli.Usage(err)
	}
	rows, err := ghost.WriteExamples(ctx, c.Data, c.CSV, c.Rows, out.Stderr)
	if err != nil {
		return err
	}
	return cli.Report(out, struct {
		Rows int `json:"rows"`
	}{rows}, []string{fmt.Sprint(rows, " rows")})
}
