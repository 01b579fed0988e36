package regress

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
)

// draw returns rows of six features, of which the last is constant, and noisy values of a function of them.
func draw(seed uint64, rows int, noise float64, f func(x []float64) float64) Data {
	rng := rand.New(rand.NewPCG(seed, 0))
	var d Data
	for range rows {
		x := []float64{rng.NormFloat64(), 100 * rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64(), 7}
		d.X, d.Y = append(d.X, x), append(d.Y, f(x)+noise*rng.NormFloat64())
	}
	return d
}

func plane(x []float64) float64 { return 5 + 2*x[0] - 0.03*x[1] }

func r2On(m Model, d Data) float64 {
	var predicted []float64
	for _, x := range d.X {
		predicted = append(predicted, m.Predict(x))
	}
	return R2(predicted, d.Y)
}

func TestLinearKindsRecoverAPlane(t *testing.T) {
	for _, kind := range []Kind{Linear, Ridge, LASSO} {
		m := Fit(kind, draw(1, 200, 0.1, plane), 0)
		if math.Abs(m.Weights[0]-2) > 0.05 || math.Abs(m.Weights[1]+0.03) > 0.001 || math.Abs(m.Intercept-5) > 0.05 {
			t.Errorf("%s found %v + %v", kind, m.Intercept, m.Weights)
		}
	}
}

func TestLASSOShrinksByItsPenaltyAndDropsNoise(t *testing.T) {
	d := draw(2, 2000, 0, func(x []float64) float64 { return x[0] })
	m := standardise(d).path(LASSO, []float64{0.25})[0]
	if math.Abs(m.Weights[0]-0.75) > 1e-4 || !reflect.DeepEqual(m.Weights[1:], make([]float64, 5)) {
		t.Errorf("the weights are %v", m.Weights)
	}
}

func TestPenaltiesGuardAgainstFittingNoise(t *testing.T) {
	nothing := func([]float64) float64 { return 0 }
	scores := map[Kind]float64{}
	for seed := range uint64(20) {
		for _, kind := range []Kind{Linear, Ridge, LASSO} {
			scores[kind] += r2On(Fit(kind, draw(seed, 12, 1, nothing), 0), draw(99, 200, 1, nothing)) / 20
		}
	}
	if min(scores[Ridge], scores[LASSO]) < scores[Linear]+0.2 {
		t.Errorf("on noise, R² is %v", scores)
	}
}

func TestForestLearnsWhatNoPlaneCan(t *testing.T) {
	valley := func(x []float64) float64 { return math.Abs(x[0]) }
	train, test := draw(3, 300, 0.05, valley), draw(4, 300, 0.05, valley)
	forest := Fit(Forest, train, 1)
	if got, flat := r2On(forest, test), r2On(Fit(Linear, train, 1), test); got < 0.85 || flat > 0.1 {
		t.Errorf("the forest scores %.2f and the plane %.2f", got, flat)
	}
	if err := forest.Check(6); err != nil || !reflect.DeepEqual(forest, Fit(Forest, train, 1)) {
		t.Errorf("the same seed gave another forest, or a broken one: %v", err)
	}
}

func TestFTestMatchesTheTables(t *testing.T) {
	// r = 0.8 over five rows gives F(1, 3) = 5.33.
	x := []float64{1, 2, 3, 4, 5}
	if p := FTest(x, []float64{2, 1, 4, 3, 5}); math.Abs(p-0.1041) > 1e-4 {
		t.Errorf("p is %v", p)
	}
	if p := FTest(make([]float64, 5), x); p != 1 {
		t.Errorf("a constant has p %v", p)
	}
}
