package netlab

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"ghostline/lab/internal/run"
)

// Scorecard is each figure that has a target, and the cases that they come from.
type Scorecard struct {
	Sockets bool      `json:"sockets"`
	Checks  []Check   `json:"checks"`
	Results []Figures `json:"results"`
}

// Check is a figure beside its target.
type Check struct {
	Case    string  `json:"case"`
	Measure string  `json:"measure"`
	Value   float64 `json:"value"`
	Target  string  `json:"target"`
	Met     bool    `json:"met"`
	// Release is the same figure under the first release's rules for late inputs, if those were raced.
	Release *float64 `json:"release,omitempty"`
}

func atMost(measure string, value, limit float64) Check {
	return Check{Measure: measure, Value: value, Target: fmt.Sprintf("at most %g", limit), Met: value <= limit}
}

func under(measure string, value, limit float64) Check {
	return Check{Measure: measure, Value: value, Target: fmt.Sprintf("under %g", limit), Met: value < limit}
}

func atLeast(measure string, value, limit float64) Check {
	return Check{Measure: measure, Value: value, Target: fmt.Sprintf("at least %g", limit), Met: value >= limit}
}

// target is a case, and how its figures are judged.
type target struct {
	group string
	raceCase
	timed bool // it is compared with the same races on a perfect link
	judge func(*Figures) []Check
}

// Groups returns the names by which targets can be chosen.
func Groups() []string { return []string{"lone", "party", "drift", "spike", "blackout", "soak"} }

func targets(field raceCase, soak time.Duration) []target {
	named := func(prefix string, c raceCase) raceCase {
		c.Name = prefix + c.Name
		return c
	}
	alone := field
	alone.Players = 1
	exact := func(f *Figures) []Check { return []Check{atMost("corrected ticks", float64(f.Corrected), 0)} }
	cuts := func(f *Figures) Check { return atLeast("blackouts", float64(f.Blackouts.Count), 1) }

	drifting, free, frozen, soaked := field.over(150, 30, 0.05), field.over(150, 0, 0).cut(300), field.over(150, 0, 0).cut(2000), field.over(2000, 0, 0.25)
	drifting.Drift, free.FreeAir, frozen.Predictor, soaked.For, soaked.Races = 0.01, true, "freeze", soak, 1
	return []target{ // the longest first, so that it starts first
		{"soak", soaked, false, func(f *Figures) []Check {
			return []Check{atLeast("races ended with one result for all", float64(f.Agreed), float64(f.Races))}
		}},
		{"lone", named("alone, ", alone.over(0, 0, 0)), false, exact},
		{"lone", named("alone, ", alone.over(150, 0, 0)), false, exact},
		{"lone", named("alone, ", alone.over(400, 0, 0)), false, exact},
		{"party", field.over(150, 30, 0.05), false, judgeParty},
		{"drift", named("clocks ±1%, ", drifting), false, judgeParty},
		{"spike", named("alone, ", alone.over(150, 0, 0).cut(300)), true, func(f *Figures) []Check {
			lost := Check{Measure: "time lost (s)", Target: "a finish"}
			if f.TimeLostS != nil {
				lost = atMost(lost.Measure, *f.TimeLostS, 0)
			}
			return append(exact(f), lost, cuts(f))
		}},
		{"spike", named("in free air, ", free), false, func(f *Figures) []Check {
			return []Check{atMost("corrected ticks", float64(f.Blackouts.Corrected), 0), cuts(f)}
		}},
		{"blackout", field.over(150, 0, 0).cut(2000), false, func(f *Figures) []Check {
			return []Check{
				atMost("jumps that others see", float64(f.Blackouts.Jumps), 0), atMost(controlBack, f.Blackouts.ControlS, 0.5),
				atMost("control back where the late inputs stood, worst (s)", f.Blackouts.ControlIfFilledS, 0.5),
				atMost("control back, less 1 s for each 4 m to make up, worst (s)", f.Blackouts.ControlLessClosingS, 1), cuts(f),
			}
		}},
		{"blackout", named("freeze, ", frozen), false, func(f *Figures) []Check {
			return []Check{atLeast("jumps without smoothing", float64(f.Blackouts.RawJumps), 1)}
		}},
	}
}

const controlBack = "control back, worst (s)"

func judgeParty(f *Figures) []Check {
	return []Check{
		atLeast("inputs used (%)", 100*f.InputsUsed, 99.9), atMost("buffer (ms)", f.BufferMS, 100),
		atMost("own correction, p99 (m)", f.CorrectionM.P99, 0.05), atMost("near rivals, p95 (m)", f.NearM.P95, 0.3),
	}
}

// TargetOptions says which targets to check, and how.
type TargetOptions struct {
	Options
	Groups  []string      // all, if empty
	Sockets bool          // in real time over loopback
	Soak    time.Duration // 0 is an hour of virtual time, or five minutes on sockets
}

// RunTargets races the cases that have targets.
func RunTargets(ctx context.Context, o TargetOptions) (*Scorecard, error) {
	base, soak := o.base(), time.Hour
	base.Sockets = o.Sockets
	if o.Sockets {
		soak = 5 * time.Minute
	}
	chosen := slices.DeleteFunc(targets(base, cmp.Or(o.Soak, soak)), func(t target) bool {
		return len(o.Groups) > 0 && !slices.Contains(o.Groups, t.group) || o.Sockets && t.Drift != 0 // one machine has one clock
	})
	card := &Scorecard{Sockets: o.Sockets, Results: make([]Figures, len(chosen))}
	err := eachCase(ctx, o.Progress, o.Sockets, len(chosen), func(i int) (err error) {
		var perfect func() (*tally, error)
		if chosen[i].timed {
			perfect = func() (*tally, error) { return new(chosen[i].undisturbed()).run(ctx) }
		}
		card.Results[i], err = chosen[i].measure(ctx, perfect)
		return err
	})
	if err != nil {
		return nil, err
	}
	for i, t := range chosen {
		for _, check := range t.judge(&card.Results[i]) {
			check.Case = t.Name
			card.Checks = append(card.Checks, check)
		}
	}
	return card, nil
}

// eachCase runs so many cases: one on each core, or several if they are on sockets, where they mostly wait.
func eachCase(ctx context.Context, progress io.Writer, sockets bool, count int, job func(i int) error) error {
	if !sockets {
		return run.EachWithBar(ctx, progress, "racing", count, job)
	}
	const casesPerCore = 5
	bar := run.NewBar(progress, "racing", count)
	var group errgroup.Group
	group.SetLimit(casesPerCore * runtime.GOMAXPROCS(0))
	for i := range count {
		group.Go(func() error {
			defer bar.Add(1)
			return job(i)
		})
	}
	return group.Wait()
}
