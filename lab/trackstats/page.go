package trackstats

import (
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"slices"

	"ghostline/internal/safefile"
	"ghostline/lab/internal/chart"
)

var (
	//go:embed page.html
	pageHTML string
	//go:embed page.css
	pageCSS string
	//go:embed page.js
	pageJS string
)

// lead is what page.html shows.
type lead struct {
	*Report
	Style     template.CSS
	Script    template.JS
	Map       pageMap
	Timelines [Grids]pageTimeline
	Data      pageData
}

// PageOutput describes the page as a file to write.
func PageOutput(path string) safefile.Output {
	return chart.PageOutput(path, "track report", `<dl class="headlines">`)
}

// HTML returns the report as one page that needs no other file. The report must hold its replays.
func (r *Report) HTML() ([]byte, error) {
	if len(r.Replays) == 0 {
		return nil, errors.New("a page needs the report's replays")
	}
	page := &chart.Page{Title: r.Track}
	table := func(t Table) { page.Table(t.Header, t.Rows) }
	page.Heading("Suggestions")
	for _, s := range r.Suggestions {
		page.Text(s.Text)
	}
	if len(r.Suggestions) == 0 {
		page.Text(NoSuggestions)
	}
	page.Heading("The first lap and the whole race")
	page.Text("Counts are for one race. Places moved is how far a car is from its grid slot, and a gap is the time to the car ahead.")
	table(r.FirstLapTable())
	page.Figure(r.gainsChart())
	page.Figure(r.gapsChart())
	page.Heading("Corners and straights")
	page.Text("Places is how many a car gains or loses there in a race. The gap is taken at the exit.")
	table(StretchTable(r.Sections))
	page.Heading("Segments")
	table(StretchTable(r.Segments))
	//nolint:gosec // the style and the script are this package's own files
	return chart.HTMLWithLead(page, pageHTML, lead{r, template.CSS(pageCSS), template.JS(pageJS), r.pageMap(), r.pageTimelines(), r.pageData()})
}

func (r *Report) gainsChart() ([]byte, error) {
	var labels []string
	for places := 1 - Cars; places < Cars; places++ {
		labels = append(labels, fmt.Sprint(places))
	}
	series := func(name string, d Distribution) chart.Series {
		counts := make([]float64, len(labels))
		for _, places := range d.values {
			counts[int(places)+Cars-1]++
		}
		return chart.Series{Name: name, Y: counts}
	}
	return chart.Bars(chart.Axes{Title: "Position changes", X: "Places gained since the grid", Y: "Cars"}, labels,
		series("After one lap", r.FirstLap[len(r.FirstLap)-1].Gains), series("At the finish", r.Gains))
}

func (r *Report) gapsChart() ([]byte, error) {
	edgesS, labels := []float64{0.5, 1, 2, 4, 8, 16}, []string{"0–0.5", "0.5–1", "1–2", "2–4", "4–8", "8–16", "more"}
	counts := make([]float64, len(labels))
	for _, gap := range r.GapsS.values {
		bar, _ := slices.BinarySearch(edgesS, gap)
		counts[bar]++
	}
	return chart.Bars(chart.Axes{Title: "Time gaps", X: "Seconds to the car ahead", Y: "Gaps"}, labels,
		chart.Series{Name: "At every lap's end", Y: counts})
}
