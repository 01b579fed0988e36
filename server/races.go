package server

import (
	"math/rand/v2"
	"slices"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

const (
	// idleWaitTicks is how long a dedicated server, once enough players are ready, waits for the rest.
	idleWaitTicks = 10 * game.TicksPerSecond
	gridStream    = 0x6e1d // keeps the grid order apart from other uses of the seed
)

// count returns how many of the players who would drive are ready, and how many are not.
func (r *Room) count() (ready, idle int) {
	for p := range r.joined {
		if p.Ready {
			ready++
		} else if p.seats > 0 {
			idle++
		}
	}
	return ready, idle
}

// startWhenReady starts a race once enough players are ready and nobody is left to wait for.
func (r *Room) startWhenReady() {
	ready, idle := r.count()
	before := r.countdown
	switch {
	case ready < r.config.MinPlayers:
		r.countdown, r.wish.start = 0, false
	case idle == 0 || r.countdown == 1 || r.wish.start:
		r.start()
	case !r.dedicated(): // its host decides when to stop waiting
	case r.countdown == 0:
		r.countdown = idleWaitTicks
	default:
		r.countdown--
	}
	if r.countdown != before && r.countdown%game.TicksPerSecond == 0 {
		r.changed = true
	}
}

// start begins a race for the players who are ready. The others watch.
func (r *Room) start() {
	if ready, _ := r.count(); ready > 0 {
		r.grantWish()
	}
	if r.wish.start = r.wish.choice != nil; r.wish.start || r.ticks < r.restEnd {
		return
	}
	seed := r.config.Seed + uint64(r.started)
	players := r.entries(seed)
	if len(players) == 0 {
		return
	}
	r.countdown, r.changed = 0, true
	settings := r.config.Settings
	var grid []entry
	var starters []Starter
	grid, settings.Seed = r.lineUp(players, seed)
	for _, e := range grid {
		starters = append(starters, e.Starter)
	}
	r.started++
	err := r.begin(settings, starters, nil)
	if err != nil {
		r.started--
		r.endRound(nil, nil)
		r.explain(reason.RaceNotStarted, err)
		for p := range r.joined {
			p.Ready = false
		}
		return
	}
	if r.contest.keys = keysOf(grid); r.terms.Limited {
		r.restEnd = r.ticks + restTicks
	}
	if c := r.championship; c.running() {
		r.prepared(c.tracks[(c.raced+1)%len(c.tracks)])
	}
	for p := range r.joined {
		var cars []int
		for seat := range p.seats {
			if car := slices.IndexFunc(grid, func(e entry) bool { return e.owner == p && e.identity.seat == seat }); car >= 0 {
				cars = append(cars, car)
			}
		}
		p.cars, p.Racing = slices.Clone(cars), len(cars) > 0
		p.Ready = p.Ready && !p.Racing // whoever found the grid full stays ready for the next race
		r.send(p, r.contest.admit(&p.stream, cars))
	}
	r.config.Log.Info("race started", "track", settings.Course.Track.Name, "laps", r.contest.heat.Race.Laps, "cars", len(grid))
}

// begin opens a race on its grid or, if there is one, in the state in which another host left it.
func (r *Room) begin(settings Settings, grid []Starter, from *game.State) error {
	heat, err := NewHeat(settings, HeatOptions{Grid: grid, From: from, Live: true, Rewind: !settings.NoRewind, Record: r.config.OnResult != nil || r.terms.Record})
	if err != nil {
		return err
	}
	r.contest = newContest(heat, uint8(r.started), &settings)
	return nil
}

// clearGrid takes everyone's cars from them.
func (r *Room) clearGrid() {
	for p := range r.known {
		p.cars, p.Racing = nil, false
	}
}

// entry is a car of the next race. A bot's has no owner.
type entry struct {
	Starter
	owner    *player
	identity identity
}

// places returns how many cars the next race's track holds.
func (r *Room) places() int { return game.NewRace(r.config.Course, r.config.Laps).Capacity() }

// entries returns the cars of the players who are ready, in a seeded order.
func (r *Room) entries(seed uint64) (entries []entry) {
	var ready []*player
	for p := range r.joined {
		if p.Ready {
			ready = append(ready, p)
		}
	}
	rand.New(rand.NewPCG(seed, gridStream)).Shuffle(len(ready), func(i, j int) { ready[i], ready[j] = ready[j], ready[i] })
	places := r.places()
	for _, p := range ready {
		if len(entries)+p.seats > places {
			r.tell(p, reason.GridFull)
			continue
		}
		for seat, who := range p.Profiles() {
			entries = append(entries, entry{Starter{Entrant: game.Entrant{Name: who.Name, Colour: who.Colour}}, p, identity{p.ID, seat}})
		}
	}
	return entries
}

// race runs one tick of the race.
func (r *Room) race() {
	c := r.contest
	if c.paused || c.held != nil {
		return
	}
	if r.idle() {
		r.announce(reason.RaceCalledOff)
		r.conclude()
		return
	}
	r.spareGhosts()
	r.lend()
	if err := c.step(); err != nil {
		r.explain(reason.BotStopped, err)
	}
	r.tellSplits()
	watched := false
	for p := range r.joined {
		watched = true
		if c.heat.State.Tick%wire.SnapshotEveryTicks == 0 {
			r.out.Send(p.conn, transport.Datagram, c.snapshotFor(&p.stream))
		}
	}
	if watched && !c.heat.Over() || r.awaited() && !c.heat.Race.Over(c.heat.final) {
		return
	}
	r.conclude()
}

// conclude ends a race that nobody drives on. One that was abandoned before it had a winner has no result.
func (r *Room) conclude() {
	c := r.contest
	if _, won := c.heat.Race.Deadline(c.heat.final); won || c.heat.Race.Over(c.heat.final) {
		r.end(new(c.report()))
		return
	}
	r.config.Log.Info("race abandoned without a result")
	r.end(nil)
}

// explain tells everyone that something failed. Only the host hears the cause, which may quote their command line.
func (r *Room) explain(what reason.Reason, cause error) {
	r.config.Log.Error(what.Error(), "err", cause)
	for p := range r.joined {
		if r.hosts(p) {
			r.tell(p, what.Because(cause))
		} else {
			r.tell(p, what)
		}
	}
}

// end closes the race with its report, or aborts it if there is none. In a hall, the race stands still until its
// result has been kept.
func (r *Room) end(report *Report) {
	if report == nil || r.hold == nil {
		r.finish(report, wire.RaceEnd{})
		return
	}
	r.review(report)
	r.contest.held = report
	r.hold(*report)
}

func (r *Room) holding() bool { return r.contest != nil && r.contest.held != nil }

// finish tells everyone how the race has ended, and returns to the lobby.
func (r *Room) finish(report *Report, end wire.RaceEnd) {
	heat := r.contest.heat
	r.release(heat)
	r.lastRace, r.lastEnd = r.contest.start.ID, end
	r.contest, r.budgets, r.changed = nil, nil, true
	r.clearGrid()
	r.endRound(heat, report)
	if report == nil {
		r.broadcast(wire.Notice{End: &wire.RaceEnd{}})
		return
	}
	if r.finished++; report.Warning != nil {
		r.explain(reason.GhostFailed, report.Warning)
	}
	r.lastEnd.Result = new(report.Result)
	r.broadcast(wire.Notice{End: &r.lastEnd})
	if r.rotate(); r.hold != nil {
		return
	}
	r.review(report)
	if r.config.OnResult != nil {
		r.config.OnResult(*report)
	}
}
