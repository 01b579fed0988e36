// Package ticket signs and checks the tokens that send a player to a room. It knows nothing of connections.
//
// A token is base64 of: version (1 byte), expiry in ms on the gate's clock (8), nonce (12), and an HMAC-SHA-256 of
// those, the player and the room. Each gate makes its own key, so a token is for one run of one server, and a
// restart need remember none. Expiry is on that gate's own clock, so no two machines need agree on the time.
package ticket

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"time"

	"ghostline/net/reason"
)

const (
	// Life is how long a token is good for.
	Life = 30 * time.Second
	// maxRedeemed is the most tokens that a gate takes within Life.
	maxRedeemed = 1 << 16
	// tokenLength is a token's length, in characters.
	tokenLength = (tokenBytes*8 + 5) / 6

	version                 = 1
	nonceAt, nonceBytes     = 9, 12
	signedBytes, tokenBytes = nonceAt + nonceBytes, signedBytes + sha256.Size
)

// Stamp is what it takes to issue tokens for a gate. It is a secret among a fleet's servers.
type Stamp struct {
	Key   []byte        `json:"key"`
	Clock time.Duration `json:"clock_ns"` // the gate's, when the stamp was made
}

// Issue returns a token for a player and a room. The stamp was made age ago.
func (s Stamp) Issue(player, room string, age time.Duration) string {
	token := make([]byte, signedBytes, tokenBytes)
	token[0] = version
	binary.BigEndian.PutUint64(token[1:], uint64((s.Clock + age + Life).Milliseconds()))
	rand.Read(token[nonceAt:])
	return base64.RawURLEncoding.EncodeToString(append(token, sign(s.Key, token, player, room)...))
}

func sign(key, head []byte, player, room string) []byte {
	mac := hmac.New(sha256.New, key)
	_, _ = fmt.Fprintf(mac, "%s%d %s%s", head, len(player), player, room) // a hash takes all
	return mac.Sum(nil)
}

// Gate is one server's check of tokens. Stamp and Issue may be called from any goroutine, Redeem from one at a time.
type Gate struct {
	key   []byte
	start time.Time
	used  map[[nonceBytes]byte]struct{}
	order []redeemed
}

type redeemed struct {
	nonce   [nonceBytes]byte
	expires time.Duration
}

// NewGate returns a gate with a new key, whose clock starts now.
func NewGate(now time.Time) *Gate {
	g := &Gate{key: make([]byte, sha256.Size), start: now, used: map[[nonceBytes]byte]struct{}{}}
	rand.Read(g.key)
	return g
}

// Stamp lets another server issue tokens for this one.
func (g *Gate) Stamp(now time.Time) Stamp { return Stamp{g.key, now.Sub(g.start)} }

// Issue returns a token for a player and a room on this server.
func (g *Gate) Issue(player, room string, now time.Time) string {
	return g.Stamp(now).Issue(player, room, 0)
}

// Redeem accepts a token once, from the player and for the room that it names.
func (g *Gate) Redeem(text, player, room string, now time.Time) error {
	if len(text) != tokenLength {
		return reason.TicketForged
	}
	token, err := base64.RawURLEncoding.Strict().DecodeString(text)
	if err != nil || len(token) != tokenBytes ||
		!hmac.Equal(token[signedBytes:], sign(g.key, token[:signedBytes], player, room)) {
		return reason.TicketForged
	}
	clock := now.Sub(g.start)
	for len(g.order) > 0 && g.order[0].expires <= clock {
		delete(g.used, g.order[0].nonce)
		g.order = g.order[1:]
	}
	this := redeemed{[nonceBytes]byte(token[nonceAt:]), time.Duration(binary.BigEndian.Uint64(token[1:])) * time.Millisecond}
	switch _, used := g.used[this.nonce]; {
	case this.expires <= clock:
		return reason.TicketExpired
	case used:
		return reason.TicketUsed
	case len(g.used) >= maxRedeemed:
		return reason.TooManyTickets
	}
	g.used[this.nonce], g.order = struct{}{}, append(g.order, this)
	return nil
}
