// Package regress fits linear, ridge, LASSO and random-forest models. Each chooses its own hyperparameters from
// the rows that it is given, so a caller's held-out rows never touch them. It knows nothing of tracks.
package regress

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Kind is a way to fit a model.
type Kind string

// The kinds of model.
const (
	Linear Kind = "linear"
	Ridge  Kind = "ridge"
	LASSO  Kind = "lasso"
	Forest Kind = "forest"
)

// Kinds lists them, the simplest first.
func Kinds() []Kind { return []Kind{Linear, Ridge, LASSO, Forest} }

// Data is rows of features, and the value to predict from each.
type Data struct {
	X [][]float64
	Y []float64
}

// Without returns the rows outside one of so many folds. Row i is in fold i modulo folds.
func (d Data) Without(fold, folds int) Data {
	var rest Data
	for i := range d.Y {
		if i%folds != fold {
			rest.X, rest.Y = append(rest.X, d.X[i]), append(rest.Y, d.Y[i])
		}
	}
	return rest
}

// Column returns one feature of every row.
func (d Data) Column(feature int) []float64 {
	column := make([]float64, len(d.X))
	for i, row := range d.X {
		column[i] = row[feature]
	}
	return column
}

// Model is a fitted model: weights, or else trees.
type Model struct {
	Kind      Kind      `json:"kind"`
	Penalty   float64   `json:"penalty,omitempty"`
	Intercept float64   `json:"intercept,omitempty"`
	Weights   []float64 `json:"weights,omitempty"`
	Trees     []tree    `json:"trees,omitempty"`
}

// Fit fits a model to at least three rows. Only a forest uses the seed.
func Fit(kind Kind, d Data, seed uint64) Model {
	if kind == Forest {
		return fitForest(d, seed)
	}
	return fitLinear(kind, d)
}

// Predict returns the model's value for a row.
func (m *Model) Predict(x []float64) float64 {
	if m.Kind != Forest {
		return m.Intercept + floats.Dot(m.Weights, x)
	}
	sum := 0.0
	for i := range m.Trees {
		sum += m.Trees[i].predict(x)
	}
	return sum / float64(len(m.Trees))
}

// Check says why a stored model cannot be given rows of so many features, if it cannot.
func (m *Model) Check(features int) error {
	switch m.Kind {
	case Linear, Ridge, LASSO:
		if len(m.Weights) != features {
			return errors.New("it needs one weight for each feature")
		}
		return nil
	case Forest:
		for i := range m.Trees {
			if !m.Trees[i].sound(features) {
				return errors.New("a tree is broken")
			}
		}
		if len(m.Trees) == 0 {
			return errors.New("the forest has no trees")
		}
		return nil
	}
	return errors.New("its kind is unknown")
}

// R2 returns the share of the truth's variance that predictions explain: 0 is no better than the truth's own mean.
// A truth that never varies gives 0.
func R2(predicted, truth []float64) float64 {
	if floats.Min(truth) == floats.Max(truth) {
		return 0
	}
	return stat.RSquaredFrom(predicted, truth, nil)
}

// FTest returns the p-value of the F-statistic of a straight line from x to y: how often chance alone fits as well.
func FTest(x, y []float64) float64 {
	if floats.Min(x) == floats.Max(x) || floats.Min(y) == floats.Max(y) {
		return 1
	}
	// With one feature F is t squared, and Student's tail keeps its precision where 1-CDF of F would be 0.
	r, freedom := stat.Correlation(x, y, nil), float64(len(x)-2)
	t := math.Sqrt(freedom * r * r / max(1-r*r, 1e-300))
	return 2 * distuv.StudentsT{Sigma: 1, Nu: freedom}.Survival(t)
}
