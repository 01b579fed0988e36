package transport

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"encoding/binary"
	"maps"
	"net"
	"net/netip"
	"time"
)

const defaultMaxConns = 64

// ListenConfig says whom a Listener admits.
type ListenConfig struct {
	Versions Versions
	Password string // empty admits anyone
	MaxConns int    // 64 if zero
	// MaxMessageBytes is the largest reliable message that a client may send; DefaultMaxClientBytes if zero.
	MaxMessageBytes int
	// Answer, if set, is offered each packet that is not this package's, and returns a reply or nil. A packet with no
	// reply, or with one larger than itself, counts as malformed. Answer runs on the goroutine that reads the socket:
	// it must be quick, and must not keep the packet.
	Answer func(packet []byte) []byte
}

// Listener is a host's Port. It is safe for concurrent use.
type Listener struct {
	*endpoint
	config  ListenConfig
	cookies cookieJar

	// The endpoint's lock guards the rest.
	replies  rateLimit
	admitted map[nonce]admission
	sweptAt  time.Time
}

// admission remembers a join for as long as a copy of it could still be valid, so that no copy becomes a second player.
type admission struct {
	conn ConnID
	at   time.Time
}

// Listen opens a UDP port. With no host, addr means every interface; with no port, DefaultPort; with port 0, any free one.
func Listen(addr string, cfg ListenConfig) (*Listener, error) {
	local, err := resolve(context.Background(), addr)
	if err != nil {
		return nil, err
	}
	socket, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(local))
	if err != nil {
		return nil, explainBind(err, addr, local.Port())
	}
	cfg.MaxConns = cmp.Or(cfg.MaxConns, defaultMaxConns)
	cfg.MaxMessageBytes = min(cmp.Or(cfg.MaxMessageBytes, DefaultMaxClientBytes), MaxReliableBytes)
	l := &Listener{
		endpoint: newEndpoint(newSocket(socket, nil)),
		config:   cfg,
		cookies:  newCookieJar(time.Now()),
		replies:  rateLimit{perSecond: strangerRepliesPerSecond},
		admitted: map[nonce]admission{},
	}
	l.start(l.receiveStranger)
	return l, nil
}

// Addr is where the Listener listens.
func (l *Listener) Addr() netip.AddrPort {
	addr := l.socket.LocalAddr().(*net.UDPAddr).AddrPort()
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
}

// Close delivers what is queued, says goodbye to everyone and frees the port. It takes at most about a second.
func (l *Listener) Close() error { return l.shutDown("the host has shut down") }

// Drain admits nobody new, and waits until the connections that were told to Disconnect have had their messages and
// their goodbye. It gives up when they would have timed out, or when ctx ends.
func (l *Listener) Drain(ctx context.Context) {
	l.mu.Lock()
	l.shut = true
	l.mu.Unlock()
	for start := time.Now(); l.hasWork() && ctx.Err() == nil && time.Since(start) < Timeout; {
		time.Sleep(FlushInterval)
	}
}

func (l *Listener) receiveStranger(packet []byte, from netip.AddrPort, now time.Time) bool {
	h, ok := parseHandshake(packet)
	isRequest := ok && (h.kind == typeHello || h.kind == typeJoin)
	var reply []byte
	if !isRequest {
		if l.config.Answer == nil || len(packet) > MaxPacketBytes {
			return false
		}
		if reply = l.config.Answer(packet); reply == nil || len(reply) > len(packet) {
			return false
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.shut:
		l.stats.Stale++
	case !l.replies.allow(now):
		l.stats.OverLimit++
	case isRequest:
		l.shakeHands(h, from, now)
	default:
		l.write(reply, from)
	}
	return true
}

func (l *Listener) shakeHands(h handshake, from netip.AddrPort, now time.Time) {
	reply := func(kind packetType, body ...byte) {
		l.write(handshake{kind, l.config.Versions, h.nonce, body}.encode(), from)
	}
	if h.versions != l.config.Versions {
		reply(typeRefuse, refuseVersion)
		return
	}
	if h.kind == typeHello || !l.cookies.valid(h.body[:cookieBytes], from, h.nonce, now) {
		reply(typeChallenge, l.cookies.issue(from, h.nonce, now)...)
		return
	}
	if refusal, refused := l.refusal(h); refused {
		reply(typeRefuse, refusal)
		return
	}
	a, known := l.admitted[h.nonce]
	if !known {
		a = l.admit(h.nonce, from, now)
	}
	if l.peers[a.conn] == nil {
		l.stats.Stale++
		return
	}
	reply(typeAccept, binary.BigEndian.AppendUint32(nil, uint32(a.conn))...)
}

func (l *Listener) refusal(join handshake) (why byte, refused bool) {
	cookie, proof := join.body[:cookieBytes], join.body[cookieBytes:]
	if l.config.Password != "" && !hmac.Equal(proof, passwordProof(l.config.Password, cookie)) {
		if hmac.Equal(proof, passwordProof("", cookie)) {
			return refuseNeedPassword, true
		}
		return refuseWrongPassword, true
	}
	_, known := l.admitted[join.nonce]
	// A peer that is being told goodbye holds no slot, but there is a limit to those too.
	full := l.slots >= l.config.MaxConns || len(l.peers)/2 >= l.config.MaxConns
	return refuseFull, full && !known
}

func (l *Listener) admit(n nonce, from netip.AddrPort, now time.Time) admission {
	if now.Sub(l.sweptAt) > cookieLife {
		l.sweptAt = now
		// Twice the life, because a late copy of the hello may have drawn a later cookie.
		maps.DeleteFunc(l.admitted, func(_ nonce, a admission) bool { return now.Sub(a.at) > 2*cookieLife })
	}
	var id ConnID
	for id == 0 || l.peers[id] != nil { // random, so that nobody off the path can speak for a player
		var b [4]byte
		rand.Read(b[:])
		id = ConnID(binary.BigEndian.Uint32(b[:]))
	}
	l.open(&peer{id: id, addr: from, roams: true, rate: rateLimit{perSecond: clientPacketsPerSecond}}, l.config.MaxMessageBytes, now)
	l.admitted[n] = admission{id, now}
	return l.admitted[n]
}
