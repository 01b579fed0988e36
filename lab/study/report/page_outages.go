package report

import (
	"fmt"
	"slices"
	"strconv"

	"ghostline/game"
	"ghostline/lab/internal/chart"
)

func (e ghostError) label() string { return e.Condition + ", " + e.Car + " car" }

func (w writer) errors() {
	w.section("The ghost's errors")
	if len(w.Errors) == 0 {
		w.Text("No ghost has driven yet.")
		return
	}
	w.Text("An error is how far the ghost was from where the driver's own inputs took the car. A window is an outage, or 3 s of " +
		"the warm-up in which an unseen ghost drove. “Mean” is over a window's ticks, and “end” is at its last. Each figure is " +
		"averaged within a participant and then over " + w.Unit + "s, with its 95% interval. Windows cut short by the finish are " +
		"left out, and so are those of a parked car.")
	var raw, normalised [][]string
	for _, e := range w.Errors {
		raw = append(raw, []string{e.label(), e.Measure, strconv.Itoa(e.PositionM.N), strconv.Itoa(e.Windows), e.PositionM.text(3), e.VelocityMPS.text(2), e.RotationDeg.text(2)})
		normalised = append(normalised, []string{e.label(), e.Measure, e.PositionPct.text(2), e.VelocityPct.text(2), e.RotationPct.text(2)})
	}
	w.Subheading("Raw")
	w.Table([]string{"Race", "Error", "n", "Windows", "Position (m)", "Velocity (m/s)", "Rotation (°)"}, raw)
	w.errorFigure(w.Errors, "Position error", "Metres", ghostError.position)
	w.errorFigure(w.Errors, "Velocity error", "Metres a second", ghostError.velocity)
	w.errorFigure(w.Errors, "Rotation error", "Degrees", ghostError.rotation)
	// The warm-up and the control dwarf the levels, so those get an axis to themselves.
	rated := w.sample.conditions.names(where(w.sample.conditions.all, func(c condition) bool { return !c.control }))
	levels := where(w.Errors, func(e ghostError) bool { return slices.Contains(rated, e.Condition) })
	if len(levels) > 0 && len(levels) < len(w.Errors) {
		w.errorFigure(levels, "Position error, levels only", "Metres", ghostError.position)
	}

	w.Subheading("Normalised")
	w.Text(fmt.Sprintf("Rotation is a share of %d°, and velocity of the top speed, %g m/s. Position is a share of the error of a "+
		"ghost that stands still for the same window while its car goes at top speed.", halfTurnDeg, game.Classic.TopSpeedMPS))
	w.Table([]string{"Race", "Error", "Position (%)", "Velocity (%)", "Rotation (%)"}, normalised)
	var labels []string
	series := []chart.Estimates{{Name: "Position"}, {Name: "Velocity"}, {Name: "Rotation"}}
	for row, e := range where(w.Errors, func(e ghostError) bool { return e.Measure == overWindow }) {
		labels = append(labels, e.label())
		for i, share := range []estimate{e.PositionPct, e.VelocityPct, e.RotationPct} {
			series[i].Points = append(series[i].Points, share.plotted(row, share.Interval)...)
		}
	}
	w.Figure(chart.Intervals(chart.Axes{Title: w.titled("Normalised mean error"), X: "Share of the greatest error (%)"}, labels, chart.Range{}, series...))
}

// errorFigure takes rows that come in twos: the mean, then the end.
func (w writer) errorFigure(rows []ghostError, title, unit string, figure func(ghostError) estimate) {
	var labels []string
	series := []chart.Estimates{{Name: "Mean"}, {Name: "End"}}
	for i, row := range rows {
		if i%2 == 0 {
			labels = append(labels, row.label())
		}
		e := figure(row)
		series[i%2].Points = append(series[i%2].Points, e.plotted(i/2, e.Interval)...)
	}
	w.Figure(chart.Intervals(chart.Axes{Title: w.titled(title), X: unit}, labels, chart.Range{}, series...))
}

func (c check) inView() string {
	if c.Seen+c.Unseen == 0 {
		return absent
	}
	return fmt.Sprint(c.Seen, "\u00a0of\u00a0", c.Seen+c.Unseen)
}

func (w writer) checks() {
	w.section("Were the races as planned?")
	var races, outages, frames [][]string
	for _, c := range w.Checks {
		planned := "none"
		if c.PlannedLengthS > 0 {
			planned = fmt.Sprintf("%g s every %g s", c.PlannedLengthS, c.PlannedIntervalS)
		}
		races = append(races, append([]string{c.Condition}, numerals(c.Participants, c.Races, c.Repeated, c.Paused, c.Undriven)...))
		outages = append(outages, []string{
			c.Condition, planned, strconv.Itoa(c.Outages), c.inView(), strconv.Itoa(c.CutShort),
			c.LengthS.text(2), c.IntervalS.text(1), optional(c.OnScreenPct, 0),
		})
		if f := c.FrameMS; f != nil {
			frames = append(frames, []string{c.Condition, fixed(f.Median, 1), fixed(f.P99, 1), fixed(f.Max, 1), optional(c.SlowFramesPct, 1)})
		}
	}
	w.Table([]string{"Condition", "Participants", "Races", "Of them, started again", "Of them, paused", "Not driven, and left out"}, races)
	w.Subheading("Outages")
	w.Text("Lengths and intervals are means, with their ranges. An interval runs from one start to the same car's next, and the " +
		"levels vary it. The share on screen is of the rivals' outages, since the participant's own car is always in view.")
	w.Table([]string{"Condition", "Planned", "Outages", "In view", "Cut short", "Length (s)", "Interval (s)", "On screen (%)"}, outages)
	if frames != nil {
		w.Subheading("Frame times")
		w.Table([]string{"Condition", "Median (ms)", "99th percentile (ms)", "Worst (ms)", "Under 30 a second (%)"}, frames)
	}
	w.order()
}

func (w writer) order() {
	w.Subheading("Order")
	w.Text("How often each condition was driven in each position. The order is balanced if the counts along each row are equal, " +
		"but for a control that always comes last.")
	header := []string{"Condition"}
	for position := range w.sample.design.Plan(1) {
		header = append(header, fmt.Sprint("Race ", position+1))
	}
	var rows [][]string
	for _, name := range w.sample.conditions.names(w.sample.conditions.all) {
		row, driven := []string{name}, map[int]int{}
		for _, race := range w.sample.races[name] {
			driven[race.Index]++
		}
		for position := 1; position < len(header); position++ {
			row = append(row, strconv.Itoa(driven[position]))
		}
		rows = append(rows, row)
	}
	w.Table(header, rows)
}
