package training

import (
	"math"

	"ghostline/game"
	"ghostline/lab/estimate/internal/model"
	"ghostline/lab/estimate/internal/regress"
	"ghostline/lab/estimate/internal/shape"
	"ghostline/lab/trackstats"
	"ghostline/tracks"
)

// target is a figure to estimate.
type target struct {
	key string
	of  func(*label) float64
	// most is the largest value that is ever estimated.
	most float64
	// perRace turns the figure into the paper's total for a race. It is 0 for speed, which the paper leaves as it is.
	perRace float64
	// scoredOnly marks a figure that is here to compare with the paper's best, and is never shown.
	scoredOnly bool
}

func targets() []target {
	const unbounded = 1e5
	return []target{
		{model.MeanSpeed, func(f *label) float64 { return f.MeanSpeedMPS }, game.Classic.TopSpeedMPS, 0, false},
		{model.PositionChanges, func(f *label) float64 { return f.PositionChanges }, trackstats.Cars / 2, trackstats.Cars, false},
		{model.Overtakes, func(f *label) float64 { return f.Overtakes }, unbounded, 1, false},
		{model.Collisions, func(f *label) float64 { return f.Collisions }, unbounded, 1, false},
		{model.Spread, func(f *label) float64 { return f.SpreadS }, unbounded, 1, false},
		{"first_lap_position_changes", func(f *label) float64 { return f.FirstLap.PositionChanges }, trackstats.Cars / 2, trackstats.Cars, true},
		{"first_lap_overtakes", func(f *label) float64 { return f.FirstLap.Overtakes }, unbounded, 1, true},
	}
}

// misleads marks a figure that scores well on generated tracks and has failed on real ones, so it needs their proof.
func (t target) misleads() bool { return t.key == model.Overtakes || t.key == model.PositionChanges }

func (t target) values(examples []example) []float64 {
	values := make([]float64, len(examples))
	for i := range examples {
		values[i] = t.of(&examples[i].figures)
	}
	return values
}

// scale is the form in which a figure is fitted or scored.
type scale struct {
	to, from func(t target, x, lengthM float64) float64
}

func logScale() scale {
	return scale{
		to:   func(_ target, x, _ float64) float64 { return math.Log1p(x) },
		from: func(_ target, y, _ float64) float64 { return math.Expm1(y) },
	}
}

// paperScale is the paper's formula 5.1, log((1+x)/length). Much of a figure's variance on it is the length's own.
func paperScale() scale {
	return scale{
		to: func(t target, x, lengthM float64) float64 {
			if t.perRace == 0 {
				return x
			}
			return math.Log((1 + x*t.perRace) / lengthM)
		},
		from: func(t target, y, lengthM float64) float64 {
			if t.perRace == 0 {
				return y
			}
			return (math.Exp(y)*lengthM - 1) / t.perRace
		},
	}
}

// all puts a figure of each example on the scale.
func (s scale) all(t target, values []float64, examples []example) []float64 {
	scaled := make([]float64, len(values))
	for i, x := range values {
		scaled[i] = s.to(t, x, examples[i].track.Length())
	}
	return scaled
}

// The names of the sets of features.
const (
	paperFeatures = "paper"
	// Dividing by the length hurts a figure that does not grow with it, so the paper's features are tried without too.
	undividedFeatures = "paper_undivided"
	drivenFeatures    = "driven"
)

// featureSet is a set of features, and the scale on which it is fitted.
type featureSet struct {
	name string
	of   func(*tracks.Track) shape.Features
	scale
}

func featureSets() []featureSet {
	return []featureSet{
		{paperFeatures, shape.Paper, paperScale()}, {undividedFeatures, shape.Paper, logScale()}, {drivenFeatures, shape.Driven, logScale()},
	}
}

func (s featureSet) rows(examples []example) [][]float64 {
	rows := make([][]float64, len(examples))
	for i := range examples {
		rows[i] = s.of(&examples[i].track).Values
	}
	return rows
}

// problem is one figure to predict from one set of features, on some tracks.
type problem struct {
	target
	scale
	examples []example
	regress.Data
}

func newProblem(t target, s scale, examples []example, rows [][]float64) *problem {
	return &problem{t, s, examples, regress.Data{X: rows, Y: s.all(t, t.values(examples), examples)}}
}
