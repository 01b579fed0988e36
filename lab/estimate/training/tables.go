package training

import (
	"fmt"
	"slices"
	"strings"

	"ghostline/lab/estimate/internal/regress"
)

// Tables returns the results as rows for people. An empty row ends each table.
func (r *Results) Tables() [][]string {
	return slices.Concat(
		r.scoreTable("R² of the figure", func(s *Score) float64 { return s.R2 }),
		r.scoreTable("R² on the paper's scale", func(s *Score) float64 { return s.PaperR2 }),
		r.significanceTable(),
	)
}

// scoreTable has a row for each figure and kind of model. Each cell sets the sets of features side by side.
func (r *Results) scoreTable(title string, measure func(*Score) float64) [][]string {
	text := func(s *Score) string {
		if s == nil {
			return "-"
		}
		return fmt.Sprintf("%.3f", measure(s))
	}
	rows := [][]string{
		{title + ", by features: " + strings.Join([]string{paperFeatures, undividedFeatures, drivenFeatures}, " / ")},
		{"Figure", "Model", "Generated, ten folds", "Real, from generated", "Real, leave-one-out"},
	}
	for _, f := range r.Figures {
		for _, kind := range regress.Kinds() {
			var generated, tested, leftOut []string
			for _, t := range f.Fits {
				if t.Model == string(kind) {
					generated, tested, leftOut = append(generated, text(&t.Generated)), append(tested, text(t.Real)), append(leftOut, text(t.LeaveOneOut))
				}
			}
			name := string(kind)
			if name == f.Chosen && f.Shown {
				name += " (shown)"
			}
			rows = append(rows, []string{f.Key, name, strings.Join(generated, " / "), strings.Join(tested, " / "), strings.Join(leftOut, " / ")})
		}
		if f.Ceiling != nil {
			rows = append(rows, []string{f.Key, "ceiling", "", text(f.Ceiling), text(f.Ceiling)})
		}
	}
	return append(rows, nil)
}

// significanceTable has a row for each feature, and a column for each figure.
func (r *Results) significanceTable() [][]string {
	rows := [][]string{{"Features", "Feature"}}
	for _, s := range r.Figures[0].Significance {
		rows = append(rows, []string{s.Features, s.Feature})
	}
	for _, f := range r.Figures {
		rows[0] = append(rows[0], f.Key)
		for i, s := range f.Significance {
			cell := fmt.Sprintf("%.1g", s.Generated)
			if s.Real != nil {
				cell += fmt.Sprintf(" / %.1g", *s.Real)
			}
			rows[i+1] = append(rows[i+1], cell)
		}
	}
	return slices.Concat([][]string{{"p of the F-test: generated / real"}}, rows, [][]string{nil})
}
