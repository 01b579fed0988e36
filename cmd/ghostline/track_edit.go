package main

import (
	"context"

	"ghostline/cmd/internal/cli"
	"ghostline/ui"
)

type editCommand struct {
	Track  string      `arg:"" optional:"" help:"${track_help} Without one, a new track is begun."`
	Window windowFlags `embed:""`
}

func (c *editCommand) Run(ctx context.Context, out *cli.Output) error {
	return c.Window.open(ctx, out, nil, ui.Options{Start: ui.Edit, Track: c.Track})
}
