package transport

import (
	"crypto/hmac"
	"maps"
	"net/netip"
	"slices"
	"time"
)

// Beyond the limit on wrong passwords even the right one is refused, so strangers could keep everyone out. A client
// therefore leaves a rejoin key in its proof. A later join that shows the key draws on allowances of its own.
const (
	rejoinKeyBytes = macBytes
	claimBytes     = 2 * macBytes
	// maxRejoinKeys is how many players a host remembers. The one who has not joined for the longest makes way.
	maxRejoinKeys = 16_384
)

type rejoinKey [rejoinKeyBytes]byte

// newRejoinKey differs for each host, so that none can use it at another. Without a secret, it is zero.
func newRejoinKey(secret []byte, host netip.AddrPort) rejoinKey {
	if len(secret) == 0 {
		return rejoinKey{}
	}
	return rejoinKey(mac(secret, []byte("rejoin "+host.String())))
}

func (k rejoinKey) id() string { return string(mac(k[:])) }

// claim names the key and shows that the sender has it. It is good with this cookie alone, so a copy is of no use.
func (k rejoinKey) claim(cookie []byte) []byte {
	return slices.Concat([]byte(k.id()), mac(k[:], cookie))
}

// knownPlayer is a client that has given the right password.
type knownPlayer struct {
	key                 rejoinKey
	joinedAt            time.Time
	handshakes, guesses meter
}

// knownPlayers are kept by the ids of their keys.
type knownPlayers map[string]*knownPlayer

// find returns the player whose claim this is, or nil.
func (known knownPlayers) find(claim, cookie []byte) *knownPlayer {
	if p := known[string(claim[:macBytes])]; p != nil && hmac.Equal(claim, p.key.claim(cookie)) {
		return p
	}
	return nil
}

func (known knownPlayers) remember(key rejoinKey, now time.Time) {
	if key == (rejoinKey{}) {
		return
	}
	id := key.id()
	if known[id] == nil {
		known[id] = &knownPlayer{key: key}
	}
	known[id].joinedAt = now
	if len(known) > maxRejoinKeys {
		oldest := slices.MinFunc(slices.Collect(maps.Values(known)), func(a, b *knownPlayer) int { return a.joinedAt.Compare(b.joinedAt) })
		delete(known, oldest.key.id())
	}
}
