package prediction

import (
	"fmt"

	"ghostline/game"
	"ghostline/internal/safefile"
	"ghostline/lab/internal/chart"
	"ghostline/lab/internal/stats"
)

// leastPlottedM is the foot of a logarithmic axis. Smaller errors are a state's rounding.
const leastPlottedM = 0.001

const pageTitle = "How well ghosts predict"

// PageOutput describes the page as a file to write.
func PageOutput(path string) safefile.Output {
	return chart.PageOutput(path, "lab ghost", "<title>"+pageTitle)
}

// HTML returns the report, with plots, as a page that needs no other file.
func (r *Report) HTML() ([]byte, error) {
	page := chart.Page{Title: pageTitle}
	page.Notice(r.Note)
	page.Text("Every predictor drives the same 3 s windows, and sees nothing after a window's start but the track and " +
		"the other cars' present state. The shorter horizons are the same windows' first ticks. A mean is over the " +
		"ticks up to the horizon and then over the windows, p95 is the 95th percentile of the windows' means, and " +
		"end is the mean at the horizon itself.")
	for i, t := range r.tables() {
		page.Section(t)
		if i == 0 {
			r.plot(&page)
		}
	}
	return page.HTML()
}

func (r *Report) plot(page *chart.Page) {
	page.Figure(chart.Lines(chart.Axes{Title: "Error against time", X: "Seconds into the window", Y: "Mean position error (m)", LogY: true},
		r.series(func(s *score) (x, y []float64) {
			for tick, sum := range s.tally.byTickM {
				x, y = append(x, game.Tick(tick+1).Seconds()), append(y, max(sum/float64(r.Windows), leastPlottedM))
			}
			return x, y
		})...))
	for h := 1; h < horizonCount; h++ {
		horizonS := r.Results[h].HorizonS
		page.Figure(chart.Lines(chart.Axes{
			Title: fmt.Sprintf("Distribution at %g s", horizonS), X: "Percentile of windows", Y: "Mean position error (m)", LogY: true,
		}, r.series(func(s *score) (x, y []float64) {
			var errors []float64
			for i := range s.tally.outcomes {
				errors = append(errors, s.tally.outcomes[i].mean[h].PositionM)
			}
			for percent := 1.0; percent < 100; percent++ {
				x, y = append(x, percent), append(y, max(stats.Quantile(errors, percent/100), leastPlottedM))
			}
			return x, y
		})...))
		var labels []string
		bars := r.series(func(s *score) (_, y []float64) {
			labels = nil
			for _, row := range s.Splits {
				if row.HorizonS == horizonS {
					labels, y = append(labels, row.Split), append(y, row.PositionM)
				}
			}
			return nil, y
		})
		// The first is freeze, whose bars would flatten the rest. Emptied, it leaves the others their colours.
		bars[0].Name += " (left out)"
		clear(bars[0].Y)
		page.Figure(chart.Bars(chart.Axes{Title: fmt.Sprintf("By situation and driver at %g s", horizonS), Y: "Mean position error (m)"}, labels, bars...))
	}
}

// series returns one for each predictor.
func (r *Report) series(points func(*score) (x, y []float64)) []chart.Series {
	all := make([]chart.Series, len(r.closed))
	for i := range all {
		all[i].Name = r.closed[i].Conduct.Predictor
		all[i].X, all[i].Y = points(&r.closed[i])
	}
	return all
}
