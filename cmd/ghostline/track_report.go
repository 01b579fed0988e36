package main

import (
	"context"
	"encoding/json"
	"fmt"

	"ghostline/cmd/internal/cli"
	"ghostline/internal/safefile"
	"ghostline/lab/trackstats"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

type trackReportCommand struct {
	Track string `arg:"" help:"${track_help}"`
	scaleFlag
	pageFlags
	Segments bool           `help:"List every segment, in place of the corners and straights."`
	Fleet    cli.FleetFlags `embed:""`
}

func (c *trackReportCommand) Run(ctx context.Context, out *cli.Output) error {
	if err := trackstats.PageOutput(c.HTML).Check(c.Force, c.Track); err != nil {
		return err
	}
	course, err := out.LoadTrack(c.Track, float64(c.Scale))
	if err != nil {
		return err
	}
	if c.Fleet != (cli.FleetFlags{}) {
		return c.runOnFleet(ctx, course.Track, out)
	}
	r, err := trackstats.Analyse(ctx, course, trackstats.Options{Replays: c.HTML != ""})
	if err != nil {
		return fmt.Errorf("%s: %w", c.Track, err)
	}
	if err := cli.Report(out, r, reportRows(r, c.Segments)...); err != nil {
		return err
	}
	return c.savePage(r.HTML)
}

func (c *trackReportCommand) runOnFleet(ctx context.Context, track tracks.Track, out *cli.Output) error {
	queue, leave, err := openQueue(&c.Fleet, out)
	if err != nil {
		return err
	}
	defer leave()
	done, err := submit(ctx, queue, job{Report: &reportJob{format.Encode(track), c.HTML != "", c.Segments}})
	if err != nil {
		return fmt.Errorf("%s: %w", c.Track, err)
	}
	if err := cli.Report(out, done.Report, done.Rows...); err != nil || c.HTML == "" {
		return err
	}
	return safefile.Write(c.HTML, done.Page)
}

// reportJob is a report for a fleet. It carries the track itself, and never a name that a worker would look up.
type reportJob struct {
	Track          []byte
	Page, Segments bool
}

func (j *reportJob) do(ctx context.Context) (done jobOutput, err error) {
	course, err := format.DecodeCourse(j.Track)
	if err != nil {
		return done, err
	}
	r, err := trackstats.Analyse(ctx, course, trackstats.Options{Replays: j.Page})
	if err != nil {
		return done, err
	}
	done.Rows = reportRows(r, j.Segments)
	if done.Report, err = json.Marshal(r); err != nil || !j.Page {
		return done, err
	}
	done.Page, err = r.HTML()
	return done, err
}

// reportRows sets the report out for a terminal. An empty row starts a table with columns of its own.
func reportRows(r *trackstats.Report, segments bool) [][]string {
	rows := [][]string{{r.Track + ": " + r.Subtitle()}}
	if r.Notice != "" {
		rows = append(rows, []string{r.Notice})
	}
	rows = append(rows, nil)
	for _, h := range r.Headlines() {
		rows = append(rows, []string{h.Label, h.Value, h.Note})
	}
	places := r.Sections
	if segments {
		places = r.Segments
	}
	for _, table := range []trackstats.Table{r.FirstLapTable(), trackstats.StretchTable(places)} {
		rows = append(append(rows, nil, table.Header), table.Rows...)
	}
	rows = append(rows, nil)
	for _, s := range r.Suggestions {
		rows = append(rows, []string{s.Text})
	}
	if len(r.Suggestions) == 0 {
		rows = append(rows, []string{trackstats.NoSuggestions})
	}
	return rows
}
