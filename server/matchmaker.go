package server

import (
	"context"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/internal/match"
)

// seekTicks is the longest that a quick match may take. The matcher needs far less, unless its fleet is in trouble.
const seekTicks = 60 * game.TicksPerSecond

// matchRequest is a player's request for a quick match.
type matchRequest struct {
	id       uint64
	question uint32
	since    int64
	toldAt   int64
}

// matchmaker holds the players who wait for a match.
type matchmaker struct {
	core   *core
	lastID uint64
	byID   map[uint64]*connection
	byKey  map[wire.PlayerKey]*connection
}

// seek queues a player for a match, in place of any earlier request of that player's.
func (m *matchmaker) seek(conn *connection, q *wire.Question) {
	var refusal reason.Reason
	switch {
	case m.core.config.Matched == nil:
		refusal = reason.NoQuickMatch
	case conn.key == "":
		refusal = reason.Unproved
	case m.core.stopping():
		refusal = reason.ShuttingDown
	}
	if !refusal.IsZero() {
		m.core.questions.answer(conn, wire.Answer{ID: q.ID, Refusal: refusal})
		return
	}
	if other := m.byKey[conn.key]; other != nil {
		m.end(other, wire.Answer{Refusal: reason.MatchReplaced})
	}
	m.lastID++
	s := &matchRequest{id: m.lastID, question: q.ID, since: m.core.ticks}
	conn.seek = s
	m.byID[s.id] = conn
	m.byKey[conn.key] = conn
	seeker := Seeker{ID: s.id, Player: conn.key, Rating: match.StartRating, Pings: q.Match.Pings, Since: m.core.now}
	queue := func() {
		if conn.seek != s {
			return
		}
		if err := m.core.fleet.Enqueue(seeker); err != nil {
			m.end(conn, wire.Answer{Refusal: reason.Of(err)})
		}
	}
	// A rating that cannot be read makes a worse match, which is better than none.
	db := m.core.config.Store
	rate := task{failed: func(error) { queue() }, run: func(context.Context) func() {
		if rating, _, err := db.Rating(seeker.Player); err == nil {
			seeker.Rating = rating
		}
		return queue
	}}
	if db == nil || !m.core.workers.queries.offer(rate) {
		queue()
	}
}

func (m *matchmaker) cancel(conn *connection) {
	if conn.seek != nil {
		m.core.fleet.Cancel(conn.seek.id)
		delete(m.byID, conn.seek.id)
		delete(m.byKey, conn.key)
		conn.seek = nil
	}
}

func (m *matchmaker) end(conn *connection, a wire.Answer) {
	a.ID, conn.activeAt = conn.seek.question, m.core.ticks
	m.core.questions.answer(conn, a)
	m.cancel(conn)
}

// tick hands out the tickets that have come, and tells the others once a second how long they have waited.
func (m *matchmaker) tick() {
	matches, waiting := m.core.fleet.Matches(m.core.now)
	for _, made := range matches {
		switch conn := m.byID[made.Seeker]; {
		case conn == nil:
		case !made.Refusal.IsZero():
			m.end(conn, wire.Answer{Refusal: made.Refusal})
		default:
			m.end(conn, wire.Answer{Ticket: &made.Ticket})
		}
	}
	for _, conn := range m.byID {
		switch s := conn.seek; {
		case m.core.ticks-s.since > seekTicks:
			m.end(conn, wire.Answer{Refusal: reason.NoMatch})
		case s.toldAt == 0 || m.core.ticks-s.toldAt >= game.TicksPerSecond:
			s.toldAt = m.core.ticks
			m.core.questions.answer(conn, wire.Answer{ID: s.question, Waiting: &wire.Waiting{
				Players: max(waiting, len(m.byID)), WaitedS: int(m.core.ticks-s.since) / game.TicksPerSecond,
			}})
		}
	}
}
