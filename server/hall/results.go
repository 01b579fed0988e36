package hall

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server"
	"ghostline/server/internal/house"
	"ghostline/server/store"
)

const (
	// A result that the store fails to keep is tried again after firstRetryTicks, and then twice as long each time.
	// After keepTicks it is announced as not kept.
	firstRetryTicks, keepTicks = 10, 15 * game.TicksPerSecond
	// In a fleet, ratings change when the stream brings the result back. They are read again after rerateTicks.
	rerateTicks = 2 * game.TicksPerSecond
)

var errSlowStore = errors.New("the store has not answered")

// result is a race that has ended, and that nobody has been told of.
type result struct {
	room   *room
	tenant house.Tenant // that holds it; the room may have lost it since
	report server.Report
	race   store.Race

	heldAt, retryAt int64
	failures        int
	away, settled   bool
	err             error
}

// hold takes a result from its room.
func (c *core) hold(r *room, report server.Report) {
	if limit := int64(c.config.Races); limit > 0 && c.counts.RacesEnded == limit {
		return // it has ended within a tick of the last, and its room is about to close
	}
	res := &result{room: r, tenant: r.tenant, report: report, heldAt: c.ticks, err: errSlowStore}
	c.results = append(c.results, res)
	if c.counts.RacesEnded++; c.counts.RacesEnded == int64(c.config.Races) {
		c.stop(reason.LastRace)
	}
	if c.config.Store == nil {
		return
	}
	race := report.Replay.Race
	res.race = store.Race{
		ID: rand.Text(), Time: c.now, Server: c.config.Name, Room: r.name, Laps: race.Laps, Result: report.Result, Replay: report.Replay,
	}
	if r.matched {
		res.race.Room = "quick match" // its name would let others in
	}
	for _, key := range report.Keys {
		res.race.Keys = append(res.race.Keys, string(key))
	}
	for _, flag := range report.Flags {
		res.race.Flags = append(res.race.Flags, store.Flag{Car: flag.Car, What: flag.What()})
	}
	c.keep(res)
}

// keep makes one attempt to store a result. Its id makes a second harmless.
func (c *core) keep(res *result) {
	race := res.race
	res.away = c.keeping.offer(errand{
		run: func(context.Context) func() {
			race.Track = store.TrackOf(race.Replay.Race)
			changes, err := c.config.Store.Keep(race)
			return func() { c.kept(res, changes, err) }
		},
		failed: func(err error) { c.kept(res, nil, err) },
	})
}

func (c *core) kept(res *result, changes []store.Change, err error) {
	if res.away, c.storeSilent = false, false; err == nil {
		c.fleet.ResultWaiting()
		c.announce(res, changes, nil)
		return
	}
	if res.failures == 0 && !res.settled {
		c.config.Log.Warn("cannot keep a result; trying again", "room", res.room.name, "err", err)
		if res.room.tenant == res.tenant {
			res.tenant.Announce(reason.ResultDelayed)
		}
	}
	res.retryAt, res.err = c.ticks+firstRetryTicks<<res.failures, err
	res.failures++
}

// pursueResults tries again, or gives up on, the results that have not been kept.
func (c *core) pursueResults() {
	for _, res := range slices.Clone(c.results) {
		switch {
		case c.config.Store == nil:
			c.announce(res, nil, nil)
		case c.ticks-res.heldAt > keepTicks:
			c.announce(res, nil, res.err)
		case !res.away && c.ticks >= res.retryAt:
			c.keep(res)
		}
	}
}

// announce tells the players and the operator of a result, which has been kept unless there is an error.
func (c *core) announce(res *result, changes []store.Change, err error) {
	if res.settled {
		return
	}
	r := res.room
	res.settled, c.results = true, slices.DeleteFunc(c.results, func(other *result) bool { return other == res })
	if err != nil {
		c.counts.ResultsUnkept++
		res.report.Unkept, c.storeSilent = true, c.storeSilent || res.away
		c.config.Log.Error("a result was not kept, and may not count", "room", r.name, "err", err)
	}
	if r.tenant == res.tenant {
		c.guard(r, func() { c.release(res, changes, err != nil) })
	}
	if c.config.OnResult == nil {
		return
	}
	report := res.report
	if !c.reporting.offer(errand{run: func(context.Context) func() { c.config.OnResult(r.name, report); return nil }}) {
		c.config.Log.Error("a result was not reported, since nothing reads those before it", "room", r.name)
	}
}

func (c *core) release(res *result, changes []store.Change, unkept bool) {
	var ratings []wire.RatingChange
	for _, change := range changes {
		if car := slices.Index(res.race.Keys, change.Key); car >= 0 {
			ratings = append(ratings, wire.RatingChange{Car: car, Before: whole(change.Before), After: whole(change.After)})
			res.tenant.Rate(wire.PlayerKey(change.Key), whole(change.After))
		}
	}
	if res.tenant.Release(ratings, unkept); unkept {
		res.tenant.Announce(reason.ResultNotSaved)
	}
	if c.config.Fleet != nil {
		res.room.rerateAt = c.ticks + rerateTicks
	}
}

// rerate reads the ratings of a room's players again, if that is due.
func (c *core) rerate(r *room) {
	if r.rerateAt != 0 && c.ticks >= r.rerateAt {
		r.rerateAt = 0
		for _, g := range r.guests {
			c.rate(g)
		}
	}
}
