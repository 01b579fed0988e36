package room

import (
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/room/roster"
)

// obey does what a connection asks, if it may.
func (r *Room) obey(p *roster.Player, data []byte) {
	q, err := wire.DecodeRequest(data)
	switch {
	case err != nil:
		r.malformed++
	case q.Prove != nil: // only a server of many rooms has a use for it
	case q.Ask != nil:
		r.players.Send(p, wire.OneRoomAnswer(q.Ask))
	case (p.ID == 0) != (q.Join != nil):
		r.malformed++
	case q.Join != nil:
		p.Waiting = q.Join
		p.AskedAt = r.players.Now
		p.CanHost = q.Join.CanHost
		r.admit(p)
	case q.StandbyPort != nil && r.primary != nil:
		r.primary.TakePort(p, *q.StandbyPort)
	case q.BackupReport != nil && r.primary != nil:
		r.primary.TakeReport(p, q.BackupReport)
	default:
		r.serve(p, &q)
	}
}

// serve does what any player may ask, and passes the rest on if they lead.
func (r *Room) serve(p *roster.Player, q *wire.Request) {
	switch {
	case q.Profile != nil:
		setProfile(r.players, p, *q.Profile)
	case q.Seating != nil:
		r.players.SetSeating(p, *q.Seating)
	case q.Ready != nil:
		r.setReady(p, *q.Ready)
	case q.OnResults != nil:
		p.OnResults = *q.OnResults && p.Seats > 0 && !p.Racing
		r.players.Changed = true
	case q.Vote != "":
		r.lobby.ballot.vote(p, q.Vote)
	case q.Horn != nil:
		r.race.horn(p, *q.Horn)
	case q.Skip:
		r.race.skip()
	case q.Fetch != nil:
		p.Fetching.Piece = q.Fetch
	case q.Offer != nil:
		p.Lender.Bots = min(max(q.Offer.Bots, 0), wire.MaxLent)
		if q.Offer.Bots > wire.MaxLent {
			r.players.Tell(p, reason.TooManyLent(wire.MaxLent))
		}
	case q.Chat != "":
		say(r.players, p, q.Chat)
	case q.Pause != nil:
		if r.config.Policy.OneDriver && p.Racing {
			r.race.online.Paused = *q.Pause
		}
	case p == r.players.Leader():
		r.lead(p, q)
	}
}

// lead does what only the leader may ask.
func (r *Room) lead(leader *roster.Player, q *wire.Request) {
	policy := &r.config.Policy
	if policy.public() {
		if objection := r.objection(leader, q); !objection.IsZero() {
			r.players.Tell(leader, objection)
			r.players.Changed = true // puts their lobby back as it is
			return
		}
	}
	abandons := q.Abandon && r.championship.running()
	switch {
	case policy.Rated && r.config.SetsRecords() && r.race.dodges(leader, q.Abort || abandons, q.Remove):
		r.players.Tell(leader, reason.RatedRace)
	case q.Remove != nil:
		r.bans.expel(leader, *q.Remove)
	case q.Unban != 0:
		r.bans.lift(q.Unban)
	case r.race.holding(): // the race is over
	case q.Abort && r.race != nil:
		r.players.Announce(reason.RaceAborted(leader.Name))
		r.end(nil)
	case abandons:
		r.players.Announce(reason.ChampionshipAbandoned(leader.Name))
		r.abandon()
	case r.race == nil && !r.draining:
		r.prepare(leader, q)
	}
}

// prepare does what a leader may ask only between races.
func (r *Room) prepare(leader *roster.Player, q *wire.Request) {
	switch {
	case q.Start:
		if r.lobby.askToStart(leader) {
			r.start()
		}
	case q.ClearTally:
		r.tally.clear()
		r.players.Announce(reason.TallyCleared(leader.Name))
	case chooses(q) && r.championship.running():
		r.players.Tell(leader, reason.SettingsLocked)
	case q.Choose != nil:
		r.lobby.choose(leader, q.Choose)
	case q.Later != nil:
		r.lobby.pick(*q.Later)
	case q.Voting != nil:
		r.lobby.setVoting(*q.Voting)
	}
}

// chooses reports whether a request is about what the next races will be.
func chooses(q *wire.Request) bool { return q.Choose != nil || q.Later != nil || q.Voting != nil }
