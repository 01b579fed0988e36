package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync/atomic"
	"time"

	"ghostline/cmd/internal/cli"
	"ghostline/game"
	"ghostline/internal/timeout"
	"ghostline/server"
)

const (
	maxQueuedLines = 4096
	logWait        = 5 * time.Second // for the last lines, when the server stops
)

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
				(&cli.Output{Stderr: to}).Log().Warn("lines were left out of the log, since nothing read it", "lines", n)
			}
		}
	}()
	return q
}

func (q *logQueue) log() *slog.Logger { return (&cli.Output{Stderr: q}).Log() }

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
	timeout.Run(logWait, func() {
		q.lines <- nil
		<-q.done
	})
}

// printer prints a server's results, one at a time. Its err may be called while it is stuck.
type printer struct {
	out    *cli.Output
	log    *slog.Logger
	busy   atomic.Bool
	failed atomic.Pointer[error] // the first time
}

func (p *printer) print(room string, r *server.Report) {
	p.busy.Store(true)
	defer p.busy.Store(false)
	if err := printResult(p.out, room, r); err != nil && p.failed.CompareAndSwap(nil, &err) {
		p.log.Error("cannot print a result", "err", err)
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

// printResult names the room, if it has a name worth telling.
func printResult(out *cli.Output, room string, r *server.Report) error {
	result := r.Result
	if out.JSON {
		return cli.Report(out, struct {
			game.Result
			Room   string `json:"room,omitempty"`
			Unkept bool   `json:"unkept,omitempty"`
		}{result, room, r.Unkept})
	}
	if room != "" {
		result.Track = fmt.Sprintf("%s: %s", room, result.Track)
	}
	if r.Unkept {
		result.Track += " (not kept)"
	}
	return out.Result(result)
}
