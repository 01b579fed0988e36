package trackstats

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// fitClusters runs Lloyd's algorithm, starting from the points with the least and the greatest first coordinate.
func fitClusters(points [][]float64) clusterPair {
	p := clusterPair{Low: slices.MinFunc(points, slices.Compare), High: slices.MaxFunc(points, slices.Compare)}
	for axis := range points[0] {
		p.Scale = append(p.Scale, max(stat.StdDev(column(points, axis), nil), 1e-9))
	}
	for {
		var lows, highs [][]float64
		for _, point := range points {
			if p.isHigh(point) {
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

func TestTwoCloudsAreFoundWhateverTheirUnits(t *testing.T) {
	p := fitClusters([][]float64{{1, 5000}, {9, 1000}, {2, 7000}, {8, 3000}, {3, 6000}, {10, 2000}})
	if !slices.Equal(p.Low, []float64{2, 6000}) || !slices.Equal(p.High, []float64{9, 2000}) {
		t.Errorf("got %+v", p)
	}
	// Unscaled, the second coordinate alone would decide.
	if !p.isHigh([]float64{10, 4500}) || p.isHigh([]float64{1, 3500}) {
		t.Error("a point is put with the further cluster")
	}
}

func TestPointsThatAreAllAlikeAreLow(t *testing.T) {
	if p := fitClusters([][]float64{{1, 1}, {1, 1}}); p.isHigh([]float64{1, 1}) {
		t.Errorf("got %+v", p)
	}
}
