package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"ghostline/cmd/internal/cli"
	"ghostline/game/driver"
	"ghostline/lab/dataset"
	"ghostline/lab/train/ghost"
)

// replayFlags takes --replay a b as well as --replay a --replay b, so that a shell's *.replay works.
type replayFlags struct {
	Replay []string `sep:"none" placeholder:"FILE..." help:"Replays to use, such as those of real people."`
	More   []string `arg:"" optional:"" name:"file" help:"More replays, after --replay."`
}

func (f *replayFlags) files() []string { return append(f.Replay, f.More...) }

type recordCommand struct {
	Out     string         `required:"" placeholder:"DIR" help:"The dataset's folder. A recording in it is resumed or enlarged."`
	Races   int            `default:"400" help:"How many races to simulate."`
	Seed    uint64         `default:"1" help:"The same seed gives the same data."`
	Drivers []string       `placeholder:"D" help:"Who races (default: scripted,learned,human-like)."`
	Car     []string       `placeholder:"CLASS" help:"The classes, of which each race draws one (default: classic)."`
	Replays replayFlags    `embed:""`
	CSV     string         `placeholder:"FILE" help:"Also export every tick that a driver drove."`
	Fleet   cli.FleetFlags `embed:""`
	forceFlag
}

// checkCSV allows for the folders that the recording makes: the table may be in one, and may not take one's name.
func (c *recordCommand) checkCSV() error {
	const slash = string(filepath.Separator)
	path, _ := filepath.Abs(c.CSV) // without a working folder, the check itself fails
	data, _ := filepath.Abs(c.Out)
	if c.CSV != "" && strings.HasPrefix(data+slash, path+slash) {
		return fmt.Errorf("--csv %s is a folder, and holds the dataset; name a file instead", c.CSV)
	}
	table := dataset.CSVOutput(c.CSV)
	table.MakesFolder = strings.HasPrefix(data+slash, filepath.Dir(path)+slash)
	return table.Check(c.Force, c.Replays.files()...)
}

func (c *recordCommand) Run(ctx context.Context, out *cli.Output) error {
	options := dataset.Options{Dir: c.Out, Races: c.Races, Seed: c.Seed, Drivers: c.Drivers, Cars: c.Car, Replays: c.Replays.files(), Force: c.Force, Progress: out.Stderr}
	if err := cmp.Or(options.Check(), c.checkCSV()); err != nil {
		return cli.Usage(err)
	}
	if err := c.record(ctx, options, out); err != nil {
		return err
	}
	set, err := dataset.Open(c.Out)
	if err := cmp.Or(err, c.checkCSV()); err != nil { // the name may have become one of the dataset's
		return err
	}
	set.Tell(out.Stderr)
	if c.CSV != "" {
		if err := set.ExportCSV(ctx, c.CSV, out.Stderr); err != nil {
			return err
		}
	}
	type size struct {
		Split  dataset.Split `json:"split"`
		Races  int           `json:"races"`
		Tracks int           `json:"tracks"`
		Cars   int           `json:"cars"`
	}
	var summary struct {
		Splits []size `json:"splits"`
	}
	rows := [][]string{{"Split", "Races", "Tracks", "Cars"}}
	for _, split := range []dataset.Split{dataset.Train, dataset.Validation, dataset.Test} {
		s, seen := size{Split: split}, map[string]bool{}
		for _, race := range set.Races(split) {
			seen[race.Track] = true
			s.Races++
			for car := range race.Drivers {
				if race.Holds(car) {
					s.Cars++
				}
			}
		}
		s.Tracks = len(seen)
		summary.Splits = append(summary.Splits, s)
		rows = append(rows, []string{string(split), fmt.Sprint(s.Races), fmt.Sprint(s.Tracks), fmt.Sprint(s.Cars)})
	}
	return cli.Report(out, summary, rows...)
}

func (c *recordCommand) record(ctx context.Context, options dataset.Options, out *cli.Output) error {
	if c.Fleet != (cli.FleetFlags{}) {
		if err := checkPortable(c.Drivers); err != nil {
			return cli.Usage(err)
		}
		queue, leave, err := openQueue(&c.Fleet, out)
		if err != nil {
			return err
		}
		defer leave()
		options.Elsewhere = func(ctx context.Context, races []int) ([][]byte, error) {
			done, err := submit(ctx, queue, job{Record: &recordJob{c.Seed, c.Drivers, c.Car, races}})
			return done.Races, err
		}
	}
	return dataset.Record(ctx, options)
}

// recordJob is a few races of a recording, for a fleet.
type recordJob struct {
	Seed    uint64
	Drivers []string
	Cars    []string
	Races   []int
}

func (j *recordJob) do(ctx context.Context) (done jobOutput, err error) {
	if err := checkPortable(j.Drivers); err != nil {
		return done, err
	}
	options := dataset.Options{Seed: j.Seed, Drivers: j.Drivers, Cars: j.Cars}
	done.Races, err = options.Simulate(ctx, j.Races)
	return done, err
}

// checkPortable keeps a job from naming a worker's files and programs.
func checkPortable(drivers []string) error {
	for _, spec := range drivers {
		if !driver.IsBuiltin(spec) {
			return fmt.Errorf("a fleet runs only the built-in drivers, which %.60q is not; record without --fleet", spec)
		}
	}
	return nil
}

type examplesCommand struct {
	Data string `required:"" placeholder:"DIR" help:"A dataset from lab record."`
	CSV  string `required:"" placeholder:"FILE" help:"Gets the rows."`
	Rows int    `default:"200000" help:"The most rows to write."`
	forceFlag
}

func (c *examplesCommand) Run(ctx context.Context, out *cli.Output) error {
	if err := ghost.ExamplesOutput(c.CSV).Check(c.Force); err != nil {
		return cli.Usage(err)
	}
	rows, err := ghost.WriteExamples(ctx, c.Data, c.CSV, c.Rows, out.Stderr)
	if err != nil {
		return err
	}
	return cli.Report(out, struct {
		Rows int `json:"rows"`
	}{rows}, []string{fmt.Sprint(rows, " rows")})
}
