// Package pace cuts a long job into short slices, so that it can share one core with the races. Left alone, Go would let
// it run for 10 ms at a time.
package pace

import "time"

const (
	slice = 250 * time.Microsecond
	// A sleep, unlike runtime.Gosched, lets the scheduler look for packets too. An idle system stretches it to 1 ms.
	rest = 50 * time.Microsecond
)

// New returns a function for one job to call often, which rests whenever a slice is up.
func New() (pause func()) {
	since := time.Now()
	return func() {
		if time.Since(since) >= slice {
			time.Sleep(rest)
			since = time.Now()
		}
	}
}
