package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ghostline/cmd/internal/cli"
	"ghostline/lab/cheats"
	"ghostline/net/linksim"
)

type cheatsCommand struct {
	Cheat   []string `placeholder:"NAME" help:"Run only these cheats, named as in the results."`
	Seeds   int      `default:"100" help:"Pairs of races for each cheat; 0 runs none."`
	Honest  int      `default:"1000" help:"Honest races on bad links; 0 runs none."`
	Traces  string   `placeholder:"PATH" help:"A recorded link, or a folder of them, for one player of each honest race."`
	Release bool     `help:"Race under the first release's rules for late inputs."`
	Car     string   `default:"classic" placeholder:"CLASS" help:"The class of car."`
	Laps    int      `default:"1" help:"Laps of each race."`
	Seed    uint64   `default:"1" help:"The first seed."`
}

func (c *cheatsCommand) Run(ctx context.Context, out *cli.Output) error {
	options := cheats.Options{Cheats: c.Cheat, Seeds: c.Seeds, Honest: c.Honest, Release: c.Release, Car: c.Car, Laps: c.Laps, Seed: c.Seed, Progress: out.Stderr}
	if err := options.Check(); err != nil {
		return cli.Usage(err)
	}
	if c.Traces != "" {
		var err error
		if options.Traces, err = linksim.LoadTraces(c.Traces); err != nil {
			return cli.Usage(err)
		}
	}
	results, err := cheats.Run(ctx, options)
	if err != nil {
		return err
	}
	rows := [][]string{{"Cheat", "Field", "Gain", "As an aid", "From the network", "Places", "Ghost", "Unfinished", "Flagged", "By"}}
	for _, r := range results.Cheats {
		rows = append(rows, append([]string{
			r.Cheat, r.Field, gainCell(&r.Gain), gainCell(r.Aid), gainCell(r.Network), fmt.Sprintf("%+.2f", r.Places),
			fmt.Sprintf("%.1f s", r.GhostS), fmt.Sprint(r.Unfinished),
		}, flagCells(r.Flags, r.Races)...))
	}
	if h := results.Honest; h.Races > 0 {
		rows = append(rows, append([]string{"none", "bad links", "-", "-", "-", "-", fmt.Sprintf("%.1f s", h.GhostS), "-"}, flagCells(h.Flags, h.Races)...))
	}
	return cli.Report(out, results, append(rows, alarmRows(results)...)...)
}

func gainCell(g *cheats.Gain) string {
	if g == nil {
		return "-"
	}
	return fmt.Sprintf("%+.2f%% ± %.2f", g.Percent, g.Margin)
}

func flagCells(f cheats.Flags, races int) []string {
	var checks []string
	for _, kind := range slices.Sorted(maps.Keys(f.Checks)) {
		checks = append(checks, fmt.Sprint(kind, " ", f.Checks[kind]))
	}
	return []string{fmt.Sprintf("%d/%d", f.Flagged, races), strings.Join(checks, ", ")}
}

func alarmRows(results cheats.Results) [][]string {
	if len(results.Alarms) == 0 {
		return nil
	}
	head := []string{"Windows above --spg-threshold"}
	for _, threshold := range results.Thresholds {
		head = append(head, fmt.Sprint(threshold))
	}
	rows := [][]string{{}, head}
	for _, a := range results.Alarms {
		row := []string{a.Driving}
		for _, share := range a.Share {
			row = append(row, fmt.Sprintf("%.2f%%", 100*share))
		}
		rows = append(rows, row)
	}
	return rows
}
