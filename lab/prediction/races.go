// Package prediction measures predictors: each drives the same windows of recorded races, as a ghost does in a
// game, and is compared with what the driver did. The package knows nothing of how a predictor works or was trained.
package prediction

import (
	"cmp"
	"context"
	"io"
	"slices"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/lab/dataset"
	"ghostline/lab/internal/run"
	"ghostline/tracks"
)

const (
	// Windows begin this far apart, from a random first one, so every moment of a race is as likely to begin one.
	// Simulated races are plentiful, and give fewer each.
	simulatedStride, givenStride = 6 * game.TicksPerSecond, 4 * game.TicksPerSecond

	simulatedLaps = 3
	// One simulated race in so many has 2 to 8 cars, which is as many drivers as race alone.
	trafficEvery = 6
)

// scoredRace is a race whose windows are scored. Only the cars that it holds have any.
type scoredRace struct {
	dataset.Race
	replay *replay.Replay
	stride game.Tick
}

// simulate returns races of a split's families, which take turns. Without a course, each has a track of its own.
func (o *Options) simulate(ctx context.Context, course *tracks.Course, count int, progress io.Writer) ([]scoredRace, error) {
	class, err := game.ClassNamed(o.Car)
	if err != nil {
		return nil, err
	}
	races, families := make([]scoredRace, count), dataset.Families(o.Split)
	return races, run.EachWithBar(ctx, progress, "racing", count, func(i int) (err error) {
		scene := dataset.Scene{Split: o.Split, Seed: uint64(i), Cars: 1, Laps: simulatedLaps, Course: course}
		scene.SetClass(class, i*37%100) // spread over the races, and in step with no family
		if fields := [...]int{5, 8, 2, 7, 3, 6, 4}; i%trafficEvery == 0 {
			scene.Cars = fields[i/trafficEvery%len(fields)]
		} else {
			alone := i - i/trafficEvery
			scene.Drivers = []string{dataset.HumanLike + ":" + families[alone%len(families)].Name}
		}
		races[i].stride = simulatedStride
		races[i].replay, races[i].Race, err = scene.Run(ctx)
		return err
	})
}

// load returns a dataset's races and a user's replays. A race counts once, and their order changes nothing.
func load(ctx context.Context, listed []dataset.Race, paths []string) ([]scoredRace, error) {
	type hashed struct {
		scoredRace
		hash string
	}
	loaded := make([]hashed, len(listed)+len(paths))
	if err := run.Each(ctx, len(loaded), func(i int) (err error) {
		r := &loaded[i]
		if i < len(listed) {
			r.Race = listed[i]
			r.replay, err = r.Load()
		} else {
			r.replay, r.Race, err = dataset.LoadGiven(paths[i-len(listed)])
		}
		if err == nil {
			r.stride, r.hash = givenStride, r.replay.Result().StateHash
		}
		return err
	}); err != nil {
		return nil, err
	}
	slices.SortStableFunc(loaded, func(a, b hashed) int { return cmp.Compare(a.hash, b.hash) })
	var races []scoredRace
	for _, r := range slices.CompactFunc(loaded, func(a, b hashed) bool { return a.hash == b.hash }) {
		races = append(races, r.scoredRace)
	}
	return races, nil
}
