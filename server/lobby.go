package server

import (
	"cmp"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

// request does what a player asks, if they may. Its error means that the message was malformed.
func (r *Room) request(p *player, data []byte) error {
	if !p.requests.Request(r.ticks) {
		r.dismiss(p, reason.Flood)
		return nil
	}
	if p.waiting != nil {
		p.early = append(p.early, data)
		return nil
	}
	return r.obey(p, data)
}

func (r *Room) obey(p *player, data []byte) error {
	q, err := wire.DecodeRequest(data)
	switch {
	case err != nil:
		return err
	case q.Prove != nil: // only a hall has a use for it
	case q.Ask != nil:
		r.send(p, wire.OneRoomAnswer(q.Ask))
	case (p.ID == 0) != (q.Join != nil):
		return wire.ErrMalformed
	case q.Join != nil:
		p.waiting, p.askedAt, p.canHost = q.Join, r.ticks, q.Join.CanHost
		r.admit(p)
	case q.StandbyPort != nil:
		r.standing(p, *q.StandbyPort)
	case q.BackupReport != nil:
		r.takePledge(p, q.BackupReport)
	case q.Profile != nil:
		r.setProfile(&p.Profile, *q.Profile)
	case q.Seating != nil:
		r.setSeating(p, *q.Seating)
	case q.Ready != nil:
		p.Ready, r.changed = *q.Ready && p.seats > 0, true
	case q.Offer != nil:
		r.offer(p, q.Offer)
	case q.Chat != "":
		r.say(p, q.Chat)
	case q.Pause != nil:
		if r.config.Solo && p.Racing {
			r.contest.paused = *q.Pause
		}
	case p == r.leader():
		r.lead(p, &q)
	}
	return nil
}

// lead does what only the leader may ask.
func (r *Room) lead(leader *player, q *wire.Request) {
	if r.terms.Limited {
		if objection := r.objection(leader, q); !objection.IsZero() {
			r.tell(leader, objection)
			r.changed = true // puts their lobby back as it is
			return
		}
	}
	switch {
	case r.dodges(leader, q):
		r.tell(leader, reason.RatedRace)
	case q.Remove != nil:
		r.expel(leader, *q.Remove)
	case q.Unban != 0:
		r.unban(q.Unban)
	case r.holding(): // the race is over
	case q.Abort && r.contest != nil:
		r.announce(reason.RaceAborted(leader.Name))
		r.end(nil)
	case q.Abandon && r.championship.running():
		r.announce(reason.ChampionshipAbandoned(leader.Name))
		r.abandon()
	case r.contest != nil || r.Done():
	case q.Start:
		leader.Ready, r.changed = leader.seats > 0, true
		if ready, _ := r.count(); r.dedicated() && ready < r.config.MinPlayers {
			r.tell(leader, reason.TooFewReady(r.config.MinPlayers))
			return
		}
		if !r.terms.Limited { // or else the others have the countdown in which to get ready
			r.start()
		}
	case q.Choose != nil && r.championship.running():
		r.tell(leader, reason.SettingsLocked)
	case q.Choose != nil:
		r.choose(leader, q.Choose)
	}
}

func (r *Room) say(p *player, text string) {
	if !p.chat.Take(r.ticks, chatBurst, chatCostTicks) {
		r.tell(p, reason.ChatTooFast)
		return
	}
	r.broadcast(wire.Notice{Chat: &wire.ChatLine{From: p.Profile, Text: text}})
}

func (r *Room) dedicated() bool { return r.config.HostKey == "" && r.host == 0 && !r.config.Solo }

func (r *Room) hosts(p *player) bool { return r.host != 0 && p.ID == r.host }

// leader returns the host, or else whoever has been here longest, so that a lobby is never without one.
func (r *Room) leader() *player {
	var first *player
	for p := range r.joined {
		if r.hosts(p) {
			return p
		}
		first = cmp.Or(first, p)
	}
	return first
}

// Lobby returns the room as its players see it.
func (r *Room) Lobby() wire.Lobby {
	lobby := wire.Lobby{
		Choice: r.menu.choice(&r.config.Settings), Tracks: r.menu.tracks, Drivers: r.menu.drivers,
		MinPlayers: r.config.MinPlayers, Racing: r.contest != nil, Solo: r.config.Solo,
		StartsInS:    int(r.countdown+game.TicksPerSecond-1) / game.TicksPerSecond,
		Championship: r.standings(), Room: r.terms.Name, RoomID: r.terms.ID, Fixed: r.terms.Fixed,
	}
	if r.config.Course == r.menu.ownCourse {
		lobby.Outline = r.menu.ownOutline
	}
	for p := range r.joined {
		lobby.Players = append(lobby.Players, p.Player)
	}
	for _, b := range r.bans {
		lobby.Banned = append(lobby.Banned, b.Ban)
	}
	if leader := r.leader(); leader != nil {
		lobby.Leader = leader.ID
	}
	return lobby
}

func (r *Room) sendLobby() {
	notice := r.Lobby().Encoder()
	for p := range r.joined {
		r.out.Send(p.conn, transport.Reliable, notice(p.ID))
	}
	r.succession.stale = true
	r.changed, r.lobbyDue = false, r.ticks+int64(len(r.players)*len(r.players)/lobbyCrowd)
}
