package prediction

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"ghostline/game"
	"ghostline/lab/dataset"
	"ghostline/server/spg"
	"ghostline/tracks"
	"ghostline/tracks/format/trackfile"
)

// maxRaces is the most that are simulated. All of them are held in memory.
const maxRaces = 5000

// Options says what to compare. Without Listed races or Replays, races of a split are simulated.
type Options struct {
	Listed     []dataset.Race // from a dataset
	Replays    []string
	Split      dataset.Split // Test or Validation
	Car        string        // the class to simulate
	Races      int           // to simulate
	Predictors []string      // scored besides those of spg.Predictors
	OpenLoop   bool          // score that too, which takes longer than the closed loop
	Progress   io.Writer
}

// Check reports what is wrong with the options, without reading a race.
func (o *Options) Check() error {
	if o.simulates() && (o.Races < 1 || o.Races > maxRaces) {
		return fmt.Errorf("cannot score on %d races; ask for 1 to %d", o.Races, maxRaces)
	}
	if _, err := game.ClassNamed(o.Car); err != nil {
		return err
	}
	for _, name := range o.Predictors {
		if _, err := spg.NewPredictor(name); err != nil {
			return err
		}
	}
	return nil
}

func (o *Options) simulates() bool { return len(o.Listed)+len(o.Replays) == 0 }

// Report is the comparison. Where a field does not say otherwise, the loop is closed.
type Report struct {
	Note     string    `json:"note"` // says who drove
	Windows  int       `json:"windows"`
	Results  []Row     `json:"results"`
	OpenLoop []Row     `json:"open_loop"` // empty unless it was asked for
	Splits   []Row     `json:"splits"`
	Conduct  []Conduct `json:"conduct"`
	Ratios   []Ratio   `json:"ratios"`
	// DefaultTrack has the test set's families on the default track, which is among those that models are trained on.
	DefaultTrack []Row `json:"default_track,omitempty"`

	// The rest is for the ghost and for the user's own predictors.
	Targets       []Target  `json:"targets"`
	Families      []Lead    `json:"families"`
	FamilyConduct []Conduct `json:"family_conduct"`
	// Watched and Laps are given for all the judged drivers together, and then for each family.
	Watched []Lead `json:"watched"`
	Laps    []Lead `json:"laps"`

	closed  sample
	byTickM [][windowTicks]float64
}

// Ratio is one predictor's mean position error over another's.
type Ratio struct {
	Predictor  string  `json:"predictor"`
	RelativeTo string  `json:"relative_to"`
	HorizonS   float64 `json:"horizon_s"`
	Ratio      float64 `json:"ratio"`
}

func (o *Options) note() string {
	switch {
	case len(o.Replays) > 0:
		return "The drivers are those of the given replays, and each name counts as a family; any bots among them are simulated. " +
			"Whether a model was trained on these races is not checked."
	case len(o.Listed) > 0:
		return fmt.Sprintf("The drivers are those of the dataset's %s split, and are simulated unless their races were given to it. "+
			"Whether a model was trained on these races is not checked.", o.Split)
	case o.Split == dataset.Validation:
		return "The drivers are simulated, and of the families that models are trained on; only the tracks are unseen. " +
			"These figures are for tuning, and say nothing of other drivers."
	}
	return "The drivers are simulated: held-out families, which no model was trained or tuned on, over three laps of unseen tracks. " +
		"No person drove, and people may be harder to predict."
}

// Compare scores every predictor on the same windows.
func Compare(ctx context.Context, o Options) (*Report, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	var closed []candidate
	names := slices.Concat(spg.Predictors(), o.Predictors)
	for i, name := range names {
		if slices.Index(names, name) == i {
			closed = append(closed, named(name))
		}
	}
	candidates := slices.Clone(closed)
	if o.OpenLoop {
		for _, c := range closed {
			candidates = append(candidates, candidate{c.Name, c.New, true})
		}
	}
	races, err := o.races(ctx)
	if err != nil {
		return nil, err
	}
	scored, err := playAll(ctx, races, o.Progress, candidates...)
	if err != nil {
		return nil, err
	}
	if len(scored.windows) == 0 {
		return nil, errors.New("the replays hold no 3 s window that a driver drove throughout; give a longer race")
	}
	r := newReport(scored.sample(closed))
	r.Note, r.byTickM = o.note(), scored.byTickM
	r.OpenLoop = scored.sample(candidates).rows(len(closed), len(candidates))
	if o.simulates() && o.Split == dataset.Test {
		r.DefaultTrack, err = o.onDefaultTrack(ctx, closed)
	}
	return r, err
}

func (o *Options) races(ctx context.Context) ([]scoredRace, error) {
	if o.simulates() {
		return o.simulate(ctx, nil, o.Races, o.Progress)
	}
	return load(ctx, o.Listed, o.Replays)
}

func (o *Options) onDefaultTrack(ctx context.Context, candidates []candidate) ([]Row, error) {
	const fewer = 6 // times than the other races
	course, err := trackfile.Load(tracks.DefaultName)
	if err != nil {
		return nil, err
	}
	races, err := o.simulate(ctx, course, (o.Races+fewer-1)/fewer, nil)
	if err != nil {
		return nil, err
	}
	scored, err := playAll(ctx, races, nil, candidates...)
	if err != nil {
		return nil, err
	}
	return scored.sample(candidates).rows(0, len(candidates)), nil
}

// sample returns every window, for the first of the candidates that drove them or for all.
func (t *tally) sample(candidates []candidate) sample {
	s := sample{windows: t.windows}
	for _, c := range candidates {
		s.names = append(s.names, c.Name)
	}
	return s
}

func newReport(all sample) *Report {
	r := &Report{Windows: len(all.windows), Results: all.rows(0, len(all.names)), closed: all, Laps: []Lead{}}
	for c := range all.names {
		r.Splits = append(r.Splits, all.splits(c)...)
		r.Conduct = append(r.Conduct, all.conduct(c))
	}
	judged, families := all.judged(), all.families()
	for c := slices.Index(all.names, spg.DefaultPredictor); c < len(all.names); c++ { // the user's own come after it
		r.Ratios = append(r.Ratios, all.ratios(c)...)
		r.Targets = append(r.Targets, judged.targets(c)...)
		r.Watched = append(r.Watched, family{sample: judged}.byTimeWatched(c)...)
		r.Laps = append(r.Laps, family{sample: judged.habitual()}.byLap(c)...)
		for _, f := range families {
			r.Families = append(r.Families, f.leads(c, Lead{Family: f.name})...)
			conduct := f.conduct(c)
			conduct.Family = f.name
			r.FamilyConduct = append(r.FamilyConduct, conduct)
			r.Watched = append(r.Watched, f.byTimeWatched(c)...)
			r.Laps = append(r.Laps, family{f.name, f.habitual()}.byLap(c)...)
		}
	}
	return r
}

// ratios compares a candidate with those before it. It leaves out one that made no error at some horizon, as hold-input
// does for a car that stands still.
func (s sample) ratios(c int) []Ratio {
	var all []Ratio
	for rival := c - 1; rival >= 0; rival-- {
		var own []Ratio
		for h, ticks := range horizons {
			if over := ratio(s.meanM(c, h), s.meanM(rival, h)); over != nil {
				own = append(own, Ratio{s.names[c], s.names[rival], ticks.Seconds(), *over})
			}
		}
		if len(own) == horizonCount {
			all = append(all, own...)
		}
	}
	return all
}
