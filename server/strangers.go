package server

import (
	"slices"
	"strings"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/wire"
)

// What a leader who is a stranger may choose, unless the room was configured with more.
const (
	strangersBots, strangersLaps = 7, 10
	strangersBanTicks            = 10 * 60 * game.TicksPerSecond
	// restTicks keeps one who starts and aborts races from filling the hall's time with them.
	restTicks = 2 * game.TicksPerSecond
)

// restrict takes from the menu what is costly to run, beyond what the operator has chosen.
func (m *menu) restrict(s *Settings) {
	m.maxBots, m.maxLaps = max(s.Bots, strangersBots), max(s.Laps, strangersLaps)
	if !wire.Lendable(s.Driver) { // each may be a program
		m.maxBots = s.Bots
	}
	m.drivers = slices.DeleteFunc(m.drivers, func(spec string) bool { return spec != s.Driver && strings.HasPrefix(spec, "learned") })
}

// objection returns why a leader who is a stranger may not have what they ask for, or nothing.
func (r *Room) objection(leader *player, q *wire.Request) reason.Reason {
	var racing, scoring bool // of the others
	for p := range r.known {
		racing = racing || p != leader && p.Racing
		scoring = scoring || p != leader && p.leftAt == 0 && r.championship.lists(p.ID)
	}
	switch c := q.Choose; {
	case r.terms.Fixed && c != nil:
		return reason.RacesFixed
	case r.terms.Fixed && q.Remove != nil:
		return reason.NoRemoving
	case q.Remove != nil:
		if p := r.find(q.Remove.Player); p != nil && p.Racing {
			return reason.NoRemovingRacer
		}
	case q.Abort && racing, q.Abandon && scoring:
		return reason.OthersRacing
	case c != nil && (c.Bots > r.menu.maxBots || c.Laps > r.menu.maxLaps):
		return reason.OverRoomLimits(r.menu.maxBots, r.menu.maxLaps)
	}
	return reason.Reason{}
}

// liftOldBans ends the bans that have run their time.
func (r *Room) liftOldBans() {
	if len(r.bans) > 0 && r.bans[0].until != 0 && r.ticks >= r.bans[0].until {
		r.unban(r.bans[0].Player)
	}
}

// rotate moves on to the next track of the rotation, if there is one. A championship has its own calendar.
func (r *Room) rotate() {
	if r.terms.Next != nil && !r.championship.running() {
		r.rotated = r.terms.Next()
		r.menu.set(r.rotated, &r.config.Settings)
	}
}
