package hall

import (
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"

	"ghostline/net/wire"
)

const (
	matchPrefix = "match-"
	// matchSecret is how many random characters end a matched room's name, which only its players are told.
	matchSecret = 16
)

// MatchName returns a new name for the room of a quick match of so many players. A ticket vouches for its room's
// name, so the hall that opens the room knows from it how many to wait for.
func MatchName(players int) string {
	return fmt.Sprintf("%s%d-%s", matchPrefix, players, strings.ToLower(rand.Text()[:matchSecret]))
}

// matchSize undoes MatchName. It returns 0 for any other name.
func matchSize(name string) int {
	rest, matched := strings.CutPrefix(fold(name), matchPrefix)
	count, secret, _ := strings.Cut(rest, "-")
	players, err := strconv.Atoi(count)
	if !matched || err != nil || players < 1 || players > wire.MaxPlayers || len(secret) != matchSecret {
		return 0
	}
	return players
}

// fold returns what all spellings of a room's name have in common.
func fold(name string) string { return strings.ToLower(name) }

func checkName(name string) error {
	if name == "" || name != wire.Clean(name, wire.MaxRoomRunes) || matchSize(name) > 0 {
		return fmt.Errorf("a room cannot be named %.60q; use 1 to %d printable characters", name, wire.MaxRoomRunes)
	}
	return nil
}
