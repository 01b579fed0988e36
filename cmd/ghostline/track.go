package main

import (
	"context"
	"fmt"

	"ghostline/cmd/internal/cli"
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/closure"
	"ghostline/tracks/format/trackfile"
	"ghostline/tracks/generate"
	"ghostline/tracks/streets"
	"ghostline/ui"
)

type trackCommands struct {
	List     listCommand        `cmd:"" help:"List the tracks that need no file."`
	Info     infoCommand        `cmd:"" help:"Check a track, and give its size."`
	Convert  convertCommand     `cmd:"" help:"Write a track to a file, in the format of its extension."`
	Close    closeCommand       `cmd:"" help:"Join a track's open ends into a loop."`
	Generate generateCommand    `cmd:"" help:"Make a loop, a street circuit or a rally stage from a seed."`
	Report   trackReportCommand `cmd:"" help:"Race bots on a track, and say how it races."`
	Estimate estimateCommand    `cmd:"" help:"Estimate how a track races from its shape, without a race."`
	Edit     editCommand        `cmd:"" help:"Build or change a track in the studio."`
}

type trackInfo struct {
	Name        string  `json:"name"`
	LengthM     float64 `json:"length_m"`
	WidthM      float64 `json:"width_m"`
	Closed      bool    `json:"closed"`
	Unfinished  bool    `json:"unfinished,omitempty"` // meant as a loop, but its ends do not meet yet
	Segments    int     `json:"segments"`
	Description string  `json:"description,omitempty"`
}

func describe(t tracks.Track) (trackInfo, error) {
	unfinished := t.Closed && !t.Meets()
	if unfinished {
		t.Closed, t.Pit = false, nil
	}
	course, err := tracks.Compile(t)
	if err != nil {
		return trackInfo{}, err
	}
	return trackInfo{t.Name, geom.Thousandths(course.LengthM), geom.Thousandths(course.MeanWidth()), t.Closed, unfinished, len(t.Segments), t.Description}, nil
}

func (i trackInfo) row() []string {
	kind := "loop"
	if i.Unfinished {
		kind = "unfinished loop ('ghostline track close' joins its ends)"
	} else if !i.Closed {
		kind = "open road"
	}
	return []string{i.Name, fmt.Sprintf("%.0f m %s", i.LengthM, kind), fmt.Sprintf("%.1f m wide", i.WidthM), i.Description}
}

type listCommand struct{}

func (listCommand) Run(out *cli.Output) error {
	var list struct {
		Tracks []trackInfo `json:"tracks"`
	}
	var rows [][]string
	for _, t := range tracks.Builtins() {
		info, err := describe(t)
		if err != nil {
			return err
		}
		list.Tracks, rows = append(list.Tracks, info), append(rows, info.row())
	}
	rows = append(rows,
		[]string{"street-N", "1 to 2.5 km loop", "", "A street circuit through a generated city, for any whole number N."},
		[]string{"rally-N", "2 to 3.5 km open road", "", "A gravel stage through a forest, for any whole number N."},
	)
	return cli.Report(out, list, rows...)
}

// scaleFlag is taken by every track command that reads a track.
type scaleFlag struct {
	Scale scale `default:"1" placeholder:"X" help:"Multiply the track's size by this, such as 10 for a model at 1:10."`
}

type scale float64

// Validate is called by the parser of flags.
func (s scale) Validate() error {
	const least, most = 1e-4, 1e4
	if s >= least && s <= most {
		return nil
	}
	return fmt.Errorf("it is %g; it must be from %g to %g", float64(s), least, most)
}

// reportTrack describes a track, and how it differs from the file that it came from.
func reportTrack(out *cli.Output, info trackInfo, changes []string) error {
	imported := struct {
		trackInfo
		Changes []string `json:"changes,omitempty"`
	}{info, changes}
	rows := [][]string{info.row()}
	for _, change := range changes {
		rows = append(rows, []string{"- " + change})
	}
	return cli.Report(out, imported, rows...)
}

type infoCommand struct {
	Track string `arg:"" help:"${track_help}"`
	scaleFlag
}

func (c *infoCommand) Run(out *cli.Output) error {
	t, changes, err := trackfile.Import(c.Track, float64(c.Scale))
	if err != nil {
		return err
	}
	info, err := describe(t)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Track, err)
	}
	return reportTrack(out, info, changes)
}

type convertCommand struct {
	In  string `arg:"" help:"${track_help}"`
	Out string `arg:"" help:"The file to write, in the format of its extension."`
	scaleFlag
	forceFlag
}

func (c *convertCommand) Run(out *cli.Output) error { return c.pass(out, nil) }

type closeCommand struct{ convertCommand }

func (c *closeCommand) Run(out *cli.Output) error { return c.pass(out, closure.Close) }

type generateCommand struct {
	Kind string `default:"loop" enum:"loop,street,rally" help:"What to make: loop, street (a circuit through a city) or rally (a forest stage)."`
	Seed uint64 `default:"1" help:"The same seed gives the same track."`
	Out  string `arg:"" help:"The file to write, in the format of its extension."`
	forceFlag
}

func (c *generateCommand) Run(out *cli.Output) error {
	if err := trackfile.GeneratedOutput(c.Out).Check(c.Force); err != nil {
		return err
	}
	kinds := map[string]func(seed uint64) tracks.Track{"loop": generate.Track, "street": streets.Circuit, "rally": generate.Stage}
	t := kinds[c.Kind](c.Seed)
	return deliverTrack(out, t, nil, t.Name, c.Out)
}

// pass reads a track, changes it if asked to, and writes it.
func (c *convertCommand) pass(out *cli.Output, change func(tracks.Track) (tracks.Track, error)) error {
	if err := trackfile.Output(c.Out).Check(c.Force, c.In); err != nil {
		return err
	}
	t, changes, err := trackfile.Import(c.In, float64(c.Scale))
	if err != nil {
		return err
	}
	if change != nil {
		if t, err = change(t); err != nil {
			return fmt.Errorf("%s: %w", c.In, err)
		}
		if course, err := tracks.Compile(t); err == nil && course.GridInBend() {
			changes = append(changes, "left the grid in a bend; the studio can move the start")
		}
	}
	return deliverTrack(out, t, changes, c.In, c.Out)
}

// deliverTrack writes a track, and describes it.
func deliverTrack(out *cli.Output, t tracks.Track, changes []string, from, to string) error {
	info, err := describe(t)
	if err != nil {
		return fmt.Errorf("%s: %w", from, err)
	}
	if err := trackfile.Write(to, t); err != nil {
		return err
	}
	return reportTrack(out, info, changes)
}

type editCommand struct {
	Track  string      `arg:"" optional:"" help:"${track_help} Without one, a new track is begun."`
	Window windowFlags `embed:""`
}

func (c *editCommand) Run(ctx context.Context, out *cli.Output) error {
	return c.Window.open(ctx, out, nil, ui.Options{Start: ui.Edit, Track: c.Track})
}
