package dataset

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"ghostline/game/replay"
	"ghostline/internal/safefile"
	"ghostline/lab/internal/run"
	"ghostline/tracks"
)

const (
	batchRaces   = 8
	batchesAhead = 64 // that wait elsewhere at once
)

// Simulate returns the files of a few of the races that Record would simulate, by their numbers. It uses only the
// options' seed, drivers and classes.
func (o *Options) Simulate(ctx context.Context, races []int) ([][]byte, error) {
	if len(races) > batchRaces {
		return nil, fmt.Errorf("cannot simulate %d races at once; ask for up to %d", len(races), batchRaces)
	}
	builtins, err := tracks.CompileAll(tracks.Builtins())
	if err != nil {
		return nil, err
	}
	var files [][]byte
	for _, race := range races {
		if race < 0 || race >= maxRaces {
			return nil, fmt.Errorf("a dataset has no race %d", race)
		}
		scene := o.scene(race, builtins)
		recording, _, err := scene.Run(ctx)
		if err != nil {
			return nil, err
		}
		files = append(files, recording.Encode())
	}
	return files, nil
}

// delegate has the races that the folder lacks simulated elsewhere.
func (o *Options) delegate(ctx context.Context, races []Race, bar *run.Bar) error {
	var missing []int
	for i, race := range races {
		if o.lacks(race) {
			missing = append(missing, i)
		}
	}
	bar.Add(len(races) - len(missing))
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(batchesAhead)
	for batch := range slices.Chunk(missing, batchRaces) {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			files, err := o.Elsewhere(running, batch)
			if err == nil && len(files) != len(batch) {
				err = fmt.Errorf("%d races came back, of %d", len(files), len(batch))
			}
			for i := 0; i < len(files) && err == nil; i++ {
				if _, err = replay.Decode(files[i]); err == nil { // a file that is there is never made again
					err = safefile.Write(filepath.Join(o.Dir, races[batch[i]].File), files[i])
					bar.Add(1)
				}
			}
			return err
		})
	}
	return cmp.Or(group.Wait(), ctx.Err())
}
