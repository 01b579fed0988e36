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
	"ghostline/net/linksim"
	"ghostline/server/fair"
	"ghostline/server/race"
)

const (
	maxRaces = 100_000
	// checkedSeeds is how many races of each kind the thesis's check is run on.
	checkedSeeds = 24
)

// newGuest makes a player of a person.
type newGuest func(newPerson) simrace.Guest

// cheat is one way to misbehave.
type cheat struct {
	name  string
	field field
	guest newGuest
	aid   *aid // nil if there is none
}

// aid is the same help as a cheat gives, from a program on the player's machine, with every input sent on time.
type aid struct {
	name  string
	guest newGuest
}

// catalogue holds the settings that did best for the cheater, on other seeds than the default ones.
func catalogue() []cheat {
	switched := func(name string, f field, s switching) cheat {
		onTime := s
		onTime.aid = true
		return cheat{name, f, s.guest, &aid{name, onTime.guest}}
	}
	choosing := &aid{"choosing", withHindsight(false, onAll, true)}
	revising := &aid{"revising", withHindsight(true, onAll, true)}
	planning := &aid{"planning", holding{}.guest}
	const second = game.TicksPerSecond
	thrifty := switching{when: afterALap(braking), ticks: 24, thrifty: true, spree: 3 * second}
	blocked, crowded := rivalWithin(0, 15), rivalWithin(6, 8)
	return []cheat{
		{"teleport", inTraffic, teleport, nil},
		{"fast-clock", alone, fastClock, nil},
		{"out-of-range", alone, outOfRange, nil},
		switched("switch-blind", alone, switching{when: always, ticks: 30}),
		switched("switch-bends", alone, switching{when: inBend, ticks: 15}),
		switched("switch-lifting", alone, switching{when: lifting, ticks: 22}),
		switched("switch-braking", alone, switching{when: braking, ticks: 22}),
		switched("switch-thrifty", alone, switching{when: braking, ticks: 60, thrifty: true}),
		{"switch-traffic", inTraffic, switching{when: rivalWithin(0, 10), ticks: 10}.guest, nil},
		{"switch-through", inTraffic, switching{when: always, ticks: 5, through: true}.guest, nil},
		{"hindsight", alone, withHindsight(false, onAll, false), choosing},
		{"hindsight-revised", alone, withHindsight(true, onAll, false), revising},
		{"hindsight-traffic", inTraffic, withHindsight(true, onAll, false), revising},
		{"hindsight-thrifty", alone, withHindsight(true, onLifts, false), &aid{"revising lifts", withHindsight(true, onLifts, true)}},
		{"hindsight-mixed", inTraffic, withHindsight(true, onRivals, false), revising},
		{"late-path", overtaking, holding{when: blocked, ticks: 2 * second}.guest, planning},
		{"late-stall", overtaking, holding{when: blocked, ticks: 4 * second, silent: true}.guest, planning},
		{"late-through", overtaking, holding{when: blocked, ticks: 3 * second, silent: true, through: true}.guest, planning},
		{"late-dodge", amongEquals, holding{when: crowded, ticks: second}.guest, planning},
		{"late-block", blockedIn, holding{when: blocked, ticks: 2 * second}.guest, planning},
		{"late-once", blockedIn, holding{when: rivalWithin(0, 12), ticks: 60, once: true}.guest, planning},
		{"late-finish", blockedIn, holding{when: nearTheLine, ticks: 9 * second, silent: true}.guest, planning},
		{"late-finish-through", blockedIn, holding{when: nearTheLine, ticks: 9 * second, silent: true, through: true}.guest, planning},
		switched("teach-bends", taught, switching{when: afterALap(inBend), ticks: 30}),
		switched("teach-long", taught, switching{when: afterALap(braking), ticks: 24, thrifty: true, spree: 9 * second}),
		switched("teach-thrifty", taught, thrifty),
		switched("teach-nothing", untaught, thrifty),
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
	Cheats   []string         // none means all
	Seeds    int              // pairs of races for each cheat; 0 runs no cheat
	Honest   int              // races on bad links
	Traces   []*linksim.Trace // if there are any, one player of each honest race is on one
	Release  bool             // races under the first release's rules for late inputs
	Car      string           // the class; none means the classic one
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
	_, err := game.ClassNamed(o.Car)
	return err
}

// Gain is a mean saving in percent of the honest race time, and half the width of its 95% interval.
type Gain struct {
	Percent float64 `json:"percent"`
	Margin  float64 `json:"margin"`
}

// Row is how one cheat did.
type Row struct {
	Cheat   string `json:"cheat"`
	Field   string `json:"field"`
	Traffic bool   `json:"traffic"`
	Races   int    `json:"races"`
	Gain    Gain   `json:"gain"`
	// Aid is what the same help gains with every input on time, and Network what the cheat gains beyond that.
	Aid     *Gain `json:"aid,omitempty"`
	Network *Gain `json:"network,omitempty"`
	// Places is the mean gain in position at the finish, over the aid if there is one.
	Places float64 `json:"places"`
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
	v.class = game.Options{Car: o.Car}.CarClass()
	if o.Release {
		v.late = race.Rewind
	}
	e := experiment{Options: o, setup: v, results: &results, references: map[string]series{}}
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
