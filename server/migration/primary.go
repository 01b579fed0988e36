package migration

import (
	"cmp"
	"maps"
	"net/netip"
	"slices"

	"ghostline/game"
	"ghostline/net/reason"
	"ghostline/net/wire"
	"ghostline/server/room/roster"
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
)

// Primary is the host's side of having a backup.
type Primary struct {
	players *roster.Roster
	room    Room
	backup  appointment
}

// appointment is one player's time as the backup.
type appointment struct {
	wire.Backup
	to       *roster.Player // the connection that was chosen
	chosenAt int64
	doubtEnd int64 // a little after half the players were last out of touch
	seekEnd  int64
	proven   bool // the backup is ready, and every other guest has reached it
	replica  replica
}

// NewPrimary returns the primary of a room that has no backup yet.
func NewPrimary(players *roster.Roster, room Room) *Primary {
	return &Primary{players: players, room: room}
}

// Tick sees to it that the game has a backup, and that the backup is up to date.
func (m *Primary) Tick() {
	b := &m.backup
	m.updateProven()
	if b.to != nil && m.seek() {
		return
	}
	age := m.players.Now - b.chosenAt
	if m.room.Race() == nil && age > retryTicks && m.reachedByNone() {
		for p := range m.players.Joined {
			maps.DeleteFunc(p.Reaches, func(backup wire.PlayerID, _ bool) bool { return backup != b.Player })
		}
	}
	if b.to != nil && !b.Addr.IsValid() && age > answerTicks {
		b.to.CanHost = false
	}
	best := m.bestBackup()
	if b.to == nil && best != nil || b.to != nil && m.unfit(best) {
		m.appoint(best)
	}
	if b.Addr.IsValid() && b.to.Here() {
		m.sendUpdate(false)
	}
}

// Stalled says that the host's process has been stopped, so that its players have heard nothing.
func (m *Primary) Stalled() { m.backup.doubtEnd = m.players.Now + replaceTicks }

// seek reports whether the backup may have taken over, as it can have only if this room has lost it and half the
// players. No other is chosen meanwhile, and the host's own game calls it, to follow the rest if they are there.
// A lone guest is not sought, but comes back.
func (m *Primary) seek() bool {
	b := &m.backup
	lost, all := 0, 0
	for p := range m.players.Known {
		if p.Here() || p.Dropped && m.players.Now-p.LeftAt < replaceTicks {
			lost += oneIf(!p.Here() || m.lost(p))
			all++
		}
	}
	switch {
	case all <= 2:
		b.doubtEnd = 0
	case 2*lost >= all:
		b.doubtEnd = m.players.Now + replaceTicks
	}
	backup := m.players.Find(b.Player)
	if backup != nil && !m.lost(backup) || backup == nil && !b.to.Dropped || !b.Addr.IsValid() {
		m.setSeek(false)
	} else if m.players.Now < b.doubtEnd {
		m.setSeek(true)
	}
	return m.players.Now < b.seekEnd
}

func (m *Primary) setSeek(seek bool) {
	b := &m.backup
	if b.Seek == seek {
		return
	}
	b.Seek, b.seekEnd = seek, 0
	if seek {
		b.seekEnd = m.players.Now + seekTicks
	}
	m.tellHost()
}

func (m *Primary) tellHost() {
	if host := m.players.Find(m.players.Host); host != nil {
		m.SendBackup(host)
	}
}

func (m *Primary) lost(p *roster.Player) bool { return m.players.Now-p.HeardAt > lostTicks }

// bestBackup returns the best of those who can host, and of equals the one who has been here longest.
func (m *Primary) bestBackup() (best *roster.Player) {
	for p := range m.players.Joined {
		if p.CanHost && !m.players.IsHost(p) && !m.lost(p) && (best == nil || m.betterBackup(p, best)) {
			best = p
		}
	}
	return best
}

// betterBackup prefers the player whom fewer guests have failed to reach, and then one on another machine than the host's.
func (m *Primary) betterBackup(a, b *roster.Player) bool {
	failures := 0
	for p := range m.players.Joined {
		failures += oneIf(failedToReach(p, a.ID)) - oneIf(failedToReach(p, b.ID))
	}
	return cmp.Or(failures, oneIf(m.players.BesideHost(a))-oneIf(m.players.BesideHost(b))) < 0
}

func failedToReach(p *roster.Player, backup wire.PlayerID) bool {
	reached, probed := p.Reaches[backup]
	return probed && !reached
}

// needsBackup reports whether a player would have to reach the backup over the network. Only they can test that: a
// firewall lets the host's packets in on the flow that the backup opened, and may still keep everyone else out.
func (m *Primary) needsBackup(p *roster.Player) bool {
	return !m.players.IsHost(p) && p.ID != m.backup.Player
}

// countProbes returns how many guests need the backup, and how many of them have reached it, and have failed to.
func (m *Primary) countProbes() (guests, reached, failed int) {
	for p := range m.players.Joined {
		if m.needsBackup(p) {
			guests++
			reached += oneIf(p.Reaches[m.backup.Player])
			failed += oneIf(failedToReach(p, m.backup.Player))
		}
	}
	return guests, reached, failed
}

func (m *Primary) reachedByNone() bool {
	guests, _, failed := m.countProbes()
	return guests > 0 && failed == guests
}

// updateProven tells the host's game whether it may promise that everyone races on without it.
func (m *Primary) updateProven() {
	b := &m.backup
	guests, reached, _ := m.countProbes()
	proven := b.ready() && b.to.Here() && !m.lost(b.to) && reached == guests
	if b.proven != proven {
		b.proven = proven
		m.tellHost()
	}
}

// unfit reports whether the chosen backup should give way.
func (m *Primary) unfit(best *roster.Player) bool {
	b := &m.backup
	switch {
	case !b.to.Here():
		// One that has dropped may be the first of many who are leaving for it.
		return !b.to.Dropped || m.players.Now-b.to.LeftAt > lostTicks || m.players.Find(b.Player) != nil
	case !b.to.CanHost:
		return true
	}
	return best != nil && (m.players.Now-b.to.HeardAt > replaceTicks || m.players.Now-b.chosenAt > probeTicks && m.betterBackup(best, b.to))
}

func (m *Primary) appoint(p *roster.Player) {
	m.backup = appointment{to: p, chosenAt: m.players.Now}
	if p != nil {
		m.backup.Player = p.ID
	}
	for other := range m.players.Known {
		other.BackupVerifier = ""
		delete(other.Reaches, m.backup.Player)
	}
	m.players.Broadcast(wire.Notice{Backup: &m.backup.Backup})
}

// TakePort takes the chosen backup's answer: the port at which it waits, or 0 if it cannot.
func (m *Primary) TakePort(p *roster.Player, port uint16) {
	b := &m.backup
	if p != b.to || b.Addr.IsValid() {
		return
	}
	p.CanHost = port != 0 && p.Addr.IsValid()
	if !p.CanHost {
		return
	}
	b.Addr, b.replica.stale = netip.AddrPortFrom(p.Addr.Addr().WithZone(""), port), true
	for other := range m.players.Joined {
		m.SendBackup(other)
	}
	m.sendSetup()
	m.players.Log.Info("backup chosen", "name", p.Name, "addr", b.Addr.String())
}

// TakeReport takes a player's verifier for the backup, and whether they have reached it.
func (m *Primary) TakeReport(p *roster.Player, report *wire.BackupReport) {
	b := &m.backup
	if !b.Addr.IsValid() || report.Backup != b.Addr {
		return
	}
	if p.BackupVerifier != report.Verifier {
		p.BackupVerifier, b.replica.stale = report.Verifier, true
	}
	if report.Reached == nil || !m.needsBackup(p) {
		return
	}
	if !*report.Reached && !failedToReach(p, b.Player) {
		m.players.Log.Info("a player cannot reach the backup", "name", p.Name, "addr", b.Addr.String())
	}
	if p.Reaches == nil {
		p.Reaches = map[wire.PlayerID]bool{}
	}
	p.Reaches[b.Player] = *report.Reached
}

// ready reports whether the backup could take over: without its own player's verifier, it would not count their vote.
func (b *appointment) ready() bool { return b.Addr.IsValid() && b.to.BackupVerifier != "" }

// SendBackup tells one player who the backup is, if there is one yet.
func (m *Primary) SendBackup(p *roster.Player) {
	backup := m.backup.Backup
	if !backup.Addr.IsValid() {
		return
	}
	backup.Unproven = m.players.IsHost(p) && !m.backup.proven
	backup.Seek = m.players.IsHost(p) && backup.Seek
	m.players.Send(p, wire.Notice{Backup: &backup})
}

// HandOver is the host's last act. If there is a backup, the game goes on there for all who reach it. It returns the
// goodbye for the players who are left.
func (m *Primary) HandOver() reason.Reason {
	b := &m.backup
	if !b.ready() || !b.to.Here() && !b.Seek || m.reachedByNone() {
		return reason.GameClosed
	}
	for _, p := range slices.Collect(m.players.Joined) {
		if failedToReach(p, b.Player) {
			m.players.Dismiss(p, reason.BackupUnreachable)
		}
	}
	m.sendUpdate(true)
	return reason.HandedOver
}
