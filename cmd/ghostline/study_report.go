package main

import (
	"fmt"

	"ghostline/cmd/internal/cli"
	"ghostline/internal/printable"
	"ghostline/lab/study"
	analysis "ghostline/lab/study/report"
)

// maxSentenceBytes has room for a finding that names every question.
const maxSentenceBytes = 2000

type studyReportCommand struct {
	Databases []string `arg:"" name:"db" help:"The data of one or more laptops."`
	pageFlags
}

func (c *studyReportCommand) Run(out *cli.Output) error {
	if err := analysis.PageOutput(c.HTML).Check(c.Force, c.Databases...); err != nil {
		return err
	}
	data, err := study.Read(c.Databases...)
	if err != nil {
		return err
	}
	summary := analysis.Analyse(data)
	if err := c.savePage(summary.HTML); err != nil {
		return err
	}
	last := "Add --html FILE for the tables and figures."
	if c.HTML != "" {
		last = "The report is in " + c.HTML
	}
	if out.JSON {
		return cli.Report(out, summary)
	}
	for _, line := range append(summary.Lines(), last) {
		if _, err := fmt.Fprintln(out.Stdout, printable.Line(line, maxSentenceBytes)); err != nil {
			return err
		}
	}
	return nil
}
