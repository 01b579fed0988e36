package main

import (
	"context"
	"path/filepath"
	"strings"

	"ghostline/cmd/internal/cli"
	"ghostline/internal/safefile"
	"ghostline/lab/estimate/training"
	"ghostline/lab/train"
	"ghostline/lab/train/ghost"
	"ghostline/lab/train/lstm"
	"ghostline/server/spg/thesis"
	"ghostline/tracks/format/trackfile"
)

// trained says where a training left its models.
type trained struct {
	Models []string `json:"models"`
}

type trainGhostCommand struct {
	Data    string      `placeholder:"DIR" help:"A dataset from lab record."`
	Replays replayFlags `embed:""`
	From    string      `placeholder:"MODEL" help:"Fine-tune this ONNX file, or with the word ghost the shipped model, which is the default with --replay."`
	Out     string      `required:"" placeholder:"DIR" help:"Gets the model, its checkpoints and its learning curves."`
	Rounds  *int        `placeholder:"N" help:"Rounds of 100 updates: ${ghost_rounds}, or ${ghost_tuning_rounds} when fine-tuning."`
	Width   int         `default:"${ghost_width}" help:"Units in a hidden layer of a new model."`
	Seed    uint64      `default:"1" help:"The same seed gives the same model."`
	forceFlag
}

func (c *trainGhostCommand) Run(ctx context.Context, out *cli.Output) error {
	if c.From == "" && len(c.Replays.files()) > 0 {
		c.From = ghost.ShippedModel
	}
	o := ghost.DefaultOptions(strings.TrimPrefix(c.From, "onnx:"))
	o.Data, o.Replays, o.Dir = c.Data, c.Replays.files(), c.Out
	o.Width, o.Seed, o.Progress = c.Width, c.Seed, out.Stderr
	if c.Rounds != nil {
		o.Rounds = *c.Rounds
	}
	if err := o.Check(); err != nil {
		return cli.Usage(err)
	}
	if err := safefile.CheckAll(ghost.Outputs(c.Out), c.Force, o.From); err != nil {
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
	Samples  int     `default:"4000000" help:"How many sequences to train on."`
	Rate     float64 `default:"0.006" help:"The highest learning rate."`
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
		course, err := trackfile.Load(name)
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
