package load

import (
	"math/rand/v2"
	"time"
)

const (
	// outagePerMille is how much of the racing time is to be in outages. It is well within a ghost's budget of a sixth.
	outagePerMille = 110
	// An outage outlasts the rewind, so that the ghost's driving stands, and is too short to count as a lost host.
	shortestOutage, longestOutage = 600 * time.Millisecond, 1100 * time.Millisecond
	// A spike holds inputs back for less than the rewind, and so causes one. Half of all trouble is a spike.
	shortestSpike, longestSpike = 100 * time.Millisecond, 300 * time.Millisecond

	meanOutage, meanSpike = (shortestOutage + longestOutage) / 2, (shortestSpike + longestSpike) / 2
	meanCalm              = (meanOutage*1000/outagePerMille - meanOutage - meanSpike) / 2
)

// trouble is a player's bad link: outages and spikes by turns, with a calm of random length between them.
type trouble struct {
	calmFrom, from, until time.Time
	outage                bool
}

func between(rng *rand.Rand, lo, hi time.Duration) time.Duration {
	return lo + time.Duration(rng.Int64N(int64(hi-lo)+1))
}

// at says which ways the link works.
func (t *trouble) at(now time.Time, rng *rand.Rand) (up, down bool) {
	if t.until.IsZero() {
		t.until, t.outage = now, rng.IntN(2) == 0
	}
	if !now.Before(t.until) {
		length := between(rng, shortestSpike, longestSpike)
		if t.outage = !t.outage; t.outage {
			length = between(rng, shortestOutage, longestOutage)
		}
		t.calmFrom, t.from = t.until, t.until.Add(between(rng, meanCalm/4, 7*meanCalm/4))
		t.until = t.from.Add(length)
	}
	calm := now.Before(t.from)
	return calm, calm || !t.outage
}

// steady reports whether the link works, and has for long enough that a snapshot says nothing of the last trouble.
func (t *trouble) steady(now time.Time) bool {
	return now.Before(t.from) && now.Sub(t.calmFrom) > longestSpike
}
