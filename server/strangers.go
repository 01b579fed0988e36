package server

import (
	"fmt"
	"slices"
	"strings"

	"ghostline/game"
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
func (r *Room) objection(leader *player, q *wire.Request) string {
	var racing, scoring bool // of the others
	for p := range r.known {
		racing = racing || p != leader && p.Racing
		scoring = scoring || p != leader && p.leftAt == 0 && r.championship.lists(p.ID)
	}
	switch c := q.Choose; {
	case r.terms.Fixed && c != nil:
		return "This room's races are set by its server"
	case r.terms.Fixed && q.Remove != nil:
		return "Nobody can be sent away from this room"
	case q.Remove != nil:
		if p := r.find(q.Remove.Player); p != nil && p.Racing {
			return "In this room, nobody can be sent away while they race"
		}
	case q.Abort && racing, q.Abandon && scoring:
		return "In this room, you cannot end what others are racing for"
	case c != nil && (c.Bots > r.menu.maxBots || c.Laps > r.menu.maxLaps):
		return fmt.Sprintf("This room allows up to %d bots and %d laps", r.menu.maxBots, r.menu.maxLaps)
	}
	return ""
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
