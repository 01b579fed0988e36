package trial

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// upperQuantile bounds a two-sided 95% interval.
const upperQuantile = 0.975

// Estimate is a mean over stages.
type Estimate struct {
	Mean float64 `json:"mean"`
	// Interval is the low and high end of its 95% confidence interval. Values that are all alike give none.
	Interval *[2]float64 `json:"interval"`
}

// shareOf uses Wilson's interval, which holds up when all or none succeed.
func shareOf(successes, trials int) Estimate {
	k, n, z := float64(successes), float64(trials), distuv.UnitNormal.Quantile(upperQuantile)
	middle, half := (k+z*z/2)/(n+z*z), z*math.Sqrt(k*(n-k)/n+z*z/4)/(n+z*z)
	return Estimate{k / n, &[2]float64{max(middle-half, 0), min(middle+half, 1)}}
}

// meanOf uses Student's interval, for one or more values that cannot be negative.
func meanOf(values []float64) Estimate {
	n := float64(len(values))
	mean, deviation := stat.MeanStdDev(values, nil)
	if !(deviation > 0) {
		return Estimate{Mean: mean}
	}
	half := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(upperQuantile) * stat.StdErr(deviation, n)
	return Estimate{mean, &[2]float64{max(mean-half, 0), mean + half}}
}
