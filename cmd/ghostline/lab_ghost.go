package main

import (
	"context"

	"ghostline/lab/experiment"
	"ghostline/server/spg"
)

type ghostCommand struct {
	Replays   replayFlags `embed:""`
	Predictor []string    `sep:"none" placeholder:"P" help:"Also score this one, such as onnx:FILE. May be repeated."`
	HTML      string      `placeholder:"FILE" help:"Also write the report, with plots, as a page."`
}

func (c *ghostCommand) Run(ctx context.Context, out *output) error {
	for _, name := range c.Predictor {
		if _, err := spg.NewPredictor(name); err != nil {
			return usageError{err}
		}
	}
	comparison, err := experiment.Compare(ctx, experiment.Options{Replays: c.Replays.files(), Predictors: c.Predictor, Progress: out.stderr})
	if err != nil {
		return err
	}
	rows := [][]string{{comparison.Note}}
	for _, table := range comparison.Tables() {
		rows = append(append(rows, nil, []string{table.Title}, table.Header), table.Rows...)
	}
	// The figures come first, so that a page that cannot be saved does not lose them.
	if err := report(out, comparison, rows...); err != nil || c.HTML == "" {
		return err
	}
	return comparison.SaveHTML(c.HTML)
}
