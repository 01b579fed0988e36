package room

import (
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/race"
)

// start begins a race for the players who are ready. The others watch.
func (r *Room) start() {
	seed := r.config.Seed + uint64(r.started)
	players := r.lobby.enter(seed)
	if len(players) == 0 {
		return
	}
	settings := r.lobby.settings
	var grid []entry
	grid, settings.Seed = r.lineUp(players, seed)
	options := race.Options{Spares: r.spares()}
	for _, e := range grid {
		options.Grid = append(options.Grid, e.Starter)
	}
	if err := r.begin(r.started+1, settings, options); err != nil {
		r.endRound(nil, nil)
		r.players.Explain(reason.RaceNotStarted, err)
		for p := range r.players.Joined {
			p.Ready = false
		}
		return
	}
	if r.config.Policy.public() {
		r.lobby.restEnd = r.players.Now + restTicks
	}
	if c := r.championship; c.running() {
		r.lobby.prepare(c.Tracks[(c.Raced+1)%len(c.Tracks)])
	}
	r.race.seat(grid)
	r.players.Log.Info("race started", "track", settings.Course.Track.Name, "laps", r.race.sim.Race.Laps, "cars", len(grid))
}

// lineUp returns the next race's grid and seed, and opens a championship if the settings ask for one.
func (r *Room) lineUp(players []entry, seed uint64) ([]entry, uint64) {
	l := &r.lobby
	if !r.championship.running() {
		r.championship = nil
		if l.settings.Rounds < 2 {
			var grid []entry
			for _, bot := range l.bots(players) {
				grid = append(grid, entry{Starter: bot})
			}
			grid = append(grid, players...)
			r.tally.qualify(grid)
			return grid, seed
		}
		r.championship = newChampionship(l.later.Over(wire.Calendar(l.catalogue.tracks, l.choice())), seed, l.bots(players))
	}
	if l.ballot.open() {
		r.championship.Tracks[r.championship.Raced] = l.choice().Track
	}
	return r.championship.lineUp(players, l.places()), r.championship.Seed
}

// begin opens the room's race of this number. Nobody has been told of it.
func (r *Room) begin(number int, settings race.Settings, options race.Options) error {
	options.Record = r.config.OnResult != nil && !r.config.NoReplays
	online, err := race.NewOnline(uint8(number), settings, options)
	if err != nil {
		return err
	}
	r.started = number
	r.race = &activeRace{online: online, sim: online.Sim, players: r.players, skipSteps: skipSteps(&r.config, settings.Driver)}
	if settings.Lendable() && !r.config.NoLending && !r.config.Policy.OneDriver {
		r.race.lending = newLending(online, r.players, settings.Driver)
	}
	return nil
}

// runRace runs one tick of the race, and ends it once nobody drives on. One that was abandoned before it had a winner
// has no result.
func (r *Room) runRace() {
	a := r.race
	if !a.moving() {
		return
	}
	if a.stalled(r.draining, r.config.Policy.public()) {
		r.players.Announce(reason.RaceCalledOff)
	} else {
		a.step()
		if a.goesOn(r.players.Now < r.settledAt) {
			return
		}
	}
	if a.sim.HasResult() {
		r.end(new(a.report()))
		return
	}
	r.players.Log.Info("race abandoned without a result")
	r.end(nil)
}

// end closes the race with its report, or aborts it if there is none.
func (r *Room) end(report *race.Report) {
	if report == nil {
		r.finish(nil, wire.RaceEnd{})
		return
	}
	if !r.config.Policy.OneDriver {
		r.race.review(report)
	}
	r.race.held = report
	if !r.config.HoldResults {
		r.Release(nil, false)
	}
	if r.config.OnResult != nil {
		r.config.OnResult(*report)
	}
}

// Release announces the result that is being held, with the ratings that it has changed, and whether it is lost.
func (r *Room) Release(ratings []wire.RatingChange, unkept bool) {
	report := r.race.held
	for _, change := range ratings {
		r.players.Rate(report.Keys[change.Car], change.After)
	}
	r.finish(report, wire.RaceEnd{Ratings: ratings, Unkept: unkept})
	if unkept {
		r.players.Announce(reason.ResultNotSaved)
	}
}

// finish tells everyone how the race has ended, and returns to the lobby.
func (r *Room) finish(report *race.Report, end wire.RaceEnd) {
	ended := r.race
	ended.sim.Release(r.closer.close)
	r.race = nil
	r.lastRace, r.lastEnd = ended.online.Start.ID, end
	if report != nil {
		r.tally.add(&report.Result, ended.sim.Entrants, ended.left)
		r.replays.keep(report.Result.StateHash, report.Replay)
		r.lobby.raced()
	}
	r.players.ClearGrid()
	r.players.Changed = true
	r.endRound(ended, report)
	if report != nil {
		if report.Warning != nil {
			r.players.Explain(reason.GhostFailed, report.Warning)
		}
		r.lastEnd.Result = new(report.Result)
		if !r.championship.running() { // which has its own calendar
			r.lobby.rotate()
		}
	}
	r.players.Broadcast(wire.Notice{End: &r.lastEnd})
}

// endRound scores a championship's round. One without a result will be run again; if it was the first, nothing is
// at stake yet, and the leader may choose anew.
func (r *Room) endRound(ended *activeRace, report *race.Report) {
	c := r.championship
	switch {
	case !c.running():
	case report != nil:
		c.score(&report.Result, ended.left)
		r.lobby.moveTo(c.Tracks[c.Raced%len(c.Tracks)])
		if first := c.Table[0]; !c.running() {
			r.players.Announce(reason.Champion(first.Name, first.Points))
			r.players.Log.Info("championship won", "name", first.Name, "points", first.Points)
		}
		r.sendLobby() // ahead of the result, so that the two are shown together
	case c.Raced == 0:
		r.championship = nil
	}
}

// abandon ends the running championship without a champion, and its round too if that has begun.
func (r *Room) abandon() {
	r.lobby.moveTo(r.championship.Tracks[0])
	r.championship = nil
	r.players.Changed = true
	if r.race != nil {
		r.end(nil)
	}
}
