package client

import (
	"time"

	"ghostline/net/transport"
	"ghostline/net/wire"
)

const (
	// firstProbeTimeout is short, so that the host soon chooses another backup. A slow link passes the second probe.
	firstProbeTimeout = 2 * time.Second
	// probeEvery is the wait before a backup is probed again. One that has answered is left in peace during a race.
	probeEvery = 15 * time.Second
)

// probe tests that this machine reaches the backup, just as it would after losing the host: with a handshake from a
// new socket. It then waits for a datagram, which a server that is no backup would not send. The handshake also
// makes the player known there, so that strangers' wrong passwords cannot keep them out after a take-over.
type probe struct {
	call
	deadline time.Time
	count    int
	reached  bool
}

// probeBackup probes the backup when that is due, and tells the host the outcome.
func (t *Tether) probeBackup(now time.Time) {
	p := &t.probe
	if !t.backup.Addr.IsValid() || t.loss != wire.NotLost { // a failure of this machine's own link says nothing of the backup
		p.hangUp()
		return
	}
	if p.line == nil {
		if now.Before(p.nextTry) || p.reached && t.status.Phase == InRace {
			return
		}
		timeout := callPatience
		if p.count == 0 {
			timeout = firstProbeTimeout
		}
		p.line, p.deadline = t.dial(t.backupAddr(), timeout, t.standby != nil), now.Add(timeout)
	}
	reached, done := p.poll(now)
	if !done {
		return
	}
	p.hangUp()
	p.reached = reached
	p.count++
	if reached || p.count > 1 {
		p.nextTry = now.Add(probeEvery)
	}
	t.pledge(&reached)
}

func (p *probe) poll(now time.Time) (reached, done bool) {
	for e, ok := p.line.Poll(); ok; e, ok = p.line.Poll() {
		if e.Kind != transport.Opened {
			return e.Kind == transport.Received, true
		}
		p.conn, p.open = e.Conn, true
	}
	p.beat(now)
	return false, now.After(p.deadline)
}
