package driving

import (
	"slices"

	"ghostline/lab/internal/stats"
)

// Estimate is a mean over stages.
type Estimate struct {
	Mean float64 `json:"mean"`
	// Interval is the low and high end of its 95% confidence interval. Values that are all alike give none.
	Interval *[2]float64 `json:"interval"`
}

func shareOf(successes, count int) Estimate {
	interval := stats.Wilson(successes, count)
	return Estimate{float64(successes) / float64(count), &[2]float64{interval.Low, interval.High}}
}

// meanOf takes one or more values that cannot be negative.
func meanOf(values []float64) Estimate {
	if slices.Min(values) == slices.Max(values) {
		return Estimate{Mean: values[0]}
	}
	mean, margin := stats.MeanMargin(values, 0.95)
	return Estimate{mean, &[2]float64{max(mean-margin, 0), mean + margin}}
}
