// Package limit is what a room and the server before it both ask of a connection: that it joins soon, keeps its
// requests to a rate, and comes from no banned network.
package limit

import (
	"net/netip"
	"slices"

	"ghostline/game"
)

const (
	// JoinTicks is how long a connection may stay without asking for anything.
	JoinTicks = 10 * game.TicksPerSecond
	// RequestBurst is how many requests a connection may send at once. After that it has one in every requestCostTicks.
	RequestBurst, requestCostTicks = 60, 2
)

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
