package hall

import (
	"context"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/store"
)

// seekTicks is the longest that a quick match may take. The matcher needs far less, unless its fleet is in trouble.
const seekTicks = 60 * game.TicksPerSecond

// seek is a guest's request for a quick match.
type seek struct {
	id       uint64
	question uint32
	since    int64
	toldAt   int64
}

// seeks are the guests who wait for a match.
type seeks struct {
	lastID uint64
	byID   map[uint64]*guest
	byKey  map[wire.PlayerKey]*guest
}

// seek queues a guest for a match, in place of any earlier request of that player's.
func (c *core) seek(g *guest, q *wire.Question) {
	var refusal reason.Reason
	switch {
	case c.config.Matched == nil:
		refusal = reason.NoQuickMatch
	case g.key == "":
		refusal = reason.Unproved
	case c.stopping():
		refusal = reason.ShuttingDown
	}
	if !refusal.IsZero() {
		c.answer(g, wire.Answer{ID: q.ID, Refusal: refusal})
		return
	}
	if other := c.seeks.byKey[g.key]; other != nil {
		c.endSeek(other, wire.Answer{Refusal: reason.MatchReplaced})
	}
	c.seeks.lastID++
	s := &seek{id: c.seeks.lastID, question: q.ID, since: c.ticks}
	g.seek, c.seeks.byID[s.id], c.seeks.byKey[g.key] = s, g, g
	seeker := Seeker{ID: s.id, Player: g.key, Rating: store.StartRating, Pings: q.Match.Pings, Since: c.now}
	queue := func() {
		if g.seek != s {
			return
		}
		if err := c.fleet.Seek(seeker); err != nil {
			c.endSeek(g, wire.Answer{Refusal: reason.Of(err)})
		}
	}
	// A rating that cannot be read makes a worse match, which is better than none.
	if db := c.config.Store; db == nil || !c.queries.offer(errand{failed: func(error) { queue() }, run: func(context.Context) func() {
		if r, err := db.Rating(string(seeker.Player)); err == nil {
			seeker.Rating = r.Rating
		}
		return queue
	}}) {
		queue()
	}
}

func (c *core) cancelSeek(g *guest) {
	if g.seek != nil {
		c.fleet.Cancel(g.seek.id)
		delete(c.seeks.byID, g.seek.id)
		delete(c.seeks.byKey, g.key)
		g.seek = nil
	}
}

func (c *core) endSeek(g *guest, a wire.Answer) {
	a.ID, g.activeAt = g.seek.question, c.ticks
	c.answer(g, a)
	c.cancelSeek(g)
}

// match hands out the tickets that have come, and tells the others once a second how long they have waited.
func (c *core) match() {
	matches, waiting := c.fleet.Matches(c.now)
	for _, m := range matches {
		switch g := c.seeks.byID[m.Seeker]; {
		case g == nil:
		case !m.Refusal.IsZero():
			c.endSeek(g, wire.Answer{Refusal: m.Refusal})
		default:
			c.endSeek(g, wire.Answer{Ticket: &m.Ticket})
		}
	}
	for _, g := range c.seeks.byID {
		switch s := g.seek; {
		case c.ticks-s.since > seekTicks:
			c.endSeek(g, wire.Answer{Refusal: reason.NoMatch})
		case s.toldAt == 0 || c.ticks-s.toldAt >= game.TicksPerSecond:
			s.toldAt = c.ticks
			c.answer(g, wire.Answer{ID: s.question, Waiting: &wire.Waiting{
				Players: max(waiting, len(c.seeks.byID)), WaitedS: int(c.ticks-s.since) / game.TicksPerSecond,
			}})
		}
	}
}
