package transport

import (
	"hash/maphash"
	"net/netip"
	"slices"
	"time"
)

// What a connection may send in a second, steadily or at once. Only authentic packets count.
const (
	// clientPacketsPerSecond is twenty times what a racing client sends.
	clientPacketsPerSecond = 1000
	clientBytesPerSecond   = 256 << 10
	// hostPacketsPerSecond is above the fastest download of the largest message.
	hostPacketsPerSecond = 20_000
)

// What those without a connection may ask for, overall and from one IP address.
const (
	// Replies to addresses that are not verified: challenges, refusals of a version, and discovery.
	repliesPerSecond, addressRepliesPerSecond = 5000, 500
	// Handshakes, which cost a key exchange and some memory.
	handshakesPerSecond, addressHandshakesPerSecond = 200, 10
	addressHandshakeBurst                           = 64
	// knownHandshakesPerSecond is what each player who has given the password has besides.
	knownHandshakesPerSecond = 4
	// Wrong passwords.
	guessesPerMinute, addressGuessesPerMinute = 120, 10
	// attemptRepliesPerSecond is twice as often as a client repeats itself.
	attemptRepliesPerSecond = 20

	addressBuckets = 1024
)

// rate is a steady allowance, and how much of it may be saved up. It is apart from the meter, of which there are many.
type rate struct {
	cost, saved time.Duration
}

func perPeriod(count int, period time.Duration) rate {
	return rate{cost: period / time.Duration(count), saved: period}
}

func perSecond(count int) rate { return perPeriod(count, time.Second) }

// meter measures use against a rate. The zero value has all its savings.
type meter struct{ paidUntil time.Time }

func (m *meter) hasRoom(r rate, now time.Time) bool { return m.paidUntil.Before(now.Add(r.saved)) }

func (m *meter) charge(r rate, count int, now time.Time) {
	if m.paidUntil.Before(now) {
		m.paidUntil = now
	}
	m.paidUntil = m.paidUntil.Add(time.Duration(count) * r.cost)
}

func (m *meter) allow(r rate, count int, now time.Time) bool {
	if !m.hasRoom(r, now) {
		return false
	}
	m.charge(r, count, now)
	return true
}

// quota limits something overall and for each address, so that one address cannot use up everyone's. Addresses share a
// fixed table by a secret hash, so no number of them costs memory, and none can choose whom it shares with.
type quota struct {
	overallRate, addressRate rate
	seed                     maphash.Seed
	overall                  meter
	buckets                  [addressBuckets]meter
}

func newQuota(overall, address rate) *quota {
	return &quota{overallRate: overall, addressRate: address, seed: maphash.MakeSeed()}
}

// budget is a meter with the rate that it is held to.
type budget struct {
	meter *meter
	rate  rate
}

// budgets are all charged for the same thing.
type budgets []budget

func (all budgets) haveRoom(now time.Time) bool {
	return !slices.ContainsFunc(all, func(b budget) bool { return !b.meter.hasRoom(b.rate, now) })
}

func (all budgets) charge(now time.Time) {
	for _, b := range all {
		b.meter.charge(b.rate, 1, now)
	}
}

func (q *quota) budgets(addr netip.Addr) budgets {
	bucket := &q.buckets[maphash.Comparable(q.seed, addr.As16())%addressBuckets]
	return budgets{{&q.overall, q.overallRate}, {bucket, q.addressRate}}
}

func (q *quota) allow(addr netip.Addr, now time.Time) bool {
	budgets := q.budgets(addr)
	if !budgets.haveRoom(now) {
		return false
	}
	budgets.charge(now)
	return true
}
