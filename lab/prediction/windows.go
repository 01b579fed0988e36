// Package prediction measures predictors: each drives the same windows of recorded races, as a ghost does in a
// game, and is compared with what the driver did. The package knows nothing of how a predictor works or was trained.
package prediction

import (
	"context"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"slices"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/lab/dataset"
	"ghostline/lab/internal/run"
	"ghostline/tracks"
)

const (
	horizonCount = 3
	windowTicks  = 3 * game.TicksPerSecond
	// Windows begin this far apart, from a random first one, so every moment of a race is as likely to begin one.
	// Simulated races are plentiful, and give fewer each.
	simulatedStride, givenStride = 9 * game.TicksPerSecond, 4 * game.TicksPerSecond

	// Races come in groups: six alone, and one of 2 to 8 cars, which is about as many drivers again.
	groupRaces                = 7
	testGroups, defaultGroups = 21, 7
)

// horizons are how many of a window's first ticks are scored: 0.3, 0.6 and 3 s.
func horizons() [horizonCount]int { return [...]int{15, 30, windowTicks} }

// windowSet is a fixed choice of stretches of races, each 3 s long and driven throughout by a car's own driver.
type windowSet struct{ races []scoredRace }

type scoredRace struct {
	replay  *replay.Replay
	drivers []string // by car, the kind of driver as the splits name it
	slots   []slot
}

// slot is the windows that begin together, which a predictor gets as one batch.
type slot struct {
	start game.Tick
	cars  []int
}

func simulate(ctx context.Context, split dataset.Split, course *tracks.Course, groups int) (*windowSet, error) {
	w := &windowSet{make([]scoredRace, groups*groupRaces)}
	return w, run.Each(ctx, len(w.races), func(i int) error {
		scene := dataset.Scene{Split: split, Seed: uint64(i), Cars: 1, Laps: 2, Course: course}
		if i%groupRaces == 0 {
			scene.Cars = [...]int{5, 8, 2, 7, 3, 6, 4}[i/groupRaces%7]
		}
		recorded, drivers, err := scene.Run(ctx)
		if err != nil {
			return err
		}
		r := &w.races[i]
		for _, d := range drivers {
			r.drivers = append(r.drivers, map[bool]string{true: onKeys, false: onPad}[d.Keys])
		}
		return r.cut(ctx, recorded, i, simulatedStride, nil)
	})
}

// fromReplays returns the windows of a user's replays.
func fromReplays(ctx context.Context, paths []string, progress io.Writer) (*windowSet, error) {
	replays := make([]*replay.Replay, len(paths))
	if err := run.Each(ctx, len(paths), func(i int) (err error) {
		replays[i], err = dataset.LoadGiven(paths[i])
		return err
	}); err != nil {
		return nil, err
	}
	// A race counts once, and the order of the files changes nothing.
	distinct := map[string]*replay.Replay{}
	for _, r := range replays {
		distinct[r.Result().StateHash] = r
	}
	hashes := slices.Sorted(maps.Keys(distinct))
	ticks := 0
	for _, r := range distinct {
		ticks += int(r.LastTick - r.FirstTick)
	}
	bar := run.NewBar(progress, "finding windows", ticks)
	w := &windowSet{make([]scoredRace, len(hashes))}
	err := run.Each(ctx, len(hashes), func(i int) error {
		recorded, r := distinct[hashes[i]], &w.races[i]
		for _, e := range recorded.Entrants {
			r.drivers = append(r.drivers, map[bool]string{true: byBots, false: byPeople}[e.Bot])
		}
		return r.cut(ctx, recorded, i, givenStride, bar)
	})
	if err == nil && w.count() == 0 {
		err = errors.New("the replays hold no 3 s window that a driver drove throughout; give a longer race")
	}
	return w, err
}

// count returns how many windows there are.
func (w *windowSet) count() int {
	count := 0
	for _, r := range w.races {
		for _, s := range r.slots {
			count += len(s.cars)
		}
	}
	return count
}

// cut chooses a race's windows. Nothing but who was driving decides it: crashes and spins stay in.
func (r *scoredRace) cut(ctx context.Context, recorded *replay.Replay, number, strideTicks int, bar *run.Bar) error {
	steps, err := recorded.Steps()
	if err != nil {
		return err
	}
	r.replay = recorded
	const stream = 0x51075
	start := max(game.StartTick, recorded.FirstTick) + game.Tick(rand.New(rand.NewPCG(uint64(number), stream)).IntN(strideTicks))
	var before game.State
	var cars []int
	for s := range steps {
		bar.Add(1)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case s.Tick < start:
			continue
		case s.Tick == start:
			cars = recorded.Race.Rank(s, nil)
		default:
			cars = slices.DeleteFunc(cars, func(i int) bool { return !dataset.Usable(s.Tick, &before.Cars[i], &s.Cars[i]) })
		}
		before.CopyFrom(s)
		if s.Tick == start+windowTicks {
			if len(cars) > 0 {
				r.slots = append(r.slots, slot{start, cars})
			}
			start += game.Tick(strideTicks)
		}
	}
	return nil
}
