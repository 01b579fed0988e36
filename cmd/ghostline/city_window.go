package main

import (
	"context"
	"errors"

	"ghostline/cmd/internal/cli"
	"ghostline/game/city"
	"ghostline/ui"
)

type cityWindowCommand struct {
	Flags  cityFlags   `embed:""`
	Tiles  int         `placeholder:"N" help:"Tiles along a side of the city. By default it grows to suit its cars."`
	Mode   string      `enum:"choose,drive,run,watch" default:"choose" help:"Choose on the set-up screen, or go straight in: ${enum}."`
	Window windowFlags `embed:""`
}

func (c *cityWindowCommand) Run(ctx context.Context, out *cli.Output) error {
	config := city.Config{Seed: c.Flags.Seed, Size: c.Tiles, Cars: c.Flags.Cars, Rain: c.Flags.Rain}
	town, err := city.New(config) // so that a city that cannot be is refused before a window opens
	if err != nil {
		return cli.Usage(err)
	}
	if config.Cars == 0 && (c.Mode == "watch" || c.Window.Autopilot) {
		return cli.Usage(errors.New("--cars is 0, so there is no traffic to watch or to ride with"))
	}
	config.Size = town.Plan().Size
	mode := map[string]ui.CityMode{"drive": ui.FreeDrive, "run": ui.TimedRun, "watch": ui.WatchTraffic}[c.Mode]
	return c.Window.open(ctx, out, nil, ui.Options{Start: ui.City, City: config, CityMode: mode})
}
