package main

import (
	"context"
	"fmt"

	"ghostline/lab/estimate/training"
	"ghostline/tracks/format"
)

type trainEstimatesCommand struct {
	Real   []string `arg:"" optional:"" help:"Real tracks to score on. The model that is written never trains on them."`
	Out    string   `required:"" placeholder:"DIR" help:"Gets estimates.json, and the races' results to resume from."`
	Tracks int      `default:"600" help:"How many tracks to generate and race."`
	Seed   uint64   `default:"1" help:"The same seed gives the same model."`
}

func (c *trainEstimatesCommand) Run(ctx context.Context, out *output) error {
	o := training.Options{Dir: c.Out, Tracks: c.Tracks, Seed: c.Seed, Progress: out.stderr}
	for _, name := range c.Real {
		course, err := format.Load(name)
		if err != nil {
			return err
		}
		o.Real = append(o.Real, course.Track)
	}
	if err := o.Check(); err != nil {
		return usageError{err}
	}
	results, err := training.Train(ctx, o)
	if err != nil {
		return err
	}
	rows := append(scoreRows(results), nil)
	rows = append(rows, significanceRows(results)...)
	return report(out, results, append(rows, nil, []string{results.Model})...)
}

// scoreRows sets the paper's features beside the driven ones, for every figure and kind of model.
func scoreRows(results *training.Results) [][]string {
	r2 := func(s *training.Score) string {
		if s == nil {
			return "-"
		}
		return fmt.Sprintf("%.3f", s.R2)
	}
	rows := [][]string{{"R², paper's features / driven", "Model", "Generated, ten folds", "Real, from generated", "Real, leave-one-out", ""}}
	for _, f := range results.Figures {
		kinds := len(f.Trials) / 2
		for i, ours := range f.Trials[kinds:] {
			paper, note := f.Trials[i], ""
			if ours.Model == f.Chosen {
				note = map[bool]string{true: "chosen", false: "chosen, but no better than the mean"}[f.Shown]
			}
			rows = append(rows, []string{
				f.Key, ours.Model, r2(&paper.Generated) + " / " + r2(&ours.Generated),
				r2(paper.Real) + " / " + r2(ours.Real), r2(paper.LeaveOneOut) + " / " + r2(ours.LeaveOneOut), note,
			})
		}
		if f.Ceiling != nil {
			rows = append(rows, []string{f.Key, "ceiling", "", r2(f.Ceiling), r2(f.Ceiling), ""})
		}
	}
	return rows
}

// significanceRows has a row for each feature, and a column for each figure.
func significanceRows(results *training.Results) [][]string {
	rows := [][]string{{"p of the F-test, generated / real"}}
	for _, s := range results.Figures[0].Significance {
		rows = append(rows, []string{s.Features + " " + s.Feature})
	}
	for _, f := range results.Figures {
		rows[0] = append(rows[0], f.Key)
		for i, s := range f.Significance {
			cell := fmt.Sprintf("%.2g", s.Generated)
			if s.Real != nil {
				cell += fmt.Sprintf(" / %.2g", *s.Real)
			}
			rows[i+1] = append(rows[i+1], cell)
		}
	}
	return rows
}
