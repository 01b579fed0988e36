package client

import (
	"net/netip"

	"ghostline/net/wire"
)

// appoint takes the host's word on who the backup is.
func (t *Tether) appoint(b wire.Backup) {
	if t.elected() {
		return
	}
	if b.Addr != t.backup.Addr {
		t.toBackup.hangUp()
		t.probe.hangUp()
		t.probe = probe{}
	}
	if b.Addr.Addr().IsLoopback() && !t.status.Server.Addr().IsLoopback() { // it is on the host's machine, and out of reach
		t.Request(wire.Request{BackupReport: &wire.BackupReport{Backup: b.Addr, Reached: new(false)}})
		b = wire.Backup{}
	}
	changed := b.Addr != t.backup.Addr
	t.backup, t.status.Backup = b, 0
	mine := b.Player != 0 && b.Player == t.status.Lobby.You
	if !mine {
		t.standDown()
	}
	if !b.Addr.IsValid() {
		if mine {
			t.standUp()
		}
		return
	}
	if !b.Unproven {
		t.status.Backup = b.Player
	}
	if changed {
		t.backupKey = t.keyAt(b.Addr)
		t.pledge(nil)
	}
}

func (t *Tether) pledge(reached *bool) {
	t.Request(wire.Request{BackupReport: &wire.BackupReport{Backup: t.backup.Addr, Verifier: wire.Verifier(t.backupKey), Reached: reached}})
}

// elected reports whether this machine's standby has taken over. Its player must then go there, even if the old
// host has just been heard again.
func (t *Tether) elected() bool { return t.standby != nil && t.standby.TookOver() }

// standUp opens this machine's standby, and tells the host its port: 0 if there is none.
func (t *Tether) standUp() {
	if t.standby == nil && t.config.StandBy != nil {
		if standby, err := t.config.StandBy(t.status.Server.Addr().IsLoopback()); err == nil {
			t.standby = standby
		}
	}
	var port uint16
	if t.standby != nil {
		port = t.standby.Addr().Port()
	}
	t.Request(wire.Request{StandbyPort: &port})
}

func (t *Tether) standDown() {
	if t.standby != nil {
		t.standby.Close()
		t.standby = nil
	}
}

// resign closes the game that this machine took over.
func (t *Tether) resign() {
	if t.takeover != nil {
		t.takeover.Close()
		t.takeover, t.status.Hosting = nil, netip.AddrPort{}
	}
}

// backupAddr returns where this machine reaches the backup.
func (t *Tether) backupAddr() netip.AddrPort {
	ip, port := t.backup.Addr.Addr(), t.backup.Addr.Port()
	if t.standby != nil {
		if ip, port = t.standby.Addr().Addr(), t.standby.Addr().Port(); ip.IsUnspecified() {
			ip = netip.AddrFrom4([4]byte{127, 0, 0, 1})
		}
	} else if ip.IsLinkLocalUnicast() {
		ip = ip.WithZone(t.status.Server.Addr().Zone())
	}
	return netip.AddrPortFrom(ip, port)
}

// succession takes a notice about the backup. A client without a tether has nowhere to go, and ignores it.
func (c *Client) succession(n *wire.Notice) {
	switch t := c.tether; {
	case t == nil:
	case n.Backup != nil:
		t.appoint(*n.Backup)
	case t.standby != nil:
		t.standby.Keep(n.Replica)
	}
}
