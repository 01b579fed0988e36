package prediction

import (
	"context"
	"io"
	"slices"

	"ghostline/lab/dataset"
	"ghostline/lab/internal/run"
	"ghostline/server/spg"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

// Options says what to compare.
type Options struct {
	Replays    []string // if empty, the test set
	Predictors []string // scored besides those of spg.Predictors
	Progress   io.Writer
}

// Report is the comparison. Where a field does not say otherwise, the loop is closed.
type Report struct {
	Note     string    `json:"note"` // says who drove
	Windows  int       `json:"windows"`
	Results  []Row     `json:"results"`
	OpenLoop []Row     `json:"open_loop"`
	Splits   []Row     `json:"splits"`
	Conduct  []Conduct `json:"conduct"`
	Ratios   []Ratio   `json:"ratios"`
	// DefaultTrack has the test set's families on the track that lstm was trained on.
	DefaultTrack []Row `json:"default_track,omitempty"`

	closed []score
}

// Ratio is one predictor's mean position error over another's.
type Ratio struct {
	Predictor  string  `json:"predictor"`
	RelativeTo string  `json:"relative_to"`
	HorizonS   float64 `json:"horizon_s"`
	Ratio      float64 `json:"ratio"`
}

const (
	simulatedNote = "The drivers are simulated: human-like programs of unseen families, half on keys, on unseen tracks. " +
		"No person drove, and people may be harder to predict."
	givenNote = "The drivers are those of the given replays; any bots among them are simulated. " +
		"Whether a model was trained on these races is not checked."
)

// Compare scores every predictor on the same windows, in closed and in open loop.
func Compare(ctx context.Context, o Options) (*Report, error) {
	var closed, open []candidate
	names := slices.Concat(spg.Predictors(), o.Predictors)
	for i, name := range names {
		if _, err := spg.NewPredictor(name); err != nil {
			return nil, err
		}
		if c := named(name); slices.Index(names, name) == i {
			closed, open = append(closed, c), append(open, candidate{c.Name, c.New, true})
		}
	}
	windows, onDefault, err := o.windows(ctx)
	if err != nil {
		return nil, err
	}
	bar := run.NewBar(o.Progress, "predicting", windows.count()+onDefault.count())
	scores, err := windows.scoreAll(ctx, bar, slices.Concat(closed, open)...)
	if err != nil {
		return nil, err
	}
	r := &Report{Note: givenNote, Windows: windows.count(), closed: scores[:len(closed)]}
	r.Results, r.OpenLoop = rows(r.closed), rows(scores[len(closed):])
	for i, s := range r.closed {
		r.Splits, r.Conduct = append(r.Splits, s.Splits...), append(r.Conduct, s.Conduct)
		if i >= len(spg.Predictors())-1 { // the best of those built in, and the user's own
			r.Ratios = append(r.Ratios, ratios(&s, r.closed[:i])...)
		}
	}
	if len(o.Replays) == 0 {
		scores, err = onDefault.scoreAll(ctx, bar, closed...)
		r.Note, r.DefaultTrack = simulatedNote, rows(scores)
	}
	return r, err
}

// windows returns what to score, and the same on the default track, which is empty for given replays.
func (o *Options) windows(ctx context.Context) (windows, onDefault *windowSet, err error) {
	if len(o.Replays) > 0 {
		windows, err = fromReplays(ctx, o.Replays, o.Progress)
		return windows, new(windowSet), err
	}
	course, err := format.Load(tracks.DefaultName)
	if err != nil {
		return nil, nil, err
	}
	if onDefault, err = simulate(ctx, dataset.Test, course, defaultGroups); err != nil {
		return nil, nil, err
	}
	windows, err = simulate(ctx, dataset.Test, nil, testGroups)
	return windows, onDefault, err
}

func rows(scores []score) []Row {
	var all []Row
	for i := range scores {
		all = append(all, scores[i].Rows[:]...)
	}
	return all
}

// ratios leaves out a rival that made no error at some horizon, as hold-input does for a car that stands still.
func ratios(s *score, rivals []score) []Ratio {
	var all []Ratio
	for _, rival := range slices.Backward(rivals) {
		if slices.ContainsFunc(rival.Rows[:], func(r Row) bool { return r.PositionM == 0 }) {
			continue
		}
		for h, row := range rival.Rows {
			all = append(all, Ratio{s.Rows[h].Predictor, row.Predictor, row.HorizonS, s.Rows[h].PositionM / row.PositionM})
		}
	}
	return all
}
