package cheats

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"ghostline/lab/simrace"
	"ghostline/server/fair"
)

// experiment is a run in progress.
type experiment struct {
	Options
	setup     raceSetup
	results   *Results
	baselines map[bool]series // the honest races, by whether there is traffic
}

// series is one guest's races, by seed.
type series struct {
	timeS, ghostS, finished []float64
	flags                   [][]fair.Kind
}

// race runs a guest on every seed, and if checked, adds the thesis's check on it to the results.
func (e *experiment) race(ctx context.Context, name string, traffic, checked bool, guest func(newPerson) simrace.Guest) (series, error) {
	n := e.Seeds
	s := series{make([]float64, n), make([]float64, n), make([]float64, n), make([][]fair.Kind, n)}
	errors := make([][]float64, min(n, checkedSeeds))
	err := e.each(ctx, name, n, func(i int, seed uint64) error {
		o, err := e.setup.race(ctx, seed, guest(sloppy(seed)), traffic)
		if err != nil {
			return err
		}
		s.timeS[i], s.ghostS[i] = o.RaceTimeS, o.GhostS
		if o.Finished {
			s.finished[i] = 1
		}
		for _, flag := range o.report.Flags {
			if flag.Car == o.Car {
				s.flags[i] = append(s.flags[i], flag.Kind)
			}
		}
		if checked && i < len(errors) {
			errors[i], err = checkReplay(o.report.Replay, o.Car)
		}
		return err
	})
	if checked {
		e.results.Alarms = append(e.results.Alarms, countAlarms(name, errors))
	}
	return s, err
}

func (e *experiment) baseline(ctx context.Context, traffic bool) (s series, err error) {
	s, known := e.baselines[traffic]
	if !known {
		name := "honest, alone"
		if traffic {
			name = "honest, in traffic"
		}
		s, err = e.race(ctx, name, traffic, true, honest)
		e.baselines[traffic] = s
	}
	return s, err
}

func (e *experiment) try(ctx context.Context, c cheat) error {
	fairly, err := e.baseline(ctx, c.traffic)
	if err != nil {
		return err
	}
	cheating, err := e.race(ctx, c.name, c.traffic, true, func(p newPerson) simrace.Guest { return c.guest(p, false) })
	if err != nil {
		return err
	}
	row := Row{
		Cheat: c.name, Traffic: c.traffic, Races: e.Seeds, Gain: gain(fairly.timeS, fairly.timeS, cheating.timeS),
		Unfinished: e.Seeds - int(floats.Sum(cheating.finished)), GhostS: stat.Mean(cheating.ghostS, nil), Flags: countFlags(cheating.flags),
	}
	if c.aided {
		aided, err := e.race(ctx, c.name+" as an aid", c.traffic, false, func(p newPerson) simrace.Guest { return c.guest(p, true) })
		if err != nil {
			return err
		}
		row.Aid, row.Network = new(gain(fairly.timeS, fairly.timeS, aided.timeS)), new(gain(fairly.timeS, aided.timeS, cheating.timeS))
	}
	e.results.Cheats = append(e.results.Cheats, row)
	return nil
}

func (e *experiment) tamperAll(ctx context.Context) error {
	if e.Seeds == 0 {
		return nil
	}
	for _, t := range tamperings() {
		errors := make([][]float64, min(e.Seeds, checkedSeeds))
		err := e.each(ctx, t.name, len(errors), func(i int, seed uint64) (err error) {
			errors[i], err = e.setup.tamper(ctx, seed, t)
			return err
		})
		if err != nil {
			return err
		}
		e.results.Alarms = append(e.results.Alarms, countAlarms("injected: "+t.name, errors))
	}
	return nil
}

func (e *experiment) raceHonestly(ctx context.Context) error {
	flags, ghostS := make([][]fair.Kind, e.Honest), make([]float64, e.Honest)
	err := e.each(ctx, "honest, on bad links", e.Honest, func(i int, seed uint64) error {
		report, err := e.setup.honestRace(ctx, seed)
		for _, flag := range report.Flags {
			flags[i] = append(flags[i], flag.Kind)
		}
		for _, car := range report.Result.Cars {
			ghostS[i] += car.GhostS / honestPlayers
		}
		return err
	})
	e.results.Honest = Honest{e.Honest, honestPlayers, floats.Sum(ghostS) / float64(max(e.Honest, 1)), countFlags(flags)}
	return err
}
