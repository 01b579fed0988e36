package server

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"ghostline/internal/timeout"
)

// finishWait is how long a server that has stopped waits for its last tasks.
const finishWait = 10 * time.Second

// task is something slow. It runs away from the tick, and returns what is then to be done on the tick, or nil.
type task struct {
	run func(ctx context.Context) (then func())
	// failed, if set, is called on the tick if run panics.
	failed func(error)
}

func (t task) do(ctx context.Context, log *slog.Logger) (then func()) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Error("fault away from the tick", "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
			if t.failed != nil {
				then = func() { t.failed(fmt.Errorf("a fault: %v", cause)) }
			}
		}
	}()
	return t.run(ctx)
}

// pool is a bounded queue of tasks, and how many of them may run at once.
type pool struct {
	queue   chan task
	workers int
}

// offer queues a task, and reports whether there was room.
func (p pool) offer(t task) bool {
	select {
	case p.queue <- t:
		return true
	default:
		return false
	}
}

// workers has a pool for each kind, so that a slow disk holds up no join, and a slow fleet no result.
type workers struct {
	keeping, reporting, queries, downloads, placing, making, freeing pool

	done chan func()
}

func newWorkers(config *Config) workers {
	of := func(places, workers int) pool { return pool{make(chan task, places), workers} }
	return workers{
		keeping: of(config.MaxRooms, 1), reporting: of(max(256, config.MaxRooms), 1), queries: of(1024, 2), downloads: of(8, 1),
		placing: of(1024, 16), making: of(config.MaxRooms, 1), freeing: of(config.MaxRooms, 1), done: make(chan func(), 256),
	}
}

func (w *workers) pools() []pool {
	return []pool{w.keeping, w.reporting, w.queries, w.downloads, w.placing, w.making, w.freeing}
}

// collect finishes the tasks that have come back.
func (w *workers) collect() {
	for range len(w.done) {
		(<-w.done)()
	}
}

// work runs the tasks. Its result is called after the last tick, and waits for those that are left.
func (w *workers) work(log *slog.Logger) (finish func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, p := range w.pools() {
		for range p.workers {
			running.Go(func() {
				for job := range p.queue {
					if then := job.do(ctx, log); then != nil {
						select {
						case w.done <- then:
						case <-ctx.Done():
						}
					}
				}
			})
		}
	}
	return func() {
		cancel()
		for _, p := range w.pools() {
			close(p.queue)
		}
		if !timeout.Run(finishWait, running.Wait) {
			log.Error("stopping without the work that is stuck, such as a result for the disk or for standard output")
		}
	}
}
