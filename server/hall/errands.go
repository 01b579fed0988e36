package hall

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"ghostline/internal/timeout"
)

// finishWait is how long a hall that has stopped waits for its last errands.
const finishWait = 10 * time.Second

// errand is something slow. It runs away from the tick, and returns what is then to be done on the tick, or nil.
type errand struct {
	run func(ctx context.Context) (then func())
	// failed, if set, is called on the tick if run panics.
	failed func(error)
}

func (e errand) do(ctx context.Context, log *slog.Logger) (then func()) {
	defer func() {
		if cause := recover(); cause != nil {
			log.Error("fault away from the tick", "cause", fmt.Sprint(cause), "stack", string(debug.Stack()))
			if e.failed != nil {
				then = func() { e.failed(fmt.Errorf("a fault: %v", cause)) }
			}
		}
	}()
	return e.run(ctx)
}

// lane is a bounded queue of errands, and how many of them may run at once.
type lane struct {
	queue   chan errand
	workers int
}

// offer queues an errand, and reports whether there was room.
func (l lane) offer(e errand) bool {
	select {
	case l.queue <- e:
		return true
	default:
		return false
	}
}

// errands has a lane for each kind, so that a slow disk holds up no join, and a slow fleet no result.
type errands struct {
	keeping, reporting, queries, downloads, placing, making, freeing lane

	done chan func()
}

func newErrands(config *Config) errands {
	of := func(places, workers int) lane { return lane{make(chan errand, places), workers} }
	return errands{
		keeping: of(config.MaxRooms, 1), reporting: of(max(256, config.MaxRooms), 1), queries: of(1024, 2), downloads: of(8, 1),
		placing: of(1024, 16), making: of(config.MaxRooms, 1), freeing: of(config.MaxRooms, 1), done: make(chan func(), 256),
	}
}

func (e *errands) lanes() []lane {
	return []lane{e.keeping, e.reporting, e.queries, e.downloads, e.placing, e.making, e.freeing}
}

// collect finishes the errands that have come back.
func (e *errands) collect() {
	for range len(e.done) {
		(<-e.done)()
	}
}

// work runs the errands. Its result is called after the last tick, and waits for those that are left.
func (e *errands) work(log *slog.Logger) (finish func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var workers sync.WaitGroup
	for _, l := range e.lanes() {
		for range l.workers {
			workers.Go(func() {
				for job := range l.queue {
					if then := job.do(ctx, log); then != nil {
						select {
						case e.done <- then:
						case <-ctx.Done():
						}
					}
				}
			})
		}
	}
	return func() {
		cancel()
		for _, l := range e.lanes() {
			close(l.queue)
		}
		if !timeout.Run(finishWait, workers.Wait) {
			log.Error("stopping without the work that is stuck, such as a result for the disk or for standard output")
		}
	}
}
