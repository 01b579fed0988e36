package transport

import (
	"crypto/hmac"
	"crypto/rand"
	"net/netip"
	"time"
)

// The host's side of a change of address. An authentic packet shows who wrote it, but not where they are: it may have
// been copied on the way, or carry a false source. So the host moves only when a token sent to the new address comes
// back from it.

func (p *peer) token(addr netip.AddrPort) []byte {
	return mac(p.tokenKey[:], []byte(addr.String()))[:HeartbeatBytes]
}

// settle makes addr the peer's address, and voids the tokens given out so far.
func (p *peer) settle(addr netip.AddrPort) {
	p.addr = addr
	rand.Read(p.tokenKey[:])
}

// follow takes an authentic packet from another address than the peer's.
func (p *peer) follow(kind packetType, body []byte, from netip.AddrPort, newest bool) {
	switch {
	case kind == typeEcho && hmac.Equal(body, p.token(from)):
		p.settle(from)
	case newest && len(body) >= HeartbeatBytes: // so the probe is no larger than what drew it
		p.transmitTo(from, typeProbe, p.token(from))
	}
}

// The client's side. A socket can die with its network, loudly or in silence, and a new one is the only cure.
const (
	watchInterval = 250 * time.Millisecond
	// renewAfterFault is the silence after which a socket that reports errors is replaced.
	renewAfterFault = 500 * time.Millisecond
	// renewAfterSilence is the same for one that reports none. A new address costs a round trip, so this is longer
	// than an ordinary blackout, and is tried once for each silence.
	renewAfterSilence = 3 * time.Second
)

func (c *Conn) watchLoop() {
	for tick := time.Tick(watchInterval); ; {
		select {
		case now := <-tick:
			c.watch(now)
		case <-c.stop:
			return
		}
	}
}

func (c *Conn) watch(now time.Time) {
	c.mu.Lock()
	host, due := c.peers[c.id], false
	if host != nil {
		silence := now.Sub(host.heardAt)
		due = c.own.fault.Load() != nil && silence > renewAfterFault || silence > renewAfterSilence && c.renewedAt.Before(host.heardAt)
	}
	if due {
		c.renewedAt = now
	}
	c.mu.Unlock()
	if due {
		c.own.renew()
	}
}
