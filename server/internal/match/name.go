package match

import (
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"

	"ghostline/net/wire"
)

const (
	roomPrefix = "match-"
	// secretLength is how many random characters end a matched room's name, which only its players are told.
	secretLength = 16
)

// RoomName returns a new name for the room of a quick match of so many players. A ticket vouches for its room's
// name, so the server that opens the room knows from it how many to wait for.
func RoomName(players int) string {
	return fmt.Sprintf("%s%d-%s", roomPrefix, players, strings.ToLower(rand.Text()[:secretLength]))
}

// RoomSize undoes RoomName, in any case. It returns 0 for any other name.
func RoomSize(name string) int {
	rest, matched := strings.CutPrefix(strings.ToLower(name), roomPrefix)
	count, secret, _ := strings.Cut(rest, "-")
	players, err := strconv.Atoi(count)
	if !matched || err != nil || players < 1 || players > wire.MaxPlayers || len(secret) != secretLength {
		return 0
	}
	return players
}
