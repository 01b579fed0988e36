package run

import (
	"context"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Each calls job for 0..count-1 on all cores, and stops at the first error.
func Each(ctx context.Context, count int, job func(i int) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < count && running.Err() == nil; i++ {
		group.Go(func() error { return job(i) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
