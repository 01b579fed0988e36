package room

import (
	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/room/roster"
)

// Policy is all that makes one kind of room differ from another. The zero value is a dedicated server's room for
// friends: it starts without those who are not ready after a countdown, and never with fewer than MinPlayers.
type Policy struct {
	Leader Leader
	// LeaderStarts leaves it to the leader when to stop waiting, even for MinPlayers.
	LeaderStarts bool
	// OneDriver lets in one driver, who may pause. Its bots are never lent, and its races never checked for fair play.
	OneDriver bool
	// Migrates keeps a backup on a player's machine, where the game goes on if its host leaves. A dedicated server has
	// none: its results, rules and bans are its operator's, and not a player's to inherit.
	Migrates bool
	// Rated races count towards ratings, so a leader who is losing one cannot end it.
	Rated bool
	// Expected is how many players a quick match has sent. Each has one connection at most.
	Expected int

	minPlayers int // unless the configuration says
}

// Solo returns the policy of a game for one.
func Solo() Policy { return Policy{LeaderStarts: true, OneDriver: true} }

// Hosted returns the policy of a game in a player's window. A host who is ready early is waiting for friends.
func Hosted() Policy { return Policy{LeaderStarts: true, Migrates: true, minPlayers: 2} }

// Leader is how far a room trusts its leader, who is its host, or else whoever has been there longest.
type Leader string

// The degrees of trust. The zero value means Trusted.
const (
	// Trusted is for friends: the leader may do all that the host of a game may.
	Trusted Leader = "trusted"
	// Limited is for strangers. The leader chooses the races, within limits, but cannot spoil another player's race,
	// and bans for ten minutes. What they have chosen lapses once the room is empty.
	Limited Leader = "limited"
	// Powerless leaves the settings as they are configured, and lets nobody send another away.
	Powerless Leader = "powerless"
)

// The limits of a public room.
const (
	// Its leader may choose so many bots, laps and minutes, or as many as the room was configured with.
	publicBots, publicLaps = 7, 10
	publicMinutes          = 10
	publicBanTicks         = 10 * 60 * game.TicksPerSecond
	// restTicks keeps one who starts and aborts races from filling the server's time with them.
	restTicks = 2 * game.TicksPerSecond
)

// public reports whether the leader may be a stranger.
func (p *Policy) public() bool { return p.Leader == Limited || p.Leader == Powerless }

// objection returns why the leader of a public room may not have what they ask for, or nothing.
func (r *Room) objection(leader *roster.Player, q *wire.Request) reason.Reason {
	var racing, scoring bool // of the others
	for p := range r.players.Known {
		racing = racing || p != leader && p.Racing
		scoring = scoring || p != leader && p.Here() && r.championship.lists(p.ID)
	}
	powerless := r.config.Policy.Leader == Powerless
	switch {
	case powerless && (chooses(q) || q.ClearTally):
		return reason.RacesFixed
	case powerless && q.Remove != nil:
		return reason.NoRemoving
	case q.Remove != nil:
		if p := r.players.Find(q.Remove.Player); p != nil && p.Racing {
			return reason.NoRemovingRacer
		}
	case q.Abort && racing, q.Abandon && scoring:
		return reason.OthersRacing
	case q.Choose != nil:
		return r.lobby.catalogue.excess(q.Choose)
	}
	return reason.Reason{}
}

// excess returns the limit on strangers that a choice is over, or nothing.
func (c *catalogue) excess(want *wire.Choice) reason.Reason {
	switch {
	case want.Bots > c.maxBots || want.Laps > c.maxLaps:
		return reason.OverRoomLimits(c.maxBots, c.maxLaps)
	case want.Minutes > c.maxMinutes:
		return reason.OverRoomMinutes(c.maxMinutes)
	}
	return reason.Reason{}
}
