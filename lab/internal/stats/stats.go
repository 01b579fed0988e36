// Package stats holds the lab's means, quantiles and intervals, and its tests for small within-subject studies, which
// are computed as R computes them. It knows nothing of races or questions.
//
// For a test, a sample has one value for each participant. NaN marks a missing value on the way in, and is never
// returned: a test that is undefined for its data says so instead.
package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// Alpha is the significance level of every test.
	Alpha = 0.05
	// Resamples is how many times the bootstrap draws the participants.
	Resamples = 10000

	// tieScale keeps nine decimals. In floating point 7/3 - 2 is not 10/3 - 3, but the two must share a rank.
	tieScale = 1e9
)

func snap(x float64) float64 { return math.Round(x*tieScale)/tieScale + 0 } // adding 0 turns -0 into 0

// Present returns the values that are not missing.
func Present(sample []float64) []float64 { return slices.DeleteFunc(slices.Clone(sample), math.IsNaN) }

// Differences returns a - b for the participants who have both.
func Differences(a, b []float64) []float64 {
	differences := make([]float64, len(a))
	for i := range a {
		differences[i] = a[i] - b[i]
	}
	return Present(differences)
}

// Complete returns the samples without the participants who are missing from any of them.
func Complete(samples [][]float64) [][]float64 {
	kept := make([][]float64, len(samples))
	for c, sample := range samples {
		for i, value := range sample {
			if !slices.ContainsFunc(samples, func(other []float64) bool { return math.IsNaN(other[i]) }) {
				kept[c] = append(kept[c], value)
			}
		}
	}
	return kept
}

// Needed returns the fewest participants with whom a two-sided signed-rank test can honestly reach Alpha after
// Holm's correction for so many comparisons: n who all agree have an exact p of 2 / 2^n.
func Needed(comparisons int) int {
	return int(math.Floor(math.Log2(2*float64(max(comparisons, 1))/Alpha))) + 1
}

// Holm returns the p-values adjusted for being tested together.
func Holm(p []float64) []float64 {
	adjusted, highest := make([]float64, len(p)), 0.0
	for step, i := range ascending(p) {
		highest = max(highest, float64(len(p)-step)*p[i])
		adjusted[i] = min(highest, 1)
	}
	return adjusted
}

// ascending returns the values' indices, smallest value first.
func ascending(values []float64) []int {
	order := make([]int, len(values))
	floats.Argsort(slices.Clone(values), order)
	return order
}

// rank returns ranks from 1, with equal values sharing their mean rank, and the sum of t³ - t over groups of t equals.
func rank(values []float64) (ranks []float64, ties float64) {
	ranks, order := make([]float64, len(values)), ascending(values)
	for first, end := 0, 0; first < len(order); first = end {
		for end++; end < len(order) && snap(values[order[end]]) == snap(values[order[first]]); {
			end++
		}
		for _, i := range order[first:end] {
			ranks[i] = float64(first+1+end) / 2
		}
		t := float64(end - first)
		ties += t*t*t - t
	}
	return ranks, ties
}
