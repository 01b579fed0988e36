package regress

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

const (
	innerFolds = 5

	// Penalties are tried from strongest to weakest. They apply to standardised features and values.
	penaltyCount                     = 16
	strongestPenalty, weakestPenalty = 10, 1e-4
	// leastSquaresPenalty only keeps the equations solvable when a feature is constant or repeated.
	leastSquaresPenalty = 1e-9

	lassoSweeps, lassoSettled = 500, 1e-5
)

func fitLinear(kind Kind, d Data) Model {
	if kind == Linear {
		return standardise(d).path(kind, []float64{leastSquaresPenalty})[0]
	}
	penalties := floats.LogSpan(make([]float64, penaltyCount), strongestPenalty, weakestPenalty)
	misses := make([]float64, len(penalties))
	for fold := range innerFolds {
		for k, m := range standardise(d.Without(fold, innerFolds)).path(kind, penalties) {
			for i := fold; i < len(d.Y); i += innerFolds {
				miss := m.Predict(d.X[i]) - d.Y[i]
				misses[k] += miss * miss
			}
		}
	}
	best := floats.MinIdx(misses)
	return standardise(d).path(kind, penalties[:best+1])[best]
}

// moments is all that a linear fit needs to know of its rows. The value is the last column.
type moments struct {
	mean, spread []float64
	correlation  *mat.SymDense
	features     int
}

func standardise(d Data) *moments {
	rows, features := len(d.Y), len(d.X[0])
	m := &moments{features: features, correlation: &mat.SymDense{}}
	table := mat.NewDense(features+1, rows, nil)
	for j := range features + 1 {
		column := table.RawRowView(j)
		if j < features {
			copy(column, d.Column(j))
		} else {
			copy(column, d.Y)
		}
		mean, spread := stat.PopMeanStdDev(column, nil)
		if !(spread > 1e-9) { // a constant, give or take rounding
			spread = 1
		}
		floats.AddConst(-mean, column)
		floats.Scale(1/spread, column)
		m.mean, m.spread = append(m.mean, mean), append(m.spread, spread)
	}
	m.correlation.SymOuterK(1/float64(rows), table)
	return m
}

// path fits a model for each penalty.
func (m *moments) path(kind Kind, penalties []float64) []Model {
	models := make([]Model, len(penalties))
	weights := make([]float64, m.features)
	for k, penalty := range penalties {
		if kind == LASSO {
			m.descend(weights, penalty)
		} else {
			m.solve(weights, penalty)
		}
		model := Model{Kind: kind, Penalty: penalty, Weights: make([]float64, m.features)}
		for j, w := range weights {
			model.Weights[j] = w * m.spread[m.features] / m.spread[j]
		}
		model.Intercept = m.mean[m.features] - floats.Dot(model.Weights, m.mean[:m.features])
		models[k] = model
	}
	return models
}

// solve sets the weights of a ridge regression.
func (m *moments) solve(weights []float64, penalty float64) {
	left, right := mat.NewSymDense(m.features, nil), mat.NewVecDense(m.features, nil)
	left.CopySym(m.correlation)
	for j := range m.features {
		left.SetSym(j, j, left.At(j, j)+penalty)
		right.SetVec(j, m.correlation.At(j, m.features))
	}
	var factors mat.Cholesky
	if !factors.Factorize(left) || factors.SolveVecTo(mat.NewVecDense(m.features, weights), right) != nil {
		clear(weights) // the model is then the mean, and is scored as such
	}
}

// descend moves the weights to those of a LASSO, one at a time.
func (m *moments) descend(weights []float64, penalty float64) {
	table := mat.DenseCopyOf(m.correlation)
	for range lassoSweeps {
		moved := 0.0
		for j, old := range weights {
			row := table.RawRowView(j)
			pull := row[m.features] - floats.Dot(row[:m.features], weights) + row[j]*old
			weights[j] = 0
			if excess := math.Abs(pull) - penalty; excess > 0 {
				weights[j] = math.Copysign(excess, pull) / row[j]
			}
			moved = max(moved, math.Abs(weights[j]-old))
		}
		if moved < lassoSettled {
			return
		}
	}
}
