package session

import (
	"time"

	"ghostline/net/client"
	"ghostline/net/transport"
)

const (
	// firstProbeTimeout is short, so that the host soon chooses another backup. A slow link passes the second probe.
	firstProbeTimeout = 2 * time.Second
	// probeEvery is the wait before a backup is probed again. One that has answered is not probed during a race.
	probeEvery = 15 * time.Second
)

// probe tests that this machine reaches the backup, just as it would after losing the host: with a handshake from a
// new socket. It then waits for a datagram, which a server that is no backup would not send. The handshake also
// makes the player known there, so that strangers' wrong passwords cannot keep them out after a take-over.
type probe struct {
	attempt
	deadline time.Time
	count    int
	reached  bool
}

// probeBackup probes the backup when that is due, and tells the host the outcome.
func (m *migration) probeBackup() {
	r, p := m.r, &m.probe
	if !m.backup.Addr.IsValid() || r.lost() { // a failure of this machine's own link says nothing of the backup
		p.cancel()
		return
	}
	if p.due(r.now) && (!p.reached || !r.in(client.InRace)) {
		timeout := dialTimeout
		if p.count == 0 {
			timeout = firstProbeTimeout
		}
		p.conn = r.dial(m.backupAddr(), timeout, m.standby != nil)
		p.deadline = r.now.Add(timeout)
	}
	reached, done := p.outcome(r.now)
	if !done {
		return
	}
	p.cancel()
	p.reached = reached
	p.count++
	if reached || p.count > 1 {
		p.nextTry = r.now.Add(probeEvery)
	}
	m.report(&reached)
}

func (p *probe) outcome(now time.Time) (reached, done bool) {
	if e, ok := p.poll(now); ok && e.Kind != transport.Opened {
		return e.Kind == transport.Received, true
	}
	p.beat(now)
	return false, p.conn != nil && now.After(p.deadline)
}
