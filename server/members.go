package server

import (
	"cmp"
	"errors"
	"slices"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
)

const (
	// A connection that has said nothing for silentTicks gives way to another with its key.
	silentTicks = 30
	// inFlightTicks is how long the last words of a game that was just restarted may still arrive.
	inFlightTicks = 8
	// dropWaitTicks is how long a race waits for its last driver.
	dropWaitTicks = 45 * game.TicksPerSecond
	// maxAway is how many of those who have left a room remembers.
	maxAway = 256
)

// member is what a room keeps of a player from one connection to the next.
type member struct {
	wire.Player        // its ID is 0 until it has joined
	verifier    string // of its key
	pledge      string // the verifier of its key for the backup
	asked       string // the name under which it first came
	seats       int
	cars        []int // in the running race
	dropped     bool  // it went without a goodbye
	leftAt      int64
}

// admitWaiting lets in each connection of which it is clear by now who it is.
func (r *Room) admitWaiting() {
	var waiting []*player // admitting one changes the list of players
	for _, p := range r.players {
		if p.waiting != nil {
			waiting = append(waiting, p)
		}
	}
	for _, p := range waiting {
		r.admit(p)
	}
}

// admit lets a connection in, as a newcomer or in its old place. It may have to wait a moment: see recognise.
func (r *Room) admit(p *player) {
	join := p.waiting
	old, sure := r.recognise(p, join)
	if !sure {
		return
	}
	if refusal := r.refusal(p, join, old); !refusal.IsZero() {
		r.dismiss(p, refusal)
		return
	}
	rating := p.Rating
	event, logged := reason.PlayerBack, "player is back"
	if p.waiting = nil; old == nil {
		r.lastID++
		p.member = member{verifier: wire.Verifier(join.Key), seats: join.Seats}
		event, logged = reason.PlayerJoined, "player joined"
		if p.ID, p.Colour = r.lastID, join.Colour; r.host == 0 && r.config.HostKey != "" && join.Key == r.config.HostKey {
			r.host = p.ID
		}
	} else {
		r.replace(old, p)
	}
	p.Rating = rating
	r.seat(p, join, old != nil)
	r.out.Send(p.conn, transport.Reliable, r.Lobby().Encoder()(p.ID))
	r.announce(event(p.Name))
	r.config.Log.Info(logged, "name", p.Name, "addr", p.addr.Addr().String())
	r.catchUp(p, join)
	r.sendBackup(p)
	for _, data := range p.early {
		if err := r.obey(p, data); err != nil {
			r.malformed++
		}
	}
	p.early = nil
}

// recognise returns the player whom a connection stands for, or nil for a newcomer. Games that share a data folder
// share a key, so one that is connected keeps its place for as long as it speaks; until that shows, sure is false.
func (r *Room) recognise(p *player, join *wire.Join) (old *player, sure bool) {
	verifier, sure := wire.Verifier(join.Key), true
	// The likeliest is one with a car, then one of that name, and then the last to have been heard.
	likelier := func(a, b *player) bool {
		return cmp.Or(
			cmp.Compare(len(a.cars), len(b.cars)),
			cmp.Compare(one(a.asked == join.Name), one(b.asked == join.Name)),
			cmp.Compare(a.heardAt, b.heardAt),
		) > 0
	}
	for other := range r.known {
		switch present := other.leftAt == 0; {
		case verifier == "" || other.verifier != verifier || r.banned(other.ID):
		case other.ID == join.Was, r.terms.Expected > 0:
			return other, true
		case present && other.heardAt > p.askedAt+inFlightTicks, (other.seats == 0) != (join.Seats == 0):
		case present && r.ticks-other.heardAt <= silentTicks:
			sure = false
		case old == nil || likelier(other, old):
			old = other
		}
	}
	return old, sure
}

func one(set bool) int {
	if set {
		return 1
	}
	return 0
}

// refusal returns why a connection may not join, or nothing.
func (r *Room) refusal(p *player, join *wire.Join, old *player) reason.Reason {
	present := len(slices.Collect(r.joined))
	if old != nil && old.leftAt == 0 {
		present--
	}
	switch {
	case r.blocked(p.addr.Addr()):
		return reason.Blocked
	case (old == nil || old.ID != join.Was) && r.bars(p, join, old):
		return reason.Banned
	case present >= wire.MaxPlayers || r.config.Solo && present > 0 && join.Seats > 0:
		return reason.Full
	case join.Lost == wire.TookOver && old == nil:
		return reason.AnotherGame
	case join.Was != 0 && join.Was == r.formerHost && present <= 1: // if both moved at once, both rooms would close
		return reason.GuestReturns
	}
	return reason.Reason{}
}

// replace gives a new connection all that an old one had, with its place in the order of arrival.
func (r *Room) replace(old, p *player) {
	if i := slices.Index(r.players, old); i >= 0 {
		r.out.Disconnect(old.conn, reason.Replaced)
		r.players[slices.Index(r.players, p)], r.players[i] = old, p
		r.disconnect(old, true)
	}
	r.away = slices.DeleteFunc(r.away, func(other *player) bool { return other == old })
	p.member, r.changed = old.member, true
	p.dropped, p.leftAt = false, 0
	p.lender = lender{trustedAt: old.lender.trustedAt, announced: old.lender.announced} // its offer comes anew
}

// seat gives a player a name and colour: their old ones, unless they have restarted under a new name between races.
func (r *Room) seat(p *player, join *wire.Join, back bool) {
	carriesOn := back && (p.Racing || p.ID == join.Was)
	want, seating := p.Profile, wire.Seating{Seats: p.seats, Second: p.Second}
	if !carriesOn {
		if !back || join.Name != p.asked && join.Name != p.Name {
			want, p.asked = join.Profile, join.Name
		}
		p.Ready, seating.Seats = false, join.Seats
	}
	if r.setProfile(&p.Profile, want); seating.Second.Name == "" {
		seating.Second.Colour = p.Colour
	}
	r.setSeating(p, seating)
}

// catchUp tells a player how the race that they were in ended, if it has, and gives them their cars in the running one.
func (r *Room) catchUp(p *player, join *wire.Join) {
	c := r.contest
	if join.Race != nil && (c == nil || c.start.ID != *join.Race) {
		end := wire.RaceEnd{}
		if p.ID == join.Was && *join.Race == r.lastRace {
			end = r.lastEnd
		}
		r.send(p, wire.Notice{End: &end})
	}
	if c == nil {
		return
	}
	for _, car := range p.cars {
		c.heat.Feeds[car].Gone = false
	}
	if p.Racing && p.ID != join.Was { // a restarted game knows of no pause
		c.paused = false
	}
	r.send(p, c.admit(&p.stream, slices.Clone(p.cars)))
}

// remove takes a connection out of the room, which keeps the player's place for them.
func (r *Room) remove(p *player, why error) {
	dropped := errors.Is(why, reason.Moved) || errors.Is(why, transport.ErrTimedOut) || errors.Is(why, transport.ErrBacklog) ||
		errors.Is(why, transport.ErrStalled)
	if r.disconnect(p, dropped); p.ID == 0 {
		return
	}
	event := reason.PlayerLeft
	if dropped {
		event = reason.PlayerLost
	}
	r.announce(event(p.Name))
	r.config.Log.Info("player left", "name", p.Name, "why", why)
}

func (r *Room) disconnect(p *player, dropped bool) {
	r.players = slices.DeleteFunc(r.players, func(other *player) bool { return other == p })
	if p.waiting = nil; p.ID == 0 {
		return
	}
	if r.contest != nil {
		r.contest.abandon(&p.stream)
	}
	p.dropped, p.leftAt, p.stream, r.changed = dropped, r.ticks+1, stream{}, true
	if r.away = append(r.away, p); len(r.away) > maxAway {
		// Comings and goings must not push out someone who has a car or points.
		spare := max(slices.IndexFunc(r.away, func(p *player) bool { return !p.Racing && !r.championship.lists(p.ID) }), 0)
		r.away = slices.Delete(r.away, spare, spare+1)
	}
}

// known yields the players who have joined, and then those who have left.
func (r *Room) known(yield func(*player) bool) {
	for _, list := range [...][]*player{r.players, r.away} {
		for _, p := range list {
			if p.ID != 0 && !yield(p) {
				return
			}
		}
	}
}

// seated yields those whose names and colours are taken: whoever is here, or has a car waiting for them.
func (r *Room) seated(yield func(*player) bool) {
	for p := range r.known {
		if (p.leftAt == 0 || p.Racing) && !yield(p) {
			return
		}
	}
}

// awaited reports whether the race is kept open for drivers who may be on their way back.
func (r *Room) awaited() bool {
	if r.ticks < r.settledAt {
		return true
	}
	return !slices.ContainsFunc(r.players, func(p *player) bool { return p.Racing }) &&
		slices.ContainsFunc(r.away, func(p *player) bool { return p.Racing && p.dropped && r.ticks-p.leftAt < dropWaitTicks })
}

// beat lets each player tell a quiet room from a lost one.
func (r *Room) beat() {
	const beatTicks = int64(wire.BeatEvery / game.TickDuration)
	if r.ticks%beatTicks == 0 && (r.contest == nil || r.contest.paused || r.holding()) {
		for p := range r.joined {
			r.out.Send(p.conn, transport.Datagram, nil)
		}
	}
}
