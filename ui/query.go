package ui

import (
	"context"
	"time"
)

// query is a question whose answer a screen shows, and which is asked away from the frame. Unlike a task, it leaves
// the screen free. Its zero value has asked nothing.
type query[T any] struct {
	value T     // the newest answer
	known bool  // there has been one
	err   error // of the newest try

	arriving chan reply[T] // nil unless it is being asked
	cancel   context.CancelFunc
	dueAt    time.Duration
}

type reply[T any] struct {
	value T
	err   error
}

// ask drops any question that is under way. The new one shares nothing with the frame.
func (q *query[T]) ask(a *app, question func(context.Context) (T, error)) {
	q.stop()
	ctx, cancel := context.WithCancel(a.life)
	arriving := make(chan reply[T], 1)
	q.arriving, q.cancel = arriving, cancel
	go func() {
		value, err := question(ctx)
		arriving <- reply[T]{value, err}
	}()
}

// arrived takes the reply, and reports whether it came in this frame.
func (q *query[T]) arrived() bool {
	if len(q.arriving) == 0 {
		return false
	}
	r := <-q.arriving
	if q.err = r.err; r.err == nil {
		q.value, q.known = r.value, true
	}
	q.stop()
	return true
}

// refresh is arrived for a question that is asked again, so long after each reply.
func (q *query[T]) refresh(a *app, every time.Duration, question func(context.Context) (T, error)) bool {
	if q.arrived() {
		q.dueAt = a.now + every
		return true
	}
	if !q.busy() && a.now >= q.dueAt {
		q.ask(a, question)
	}
	return false
}

func (q *query[T]) busy() bool { return q.arriving != nil }

// stop drops any question that is under way. The next refresh asks at once.
func (q *query[T]) stop() {
	if q.cancel != nil {
		q.cancel()
	}
	q.arriving, q.cancel, q.dueAt = nil, nil, 0
}
