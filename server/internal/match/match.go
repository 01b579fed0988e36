// Package match groups the players who ask for a quick match, by rating, ping and waiting time. It is a state
// machine without I/O, and knows nothing of connections, nor of rooms but their names.
package match

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// StartRating is the rating of a player who has not yet raced another.
const StartRating = 1500

const (
	// MaxWait is the longest that a seeker waits, even alone.
	MaxWait = 10 * time.Second
	// GroupSize is how many players a quick match has room for.
	GroupSize = 8
	// MaxSeekers is the most that a queue holds.
	MaxSeekers = 50_000

	// How far from a group's longest waiter the others may be: at first, and by the end of the wait. Once that is
	// over, any rating will do, since an uneven race is better than an empty one.
	firstRatings, lastRatings = 100, 600
	firstPings, lastPings     = 30 * time.Millisecond, 180 * time.Millisecond

	// Each seeker is compared with at most this many neighbours in rating for each seat, which keeps a round at n log n.
	looksPerSeat = 16
)

// Seeker is a player who waits for a match.
type Seeker struct {
	ID     string // the caller's name for this request
	Rating float64
	Ping   time.Duration // the round trip to Server
	Since  time.Time     // when the wait began

	// In a fleet: the server that was asked, and its round trip to NATS.
	Server        string
	NATSRoundTrip time.Duration
}

// apart estimates how much worse one of two seekers' pings would be than the other's, in one room.
func apart(a, b *Seeker) time.Duration {
	gap := (a.Ping - b.Ping).Abs()
	if a.Server != b.Server {
		gap += a.NATSRoundTrip + b.NATSRoundTrip
	}
	return gap
}

// Queue holds those who wait.
type Queue struct {
	size    int // of a full group
	seekers map[string]Seeker
}

// New returns an empty queue that makes groups of up to this size.
func New(size int) *Queue { return &Queue{size, map[string]Seeker{}} }

// Add queues a seeker, and reports whether there was room. Asking again keeps one's place.
func (q *Queue) Add(s Seeker) bool {
	if old, known := q.seekers[s.ID]; known && old.Since.Before(s.Since) {
		s.Since = old.Since
	} else if !known && len(q.seekers) >= MaxSeekers {
		return false
	}
	if math.IsNaN(s.Rating) || math.IsInf(s.Rating, 0) {
		s.Rating = 0
	}
	q.seekers[s.ID] = s
	return true
}

// Remove forgets a seeker who has gone.
func (q *Queue) Remove(id string) { delete(q.seekers, id) }

// Len is how many wait.
func (q *Queue) Len() int { return len(q.seekers) }

// entry is a seeker in a list by rating, of those not yet in a group.
type entry struct {
	Seeker
	below, above *entry
	taken        bool
}

// Match removes and returns the groups that are ready: those that are full, and those in which somebody's wait is
// over. The longest waiter chooses first, and is first in the group. Call it a few times a second.
func (q *Queue) Match(now time.Time) (groups [][]Seeker) {
	var company []*entry
	for _, first := range q.byWait() {
		if first.taken {
			continue
		}
		waited := float64(now.Sub(first.Since)) / float64(MaxWait)
		company = first.gather(company[:0], q.size, max(waited, 0))
		if len(company) < q.size && waited < 1 {
			continue
		}
		group := make([]Seeker, len(company))
		for i, e := range company {
			group[i] = e.Seeker
			e.take()
			delete(q.seekers, e.ID)
		}
		groups = append(groups, group)
	}
	return groups
}

// byWait links the seekers by rating, and lists them with the longest waiter first.
func (q *Queue) byWait() []*entry {
	entries, list := make([]entry, 0, len(q.seekers)), make([]*entry, 0, len(q.seekers))
	for _, s := range q.seekers {
		entries = append(entries, entry{Seeker: s})
		list = append(list, &entries[len(entries)-1])
	}
	slices.SortFunc(list, func(a, b *entry) int {
		if a.Rating != b.Rating {
			return cmp.Compare(a.Rating, b.Rating)
		}
		return cmp.Or(cmp.Compare(a.Ping, b.Ping), cmp.Compare(a.ID, b.ID))
	})
	for i := 1; i < len(list); i++ {
		list[i-1].above, list[i].below = list[i], list[i-1]
	}
	slices.SortFunc(list, func(a, b *entry) int {
		if order := a.Since.Compare(b.Since); order != 0 {
			return order
		}
		return cmp.Compare(a.ID, b.ID)
	})
	return list
}

// gather appends e and those nearest in rating whom it accepts, having used this share of its wait.
func (e *entry) gather(company []*entry, size int, waited float64) []*entry {
	ratings := firstRatings + waited*(lastRatings-firstRatings)
	if waited >= 1 {
		ratings, waited = math.Inf(1), 1
	}
	pings := firstPings + time.Duration(waited*float64(lastPings-firstPings))
	company = append(company, e)
	below, above := e.below, e.above
	for looks := looksPerSeat * size; looks > 0 && len(company) < size && (below != nil || above != nil); looks-- {
		var next *entry
		if above == nil || below != nil && e.Rating-below.Rating <= above.Rating-e.Rating {
			next, below = below, below.below
		} else {
			next, above = above, above.above
		}
		if math.Abs(next.Rating-e.Rating) > ratings {
			break
		}
		if apart(&e.Seeker, &next.Seeker) <= pings {
			company = append(company, next)
		}
	}
	return company
}

func (e *entry) take() {
	e.taken = true
	if e.below != nil {
		e.below.above = e.above
	}
	if e.above != nil {
		e.above.below = e.below
	}
}
