package netlab

import (
	"context"
	"fmt"
	"io"
	"sync"

	"ghostline/game"
	"ghostline/game/driver"
	"ghostline/lab/internal/run"
	"ghostline/net/linksim"
	"ghostline/server/race"
	"ghostline/server/spg"
	"ghostline/tracks"
)

// maxRaces keeps the samples of one case within a few hundred megabytes.
const maxRaces = 100

// Options says what to race.
type Options struct {
	Course  *tracks.Course
	Car     string // the class; none means the classic one
	Laps    int
	Races   int // for each case
	Players int
	Drivers []string // specs that the races take in turn; none means simulated people of one pace
	Seed    uint64
	// Progress, if set, gets a progress bar.
	Progress io.Writer
}

func (o *Options) base() raceCase {
	return raceCase{Course: o.Course, Car: o.Car, Laps: o.Laps, Seed: o.Seed, Races: o.Races, Drivers: o.Drivers, Players: o.Players, Predictor: spg.DefaultPredictor}
}

// Check reports the first thing that is wrong with the options.
func (o *Options) Check() error {
	switch {
	case o.Races < 1 || o.Races > maxRaces:
		return fmt.Errorf("a case needs 1 to %d races, not %d", maxRaces, o.Races)
	case o.Players < 1 || o.Players > game.MaxCars:
		return fmt.Errorf("a race needs 1 to %d players, not %d", game.MaxCars, o.Players)
	}
	for _, spec := range o.Drivers {
		if err := driver.Check(spec); err != nil {
			return err
		}
	}
	return new(new(o.base()).config()).Check()
}

// Matrix is every link with every predictor, by link.
type Matrix struct {
	Results []Figures `json:"results"`
}

// RunMatrix races over each link, once with each predictor and once more without the rewind. Without links or
// predictors, it takes a standard set.
func RunMatrix(ctx context.Context, o Options, links []linksim.Conditions, predictors []string) (*Matrix, error) {
	if len(predictors) == 0 {
		predictors = append([]string{NoPredictor}, spg.Predictors()...)
	}
	var cases []raceCase
	for _, c := range linkCases(o.base(), links) {
		for _, c.Predictor = range predictors {
			cases = append(cases, c)
		}
		c.Late = race.Discard
		cases = append(cases, c)
	}
	perfect := sync.OnceValues(func() (*tally, error) { return new(cases[0].undisturbed()).run(ctx) })
	m := &Matrix{make([]Figures, len(cases))}
	return m, run.EachWithBar(ctx, o.Progress, "racing", len(cases), func(i int) (err error) {
		m.Results[i], err = cases[i].measure(ctx, perfect)
		return err
	})
}

func linkCases(base raceCase, links []linksim.Conditions) (cases []raceCase) {
	if len(links) == 0 {
		return []raceCase{
			base.over(20, 5, 0), base.over(400, 0, 0), base.over(150, 30, 0.05), base.over(300, 50, 0.15),
			base.over(150, 0, 0).cut(300), base.over(150, 0, 0).cut(600), base.over(150, 0, 0).cut(2000),
		}
	}
	for _, base.Link = range links {
		base.Name = base.Link.String()
		cases = append(cases, base)
	}
	return cases
}
