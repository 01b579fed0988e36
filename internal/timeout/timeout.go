// Package timeout bounds a wait for what cannot be cancelled, such as a write to a disk or a pipe.
package timeout

import "time"

// Run runs a job, and reports whether it ended within the limit. If not, it is left running.
func Run(limit time.Duration, job func()) (ended bool) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		job()
	}()
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}
