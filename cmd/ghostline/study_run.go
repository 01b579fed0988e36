package main

import (
	"context"
	"fmt"

	"ghostline/cmd/internal/cli"
	"ghostline/lab/study"
	"ghostline/ui"
)

type studyRunCommand struct {
	Study       string      `placeholder:"FILE" help:"The study file. Without one, the one chosen on the organiser's screen."`
	Participant *int        `placeholder:"N" help:"Begin or resume this participant's visit. Without it, the next number of this laptop's range."`
	Window      windowFlags `embed:""`
}

func (c *studyRunCommand) Run(ctx context.Context, out *cli.Output) error {
	options := ui.Options{Start: ui.Visit, StudyFile: c.Study}
	if c.Participant != nil {
		if options.Participant = *c.Participant; options.Participant < 1 || options.Participant > study.MaxNumber {
			return cli.Usage(fmt.Errorf("--participant is %d; it must be 1 to %d", options.Participant, study.MaxNumber))
		}
	}
	if _, err := loadStudy(c.Study); err != nil { // whoever typed the command reads its mistakes here, and not in a window
		return err
	}
	return c.Window.open(ctx, out, nil, options)
}
