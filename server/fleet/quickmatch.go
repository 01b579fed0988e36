package fleet

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"time"

	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/server/internal/match"
)

const (
	roundEvery = 250 * time.Millisecond
	// maxAsked is how many of a server's seekers go to the matcher at once, which keeps the message under 1 MiB.
	maxAsked = 800
	// matcherGrace is how long past the end of its wait a seeker is left to the matcher, before being matched here.
	matcherGrace = time.Second
)

// matchQueue holds this server's own seekers. It answers for them, so a matcher that dies loses nobody.
type matchQueue struct {
	mu      sync.Mutex
	waiting map[uint64]server.Seeker
	matched []server.Match
	inFleet int
}

// Enqueue implements server.Fleet.
func (f *Fleet) Enqueue(seeker server.Seeker) error {
	s := &f.matchQueue
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting) >= match.MaxSeekers {
		return reason.QueueFull
	}
	s.waiting[seeker.ID] = seeker
	return nil
}

// Cancel implements server.Fleet.
func (f *Fleet) Cancel(id uint64) {
	s := &f.matchQueue
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.waiting, id)
	s.matched = slices.DeleteFunc(s.matched, func(m server.Match) bool { return m.Seeker == id })
}

// Matches implements server.Fleet.
func (f *Fleet) Matches(time.Time) (matches []server.Match, waiting int) {
	s := &f.matchQueue
	s.mu.Lock()
	defer s.mu.Unlock()
	matches, s.matched = s.matched, nil
	return matches, max(s.inFleet, len(s.waiting))
}

// list returns the seekers, the longest waiter first.
func (s *matchQueue) list(now time.Time) []seeker {
	s.mu.Lock()
	all := slices.Collect(maps.Values(s.waiting))
	s.mu.Unlock()
	seekers := make([]seeker, len(all))
	for i, one := range all {
		seekers[i] = seeker{one.ID, one.Player, one.Rating, one.Pings, now.Sub(one.Since)}
	}
	slices.SortFunc(seekers, func(a, b seeker) int { return cmp.Compare(b.Waited, a.Waited) })
	return seekers
}

// take keeps the first answer for each seeker who still waits.
func (s *matchQueue) take(r reply, here netip.AddrPort) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inFleet = r.Waiting
	for _, m := range r.Matches {
		if _, waits := s.waiting[m.Seeker]; waits {
			if m.Ticket.Addr == here {
				m.Ticket.Addr = netip.AddrPort{} // the player knows best how to reach this server
			}
			delete(s.waiting, m.Seeker)
			s.matched = append(s.matched, m)
		}
	}
}

// request is all of a server's seekers. It replaces the last, and so acknowledges the matches of those left out.
type request struct {
	Server  string   `json:"server"`
	Seekers []seeker `json:"seekers"`
}

type seeker struct {
	ID     uint64         `json:"id"`
	Player wire.PlayerKey `json:"player"`
	Rating float64        `json:"rating"`
	Pings  []wire.Ping    `json:"pings,omitempty"`
	Waited time.Duration  `json:"waited_ns"`
}

type reply struct {
	Matches []server.Match `json:"matches,omitempty"`
	Waiting int            `json:"waiting"`
}

// runQuickMatch puts this server's seekers to the matcher, and matches here those whom that cannot serve.
func (f *Fleet) runQuickMatch(ctx context.Context) {
	for asked := false; sleep(ctx, roundEvery); {
		seekers := f.matchQueue.list(time.Now())
		if len(seekers) == 0 && !asked {
			continue
		}
		asked = len(seekers) > 0
		v := f.registry.view()
		buckets, _ := f.registry.link()
		var r reply
		if buckets != nil {
			r = f.askMatcher(ctx, v, seekers[:min(len(seekers), maxAsked)])
		}
		f.matchQueue.take(r, v.self.Addr)
		seekers = f.matchQueue.list(time.Now())
		if len(seekers) == 0 || buckets != nil && seekers[0].Waited < match.MaxWait+matcherGrace {
			continue
		}
		alone := newMatcher(f)
		alone.answer(request{f.id, seekers}, time.Now())
		alone.round(v.alone(), time.Now())
		f.matchQueue.take(alone.answer(request{f.id, seekers}, time.Now()), v.self.Addr)
	}
}

// askMatcher returns an empty reply if there is none: the next round asks again.
func (f *Fleet) askMatcher(ctx context.Context, v view, seekers []seeker) (r reply) {
	ctx, cancel := context.WithTimeout(ctx, matcherGrace)
	defer cancel()
	data, err := json.Marshal(request{f.id, seekers})
	if err != nil {
		return reply{}
	}
	answer, err := f.conn.NATS.RequestWithContext(ctx, f.matcherSubject(v.matcher().id), data)
	if err != nil || json.Unmarshal(answer.Data, &r) != nil {
		return reply{}
	}
	return r
}
