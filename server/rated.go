package server

import (
	"slices"

	"ghostline/game"
	"ghostline/net/wire"
)

// restartTicks is how long after the green light a trusted leader may call off any race, as after a bad start.
const restartTicks = 10 * game.TicksPerSecond

// dodges reports whether a leader's request would take a rated race from a player who is beating them.
func (r *Room) dodges(leader *player, q *wire.Request) bool {
	c := r.contest
	ends := q.Abort || q.Abandon && r.championship.running()
	if !r.terms.Rated || c == nil || r.holding() || !ends && q.Remove == nil || leader.key == "" {
		return false
	}
	own := slices.Index(c.keys, leader.key)
	if own < 0 || c.heat.final.Tick <= game.StartTick+restartTicks {
		return false
	}
	order := c.heat.Race.Rank(c.heat.final, nil)
	return slices.ContainsFunc(order[:slices.Index(order, own)], func(car int) bool {
		if c.keys[car] == "" || ends {
			return c.keys[car] != ""
		}
		p := r.find(q.Remove.Player)
		return p != nil && slices.Contains(p.cars, car)
	})
}
