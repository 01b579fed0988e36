// Package kmeans splits points into a low and a high cluster. It knows nothing of what the points mean.
package kmeans

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Pair is two clusters. The low one has the lesser first coordinate.
type Pair struct {
	Low   []float64 `json:"low"`
	High  []float64 `json:"high"`
	Scale []float64 `json:"scale"` // each coordinate's standard deviation, so that units do not matter
}

// Fit runs Lloyd's algorithm, starting from the points with the least and the greatest first coordinate.
func Fit(points [][]float64) Pair {
	p := Pair{Low: slices.MinFunc(points, slices.Compare), High: slices.MaxFunc(points, slices.Compare)}
	for axis := range points[0] {
		p.Scale = append(p.Scale, max(stat.StdDev(column(points, axis), nil), 1e-9))
	}
	for {
		var lows, highs [][]float64
		for _, point := range points {
			if p.IsHigh(point) {
				highs = append(highs, point)
			} else {
				lows = append(lows, point)
			}
		}
		if len(highs) == 0 { // the points are all alike
			return p
		}
		low, high := centre(lows), centre(highs)
		if slices.Equal(low, p.Low) && slices.Equal(high, p.High) {
			break
		}
		p.Low, p.High = low, high
	}
	if p.Low[0] > p.High[0] {
		p.Low, p.High = p.High, p.Low
	}
	return p
}

// IsHigh reports whether a point is nearer to the high cluster's centre.
func (p Pair) IsHigh(point []float64) bool {
	return p.distance(point, p.High) < p.distance(point, p.Low)
}

func (p Pair) distance(a, b []float64) float64 {
	sum := 0.0
	for i := range a {
		d := (a[i] - b[i]) / p.Scale[i]
		sum += float64(d * d)
	}
	return math.Sqrt(sum)
}

func centre(points [][]float64) (mean []float64) {
	for axis := range points[0] {
		mean = append(mean, stat.Mean(column(points, axis), nil))
	}
	return mean
}

func column(points [][]float64, axis int) (values []float64) {
	for _, point := range points {
		values = append(values, point[axis])
	}
	return values
}
