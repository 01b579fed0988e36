package server

import (
	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/wire"
)

// desertedTicks is how long an empty room keeps a championship for its players to come back to.
const desertedTicks = 5 * 60 * game.TicksPerSecond

// lineUp returns the next race's grid and seed, and opens a championship if the settings ask for one.
func (r *Room) lineUp(players []entry, seed uint64) ([]entry, uint64) {
	settings := &r.config.Settings
	if !r.championship.running() {
		var entrants []game.Entrant
		for _, e := range players {
			entrants = append(entrants, e.Entrant)
		}
		bots := botStarters(min(settings.Bots, r.places()-len(players)), entrants)
		if r.championship = nil; settings.Rounds < 2 {
			var grid []entry
			for _, bot := range bots {
				grid = append(grid, entry{Starter: bot})
			}
			return append(grid, players...), seed
		}
		r.championship = newChampionship(wire.Calendar(r.menu.tracks, r.menu.choice(settings)), seed, bots)
	}
	return r.championship.lineUp(players, r.places()), r.championship.seed
}

// endRound scores a championship's round. One without a result will be run again; if it was the first, nothing is
// at stake yet, and the leader may choose anew.
func (r *Room) endRound(heat *Heat, report *Report) {
	c := r.championship
	switch {
	case !c.running():
	case report != nil:
		c.score(&report.Result, func(car int) bool { return heat.Feeds[car].Gone })
		r.moveTo(c.tracks[c.raced%len(c.tracks)])
		if first := c.table[0]; !c.running() {
			r.announce(reason.Champion(first.Name, first.points))
			r.config.Log.Info("championship won", "name", first.Name, "points", first.points)
		}
		r.sendLobby() // ahead of the result, so that the two are shown together
	case c.raced == 0:
		r.championship = nil
	}
}

// abandon ends the running championship without a champion, and its round too if that has begun.
func (r *Room) abandon() {
	r.moveTo(r.championship.tracks[0])
	if r.championship, r.changed = nil, true; r.contest != nil {
		r.end(nil)
	}
}

// forgetDeserted keeps a dedicated server from offering newcomers the rest of a championship that nobody wants,
// and from enforcing the bans of leaders who have gone.
func (r *Room) forgetDeserted() {
	if r.leader() != nil {
		r.visitedAt = r.ticks
		return
	}
	if r.ticks < r.settledAt {
		return
	}
	if r.bans = nil; r.championship.running() && !r.holding() && r.ticks-r.visitedAt > desertedTicks {
		r.abandon()
	}
}

func (r *Room) moveTo(track string) {
	choice := r.menu.choice(&r.config.Settings)
	choice.Track = track
	if err := r.menu.choose(choice, &r.config.Settings); err != nil {
		r.explain(reason.TrackNotChanged, err)
	}
}

// standings returns the championship as its players see it, or nil.
func (r *Room) standings() *wire.Championship {
	c := r.championship
	if c == nil {
		return nil
	}
	present := map[identity]wire.PlayerID{}
	for p := range r.joined {
		for seat := range p.seats {
			present[identity{p.ID, seat}] = p.ID
		}
	}
	view := &wire.Championship{Tracks: c.tracks, Raced: c.raced}
	for _, who := range c.table {
		view.Standings = append(view.Standings, wire.Standing{
			Profile: wire.Profile{Name: who.Name, Colour: who.Colour}, Player: present[who.identity], Bot: who.Bot,
			Points: who.points, Gained: who.gained, Places: who.places,
		})
	}
	return view
}
