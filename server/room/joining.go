package room

import (
	"slices"

	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/server/internal/limit"
	"ghostline/server/room/roster"
)

// admitWaiting lets in each connection of which it is clear by now who it is, and sends away one that has taken too long.
func (r *Room) admitWaiting() {
	var waiting []*roster.Player // admitting one changes the list of players
	for _, p := range r.players.Conns {
		if p.Waiting != nil {
			waiting = append(waiting, p)
		}
	}
	for _, p := range waiting {
		r.admit(p)
	}
	if i := slices.IndexFunc(r.players.Conns, func(p *roster.Player) bool { return p.ID == 0 }); i >= 0 {
		if p := r.players.Conns[i]; r.players.Now-p.OpenedAt > limit.JoinTicks {
			r.players.Dismiss(p, reason.NeverJoined)
		}
	}
}

// admit lets a connection in, as a newcomer or in its old place. It may have to wait a moment: see Roster.Recognise.
func (r *Room) admit(p *roster.Player) {
	join := p.Waiting
	old, sure := r.players.Recognise(p, r.config.Policy.Expected > 0, r.bans.holds)
	if !sure {
		return
	}
	if refusal := r.refusal(p, old); !refusal.IsZero() {
		r.players.Dismiss(p, refusal)
		return
	}
	r.players.Admit(p, old)
	event, logged := reason.PlayerBack, "player is back"
	if old == nil {
		event, logged = reason.PlayerJoined, "player joined"
		if r.players.Host == 0 && r.config.HostKey != "" && join.Key == r.config.HostKey {
			r.players.Host = p.ID
		}
	}
	r.players.Write(p, transport.Reliable, r.view().Encoder()(p.ID))
	if r.tally.Last != nil {
		r.players.Send(p, wire.Notice{Tally: &r.tally.Tally})
	}
	if moved := old != nil && r.players.Now < r.settledAt; !moved { // those who follow a game to its new host never left it
		r.players.Announce(event(p.Name))
	}
	r.players.Log.Info(logged, "name", p.Name, "addr", p.Addr.Addr().String())
	r.catchUp(p, join)
	for _, data := range p.Early {
		r.obey(p, data)
	}
	p.Early = nil
}

// refusal returns why a waiting connection may not join, or nothing.
func (r *Room) refusal(p, old *roster.Player) reason.Reason {
	join := p.Waiting
	others := r.players.Count(func(other *roster.Player) bool { return other != old })
	switch {
	case r.bans.blocks(p):
		return reason.Blocked
	case old == nil && r.bans.bars(p): // someone whom the room knows as another player may share the banned one's address
		return reason.Banned
	case others >= wire.MaxPlayers || r.config.Policy.OneDriver && others > 0 && join.Seats > 0:
		return reason.Full
	case join.Lost == wire.TookOver && old == nil:
		return reason.AnotherGame
	case join.Was != 0 && join.Was == r.formerHost && others <= 1: // if both moved at once, both rooms would close
		return reason.GuestReturns
	}
	return reason.Reason{}
}

// catchUp tells a player how the race that they were in ended, if it has, gives them their cars in the running one, and
// names the backup.
func (r *Room) catchUp(p *roster.Player, join *wire.Join) {
	if join.Race != nil && (r.race == nil || r.race.online.Start.ID != *join.Race) {
		end := wire.RaceEnd{}
		if p.ID == join.Was && *join.Race == r.lastRace {
			end = r.lastEnd
		}
		r.players.Send(p, wire.Notice{End: &end})
	}
	if r.race != nil {
		if p.Racing && p.ID != join.Was { // a restarted game knows of no pause
			r.race.online.Paused = false
		}
		if join.Race == nil { // one who comes back to watch stays a watcher
			r.race.joinIn(p)
		}
		r.race.admit(p)
	}
	if r.primary != nil {
		r.primary.SendBackup(p)
	}
}
