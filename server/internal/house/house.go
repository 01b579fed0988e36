// Package house is what a server of one room and a hall of many have in common, and the terms between a hall and
// its rooms. It knows nothing of either.
package house

import (
	"context"
	"net/netip"
	"slices"
	"time"

	"ghostline/net/transport"
)

const (
	// JoinWait is how long a connection may stay without asking for anything.
	JoinWait = 10 * time.Second
	// RequestBurst is how many requests a connection may send at once. After that it has one in every requestCostTicks.
	RequestBurst, requestCostTicks = 60, 2
	// maxCatchUp is how much lost time a server makes up. After a longer stall the races simply resume.
	maxCatchUp = 250 * time.Millisecond
	// maxEventsPerPoll keeps a flood of messages from holding up a race.
	maxEventsPerPoll = 4096
)

// Run calls step whenever it is due, until ctx ends or step returns no wait for the next. Lost is the time that has
// just been given up, after a stall.
func Run(ctx context.Context, step func(due time.Time, lost time.Duration) (next time.Duration)) {
	due := time.Now()
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-timer.C:
		}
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
		timer.Reset(time.Until(due))
	}
}

// redate returns the same moment as t, with the date that it has by today's clock. A time that is only ever added to
// would never learn that the machine's clock has been set, or that the machine has slept.
func redate(t, now time.Time) time.Time { return now.Add(t.Sub(now)) }

// Poll passes on the events that have arrived.
func Poll(port transport.Port, receive func(transport.Event)) {
	for range maxEventsPerPoll {
		e, ok := port.Poll()
		if !ok {
			return
		}
		receive(e)
	}
}

// Allowance limits a rate. It is the tick up to which time has been spent.
type Allowance int64

// Take spends a cost, and reports false instead if more than a burst of them is owed.
func (a *Allowance) Take(now, burst, cost int64) bool {
	spent := max(int64(*a), now) + cost
	if spent > now+burst*cost {
		return false
	}
	*a = Allowance(spent)
	return true
}

// Request takes one of a connection's requests.
func (a *Allowance) Request(now int64) bool { return a.Take(now, RequestBurst, requestCostTicks) }

// Blocked reports whether an address is in one of the networks.
func Blocked(networks []netip.Prefix, addr netip.Addr) bool {
	addr = addr.WithZone("")
	return slices.ContainsFunc(networks, func(network netip.Prefix) bool { return network.Contains(addr) })
}
