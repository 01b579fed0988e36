package stats

import (
	"math"
	"testing"
)

// Student's t for 4 degrees of freedom is 2.776445, and the standard error here is the root of a half.
func TestSummariesAreThoseOfTheTextbook(t *testing.T) {
	if mean, margin := MeanMargin([]float64{1, 2, 3, 4, 5}, 0.95); mean != 3 || math.Abs(margin-1.963243) > 1e-6 {
		t.Errorf("got %v ± %v", mean, margin)
	}
	for share, want := range map[float64]float64{0: 10, 0.25: 10, 0.26: 20, 0.5: 20, 0.95: 40, 1: 40} {
		if got := Quantile([]float64{40, 10, 30, 20}, share); got != want {
			t.Errorf("the quantile at %v is %v, not %v", share, got, want)
		}
	}
}

func TestAnAverageKnowsWhetherItIsEmpty(t *testing.T) {
	var a, b Average
	if a.Mean() != 0 || a.MeanIfAny() != nil {
		t.Errorf("an empty average is %v", a.Mean())
	}
	a.Add(5)
	b.AddFlag(true)
	b.AddFlag(false)
	a.Merge(b)
	if *a.MeanIfAny() != 2 {
		t.Errorf("the mean of 5, 1 and 0 is %v", a.Mean())
	}
}
