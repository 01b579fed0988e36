package main

import (
	"context"
	"fmt"

	"ghostline/lab/trackstats"
	"ghostline/tracks/format"
	"ghostline/tracks/safefile"
)

type trackReportCommand struct {
	Track    string `arg:"" help:"${track_help}"`
	HTML     string `placeholder:"FILE" help:"Also write the report, with heat maps and replays, as a page."`
	Segments bool   `help:"List every segment, in place of the corners and straights."`
}

func (c *trackReportCommand) Run(ctx context.Context, out *output) error {
	if err := safefile.CheckReplaceable(c.HTML); err != nil {
		return err
	}
	if format.Holds(c.HTML) {
		return fmt.Errorf("%s holds a track, which the page would replace; name another file", safefile.Shown(c.HTML))
	}
	course, err := format.Load(c.Track)
	if err != nil {
		return err
	}
	r, err := trackstats.Analyse(ctx, course, trackstats.Options{Replays: c.HTML != ""})
	if err != nil {
		return fmt.Errorf("%s: %w", c.Track, err)
	}
	if err := report(out, r, c.rows(r)...); err != nil || c.HTML == "" {
		return err
	}
	return r.SaveHTML(c.HTML)
}

// rows sets the report out for a terminal. An empty row starts a table with columns of its own.
func (c *trackReportCommand) rows(r *trackstats.Report) [][]string {
	rows := [][]string{{r.Track + ": " + r.Subtitle()}}
	if r.Notice != "" {
		rows = append(rows, []string{r.Notice})
	}
	rows = append(rows, nil)
	for _, h := range r.Headlines() {
		rows = append(rows, []string{h.Label, h.Value, h.Note})
	}
	places := r.Sections
	if c.Segments {
		places = r.Segments
	}
	for _, table := range []trackstats.Table{r.StageTable(), trackstats.StretchTable(places)} {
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
