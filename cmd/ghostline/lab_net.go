package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"ghostline/cmd/internal/cli"
	"ghostline/lab/netlab"
	"ghostline/net/linksim"
	"ghostline/server/spg"
)

// maxSoak keeps the samples of a soak within a gigabyte.
const maxSoak = 6 * time.Hour

type netCommand struct {
	Traces []string `arg:"" optional:"" help:"Recorded links, or folders of them: race each alone, as one victim's, and as everyone's, and check the targets."`

	Track   string   `default:"${track}" help:"${track_help}"`
	Car     string   `default:"classic" placeholder:"CLASS" help:"The class of car."`
	Laps    int      `default:"1" help:"Laps of a loop. The first has the closest racing."`
	Races   int      `default:"2" help:"Races for each case."`
	Players int      `default:"8" help:"How many simulated people race."`
	Driver  []string `sep:"none" placeholder:"D" help:"Who drives: one of ${drivers}. If it is repeated, the races take them in turn (default: simulated people of one pace)."`
	Seed    uint64   `default:"1" help:"The same seed gives the same figures, except on sockets."`
	pageFlags

	Link      []string `sep:"none" placeholder:"LINK" help:"Race over this link, such as 150ms,jitter=30ms,loss=5% or trace:FILE, not the standard ones. May be repeated."`
	Predictor []string `sep:"none" placeholder:"P" help:"Try only this one: none, ${predictors}. May be repeated; the last is also tried without the rewind."`

	Targets bool          `help:"In place of the matrix, race the cases that have targets, and print each figure beside its own."`
	Sockets bool          `help:"As --targets, but in real time over loopback sockets."`
	Only    []string      `placeholder:"NAME" help:"As --targets, but only these: lone, party, drift, spike, blackout or soak. With recorded links: lone, victim or everyone."`
	Soak    time.Duration `placeholder:"TIME" help:"How long the targets' soak lasts (default: 1h, or 5m on sockets)."`

	NoRelease bool `help:"With recorded links, leave out the first release's rules for late inputs."`
}

func (c *netCommand) Run(ctx context.Context, out *cli.Output) error {
	course, err := out.LoadTrack(c.Track, 1)
	if err != nil {
		return err
	}
	options := netlab.Options{Course: course, Car: c.Car, Laps: c.Laps, Races: c.Races, Players: c.Players, Drivers: c.Driver, Seed: c.Seed, Progress: out.Stderr}
	if err := cmp.Or(options.Check(), netlab.PageOutput(c.HTML).Check(c.Force, append([]string{c.Track}, c.Traces...)...)); err != nil {
		return cli.Usage(err)
	}
	run := c.matrix
	targets := c.Targets || c.Sockets || len(c.Only) > 0 || c.Soak != 0
	c.Link = slices.DeleteFunc(c.Link, func(spec string) bool { return c.takeTrace(spec, targets) })
	switch {
	case len(c.Traces) > 0:
		run = c.traces
	case targets:
		run = c.targets
	}
	result, err := run(ctx, options)
	if err != nil {
		return err
	}
	return c.report(out, result)
}

// takeTrace adds a --link to the recorded links if it cannot be a row of the matrix, and reports whether it did.
func (c *netCommand) takeTrace(spec string, targets bool) bool {
	path, ok := strings.CutPrefix(spec, linksim.TracePrefix)
	if !ok {
		return false
	}
	if info, err := os.Stat(path); !targets && (err != nil || !info.IsDir()) {
		return false
	}
	c.Traces = append(c.Traces, path)
	return true
}

func (c *netCommand) traces(ctx context.Context, options netlab.Options) (pagedReport, error) {
	if len(c.Link)+len(c.Predictor) > 0 || c.Soak != 0 {
		return nil, cli.Usage(errors.New("recorded links have their own cases; leave out --link, --predictor and --soak"))
	}
	if err := c.checkOnly(netlab.TraceGroups()); err != nil {
		return nil, err
	}
	o := netlab.TraceOptions{Options: options, Groups: c.Only, Sockets: c.Sockets, NoRelease: c.NoRelease}
	for _, path := range c.Traces {
		traces, err := linksim.LoadTraces(path)
		if err != nil {
			return nil, cli.Usage(err)
		}
		o.Traces = append(o.Traces, traces...)
	}
	return netlab.RunTraces(ctx, o)
}

func (c *netCommand) checkOnly(groups []string) error {
	for _, name := range c.Only {
		if !slices.Contains(groups, name) {
			return cli.Usage(fmt.Errorf("there is no target called %.40q; use %s", name, strings.Join(groups, ", ")))
		}
	}
	return nil
}

func (c *netCommand) matrix(ctx context.Context, options netlab.Options) (pagedReport, error) {
	var links []linksim.Conditions
	for _, spec := range c.Link {
		conditions, err := linksim.Parse(spec)
		if err != nil {
			return nil, cli.Usage(err)
		}
		links = append(links, conditions)
	}
	for _, name := range c.Predictor {
		if _, err := spg.NewPredictor(name); err != nil && name != netlab.NoPredictor {
			return nil, cli.Usage(err)
		}
	}
	return netlab.RunMatrix(ctx, options, links, c.Predictor)
}

func (c *netCommand) targets(ctx context.Context, options netlab.Options) (pagedReport, error) {
	switch {
	case len(c.Link)+len(c.Predictor) > 0:
		return nil, cli.Usage(errors.New("the targets have their own links and predictors; leave out --link and --predictor"))
	case c.Soak < 0 || c.Soak > maxSoak:
		return nil, cli.Usage(fmt.Errorf("--soak is %v; it must be within %v", c.Soak, maxSoak))
	case c.Sockets && slices.Contains(c.Only, "drift"):
		return nil, cli.Usage(errors.New("clocks can drift in virtual time only; leave out --sockets"))
	}
	if err := c.checkOnly(netlab.Groups()); err != nil {
		return nil, err
	}
	return netlab.RunTargets(ctx, netlab.TargetOptions{Options: options, Groups: c.Only, Sockets: c.Sockets, Soak: c.Soak})
}
