package daemon

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"sync/atomic"
	"time"

	"ghostline/internal/timeout"
)

const (
	maxQueuedLines = 4096
	logTimeout     = 5 * time.Second // for the last lines, when the server stops
)

func newLog(to io.Writer) *slog.Logger { return slog.New(slog.NewTextHandler(to, nil)) }

// logQueue stands between the tick and standard error, which may be a slow disk, a full pipe or a paused terminal.
type logQueue struct {
	lines   chan []byte // nil ends them
	dropped atomic.Int64
	done    chan struct{}
}

func newLogQueue(to io.Writer) *logQueue {
	q := &logQueue{lines: make(chan []byte, maxQueuedLines), done: make(chan struct{})}
	go func() {
		defer close(q.done)
		for line := <-q.lines; line != nil; line = <-q.lines {
			_, _ = to.Write(line) // there is nowhere else to complain
			if n := q.dropped.Swap(0); n > 0 {
				newLog(to).Warn("lines were left out of the log, since nothing read it", "lines", n)
			}
		}
	}()
	return q
}

// Write never waits.
func (q *logQueue) Write(line []byte) (int, error) {
	select {
	case q.lines <- bytes.Clone(line):
	default:
		q.dropped.Add(1)
	}
	return len(line), nil
}

func (q *logQueue) close() {
	timeout.Run(logTimeout, func() {
		q.lines <- nil
		<-q.done
	})
}

// printer prints a server's results, one at a time. Its err may be called while it is stuck.
type printer struct {
	busy   atomic.Bool
	failed atomic.Pointer[error] // the first time
}

func (p *printer) print(log *slog.Logger, write func() error) {
	p.busy.Store(true)
	defer p.busy.Store(false)
	if err := write(); err != nil && p.failed.CompareAndSwap(nil, &err) {
		log.Error("cannot print a result", "err", err)
	}
}

func (p *printer) err() error {
	if p.busy.Load() {
		return errors.New("not every result was printed, since nothing reads standard output")
	}
	if err := p.failed.Load(); err != nil {
		return *err
	}
	return nil
}
