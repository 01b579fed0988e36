package room

import (
	"net/netip"
	"slices"

	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/internal/limit"
	"ghostline/server/migration"
	"ghostline/server/room/roster"
)

// bans is who may not join a room.
type bans struct {
	players  *roster.Roster
	list     []migration.Ban
	lapse    bool           // after publicBanTicks
	networks []netip.Prefix // the operator's
}

// expel kicks or bans a player at the leader's request.
func (b *bans) expel(leader *roster.Player, q wire.Removal) {
	p := b.players.Find(q.Player)
	switch {
	case p == nil:
		b.players.Tell(leader, reason.AlreadyLeft)
		return
	case p == leader || b.players.IsHost(p):
		return
	case q.Ban && len(b.list) >= wire.MaxBans:
		b.players.Tell(leader, reason.TooManyBans(wire.MaxBans))
		return
	}
	why, event, logged := reason.Kicked, reason.PlayerKicked, "player removed"
	if q.Ban {
		who := migration.Ban{Ban: wire.Ban{Player: p.ID, Name: p.Name}, Verifier: p.Verifier, Since: b.players.Now}
		if !b.players.BesideHost(p) && p.Addr.Addr() != leader.Addr.Addr() {
			who.Addr = p.Addr.Addr().WithZone("")
		}
		b.list = append(b.list, who)
		why, event, logged = reason.Banned, reason.PlayerBanned, "player banned"
	}
	b.players.Expel(p, why)
	b.players.Announce(event(leader.Name, p.Name))
	b.players.Log.Info(logged, "name", p.Name, "addr", p.Addr.Addr().String(), "by", leader.Name)
}

func (b *bans) index(id wire.PlayerID) int {
	return slices.IndexFunc(b.list, func(one migration.Ban) bool { return one.Player == id })
}

func (b *bans) holds(id wire.PlayerID) bool { return b.index(id) >= 0 }

func (b *bans) lift(id wire.PlayerID) {
	if i := b.index(id); i >= 0 {
		b.players.Announce(reason.PlayerUnbanned(b.list[i].Name))
		b.list = slices.Delete(b.list, i, i+1)
		b.players.Changed = true
	}
}

// liftOld ends the bans that have run their time.
func (b *bans) liftOld() {
	if b.lapse && len(b.list) > 0 && b.players.Now >= b.list[0].Since+publicBanTicks {
		b.lift(b.list[0].Player)
	}
}

// bars reports whether a leader's ban covers a waiting connection's key or address.
func (b *bans) bars(p *roster.Player) bool {
	verifier := wire.Verifier(p.Waiting.Key)
	return slices.ContainsFunc(b.list, func(one migration.Ban) bool {
		return verifier != "" && one.Verifier == verifier || one.Addr.IsValid() && one.Addr == p.Addr.Addr().WithZone("")
	})
}

func (b *bans) block(networks []netip.Prefix) {
	b.networks = networks
	for _, p := range slices.Collect(b.players.Joined) {
		if b.blocks(p) {
			b.players.Expel(p, reason.Blocked)
			b.players.Announce(reason.PlayerBlocked(p.Name))
			b.players.Log.Info("player banned", "name", p.Name, "addr", p.Addr.Addr().String())
		}
	}
}

// blocks reports whether the operator has banned a player's network.
func (b *bans) blocks(p *roster.Player) bool { return limit.Blocked(b.networks, p.Addr.Addr()) }
