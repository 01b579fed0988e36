package lstm

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/lab/dataset"
	"ghostline/lab/internal/run"
	"ghostline/server/spg/thesis"
	"ghostline/tracks"
)

// humanPhases is how many staggered series are taken from a person or a human-like driver. A bot gives one, and so
// counts for less: ghosts stand in for people.
const humanPhases = 3

// stint is an unbroken run of one driver's samples.
type stint struct {
	course  *tracks.Course
	class   *game.Class
	grip    float64
	samples []thesis.Sample
}

// window is a moment of a stint.
type window struct {
	stint   *stint
	present int
}

// sample counts from the present. Before the stint, it repeats the first sample, as a car's history does.
func (w window) sample(i int) thesis.Sample { return w.stint.samples[max(w.present+i, 0)] }

// corpus is one split's stints, each longer than the longest rollout.
type corpus struct {
	stints []stint
	ends   []int // how many samples there are up to the end of each stint
}

func newCorpus(stints []stint) *corpus {
	c, total := &corpus{stints: stints}, 0
	for _, s := range stints {
		total += len(s.samples)
		c.ends = append(c.ends, total)
	}
	return c
}

// draw returns a random window with so many samples after its present.
func (c *corpus) draw(random *rand.Rand, ahead int) window {
	i, _ := slices.BinarySearch(c.ends, 1+random.IntN(c.ends[len(c.ends)-1]))
	return window{&c.stints[i], random.IntN(len(c.stints[i].samples) - ahead)}
}

// fingerprint tells one corpus from another, so that a checkpoint is not resumed on other data.
func (c *corpus) fingerprint() (sum uint64) {
	for _, s := range c.stints {
		sum = 31*sum + math.Float64bits(s.samples[len(s.samples)-1].Pos.X) + uint64(len(s.samples))
	}
	return sum
}

// load reads a split, or an even spread of so many of its races.
func load(ctx context.Context, set *dataset.Set, split dataset.Split, most int, l thesis.Layout, progress io.Writer) (*corpus, error) {
	races := set.Races(split)
	found := make([][]stint, min(len(races), most))
	err := run.EachWithBar(ctx, progress, "reading "+string(split), len(found), func(i int) error {
		race := races[i*len(races)/len(found)]
		recording, err := race.Load()
		if err == nil {
			found[i], err = stintsOf(recording, race, l)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	c := newCorpus(slices.Concat(found...))
	if len(c.stints) == 0 {
		return nil, fmt.Errorf("the dataset's %s split has no driving to learn from; record more races with lab record", split)
	}
	return c, nil
}

func stintsOf(recording *replay.Replay, race dataset.Race, l thesis.Layout) (stints []stint, err error) {
	steps, err := recording.Steps()
	if err != nil {
		return nil, err
	}
	var before game.State
	open := make([][humanPhases][]thesis.Sample, len(race.Drivers))
	finish := func(car int) {
		for phase, samples := range open[car] {
			if len(samples) > horizon(l) {
				stints = append(stints, stint{recording.Race.Course, recording.Race.Class, before.Grip, slices.Clone(samples)})
			}
			open[car][phase] = samples[:0]
		}
	}
	for state := range steps {
		for i := range before.Cars {
			if !race.Holds(i) || !dataset.Usable(state.Tick, &before.Cars[i], &state.Cars[i]) {
				finish(i)
				continue
			}
			for phase := range humanPhases {
				if (race.Drivers[i].Human() || phase == 0) && int(state.Tick)%l.SpacingTicks == phase*l.SpacingTicks/humanPhases {
					open[i][phase] = append(open[i][phase], thesis.Observe(&state.Cars[i], before.Cars[i].Vel))
				}
			}
		}
		before.CopyFrom(state)
	}
	for car := range open {
		finish(car)
	}
	return stints, nil
}
