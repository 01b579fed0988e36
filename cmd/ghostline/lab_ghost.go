package main

import (
	"context"
	"fmt"
	"path/filepath"

	"ghostline/cmd/internal/cli"
	"ghostline/lab/dataset"
	"ghostline/lab/prediction"
	"ghostline/server/spg"
)

type ghostCommand struct {
	Replays   replayFlags `embed:""`
	Data      string      `placeholder:"DIR" help:"Score on this dataset's test races."`
	Predictor []string    `sep:"none" placeholder:"P" help:"Also score this one, such as onnx:FILE. May be repeated."`
	pageFlags
}

func (c *ghostCommand) Run(ctx context.Context, out *cli.Output) error {
	if err := prediction.PageOutput(c.HTML).Check(c.Force, c.Replays.files()...); err != nil {
		return cli.Usage(err)
	}
	replays, err := c.replays()
	if err != nil {
		return err
	}
	for _, name := range c.Predictor {
		if _, err := spg.NewPredictor(name); err != nil {
			return cli.Usage(err)
		}
	}
	comparison, err := prediction.Compare(ctx, prediction.Options{Replays: replays, Predictors: c.Predictor, Progress: out.Stderr})
	if err != nil {
		return err
	}
	return c.report(out, comparison)
}

// replays returns the files to score on, or none for the built-in test set.
func (c *ghostCommand) replays() ([]string, error) {
	files := c.Replays.files()
	if c.Data == "" {
		return files, nil
	}
	set, err := dataset.Open(c.Data)
	if err != nil {
		return nil, err
	}
	for _, race := range set.Races(dataset.Test) {
		files = append(files, filepath.Join(c.Data, race.File))
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s has no test races; record at least four", c.Data)
	}
	return files, nil
}
