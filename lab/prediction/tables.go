package prediction

import (
	"fmt"
	"slices"

	"ghostline/lab/internal/chart"
)

// Rows returns the report for a terminal.
func (r *Report) Rows() [][]string { return append([][]string{{r.Note}}, chart.Rows(r.tables())...) }

// tables returns the report in words, the main result first.
func (r *Report) tables() []chart.Table {
	tables := []chart.Table{
		positionTable(fmt.Sprintf("Position error in metres, closed loop, %d windows", r.Windows), r.Results),
		r.ratioTable(), r.conductTable(), r.splitTable(),
		errorTable("Velocity error in m/s, closed loop", r.Results, func(r *Row) [3]float64 {
			return [...]float64{r.VelocityMPS, r.VelocityP95MPS, r.VelocityEndMPS}
		}),
		errorTable("Rotation error in degrees, closed loop", r.Results, func(r *Row) [3]float64 {
			return [...]float64{r.RotationDeg, r.RotationP95Deg, r.RotationEndDeg}
		}),
		positionTable("Position error in metres, open loop (shown the real car: the rules on every tick, the models at each decision)", r.OpenLoop),
	}
	if len(r.DefaultTrack) > 0 {
		title := fmt.Sprintf("Position error in metres, closed loop, %d windows on the default track, which lstm was trained on", r.DefaultTrack[0].Windows)
		tables = append(tables, positionTable(title, r.DefaultTrack))
	}
	return tables
}

func positionTable(title string, rows []Row) chart.Table {
	return errorTable(title, rows, func(r *Row) [3]float64 { return [...]float64{r.PositionM, r.PositionP95M, r.PositionEndM} })
}

func errorTable(title string, rows []Row, figures func(*Row) [3]float64) chart.Table {
	t := chart.Table{Title: title, Header: []string{"Predictor", "0.3 s mean", "p95", "end", "0.6 s mean", "p95", "end", "3 s mean", "p95", "end"}}
	for own := range slices.Chunk(rows, horizonCount) {
		cells := []string{own[0].Predictor}
		for h := range own {
			for _, value := range figures(&own[h]) {
				cells = append(cells, figure(value))
			}
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

func (r *Report) ratioTable() chart.Table {
	t := chart.Table{Title: "Ratios of mean position error (below 1 is better)", Header: []string{"Predictor", "Relative to", "0.3 s", "0.6 s", "3 s"}}
	for own := range slices.Chunk(r.Ratios, horizonCount) {
		t.Rows = append(t.Rows, []string{own[0].Predictor, own[0].RelativeTo, figure(own[0].Ratio), figure(own[1].Ratio), figure(own[2].Ratio)})
	}
	return t
}

func (r *Report) conductTable() chart.Table {
	t := chart.Table{
		Title:  "Conduct over 3 s (wall hits and overlaps where the driver had none), and how often the rules engine is right",
		Header: []string{"Predictor", "Wall hits", "Overlaps in traffic", "Progress", "Laps", "if changed", "Rank", "if changed"},
	}
	for _, c := range r.Conduct {
		cells := []string{c.Predictor}
		for _, share := range []*float64{&c.WallHits, &c.Overlaps, &c.Progress, &c.Laps, c.LapsChanged, &c.Rank, c.RankChanged} {
			cell := "-"
			if share != nil {
				cell = fmt.Sprintf("%.2f%%", 100**share)
			}
			cells = append(cells, cell)
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

func (r *Report) splitTable() chart.Table {
	t := chart.Table{Title: "Mean position error in metres (95th percentile), closed loop, by situation and by driver", Header: []string{"Horizon", "Split", "Windows"}}
	for i, s := range r.closed {
		t.Header = append(t.Header, s.Conduct.Predictor)
		for j, row := range s.Splits { // every predictor has the same
			if i == 0 {
				t.Rows = append(t.Rows, []string{fmt.Sprintf("%g s", row.HorizonS), row.Split, fmt.Sprint(row.Windows)})
			}
			t.Rows[j] = append(t.Rows[j], fmt.Sprintf("%s (%s)", figure(row.PositionM), figure(row.PositionP95M)))
		}
	}
	return t
}

func figure(value float64) string {
	if value < 1 {
		return fmt.Sprintf("%.3f", value)
	}
	return fmt.Sprintf("%.2f", value)
}
