package training

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"ghostline/internal/geom"
	"ghostline/lab/estimate/internal/regress"
)

// Score says how well tracks were predicted by models that had not seen them.
type Score struct {
	R2      float64 `json:"r2"`       // of the figure as it is shown
	PaperR2 float64 `json:"paper_r2"` // of the same predictions, on the paper's scale
	RMSE    float64 `json:"rmse"`

	logRMSE float64
}

// predict returns a model's figure for one of the problem's tracks.
func (p *problem) predict(m *regress.Model, i int) float64 {
	return geom.Clamp(p.from(p.target, m.Predict(p.X[i]), p.examples[i].track.Length()), 0, p.most)
}

// test scores a model that was fitted to other tracks.
func (p *problem) test(m *regress.Model) Score {
	predicted := make([]float64, len(p.Y))
	for i := range predicted {
		predicted[i] = p.predict(m, i)
	}
	return p.score(predicted, p.examples)
}

// crossValidate predicts each fold from the others. With a fold for each track, that is leave-one-out.
func (p *problem) crossValidate(kind regress.Kind, folds int, seed uint64) Score {
	predicted := make([]float64, len(p.Y))
	for fold := range folds {
		m := regress.Fit(kind, p.Without(fold, folds), seed)
		for i := fold; i < len(predicted); i += folds {
			predicted[i] = p.predict(&m, i)
		}
	}
	return p.score(predicted, p.examples)
}

func (t target) score(predicted []float64, examples []example) Score {
	truth, paper, log := t.values(examples), paperScale(), logScale()
	rmse := func(a, b []float64) float64 { return floats.Distance(a, b, 2) / math.Sqrt(float64(len(a))) }
	return Score{
		R2:      regress.R2(predicted, truth),
		PaperR2: regress.R2(paper.all(t, predicted, examples), paper.all(t, truth, examples)),
		RMSE:    rmse(predicted, truth),
		logRMSE: rmse(log.all(t, predicted, examples), log.all(t, truth, examples)),
	}
}

// ceiling returns the score of a perfect model, from two runs that differ only by chance. Each run has its own
// noise, so they differ by twice the variance by which a perfect model would miss.
func (t target) ceiling(examples, again []example) Score {
	s := t.score(t.values(again), examples)
	return Score{R2: (1 + s.R2) / 2, PaperR2: (1 + s.PaperR2) / 2, RMSE: s.RMSE / math.Sqrt2}
}
