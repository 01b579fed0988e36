package offload

import (
	"fmt"
	"slices"

	"ghostline/internal/safefile"
	"ghostline/lab/internal/chart"
)

// Rows returns the report for a terminal.
func (r *Report) Rows() [][]string { return append([][]string{{r.title()}}, r.table()...) }

func (r *Report) title() string {
	return fmt.Sprintf("A remote against a local %s bot: one lap, %d tracks, grid swapped, with 95%% intervals", r.Driver, len(r.Tracks))
}

// table returns the results as people read them, the header first.
func (r *Report) table() [][]string {
	rows := [][]string{{"Link", "Sees", "Duels", "Remote wins", "Lap time, remote/local", "Pole wins", "Inputs on time", "Unfinished"}}
	for _, row := range r.Results {
		wins, lap := row.Wins, row.LapRatio
		rows = append(rows, []string{
			row.link(), row.sees(), fmt.Sprint(row.Duels),
			fmt.Sprintf("%.1f%% (%.1f to %.1f)", 100*wins.Value, 100*wins.Low, 100*wins.High),
			fmt.Sprintf("%.4f (%.4f to %.4f)", lap.Value, lap.Low, lap.High),
			fmt.Sprintf("%.1f%%", 100*row.PoleWins), fmt.Sprintf("%.1f%%", 100*row.OnTime), fmt.Sprint(row.Unfinished),
		})
	}
	return rows
}

func (c Cell) link() string {
	name := fmt.Sprintf("%d ms", c.RTTMS)
	if c.JitterMS > 0 {
		name += fmt.Sprintf(", %d ms jitter", c.JitterMS)
	}
	if c.Loss > 0 {
		name += fmt.Sprintf(", %.0f%% loss", 100*c.Loss)
	}
	return name
}

func (c Cell) sees() string {
	if c.Predicted {
		return "prediction"
	}
	return "snapshot"
}

const pageTitle = "Offloaded bots"

// PageOutput describes the page as a file to write.
func PageOutput(path string) safefile.Output {
	return chart.PageOutput(path, "lab offload", "<title>"+pageTitle)
}

// HTML returns the report, with plots, as a page that needs no other file.
func (r *Report) HTML() ([]byte, error) {
	page := chart.Page{Title: pageTitle}
	page.Text(r.title() + ". Both bots have the same character. The remote one sees either the state that is predicted " +
		"for the tick at which its input will act, or the newest snapshot. Where pole wins nearly always, the lap times say more than the wins.")
	table := r.table()
	page.Table(table[0], table[1:])
	wins := func(row *Row) Estimate {
		return Estimate{100 * row.Wins.Value, 100 * row.Wins.Low, 100 * row.Wins.High}
	}
	slower := func(row *Row) Estimate {
		return Estimate{100 * (row.LapRatio.Value - 1), 100 * (row.LapRatio.Low - 1), 100 * (row.LapRatio.High - 1)}
	}
	lapAxis, within := "Slower than the local bot (%)", chart.Range{Name: "within 1%", From: -1, To: 1}
	page.Figure(plot(chart.Axes{Title: "Duels that the remote bot wins", X: "Wins (%)"}, chart.Range{Name: "45 to 55%", From: 45, To: 55}, r.Results, wins))
	page.Figure(plot(chart.Axes{Title: "Lap time", X: lapAxis}, within, r.Results, slower))
	predicted := slices.DeleteFunc(slices.Clone(r.Results), func(row Row) bool { return !row.Predicted })
	page.Figure(plot(chart.Axes{Title: "Lap time, with prediction only", X: lapAxis}, within, predicted, slower))
	return page.HTML()
}

// plot draws a line of the chart for each link, and a series for each thing that a bot may see.
func plot(axes chart.Axes, band chart.Range, rows []Row, figure func(*Row) Estimate) ([]byte, error) {
	var links []string
	var series []chart.Estimates
	for _, row := range rows {
		if !slices.Contains(links, row.link()) {
			links = append(links, row.link())
		}
		i := slices.IndexFunc(series, func(s chart.Estimates) bool { return s.Name == row.sees() })
		if i < 0 {
			i, series = len(series), append(series, chart.Estimates{Name: row.sees()})
		}
		e := figure(&row)
		series[i].Points = append(series[i].Points, chart.Estimate{Row: slices.Index(links, row.link()), Value: e.Value, Low: e.Low, High: e.High})
	}
	return chart.Intervals(axes, links, band, series...)
}
