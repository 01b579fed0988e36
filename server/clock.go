package server

import (
	"time"

	"ghostline/net/transport"
)

const (
	// maxCatchUp is how much lost time a server makes up. After a longer stall the races simply resume.
	maxCatchUp = 250 * time.Millisecond
	// maxEventsPerPoll keeps a flood of messages from holding up a race.
	maxEventsPerPoll = 4096
)

// keepTime calls step whenever it is due, until it returns no wait for the next. Lost is the time that has just been
// given up, after a stall.
func keepTime(step func(due time.Time, lost time.Duration) (next time.Duration)) {
	due := time.Now()
	for {
		var lost time.Duration
		due = redate(due, time.Now())
		if late := time.Since(due); late > maxCatchUp {
			due, lost = due.Add(late), late
		}
		next := step(due, lost)
		if next == 0 {
			return
		}
		due = due.Add(next)
		time.Sleep(time.Until(due))
	}
}

// redate returns the same moment as t, with the date that it has by today's clock. A time that is only ever added to
// would never learn that the machine's clock has been set, or that the machine has slept.
func redate(t, now time.Time) time.Time { return now.Add(t.Sub(now)) }

// poll passes on the events that have arrived.
func poll(port transport.Port, receive func(transport.Event)) {
	for range maxEventsPerPoll {
		e, ok := port.Poll()
		if !ok {
			return
		}
		receive(e)
	}
}
