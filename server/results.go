package server

import (
	"context"
	"crypto/rand"
	"errors"
	"math"
	"slices"
	"time"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/race"
	"ghostline/server/room"
)

const (
	// A result that the store fails to keep is tried again after firstRetryTicks, and then twice as long each time.
	// After keepTicks it is announced as not kept.
	firstRetryTicks, keepTicks = 10, 15 * game.TicksPerSecond
	// In a fleet, ratings change when the stream brings the result back. They are read again after rerateTicks.
	rerateTicks = 2 * game.TicksPerSecond
)

var errSlowStore = errors.New("the store has not answered")

// results has each race kept before anyone is told of it, and shows the ratings that follow.
type results struct {
	core        *core
	held        []*result
	storeSilent bool // it has had a result for too long, and has not even failed
}

// result is a race that has ended, and that nobody has been told of.
type result struct {
	slot   *slot
	room   *room.Room // that holds it; the slot may have lost it since
	report race.Report
	id     string
	ended  time.Time

	heldAt, retryAt int64
	failures        int
	away, settled   bool
	err             error
}

// hold takes a result from its room.
func (rs *results) hold(s *slot, report race.Report) {
	c := rs.core
	last := int64(c.config.Races)
	if last > 0 && c.counts.RacesEnded == last {
		return // it has ended within a tick of the last, and its room is about to close
	}
	res := &result{slot: s, room: s.room, report: report, id: rand.Text(), ended: c.now, heldAt: c.ticks, err: errSlowStore}
	rs.held = append(rs.held, res)
	c.counts.RacesEnded++
	if c.counts.RacesEnded == last {
		c.stop(reason.LastRace)
	}
	if c.config.Store != nil {
		rs.keep(res)
	}
}

// keep makes one attempt to store a result.
func (rs *results) keep(res *result) {
	config := &rs.core.config
	report, name := res.report, res.slot.name
	if res.slot.origin == matched {
		name = "quick match" // its own would let others in
	}
	res.away = rs.core.workers.keeping.offer(task{
		run: func(context.Context) func() {
			ratings, err := config.Store.Keep(res.id, res.ended, config.Name, name, &report)
			return func() { rs.kept(res, ratings, err) }
		},
		failed: func(err error) { rs.kept(res, nil, err) },
	})
}

func (rs *results) kept(res *result, ratings []wire.RatingChange, err error) {
	c := rs.core
	res.away, rs.storeSilent = false, false
	if err == nil {
		c.fleet.ResultWaiting()
		rs.announce(res, ratings, nil)
		return
	}
	if res.failures == 0 && !res.settled {
		c.config.Log.Warn("cannot keep a result; trying again", "room", res.slot.name, "err", err)
		if res.slot.room == res.room {
			res.room.Players().Announce(reason.ResultDelayed)
		}
	}
	res.retryAt = c.ticks + firstRetryTicks<<res.failures
	res.err = err
	res.failures++
}

// tick tries again, or gives up on, the results that have not been kept.
func (rs *results) tick() {
	c := rs.core
	for _, res := range slices.Clone(rs.held) {
		switch {
		case c.config.Store == nil:
			rs.announce(res, nil, nil)
		case c.ticks-res.heldAt > keepTicks:
			rs.announce(res, nil, res.err)
		case !res.away && c.ticks >= res.retryAt:
			rs.keep(res)
		}
	}
}

// announce tells the players and the operator of a result, which has been kept unless there is an error.
func (rs *results) announce(res *result, ratings []wire.RatingChange, err error) {
	if res.settled {
		return
	}
	c, s := rs.core, res.slot
	res.settled = true
	rs.held = slices.DeleteFunc(rs.held, func(other *result) bool { return other == res })
	if err != nil {
		c.counts.ResultsUnkept++
		res.report.Unkept = true
		rs.storeSilent = rs.storeSilent || res.away
		c.config.Log.Error("a result was not kept, and may not count", "room", s.name, "err", err)
	}
	if s.room == res.room {
		c.guard(s, func() { s.room.Release(ratings, err != nil) })
		if c.config.Fleet != nil {
			s.rerateAt = c.ticks + rerateTicks
		}
	}
	if c.config.OnResult == nil {
		return
	}
	report := res.report
	if !c.workers.reporting.offer(task{run: func(context.Context) func() { c.config.OnResult(s.name, report); return nil }}) {
		c.config.Log.Error("a result was not reported, since nothing reads those before it", "room", s.name)
	}
}

// holds reports whether a room waits for its result to be kept.
func (rs *results) holds(r *room.Room) bool {
	return slices.ContainsFunc(rs.held, func(res *result) bool { return res.room == r })
}

// rate looks up a player's rating, for the lobby to show.
func (rs *results) rate(conn *connection) {
	db, key := rs.core.config.Store, conn.key
	if db == nil || key == "" {
		return
	}
	rs.core.workers.queries.offer(task{run: func(ctx context.Context) func() {
		if ctx.Err() != nil {
			return nil
		}
		rating, ranked, err := db.Rating(key)
		if err != nil || !ranked {
			return nil
		}
		return func() {
			conn.rating = int(math.Round(rating))
			if conn.slot != nil && !conn.gone {
				conn.slot.room.Players().Rate(key, conn.rating)
			}
		}
	}})
}

// rerate reads the ratings of a room's players again, if that is due.
func (rs *results) rerate(s *slot) {
	if s.rerateAt != 0 && rs.core.ticks >= s.rerateAt {
		s.rerateAt = 0
		for _, conn := range s.conns {
			rs.rate(conn)
		}
	}
}
