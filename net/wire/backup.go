package wire

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"ghostline/game"
)

const (
	// BeatEvery is the longest that either end goes without a datagram. With nothing to say, it sends an empty one.
	BeatEvery = 140 * time.Millisecond
	// LostAfter is the silence after which a player has lost the host.
	LostAfter = 1200 * time.Millisecond
	// LoneTakeOverAfter is the silence after which the only guest carries on as the host. Real links stall for up to 10 s.
	LoneTakeOverAfter = 12 * time.Second
	// MaxBans is how many bans a room's leaders may have in force.
	MaxBans = 64

	verifierBytes = 16
)

// Loss is how a player who asks for their place back has lost the host.
type Loss uint8

// The kinds of loss, from the weakest evidence to the strongest.
const (
	NotLost    Loss = iota
	Silent          // nothing has come for LostAfter
	LongSilent      // nothing has come for LoneTakeOverAfter
	Quit            // the host said HandedOver
	TookOver        // the player hosts the game alone by now, and would leave it only for the room that they were in
)

// Backup names the player who takes over if the host is lost, or nobody. Without an address, it asks that player
// to stand by.
type Backup struct {
	Player PlayerID       `json:"player,omitempty"`
	Addr   netip.AddrPort `json:"addr,omitzero"`
	// Unproven tells the host's own game that some guests may be unable to follow the game to the backup.
	Unproven bool `json:"unproven,omitempty"`
	// Seek tells the host's own game that half the players or more are lost, and may have gone to the backup.
	Seek bool `json:"seek,omitempty"`
}

// BackupReport gives the Verifier of the key that a player will show to the backup.
type BackupReport struct {
	Backup   netip.AddrPort `json:"backup"` // as the host gave it
	Verifier string         `json:"verifier"`
	// Reached says whether the backup answered this player's latest probe. It is nil before the first has ended.
	Reached *bool `json:"reached,omitempty"`
}

// Removal sends a player away. A kicked one loses their cars in the running race, and a banned one cannot come back.
type Removal struct {
	Player PlayerID `json:"player"`
	Ban    bool     `json:"ban,omitempty"`
}

// Ban is a player whom the leader has banned.
type Ban struct {
	Player PlayerID `json:"player"`
	Name   string   `json:"name"`
}

// Verifier returns what recognises a key, and is of no use in its place. The empty key stands for nobody.
func Verifier(key string) string {
	if key == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(key))
	return base64.RawURLEncoding.EncodeToString(sum[:verifierBytes])
}

// RaceHash returns the fingerprint of a track's source, as format.Encode writes it, under this game's physics.
func RaceHash(source []byte) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "physics %d\n%s", game.PhysicsVersion, source))
	return hex.EncodeToString(sum[:8])
}

func (b *Backup) check() error {
	if b.Addr.IsValid() && !isMachine(b.Addr) {
		return errors.New("the backup's address is not a machine's")
	}
	return nil
}
