package report

import (
	"fmt"
	"strconv"
	"strings"

	"ghostline/lab/internal/chart"
	"ghostline/lab/internal/stats"
)

// absent stands for a figure that the data does not give.
const absent = "–"

func fixed(x float64, decimals int) string {
	text := strconv.FormatFloat(x, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		return strings.TrimPrefix(text, "-")
	}
	return strings.Replace(text, "-", "−", 1)
}

// shortened fits an end of the scale into a plot's key.
func shortened(label string) string {
	const most = 15
	runes := []rune(strings.Join(strings.Fields(label), " "))
	if len(runes) > most {
		runes = append(runes[:most-1], '…')
	}
	return string(runes)
}

func optional(x *float64, decimals int) string {
	if x == nil {
		return absent
	}
	return fixed(*x, decimals)
}

func bracket(i *stats.Interval, decimals int) string {
	if i == nil {
		return absent
	}
	return "[" + fixed(i.Low, decimals) + ",\u00a0" + fixed(i.High, decimals) + "]"
}

func pValue(p float64) string {
	if p < 0.001 {
		return "<\u00a00.001"
	}
	if p > 0.999 && p < 1 {
		return ">\u00a00.999"
	}
	return fixed(p, 3)
}

// starred marks a significant p, which rounding alone could leave in doubt.
func starred(p float64) string {
	if p < stats.Alpha {
		return pValue(p) + "\u00a0*"
	}
	return pValue(p)
}

// tooFew fills the rest of a row whose test was not run.
func tooFew(row []string, columns, needed int) []string {
	for len(row) < columns-1 {
		row = append(row, absent)
	}
	return append(row, fmt.Sprintf("too few: needs %d", needed))
}

func (e estimate) text(decimals int) string {
	if e.Interval == nil {
		return optional(e.Mean, decimals)
	}
	return optional(e.Mean, decimals) + " " + bracket(e.Interval, decimals)
}

// plotted returns the estimate as a point of a plot, or as none.
func (e estimate) plotted(row int, interval *stats.Interval) []chart.Estimate {
	if e.Mean == nil {
		return nil
	}
	if interval == nil {
		interval = &stats.Interval{Low: *e.Mean, High: *e.Mean}
	}
	return []chart.Estimate{{Row: row, Value: *e.Mean, Low: interval.Low, High: interval.High}}
}

func (s *spread) text(decimals int) string {
	if s == nil {
		return absent
	}
	return fmt.Sprintf("%.*f (%.[1]*[3]f to %.[1]*[4]f)", decimals, s.Mean, s.Min, s.Max)
}
