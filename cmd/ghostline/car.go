package main

import (
	"cmp"
	"context"
	"fmt"

	"ghostline/cmd/internal/cli"
	"ghostline/game"
	"ghostline/lab/handling"
)

type carCommands struct {
	List carListCommand `cmd:"" help:"List the classes of car."`
}

type carListCommand struct{}

type carInfo struct {
	Name          string  `json:"name"`
	Summary       string  `json:"summary"`
	TopSpeedMPS   float64 `json:"top_speed_mps"`
	CorneringMPS2 float64 `json:"cornering_mps2"`
	BrakingMPS2   float64 `json:"braking_mps2"`
	EngineMPS2    float64 `json:"engine_mps2"`
}

func (carListCommand) Run(out *cli.Output) error {
	const kphPerMPS = 3.6
	var list struct {
		Cars []carInfo `json:"cars"`
	}
	var rows [][]string
	for _, k := range game.Classes() {
		list.Cars = append(list.Cars, carInfo{k.Name, k.Summary, k.TopSpeedMPS, k.CorneringMPS2, k.BrakingMPS2, k.EngineMPS2})
		rows = append(rows, []string{k.Name, fmt.Sprintf("%.0f km/h", k.TopSpeedMPS*kphPerMPS), k.Summary})
	}
	return cli.Report(out, list, rows...)
}

type labCarsCommand struct {
	Hairpins int    `default:"1000" placeholder:"N" help:"Hairpins to slide round on keys (${default})."`
	Duels    int    `default:"200" placeholder:"N" help:"Duels for each class and level of bot (${default})."`
	Stages   int    `default:"3" placeholder:"N" help:"Rally stages to search (${default})."`
	Width    int    `default:"16" placeholder:"N" help:"How wide each search is (${default}); 0 leaves the searches out."`
	Seed     uint64 `default:"1" help:"Decides the hairpins and the bots."`
	pageFlags
}

func (c *labCarsCommand) Run(ctx context.Context, out *cli.Output) error {
	options := handling.Options{Hairpins: c.Hairpins, Duels: c.Duels, Stages: c.Stages, Width: c.Width, Seed: c.Seed, Progress: out.Stderr}
	if err := cmp.Or(options.Check(), handling.PageOutput(c.HTML).Check(c.Force)); err != nil {
		return cli.Usage(err)
	}
	report, err := handling.Run(ctx, options)
	if err != nil {
		return err
	}
	return c.report(out, report)
}
