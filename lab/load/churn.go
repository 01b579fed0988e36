package load

import "time"

// How a soak's players come and go. The odds are one in so many, after each race.
const (
	disbandOdds = 8 // the whole party leaves, and another opens a new room
	goOdds      = 5 // a player goes within goWithin: from the lobby, the grid or the road
	goWithin    = 10 * time.Second

	dropOdds   = 2 // one who goes says no goodbye
	returnOdds = 2 // and it is they who come back, not a newcomer
)

func (c *crowd) mayDisband(p *party, now time.Time) {
	if !p.disbands && c.rng.IntN(disbandOdds) == 0 {
		p.disbands = true
		c.open(now)
	}
}

func (c *crowd) mayGo(p *player, now time.Time) {
	if p.goesAt.IsZero() && c.rng.IntN(goOdds) == 0 {
		p.goesAt = now.Add(between(c.rng, 0, goWithin))
	}
}

// goes reports whether a player's time has come, and if so sees them off and fills their place.
func (c *crowd) goes(p *player, now time.Time) bool {
	if !p.party.disbands && (p.goesAt.IsZero() || now.Before(p.goesAt)) {
		return false
	}
	if c.rng.IntN(dropOdds) == 0 {
		p.cut.Store(true)
		c.counts.dropped++
	} else {
		c.counts.left++
	}
	c.hangUp(p)
	switch {
	case p.party.disbands:
	case c.rng.IntN(returnOdds) == 0:
		c.send(p.person, p.party)
	default:
		c.send(c.newcomer(), p.party)
	}
	return true
}
