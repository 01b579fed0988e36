package main

import (
	"slices"

	"ghostline/cmd/internal/cli"
	"ghostline/internal/geom"
	"ghostline/lab/estimate"
)

type estimateCommand struct {
	Track string `arg:"" help:"${track_help}"`
	scaleFlag
	Model string `placeholder:"FILE" help:"A model from lab train estimates, in place of the built-in one."`
}

func (c *estimateCommand) Run(out *cli.Output) error {
	estimator, err := c.estimator()
	if err != nil {
		return err
	}
	course, err := out.LoadTrack(c.Track, float64(c.Scale))
	if err != nil {
		return err
	}
	estimates, err := estimator.Track(course.Track)
	if err != nil {
		return err
	}
	// A figure that is not known keeps its keys, as null.
	fields := map[string]*float64{}
	rows := [][]string{{course.Track.Name + ": estimates for a race of eight bots, with typical errors"}}
	for _, e := range estimates {
		var value, typicalError *float64
		if e.Known {
			value, typicalError = new(geom.Thousandths(e.Value)), new(geom.Thousandths(e.TypicalError))
			rows = append(rows, []string{e.Name, e.Text()})
		}
		fields[e.Key], fields[e.Key+"_error"] = value, typicalError
	}
	if slices.ContainsFunc(estimates, func(e estimate.Estimate) bool { return !e.Known }) {
		rows = append(rows, []string{"The other figures cannot be told from a track's shape; 'ghostline track report' measures them."})
	}
	return cli.Report(out, fields, rows...)
}

func (c *estimateCommand) estimator() (*estimate.Estimator, error) {
	if c.Model == "" {
		return estimate.New()
	}
	return estimate.Open(c.Model)
}
