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
	HTML      string   `placeholder:"FILE" help:"Write the whole report, with plots, as a page."`
}

func (c *studyReportCommand) Run(out *cli.Output) error {
	data, err := study.Read(c.Databases...)
	if err != nil {
		return err
	}
	var summary analysis.Summary
	last := "Add --html FILE for the tables and figures."
	if c.HTML == "" {
		summary = analysis.Analyse(data)
	} else {
		if summary, err = analysis.Write(data, c.HTML); err != nil {
			return err
		}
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
