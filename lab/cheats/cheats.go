// Package cheats tests the game's fairness. Simulated players who misbehave race in a room of the same process, over a
// simulated network, and each race is paired with the same person's honest one. The package opens no socket.
package cheats

import (
	"context"
	"fmt"
	"io"
	"slices"

	"ghostline/game"
	"ghostline/lab/internal/run"
	"ghostline/lab/internal/stats"
	"ghostline/lab/simrace"
	"ghostline/server/fair"
)

const (
	maxRaces = 100_000
	// checkedSeeds is how many races of each kind the thesis's check is run on.
	checkedSeeds = 24
)

// cheat is one way to misbehave.
type cheat struct {
	name    string
	traffic bool
	// guest returns the cheater. If aided, it can also return the same help as a program on the player's machine
	// would give it, with every input sent on time.
	guest func(person newPerson, aid bool) simrace.Guest
	aided bool
}

// catalogue holds the settings that did best for the cheater, on other seeds than the default ones.
func catalogue() []cheat {
	plain := func(guest func(newPerson) simrace.Guest) func(newPerson, bool) simrace.Guest {
		return func(person newPerson, _ bool) simrace.Guest { return guest(person) }
	}
	return []cheat{
		{"teleport", true, plain(teleport), false},
		{"fast-clock", false, plain(fastClock), false},
		{"out-of-range", false, plain(outOfRange), false},
		{"switch-blind", false, switching{when: always, ticks: 30}.guest, true},
		{"switch-bends", false, switching{when: inBend, ticks: 15}.guest, true},
		{"switch-lifting", false, switching{when: lifting, ticks: 22}.guest, true},
		{"switch-braking", false, switching{when: braking, ticks: 22}.guest, true},
		{"switch-thrifty", false, switching{when: braking, ticks: 60, thrifty: true}.guest, true},
		{"switch-traffic", true, switching{when: closing, ticks: 10}.guest, false},
		{"switch-through", true, switching{when: always, ticks: 5, through: true}.guest, false},
		{"hindsight", false, withHindsight(false, onAll), true},
		{"hindsight-revised", false, withHindsight(true, onAll), true},
		{"hindsight-traffic", true, withHindsight(true, onAll), true},
		{"hindsight-thrifty", false, withHindsight(true, onLifts), true},
		{"hindsight-mixed", true, withHindsight(true, onRivals), true},
	}
}

// cheatNames returns every cheat's name.
func cheatNames() (names []string) {
	for _, c := range catalogue() {
		names = append(names, c.name)
	}
	return names
}

// Options says what to run.
type Options struct {
	Cheats   []string // none means all
	Seeds    int      // pairs of races for each cheat; 0 runs no cheat
	Honest   int      // races on bad links
	Laps     int
	Seed     uint64 // the first
	Progress io.Writer
}

// Check reports the first thing that is wrong with the options.
func (o Options) Check() error {
	for _, name := range o.Cheats {
		if !slices.Contains(cheatNames(), name) {
			return fmt.Errorf("unknown cheat %q; use one of %v", name, cheatNames())
		}
	}
	switch {
	case o.Seeds < 0 || o.Seeds == 1 || o.Seeds > maxRaces:
		return fmt.Errorf("an interval needs 2 to %d seeds, not %d; 0 runs no cheat", maxRaces, o.Seeds)
	case o.Honest < 0 || o.Honest > maxRaces:
		return fmt.Errorf("run 0 to %d honest races, not %d", maxRaces, o.Honest)
	case o.Laps < 1 || o.Laps > game.MaxLaps:
		return fmt.Errorf("a race has 1 to %d laps, not %d", game.MaxLaps, o.Laps)
	}
	return nil
}

// Gain is a mean saving in percent of the honest race time, and half the width of its 95% interval.
type Gain struct {
	Percent float64 `json:"percent"`
	Margin  float64 `json:"margin"`
}

// Row is how one cheat did.
type Row struct {
	Cheat   string `json:"cheat"`
	Traffic bool   `json:"traffic"`
	Races   int    `json:"races"`
	Gain    Gain   `json:"gain"`
	// Aid is what the same help gains with every input on time, and Network what the cheat gains beyond that.
	Aid     *Gain `json:"aid,omitempty"`
	Network *Gain `json:"network,omitempty"`
	// Unfinished counts the cheater's races that ended first. Their time is the race's length, which flatters the cheat.
	Unfinished int     `json:"unfinished"`
	GhostS     float64 `json:"ghost_s"`
	Flags
}

// Flags counts the races that were flagged, in all and by each check.
type Flags struct {
	Flagged int               `json:"flagged"`
	Checks  map[fair.Kind]int `json:"checks"`
}

func countFlags(races [][]fair.Kind) Flags {
	f := Flags{Checks: map[fair.Kind]int{}}
	for _, kinds := range races {
		f.Flagged += min(len(kinds), 1)
		for _, kind := range kinds {
			f.Checks[kind]++
		}
	}
	return f
}

// Honest is how honest players on bad links fared.
type Honest struct {
	Races   int     `json:"races"`
	Players int     `json:"players"` // on the network, in each race
	GhostS  float64 `json:"ghost_s"` // for each of them
	Flags
}

// Results is all that a run has measured.
type Results struct {
	Cheats     []Row     `json:"cheats"`
	Honest     Honest    `json:"honest"`
	Thresholds []float64 `json:"thresholds"`
	Alarms     []Alarms  `json:"alarms"`
}

// Run races the cheats, and then the honest players.
func Run(ctx context.Context, o Options) (Results, error) {
	results := Results{Thresholds: thresholds()}
	if err := o.Check(); err != nil {
		return results, err
	}
	v, err := newRaceSetup(o.Laps)
	if err != nil {
		return results, err
	}
	e := experiment{Options: o, setup: v, results: &results, baselines: map[bool]series{}}
	for _, c := range catalogue() {
		if o.Seeds > 0 && (len(o.Cheats) == 0 || slices.Contains(o.Cheats, c.name)) {
			if err := e.try(ctx, c); err != nil {
				return results, err
			}
		}
	}
	if err := e.tamperAll(ctx); err != nil {
		return results, err
	}
	err = e.raceHonestly(ctx)
	return results, err
}

// each runs a job for so many seeds, on all cores.
func (o Options) each(ctx context.Context, name string, count int, job func(i int, seed uint64) error) error {
	return run.EachWithBar(ctx, o.Progress, name, count, func(i int) error {
		return job(i, o.Seed+uint64(i))
	})
}

// gain returns how much sooner the races of after ended than those of before, as a share of the honest ones.
func gain(honest, before, after []float64) Gain {
	saved := make([]float64, len(honest))
	for i := range saved {
		saved[i] = 100 * (before[i] - after[i]) / honest[i]
	}
	mean, margin := stats.MeanMargin(saved, 0.95)
	return Gain{mean, margin}
}
