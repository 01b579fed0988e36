package server

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/tracks"
	"ghostline/tracks/format"
)

const (
	lostTicks = int64(wire.LostAfter / game.TickDuration)
	// replaceTicks is how long a backup may be silent before another is chosen, and answerTicks how long it may take to stand by.
	replaceTicks, answerTicks = 3 * game.TicksPerSecond, 10 * game.TicksPerSecond
	// probeTicks is how long the guests have to probe a backup before it is compared with others. While they reach
	// none, the others get another turn every retryTicks, since a player may have opened their firewall.
	probeTicks, retryTicks = 3 * game.TicksPerSecond, 20 * game.TicksPerSecond
	// seekTicks is how long a host that has lost its players looks for them at the backup.
	seekTicks = 60 * game.TicksPerSecond
	// The backup is sent the cars every checkpointTicks or, when one has ended a lap or a sector, after lapGapTicks.
	checkpointTicks, lapGapTicks = game.TicksPerSecond, 10
	// deedGapTicks keeps a leader who leafs through the tracks from sending the backup every one.
	deedGapTicks = game.TicksPerSecond
)

// succession is the host's side of having a backup.
type succession struct {
	wire.Backup
	to                  *player // the connection that was chosen
	chosenAt            int64
	doubtEnd            int64 // a little after half the players were last out of touch
	seekEnd, charterDue int64
	started             int            // how many races had, by the backup's charter
	proven              bool           // the backup is ready, and every other guest has reached it
	stale               bool           // the backup's charter is out of date
	sent                *game.State    // the cars that it was last sent, if any since the race began
	splits              []game.Splits  // as of those cars
	deeded              *tracks.Course // the track that it was last sent
}

// keepBackup sees to it that a hosted game has a backup, and that the backup is up to date. A dedicated server has
// none: its results, rules and bans are its operator's, and not a player's to inherit.
func (r *Room) keepBackup() {
	if r.dedicated() || r.config.Solo {
		return
	}
	s := &r.succession
	r.updateProven()
	if s.to != nil && r.seek() {
		return
	}
	if r.contest == nil && r.ticks-s.chosenAt > retryTicks && r.reachedByNone() {
		for p := range r.joined {
			maps.DeleteFunc(p.reaches, func(backup wire.PlayerID, _ bool) bool { return backup != s.Player })
		}
	}
	if s.to != nil && !s.Addr.IsValid() && r.ticks-s.chosenAt > answerTicks {
		s.to.canHost = false
	}
	best := r.bestBackup()
	if s.to == nil && best != nil || s.to != nil && r.unfit(best) {
		r.appoint(best)
	}
	if s.Addr.IsValid() && s.to.leftAt == 0 {
		r.sendEstate(false)
	}
}

// seek reports whether the backup may have taken over, as it can have only if this room has lost it and half the
// players. No other is chosen meanwhile, and the host's own game calls it, to follow the rest if they are there.
// A lone guest is not sought, but comes back.
func (r *Room) seek() bool {
	s := &r.succession
	lost, all := 0, 0
	for p := range r.known {
		if p.leftAt == 0 || p.dropped && r.ticks-p.leftAt < replaceTicks {
			lost, all = lost+one(p.leftAt != 0 || r.lost(p)), all+1
		}
	}
	switch {
	case all <= 2:
		s.doubtEnd = 0
	case 2*lost >= all:
		s.doubtEnd = r.ticks + replaceTicks
	}
	backup := r.find(s.Player)
	if backup != nil && !r.lost(backup) || backup == nil && !s.to.dropped || !s.Addr.IsValid() {
		r.setSeek(false)
	} else if r.ticks < s.doubtEnd {
		r.setSeek(true)
	}
	return r.ticks < s.seekEnd
}

func (r *Room) setSeek(seek bool) {
	s := &r.succession
	if s.Seek == seek {
		return
	}
	if s.Seek, s.seekEnd = seek, 0; seek {
		s.seekEnd = r.ticks + seekTicks
	}
	r.tellHost()
}

func (r *Room) tellHost() {
	if host := r.find(r.host); host != nil {
		r.sendBackup(host)
	}
}

func (r *Room) lost(p *player) bool { return r.ticks-p.heardAt > lostTicks }

// bestBackup returns the best of those who can host, and of equals the one who has been here longest.
func (r *Room) bestBackup() (best *player) {
	for p := range r.joined {
		if p.canHost && !r.hosts(p) && !r.lost(p) && (best == nil || r.betterBackup(p, best)) {
			best = p
		}
	}
	return best
}

// betterBackup prefers the player whom fewer guests have failed to reach, and then one on another machine than the host's.
func (r *Room) betterBackup(a, b *player) bool {
	failures := 0
	for p := range r.joined {
		failures += one(p.failedToReach(a.ID)) - one(p.failedToReach(b.ID))
	}
	return cmp.Or(failures, one(r.besideHost(a))-one(r.besideHost(b))) < 0
}

func (p *player) failedToReach(backup wire.PlayerID) bool {
	reached, probed := p.reaches[backup]
	return probed && !reached
}

// needsBackup reports whether a player would have to reach the backup over the network. Only they can test that: a
// firewall lets the host's packets in on the flow that the backup opened, and may still keep everyone else out.
func (r *Room) needsBackup(p *player) bool { return !r.hosts(p) && p.ID != r.succession.Player }

// countProbes returns how many guests need the backup, and how many of them have reached it, and have failed to.
func (r *Room) countProbes() (guests, reached, failed int) {
	for p := range r.joined {
		if r.needsBackup(p) {
			guests++
			reached += one(p.reaches[r.succession.Player])
			failed += one(p.failedToReach(r.succession.Player))
		}
	}
	return guests, reached, failed
}

func (r *Room) reachedByNone() bool {
	guests, _, failed := r.countProbes()
	return guests > 0 && failed == guests
}

// updateProven tells the host's game whether it may promise that everyone races on without it.
func (r *Room) updateProven() {
	s := &r.succession
	guests, reached, _ := r.countProbes()
	proven := s.ready() && s.to.leftAt == 0 && !r.lost(s.to) && reached == guests
	if s.proven != proven {
		s.proven = proven
		r.tellHost()
	}
}

// unfit reports whether the chosen backup should give way.
func (r *Room) unfit(best *player) bool {
	s := &r.succession
	switch {
	case s.to.leftAt != 0:
		// One that has dropped may be the first of many who are leaving for it.
		return !s.to.dropped || r.ticks-s.to.leftAt > lostTicks || r.find(s.Player) != nil
	case !s.to.canHost:
		return true
	}
	return best != nil && (r.ticks-s.to.heardAt > replaceTicks || r.ticks-s.chosenAt > probeTicks && r.betterBackup(best, s.to))
}

func (r *Room) appoint(p *player) {
	r.succession = succession{to: p, chosenAt: r.ticks}
	if p != nil {
		r.succession.Player = p.ID
	}
	for other := range r.known {
		other.pledge = ""
		delete(other.reaches, r.succession.Player)
	}
	r.broadcast(wire.Notice{Backup: &r.succession.Backup})
}

// standing takes the chosen backup's answer: the port at which it waits, or 0 if it cannot.
func (r *Room) standing(p *player, port uint16) {
	s := &r.succession
	if p != s.to || s.Addr.IsValid() {
		return
	}
	if p.canHost = port != 0 && p.addr.IsValid(); !p.canHost {
		return
	}
	s.Addr, s.stale = netip.AddrPortFrom(p.addr.Addr().WithZone(""), port), true
	for other := range r.joined {
		r.sendBackup(other)
	}
	r.sendDeed()
	r.config.Log.Info("backup chosen", "name", p.Name, "addr", s.Addr.String())
}

func (r *Room) takePledge(p *player, pledge *wire.BackupReport) {
	s := &r.succession
	if !s.Addr.IsValid() || pledge.Backup != s.Addr {
		return
	}
	if p.pledge != pledge.Verifier {
		p.pledge, s.stale = pledge.Verifier, true
	}
	if pledge.Reached == nil || !r.needsBackup(p) {
		return
	}
	if !*pledge.Reached && !p.failedToReach(s.Player) {
		r.config.Log.Info("a player cannot reach the backup", "name", p.Name, "addr", s.Addr.String())
	}
	if p.reaches == nil {
		p.reaches = map[wire.PlayerID]bool{}
	}
	p.reaches[s.Player] = *pledge.Reached
}

// ready reports whether the backup could take over: without its own player's pledge, it would not count their vote.
func (s *succession) ready() bool { return s.Addr.IsValid() && s.to.pledge != "" }

// sendBackup tells one player who the backup is, if there is one yet.
func (r *Room) sendBackup(p *player) {
	backup := r.succession.Backup
	if !backup.Addr.IsValid() {
		return
	}
	backup.Unproven = r.hosts(p) && !r.succession.proven
	backup.Seek = r.hosts(p) && backup.Seek
	r.send(p, wire.Notice{Backup: &backup})
}

// sendEstate sends the backup what is due or, as the host's last word, all that it lacks.
func (r *Room) sendEstate(last bool) {
	s, e := &r.succession, estate{}
	// A charter grows with the players, as a lobby does, and waits likewise. One that begins or ends a race cannot.
	turned := (s.sent != nil) != (r.contest != nil) || s.started != r.started
	if last || turned || s.stale && r.ticks >= s.charterDue {
		e.Charter, s.stale, s.started, s.charterDue = r.charter(), false, r.started, r.ticks+int64(len(r.players))
		if s.deeded != r.menu.ownCourse {
			r.sendDeed()
			s.charterDue += deedGapTicks
		}
	}
	if r.contest == nil {
		s.sent = nil
	} else if heat := r.contest.heat; last || e.Charter != nil || s.checkpointDue(heat) {
		if e.Charter != nil {
			s.sent, s.splits = nil, nil
		}
		e.Splits, s.splits = splitsSince(s.splits, heat.splits.Cars), slices.Clone(heat.splits.Cars)
		e.Cars, s.sent = encodeCheckpoint(checkpointOf(heat), s.sent), heat.final.Clone()
	}
	if e.Charter != nil || e.Cars != nil {
		r.bequeath(&e)
	}
}

func (r *Room) sendDeed() {
	r.succession.deeded = r.menu.ownCourse
	r.bequeath(&estate{Deed: &deed{Name: r.config.Name, Track: format.Encode(r.menu.ownCourse.Track), NoLending: r.config.NoLending}})
}

func (s *succession) checkpointDue(heat *Heat) bool {
	age := heat.final.Tick - s.sent.Tick
	for car := range heat.final.Cars {
		a, b := &s.sent.Cars[car], &heat.final.Cars[car]
		if age >= lapGapTicks && (a.LapStartMS != b.LapStartMS || a.FinishMS != b.FinishMS || s.splits[car] != heat.splits.Cars[car]) {
			return true
		}
	}
	return age >= checkpointTicks
}

func (r *Room) bequeath(e *estate) { r.send(r.succession.to, wire.Notice{Replica: e.encode()}) }

// Quit closes the room because its host is leaving. If there is a backup, the game goes on there for all who reach it.
func (r *Room) Quit() {
	s := &r.succession
	if !s.ready() || s.to.leftAt != 0 && !s.Seek || r.reachedByNone() {
		r.close(reason.GameClosed)
		return
	}
	for _, p := range slices.Collect(r.joined) {
		if p.failedToReach(s.Player) {
			r.dismiss(p, reason.BackupUnreachable)
		}
	}
	r.sendEstate(true)
	r.close(reason.HandedOver)
}
