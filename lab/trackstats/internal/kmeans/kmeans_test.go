package kmeans

import (
	"slices"
	"testing"
)

func TestTwoCloudsAreFoundWhateverTheirUnits(t *testing.T) {
	p := Fit([][]float64{{1, 5000}, {9, 1000}, {2, 7000}, {8, 3000}, {3, 6000}, {10, 2000}})
	if !slices.Equal(p.Low, []float64{2, 6000}) || !slices.Equal(p.High, []float64{9, 2000}) {
		t.Errorf("got %+v", p)
	}
	// Unscaled, the second coordinate alone would decide.
	if !p.IsHigh([]float64{10, 4500}) || p.IsHigh([]float64{1, 3500}) {
		t.Error("a point is put with the further cluster")
	}
}

func TestPointsThatAreAllAlikeAreLow(t *testing.T) {
	if p := Fit([][]float64{{1, 1}, {1, 1}}); p.IsHigh([]float64{1, 1}) {
		t.Errorf("got %+v", p)
	}
}
