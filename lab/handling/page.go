package handling

import (
	"fmt"

	"ghostline/internal/safefile"
	"ghostline/lab/internal/chart"
)

const pageTitle = "How the cars drive"

// PageOutput describes the page as a file to write.
func PageOutput(path string) safefile.Output {
	return chart.PageOutput(path, "lab cars", "<title>"+pageTitle)
}

// Rows returns the report for a terminal.
func (r *Report) Rows() [][]string { return chart.Rows(r.tables()) }

func (r *Report) tables() []chart.Table {
	seconds := func(s float64) string { return fmt.Sprintf("%.2f s", s) }
	slower := func(share float64) string { return fmt.Sprintf("%+.1f%%", 100*(share-1)) }
	hairpins := chart.Table{
		Title: "Slides on keys", Header: []string{"Hairpins", "Held and caught"},
		Rows: [][]string{{fmt.Sprint(r.Hairpins), fmt.Sprint(r.HairpinsHeld)}},
	}
	stages := chart.Table{Title: "Sliding on gravel", Header: []string{"Car", "Stage", "Clean", "Sliding", "Change"}}
	for _, s := range r.Stages {
		stages.Rows = append(stages.Rows, []string{s.Car, s.Track, seconds(s.CleanS), seconds(s.SlidingS), slower(s.SlidingS / s.CleanS)})
	}
	laps := chart.Table{Title: "Best laps", Header: []string{"Car", "Track", "Lap", "Walls allowed", "Walls hit"}}
	for _, l := range r.Laps {
		laps.Rows = append(laps.Rows, []string{l.Car, l.Track, seconds(l.TimeS), seconds(l.WallsS), fmt.Sprint(l.WallHits)})
	}
	braking := chart.Table{Title: "Never braking", Header: []string{"Car", "Track", "Medium bot", "Flat out", "Lifting", "Coasting"}}
	for _, b := range r.Braking {
		braking.Rows = append(braking.Rows, []string{b.Car, b.Track, seconds(b.MediumS), slower(b.FlatOut), slower(b.Lifting), slower(b.Coasting)})
	}
	duels := chart.Table{Title: "Duels on " + duelTrack, Header: []string{"Car", "Bots", "Changes of lead", "Pole wins"}}
	for _, d := range r.Duels {
		duels.Rows = append(duels.Rows, []string{d.Car, d.Driver, fmt.Sprintf("%.1f", d.Swaps), fmt.Sprintf("%.0f%%", 100*d.PoleWins)})
	}
	var tables []chart.Table
	for _, t := range []chart.Table{hairpins, stages, laps, braking, duels} {
		if len(t.Rows) > 0 {
			tables = append(tables, t)
		}
	}
	return tables
}

// HTML returns the report, with plots of each class's best lap, as a page that needs no other file.
func (r *Report) HTML() ([]byte, error) {
	const along = "Distance from the start line (m)"
	page := chart.Page{Title: pageTitle}
	page.Text("All drivers are simulated. Laps and stages are the best that a search over inputs found, from a standing start.")
	for _, track := range circuits {
		var speeds, lines []chart.Series
		for _, l := range r.Laps {
			if l.Track == track {
				name := fmt.Sprintf("%s, %.1f s", l.Car, l.TimeS)
				speeds = append(speeds, chart.Series{Name: name, X: l.alongM, Y: l.speedMPS})
				lines = append(lines, chart.Series{Name: name, X: l.alongM, Y: l.offsetM})
			}
		}
		if speeds != nil {
			page.Figure(chart.Lines(chart.Axes{Title: "Speed on " + track, X: along, Y: "m/s"}, speeds...))
			page.Figure(chart.Lines(chart.Axes{Title: "Line on " + track, X: along, Y: "Right of the middle (m)"}, lines...))
		}
	}
	for _, t := range r.tables() {
		page.Section(t)
	}
	return page.HTML()
}
