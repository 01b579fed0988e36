package server

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/spg"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

const (
	// standInDriver drives the bots of a host whose own driver was a program or a file.
	standInDriver = "scripted"
	// maxBridgeTicks is how much of the time without a host the ghosts make up.
	maxBridgeTicks = 3 * game.TicksPerSecond
	// After a take-over, ghosts drive free of charge for freeTicks, and no race starts or ends for want of players
	// for settleTicks.
	freeTicks, settleTicks = 3 * game.TicksPerSecond / 2, 4 * game.TicksPerSecond
)

// inherit returns the room that a checked charter describes, with all its players yet to come back. The settings go
// through the menu, as a leader's do, so no host can make this machine run or read anything.
func inherit(config Config, d *deed, c *charter, out transport.Sender) (*Room, error) {
	track, err := format.Decode(d.Track)
	if err != nil {
		return nil, err
	}
	own, err := tracks.Compile(track) // only now, so that a flood of deeds costs a backup little
	if err != nil {
		return nil, err
	}
	config.Name, config.NoLending = wire.Clean(d.Name, wire.MaxLabelRunes), d.NoLending
	config.Settings = Settings{
		Course: own, Laps: 1, Driver: standInDriver, Seed: c.Seed, Ghosts: c.Ghosts, Level: c.Level, Victims: c.Victims, NoRewind: c.NoRewind,
	}
	config.MinPlayers = c.MinPlayers
	r, err := NewRoom(config, out)
	if err != nil {
		return nil, err
	}
	choice := c.Choice
	if !slices.Contains(r.menu.drivers, choice.Driver) {
		choice.Driver = standInDriver
	}
	if err := r.menu.choose(choice, &r.config.Settings); err != nil {
		return nil, err
	}
	r.config.LimitsMPS = c.LimitsMPS
	r.host, r.lastID, r.started, r.bans, r.settledAt = c.Backup, c.LastID, c.Started, c.Bans, settleTicks
	r.championship, r.lastRace, r.lastEnd = c.Series.championship(), uint8(c.Started), c.LastEnd
	if r.championship.running() {
		r.menu.mendCalendar(r.championship.tracks, r.championship.raced)
	}
	for _, m := range c.Members {
		r.away = append(r.away, &player{member: member{
			Player: m.Player, verifier: m.Verifier, asked: m.Asked, seats: m.Seats, cars: m.Cars, dropped: !m.Away && m.ID != c.Host, leftAt: -1,
		}})
	}
	if r.host == 0 {
		return nil, errors.New("it names no backup")
	}
	return r, nil
}

// mendCalendar replaces the tracks that left with the host, in the rounds yet to be raced, by the least used of the rest.
func (m *menu) mendCalendar(calendar []string, raced int) {
	uses := map[string]int{}
	for _, name := range calendar {
		uses[name]++
	}
	for round, name := range calendar {
		if m.has(name) {
			continue
		}
		if m.gone = append(m.gone, name); round >= raced {
			calendar[round] = slices.MinFunc(m.tracks, func(a, b string) int { return cmp.Compare(uses[a], uses[b]) })
			uses[calendar[round]]++
		}
	}
}

// resume carries a race on from a checkpoint that is so many ticks old. Every player has gone on driving since, so
// ghosts bring the cars up to about where their drivers see them.
func (r *Room) resume(c *charter, from checkpoint, splits []game.Splits, age game.Tick) error {
	settings := r.config.Settings
	settings.Seed = c.RaceSeed
	if err := r.begin(settings, c.Grid, from.state); err != nil {
		return err
	}
	heat := r.contest.heat
	copy(heat.splits.Cars, splits)
	for car, entrant := range heat.Entrants {
		heat.Feeds[car].Gone = !entrant.Bot
	}
	if r.budgets = from.budgets; settings.Ghosts.Mode != spg.RealCase {
		return nil
	}
	var failed error
	for range min(age, maxBridgeTicks) {
		r.spareGhosts()
		failed = cmp.Or(failed, heat.Step())
	}
	return failed
}

// spareGhosts keeps a take-over from costing anyone their ghost's time.
func (r *Room) spareGhosts() {
	for car, budget := range r.budgets {
		if r.ticks < freeTicks {
			budget = math.MaxInt
		}
		r.contest.heat.ghosts.SetBudget(car, budget)
	}
	if r.ticks >= freeTicks {
		r.budgets = nil
	}
}

// greet tells the first players of an inherited room what has happened.
func (r *Room) greet(c *charter, broken error) {
	if host := r.find(r.host); host != nil {
		r.announce(reason.TookOver(host.Name))
		r.config.Log.Info("took over as the host", "racing", r.contest != nil)
	}
	if c.Choice.Driver != r.config.Driver && c.Choice.Bots > 0 {
		r.announce(reason.DriverReplaced(standInDriver))
	}
	if r.championship != nil && !slices.Equal(r.championship.tracks, c.Series.Tracks) {
		r.announce(reason.TracksReplaced)
	}
	if broken != nil {
		r.explain(reason.RaceNotResumed, broken)
	}
}
