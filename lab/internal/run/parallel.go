package run

import (
	"context"
	"io"
	"runtime"
	"sync"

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

// EachWithBar is Each, with a progress bar of that name that counts the jobs.
func EachWithBar(ctx context.Context, progress io.Writer, name string, count int, job func(i int) error) error {
	bar := NewBar(progress, name, count)
	return Each(ctx, count, func(i int) error {
		defer bar.Add(1)
		return job(i)
	})
}

// Together calls job for 0..count-1 at once, and waits for them all. It is for a few jobs that cannot fail.
func Together(count int, job func(i int)) {
	var group sync.WaitGroup
	for i := 1; i < count; i++ {
		group.Go(func() { job(i) })
	}
	job(0)
	group.Wait()
}
