package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"ghostline/cmd/internal/cli"
	"ghostline/game"
	"ghostline/game/city"
	"ghostline/ui"
)

// cityCommands open the city's screen, or run its traffic with no window.
type cityCommands struct {
	// With a window.
	Open cityWindowCommand `cmd:"" default:"withargs" help:"Drive in a city, or watch its traffic (the default)."`

	// Without one.
	Run cityRunCommand `cmd:"" help:"Run traffic as fast as the CPU allows, with no window."`
}

// cityFlags describe a city, with a window or without.
type cityFlags struct {
	Seed uint64  `default:"1" help:"The city's number."`
	Cars int     `default:"100" help:"How many cars of traffic."`
	Rain float64 `placeholder:"0..1" help:"How hard it rains."`
}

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

// maxCityMinutes is a day.
const maxCityMinutes = 24 * 60

type cityRunCommand struct {
	Flags   cityFlags `embed:""`
	Size    int       `aliases:"tiles" placeholder:"TILES" help:"Tiles along a side. By default the city grows to suit its cars."`
	Minutes float64   `default:"10" help:"How much city time to simulate."`
}

type cityReport struct {
	city.Stats
	Capacity      int     `json:"capacity"`
	StateHash     string  `json:"state_hash"`
	TimesRealTime float64 `json:"times_real_time"`
}

func (c *cityRunCommand) Run(ctx context.Context, out *cli.Output) error {
	if valid := c.Minutes > 0 && c.Minutes <= maxCityMinutes; !valid { // NaN is neither
		return cli.Usage(fmt.Errorf("--minutes is %v; it must be above 0 and at most %d", c.Minutes, maxCityMinutes))
	}
	town, err := city.New(city.Config{Seed: c.Flags.Seed, Size: c.Size, Cars: c.Flags.Cars, Rain: c.Flags.Rain})
	if err != nil {
		return cli.Usage(err)
	}
	start := time.Now()
	for range max(game.Ticks(c.Minutes*60), 1) {
		if err := ctx.Err(); err != nil {
			return err
		}
		town.Step(game.Input{})
	}
	r := cityReport{Stats: town.Stats(), Capacity: city.Capacity(town.Plan()), StateHash: town.State().Hash()}
	r.TimesRealTime = r.SimS / max(time.Since(start), time.Microsecond).Seconds()
	return cli.Report(out, r, r.rows()...)
}

func (r *cityReport) rows() [][]string {
	gridlock := "none"
	if r.Gridlock {
		gridlock = "yes"
	}
	return [][]string{
		{"City", fmt.Sprintf("seed %d, size %d, with room for %d cars", r.Seed, r.Size, r.Capacity)},
		{"Cars", fmt.Sprint(r.Cars)},
		{"Rain", fmt.Sprint(r.Rain)},
		{"Simulated", fmt.Sprintf("%.0f s, at %.0f times real time, to state %s", r.SimS, r.TimesRealTime, r.StateHash)},
		{"Trips", fmt.Sprint(r.Trips)},
		{"Collisions", fmt.Sprint(r.Collisions)},
		{"Wall hits", fmt.Sprint(r.WallHits)},
		{"Gridlock", gridlock},
		{"Wait at a junction", fmt.Sprintf("%.1f s on average, %.1f s at the longest", r.MeanWaitS, r.LongestWaitS)},
		{"Mean speed", fmt.Sprintf("%.1f m/s", r.MeanSpeedMPS)},
	}
}
