package transport

import (
	"crypto/rand"
	"encoding/binary"
	"maps"
	"net/netip"
	"time"

	"github.com/flynn/noise"
)

// attemptLife outlasts the attempt's cookie, so that no copy of a join starts a second exchange. With the rate of
// handshakes, it bounds how many attempts are remembered.
const attemptLife = cookieLife + time.Second

type attemptKey struct {
	nonce nonce
	from  netip.AddrPort
}

// attempt is a handshake from a verified address. It takes one proof, and so one guess at the password.
type attempt struct {
	at       time.Time
	exchange *noise.HandshakeState // nil once the outcome is known
	reply    []byte                // the offer, and then the outcome
	replies  meter
	known    *knownPlayer // nil for a stranger
}

// admission is what a Listener knows of those without a connection. Only the goroutine that reads the socket uses it, so a
// key exchange never holds up Send or Poll.
type admission struct {
	password                     passwordKey
	cookies                      cookieSigner
	attempts                     map[attemptKey]*attempt
	known                        knownPlayers
	sweptAt                      time.Time
	replies, handshakes, guesses *quota
	loopbackGuesses              meter
}

// newAdmission gives an address that may have more connections than usual more of the rates too, up to half of everyone's.
func newAdmission(password string, addressConns int, now time.Time) admission {
	scaled := func(usual, most int) int { return min(max(usual*addressConns/defaultMaxConnsPerAddress, usual), most) }
	addressHandshakes := perSecond(scaled(addressHandshakesPerSecond, handshakesPerSecond/2))
	addressHandshakes.saved = time.Duration(scaled(addressHandshakeBurst, handshakesPerSecond/2)) * addressHandshakes.cost
	addressGuesses := perPeriod(scaled(addressGuessesPerMinute, guessesPerMinute/2), time.Minute)
	return admission{
		password: newPasswordKey(password), cookies: newCookieSigner(now), attempts: map[attemptKey]*attempt{}, known: knownPlayers{},
		replies:    newQuota(perSecond(repliesPerSecond), perSecond(addressRepliesPerSecond)),
		handshakes: newQuota(perSecond(handshakesPerSecond), addressHandshakes),
		guesses:    newQuota(perPeriod(guessesPerMinute, time.Minute), addressGuesses),
	}
}

// allowHandshake spares this machine the limit for one address, since it may run hundreds of bots.
func (a *admission) allowHandshake(addr netip.Addr, known *knownPlayer, now time.Time) bool {
	switch {
	case known != nil && known.handshakes.allow(perSecond(knownHandshakesPerSecond), 1, now):
		return true
	case addr.IsLoopback():
		return a.handshakes.overall.allow(a.handshakes.overallRate, 1, now)
	}
	return a.handshakes.allow(addr, now)
}

// guessBudgets returns what a wrong password is charged to. Strangers elsewhere use up neither a known player's
// allowance nor this machine's, whose player may be joining their own game.
func (a *admission) guessBudgets(addr netip.Addr, known *knownPlayer) budgets {
	switch {
	case known != nil:
		return budgets{{&known.guesses, perPeriod(addressGuessesPerMinute, time.Minute)}}
	case addr.IsLoopback():
		return budgets{{&a.loopbackGuesses, a.guesses.addressRate}}
	}
	return a.guesses.budgets(addr)
}

func (a *admission) sweep(now time.Time) {
	if now.Sub(a.sweptAt) >= time.Second {
		a.sweptAt = now
		maps.DeleteFunc(a.attempts, func(_ attemptKey, old *attempt) bool { return now.Sub(old.at) > attemptLife })
	}
}

// receiveUnsealed takes a packet that has no envelope.
func (l *Listener) receiveUnsealed(packet []byte, from netip.AddrPort, now time.Time) outcome {
	reply, result := l.answer(packet, from, now)
	if result != used {
		return result
	}
	if len(reply) == 0 || len(reply) > len(packet) {
		return malformed
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.shut {
		return stale
	}
	l.write(reply, from)
	return used
}

func (l *Listener) answer(packet []byte, from netip.AddrPort, now time.Time) ([]byte, outcome) {
	h, ok := parseHandshake(packet)
	var reply []byte
	switch {
	case !ok || !h.kind.isRequest():
		if l.config.Answer != nil && len(packet) <= MaxPacketBytes {
			reply = l.config.Answer(packet)
		}
		if reply == nil {
			return nil, malformed
		}
	case h.versions != l.config.Versions:
		reply = l.encode(typeRefuse, h.nonce, refuseVersion)
	case h.kind == typeProof, h.kind == typeJoin && l.admission.cookies.valid(h.body[:cookieBytes], from, h.nonce, now):
		return l.shakeHands(h, from, now)
	default:
		reply = l.encode(typeChallenge, h.nonce, l.admission.cookies.issue(from, h.nonce, now)...)
	}
	if !l.admission.replies.allow(from.Addr(), now) {
		return nil, overLimit
	}
	return reply, used
}

func (l *Listener) encode(kind packetType, n nonce, body ...byte) []byte {
	return handshake{kind, l.config.Versions, n, body}.encode()
}

// shakeHands takes a join with a valid cookie, or a proof. A repeat of either draws the attempt's latest reply again.
func (l *Listener) shakeHands(h handshake, from netip.AddrPort, now time.Time) ([]byte, outcome) {
	l.admission.sweep(now)
	key := attemptKey{h.nonce, from}
	a := l.admission.attempts[key]
	switch {
	case a == nil && h.kind == typeProof:
		return nil, stale
	case a == nil:
		known := l.admission.known.find(h.body[cookieBytes:][:claimBytes], h.body[:cookieBytes])
		if !l.admission.allowHandshake(from.Addr(), known, now) {
			return nil, overLimit
		}
		exchange, offer, err := l.admission.password.offer(h.versions, h.nonce)
		if err != nil {
			return nil, malformed
		}
		a = &attempt{at: now, exchange: exchange, reply: l.encode(typeOffer, h.nonce, offer...), known: known}
		l.admission.attempts[key] = a
	case h.kind == typeProof && a.exchange != nil:
		a.reply, a.exchange = l.decide(a, h, from, now), nil
	}
	if !a.replies.allow(perSecond(attemptRepliesPerSecond), 1, now) {
		return nil, overLimit
	}
	return a.reply, used
}

// decide returns the outcome of a proof, and opens the connection if that is an accept.
func (l *Listener) decide(a *attempt, proof handshake, from netip.AddrPort, now time.Time) []byte {
	guesses := l.admission.guessBudgets(from.Addr(), a.known)
	// Beyond the limit even the right password is refused, or the outcome would still tell a guesser something.
	if l.admission.password.locked && !guesses.haveRoom(now) {
		return l.encode(typeRefuse, proof.nonce, refuseGuesses)
	}
	id := l.freeID()
	client, err := checkProof(a.exchange, proof.body, id)
	if err != nil {
		guesses.charge(now)
		return l.encode(typeRefuse, proof.nonce, refuseWrongPassword)
	}
	if l.admission.password.locked {
		l.admission.known.remember(client.rejoinKey, now)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	// A peer that is being told goodbye holds no slot, but there is a limit to those too.
	case l.shut || l.slots >= l.config.MaxConns || len(l.peers)/2 >= l.config.MaxConns:
		return l.encode(typeRefuse, proof.nonce, refuseFull)
	case !from.Addr().IsLoopback() && l.joinedFrom(from.Addr()) >= l.config.MaxConnsPerAddress:
		return l.encode(typeRefuse, proof.nonce, refuseCrowded)
	}
	l.open(newClientPeer(id, from, client.keys), MaxClientBytes, now)
	return l.encode(typeAccept, proof.nonce, client.accept...)
}

// freeID is random, so that nobody off the path can make the host so much as try a key.
func (l *Listener) freeID() (id ConnID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id == 0 || l.peers[id] != nil {
		var b [4]byte
		rand.Read(b[:])
		id = ConnID(binary.BigEndian.Uint32(b[:]))
	}
	return id
}

func (l *Listener) joinedFrom(addr netip.Addr) (count int) {
	for _, p := range l.peers {
		if p.origin == addr && !p.closed {
			count++
		}
	}
	return count
}
