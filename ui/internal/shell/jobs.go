package shell

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"
)

// QuietFor is how long a wait may take before it is worth a word, which would otherwise only flash.
const QuietFor = 250 * time.Millisecond

// Kind says what waits for a job.
type Kind uint8

// The kinds of job.
const (
	// Concurrent jobs hold nothing up. They must end soon after their context does.
	Concurrent Kind = iota
	// Queued jobs run one at a time and in order, so that a port is free again before the next game wants it, and a
	// file is written before it is read. The window waits for them before it closes.
	Queued
	// Blocking jobs are queued, and the screen takes no input until they are done.
	Blocking
	// Loading jobs are blocking ones that write nothing, so that an error of theirs is never the program's.
	Loading
)

// Job is work that may be slow, and so is done away from the frame. No screen starts a goroutine in any other way.
type Job struct {
	Kind Kind
	// Work shares nothing with the frame: what it writes is its own until Then is called. Its context ends when the
	// job is cancelled or the window closes.
	Work func(context.Context) error
	// Then, if any, is called on the frame. An error of a queued job that no Then takes becomes the program's.
	Then func(error)
	// AtLeast holds Then back for so long, even if the work is quicker.
	AtLeast time.Duration
	// After, if any, is a concurrent job whose work must end first.
	After *Job

	began   time.Duration
	pending bool
	cancel  context.CancelFunc
	done    chan struct{} // closed when the work has ended, and err is set
	err     error
}

// Pending reports whether the job is neither over nor cancelled. A nil job is not pending.
func (j *Job) Pending() bool { return j != nil && j.pending }

// Cancel ends the job's context, and drops its outcome. It does nothing to a nil job.
func (j *Job) Cancel() {
	if j != nil {
		j.pending = false
		j.cancel()
	}
}

// Ended reports whether the job's work has returned.
func (j *Job) Ended() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// Jobs runs a window's jobs. Its methods are for the frame's goroutine.
type Jobs struct {
	win                  *Window
	life                 context.Context
	endLife              context.CancelFunc
	pending              []*Job
	lastQueued, blocking *Job
	unsaved              error // the first error that no Then took
}

func newJobs(win *Window) *Jobs {
	j := &Jobs{win: win}
	j.life, j.endLife = context.WithCancel(context.Background())
	return j
}

// Start runs a job. A blocking one drops the rest of the frame's input, so that nothing can start a second.
func (j *Jobs) Start(job Job) *Job {
	var ctx context.Context
	ctx, job.cancel = context.WithCancel(j.life)
	job.began, job.pending = j.win.Now, true
	job.done = make(chan struct{})
	j.pending = append(j.pending, &job)
	before := job.After
	job.After = nil // or a job would keep all before it in memory
	if job.Kind != Concurrent {
		before, j.lastQueued = j.lastQueued, &job
	}
	if job.Kind >= Blocking {
		j.blocking = &job
		j.win.Form.DropInput()
	}
	go func() {
		defer close(job.done)
		if before != nil {
			<-before.done
		}
		job.err = job.Work(ctx)
	}()
	return &job
}

// Queue is Start for a queued job that has no outcome.
func (j *Jobs) Queue(work func()) {
	j.Start(Job{Kind: Queued, Work: func(context.Context) error { work(); return nil }})
}

// Compute is Start for work that comes to a value.
func Compute[T any](j *Jobs, kind Kind, work func(context.Context) (T, error), then func(T, error)) *Job {
	var value T
	return j.Start(Job{Kind: kind, Work: func(ctx context.Context) (err error) {
		value, err = work(ctx)
		return err
	}, Then: func(err error) { then(value, err) }})
}

// Await is Compute for a blocking job whose value and error go different ways.
func Await[T any](j *Jobs, work func() (T, error), done func(T), failed func(error)) {
	Compute(j, Blocking, func(context.Context) (T, error) { return work() }, func(value T, err error) {
		if err != nil {
			failed(err)
			return
		}
		done(value)
	})
}

// Blocked reports whether a blocking job has the screen waiting.
func (j *Jobs) Blocked() bool { return j.blocking.Pending() }

// Slow reports whether the screen has waited for long enough that the player should be told.
func (j *Jobs) Slow() bool {
	return j.Blocked() && j.win.Now-j.blocking.began >= j.blocking.AtLeast+QuietFor
}

// Wait returns once the work of every queued job has ended. No frame may call it.
func (j *Jobs) Wait() {
	if j.lastQueued != nil {
		<-j.lastQueued.done
	}
}

// deliver hands the frame the outcome of each job that has ended. One that a Then starts waits for the next frame.
func (j *Jobs) deliver() {
	if j.Blocked() {
		j.win.Form.DropInput()
	}
	for _, job := range j.pending {
		if !job.pending || !job.Ended() || j.win.Now-job.began < job.AtLeast {
			continue
		}
		job.Cancel()
		if job.Then != nil {
			job.Then(job.err)
		} else {
			j.keepError(job)
		}
	}
	j.pending = slices.DeleteFunc(j.pending, func(job *Job) bool { return !job.pending })
}

// finish waits for the queued jobs, and returns the first of their errors that no screen has heard of.
func (j *Jobs) finish() error {
	j.Wait()
	for _, job := range j.pending {
		if job.pending {
			j.keepError(job)
		}
	}
	return j.unsaved
}

func (j *Jobs) keepError(job *Job) {
	if (job.Kind == Queued || job.Kind == Blocking) && !errors.Is(job.err, context.Canceled) {
		j.unsaved = cmp.Or(j.unsaved, job.err)
	}
}
