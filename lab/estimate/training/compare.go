package training

import (
	"context"
	"io"

	"ghostline/lab/estimate/internal/model"
	"ghostline/lab/estimate/internal/regress"
	"ghostline/lab/internal/run"
)

const (
	generatedFolds = 10
	// A forest is a thousand times the size of a linear model and moves in steps under a drag, so it must win by this.
	forestMarginR2 = 0.02
	// leastR2 is what counts as better than the mean.
	leastR2 = 0.05
)

// Results are a training's scores.
type Results struct {
	Model   string         `json:"model"` // the file that was written
	Figures []FigureResult `json:"figures"`
}

// FigureResult says how well one figure can be estimated.
type FigureResult struct {
	Key string `json:"key"`
	// Chosen is the best kind of model on the driven features, going by generated tracks alone.
	Chosen string `json:"chosen"`
	// Shown says whether that model is in the file. To be there, it must beat the mean on generated and on real tracks.
	Shown bool `json:"shown"`
	// Ceiling is the most that the simulation's own noise allows on the real tracks.
	Ceiling      *Score         `json:"ceiling"`
	Fits         []Fit          `json:"trials"`
	Significance []Significance `json:"significance"`
}

// Fit scores one kind of model on one set of features. Without real tracks, their scores are nil.
type Fit struct {
	Features    string `json:"features"`
	Model       string `json:"model"`
	Generated   Score  `json:"generated"`     // each tenth of the generated tracks, from the rest
	Real        *Score `json:"real"`          // the real tracks, from all the generated ones
	LeaveOneOut *Score `json:"leave_one_out"` // each real track, from the other real ones alone

	fitted regress.Model // to all the generated tracks
}

// Significance holds the p-values of the F-test of one feature alone against a figure, as it is fitted.
type Significance struct {
	Features  string   `json:"features"`
	Feature   string   `json:"feature"`
	Generated float64  `json:"generated"`
	Real      *float64 `json:"real"`
}

// comparison holds the labelled tracks.
type comparison struct {
	generated   []example
	real, again []example // again is the same tracks, nudged
	seed        uint64
}

// compare tries everything on every figure, and returns the models that are worth showing too.
func (c *comparison) compare(ctx context.Context, progress io.Writer) (*Results, map[string]model.Figure, error) {
	all := targets()
	results := &Results{Figures: make([]FigureResult, len(all))}
	bar := run.NewBar(progress, "models", len(all)*len(featureSets()))
	for _, set := range featureSets() {
		generatedRows, realRows, names := set.rows(c.generated), set.rows(c.real), set.of(&c.generated[0].track).Names
		if err := run.Each(ctx, len(all), func(i int) error {
			defer bar.Add(1)
			made, found := newProblem(all[i], set.scale, c.generated, generatedRows), newProblem(all[i], set.scale, c.real, realRows)
			r := &results.Figures[i]
			r.Fits = append(r.Fits, c.try(set.name, made, found)...)
			r.Significance = append(r.Significance, significance(set.name, names, made, found)...)
			return nil
		}); err != nil {
			return nil, nil, err
		}
	}
	figures := map[string]model.Figure{}
	for i, t := range all {
		r := &results.Figures[i]
		best := choose(r.Fits)
		r.Key, r.Chosen, r.Shown = t.key, best.Model, best.beatsMean() && !t.scoredOnly && (best.Real != nil || !t.misleads())
		if len(c.real) > 0 {
			r.Ceiling = new(t.ceiling(c.real, c.again))
		}
		if r.Shown {
			figures[t.key] = model.Figure{Model: best.fitted, Most: t.most, Miss: best.Generated.logRMSE}
		}
	}
	return results, figures, nil
}

// try scores every kind of model, on tracks that were made here and on those that were found elsewhere.
func (c *comparison) try(features string, made, found *problem) []Fit {
	var fits []Fit
	for _, kind := range regress.Kinds() {
		t := Fit{
			Features: features, Model: string(kind),
			Generated: made.crossValidate(kind, generatedFolds, c.seed), fitted: regress.Fit(kind, made.Data, c.seed),
		}
		if count := len(found.Y); count > 0 {
			t.Real, t.LeaveOneOut = new(found.test(&t.fitted)), new(found.crossValidate(kind, count, c.seed))
		}
		fits = append(fits, t)
	}
	return fits
}

func significance(features string, names []string, made, found *problem) []Significance {
	list := make([]Significance, len(names))
	for j, name := range names {
		list[j] = Significance{Features: features, Feature: name, Generated: regress.FTest(made.Column(j), made.Y)}
		if len(found.Y) > 0 {
			list[j].Real = new(regress.FTest(found.Column(j), found.Y))
		}
	}
	return list
}

// choose returns the fit to ship. It never looks at real tracks.
func choose(fits []Fit) *Fit {
	merit := func(t *Fit) float64 {
		if t.fitted.Kind == regress.Forest {
			return t.Generated.R2 - forestMarginR2
		}
		return t.Generated.R2
	}
	var best *Fit
	for i := range fits {
		if t := &fits[i]; t.Features == drivenFeatures && (best == nil || merit(t) > merit(best)) {
			best = t
		}
	}
	return best
}

func (t *Fit) beatsMean() bool {
	return t.Generated.R2 >= leastR2 && (t.Real == nil || t.Real.R2 >= leastR2)
}
