package ui

import "time"

// task is slow work that a screen waits for. Meanwhile frames go on, and the screen takes no input.
type task struct {
	// job runs away from the frame. What it writes is its own until then is called, on the frame.
	job  func() error
	then func(error)
	// atLeast holds the screen for so long even if the job is quicker.
	atLeast time.Duration

	began time.Duration
	done  chan error
}

// work starts a task, and drops the rest of the frame's input so that nothing can start a second.
func (a *app) work(t task) {
	t.began, t.done = a.now, make(chan error, 1)
	a.task = &t
	a.form.Mute()
	a.later(func() { t.done <- t.job() })
}

func (a *app) followTask() {
	t := a.task
	if t == nil {
		return
	}
	a.form.Mute()
	if len(t.done) > 0 && a.now-t.began >= t.atLeast {
		a.task = nil
		t.then(<-t.done)
	}
}

// waiting reports whether a task has run for long enough that the player should be told.
func (a *app) waiting() bool { return a.task != nil && a.now-a.task.began >= a.task.atLeast+quietFor }
