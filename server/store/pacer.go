package store

import "time"

const (
	stint = 250 * time.Microsecond
	// A sleep, unlike runtime.Gosched, lets the scheduler look for packets too. An idle system stretches it to 1 ms.
	rest = 50 * time.Microsecond
)

// pacer cuts a long job into stints, so that it can share one core with the races.
type pacer struct{ since time.Time }

// pause rests if a stint is up.
func (p *pacer) pause() {
	if time.Since(p.since) >= stint {
		time.Sleep(rest)
		p.since = time.Now()
	}
}
