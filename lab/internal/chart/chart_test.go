package chart

import (
	"encoding/xml"
	"math"
	"strings"
	"testing"
)

func TestTextStaysTextInPlotsAndPages(t *testing.T) {
	const nasty = `<script>alert("&")</script>`
	series := Series{nasty, []float64{1, 2}, []float64{0, 4}}
	lines, err := Lines(Axes{Title: nasty, LogY: true}, series)
	if err != nil || xml.Unmarshal(lines, new(struct{})) != nil || strings.Contains(string(lines), "<script") {
		t.Fatalf("%v: %s", err, lines)
	}
	page := Page{Title: nasty}
	page.Notice(nasty)
	page.Table([]string{nasty}, [][]string{{nasty}})
	page.Figure(Bars(Axes{}, []string{nasty, "b"}, series))
	if html, _ := page.HTML(); strings.Contains(string(html), "<script") || strings.Count(string(html), "&lt;script") != 5 {
		t.Errorf("%.2000s", html)
	}
}

func TestAPlotThatFailsFailsItsPage(t *testing.T) {
	var page Page
	page.Figure(Lines(Axes{}, Series{"loss", []float64{1}, []float64{math.NaN()}}))
	if _, err := page.HTML(); err == nil || !strings.Contains(err.Error(), "loss") {
		t.Errorf("got %v", err)
	}
}

func TestTicksAreRoundAndIncludeZero(t *testing.T) {
	for want, ends := range map[string][2]float64{"-0.5 0 0.5 1 1.5": {-0.6, 1.9}, "1 2 3 4 5": {0.8, 5.2}, "0 0.1 0.2 0.3": {-0.02, 0.39}} {
		var labels []string
		for _, tick := range roundTicks(ends[0], ends[1]) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%v: %s", ends, got)
		}
	}
}

func TestRowsWithNothingInThemAreStillDrawn(t *testing.T) {
	var page Page
	page.Figure(Shares(Axes{}, []string{"empty"}, Series{Name: "1", Y: []float64{0}}))
	page.Figure(Intervals(Axes{}, []string{"empty"}, Range{}, Estimates{Name: "none"}))
	page.Figure(Intervals(Axes{}, []string{"zero"}, Range{}, Estimates{"all 0", []Estimate{{}}}))
	if page.err != nil {
		t.Error(page.err)
	}
}
