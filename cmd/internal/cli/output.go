package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"text/tabwriter"

	"ghostline/game"
	"ghostline/internal/printable"
)

// maxCellBytes bounds a name in a table.
const maxCellBytes = 400

// Output is where a command's results and logs go.
type Output struct {
	Stdout, Stderr io.Writer `kong:"-"`

	JSON bool `help:"Print only JSON on standard output, one object a line."`
}

// Log returns a log on standard error.
func (o *Output) Log() *slog.Logger { return slog.New(slog.NewTextHandler(o.Stderr, nil)) }

// Report prints a value as one line of JSON, or else as the rows that people read.
func Report[T any](o *Output, value T, rows ...[]string) error {
	if o.JSON {
		return json.NewEncoder(o.Stdout).Encode(value)
	}
	table := tabwriter.NewWriter(o.Stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = printable.Line(row[i], maxCellBytes)
		}
		if _, err := fmt.Fprintln(table, strings.Join(row, "\t")); err != nil {
			return err
		}
	}
	return table.Flush()
}

// Result prints a race's result.
func (o *Output) Result(r game.Result) error {
	title := r.Track
	if words := r.Words(); words != nil {
		title += " (" + strings.Join(words, ", ") + ")"
	}
	rows := [][]string{
		{fmt.Sprintf("%s, %.2f s, state %s", title, r.SimS, r.StateHash)},
		{"Pos", "Name", "Time", "Laps", "Best lap", "Wall hits", "Ghost"},
	}
	if r.HasSplits() {
		rows[1] = append(rows[1], "Splits")
	}
	if len(r.Teams) > 0 {
		rows[1] = append(rows[1], "Team")
	}
	for _, car := range r.Cars {
		time, best, ghost := "unfinished", "-", fmt.Sprintf("%.2f s", car.GhostS)
		if car.Finished {
			time = fmt.Sprintf("%.3f s", car.RaceTimeS)
		}
		if car.OutS > 0 {
			time = fmt.Sprintf("out at %.1f s", car.OutS)
		}
		if car.BestLapS > 0 {
			best = fmt.Sprintf("%.3f s", car.BestLapS)
		}
		if car.GhostErrorM > 0 {
			ghost = fmt.Sprintf("%.2f m off", car.GhostErrorM)
		}
		row := []string{fmt.Sprint(car.Position), car.Name, time, fmt.Sprint(car.Laps), best, fmt.Sprint(car.WallHits), ghost}
		if r.HasSplits() {
			row = append(row, splitsText(car))
		}
		if len(r.Teams) > 0 {
			row = append(row, fmt.Sprintf("%s +%d", car.Team, car.Points))
		}
		rows = append(rows, row)
	}
	if t := r.Teams; len(t) > 0 {
		rows = append(rows, []string{fmt.Sprintf("The %s team wins, with %d points to %d.", t[0].Team, t[0].Points, t[1].Points)})
	}
	for _, note := range r.Notes() {
		rows = append(rows, []string{note})
	}
	return Report(o, r, rows...)
}

func splitsText(car game.CarResult) string {
	var times []string
	for _, split := range car.SplitsS {
		if split > 0 {
			times = append(times, fmt.Sprintf("%.3f s", split))
		} else {
			times = append(times, "-")
		}
	}
	return strings.Join(times, ", ")
}
