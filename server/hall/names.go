package hall

import (
	"fmt"
	"strings"

	"ghostline/net/wire"
	"ghostline/server/internal/match"
)

// fold returns what all spellings of a room's name have in common.
func fold(name string) string { return strings.ToLower(name) }

func checkName(name string) error {
	if name == "" || name != wire.Clean(name, wire.MaxRoomRunes) || match.RoomSize(name) > 0 {
		return fmt.Errorf("a room cannot be named %.60q; use 1 to %d printable characters", name, wire.MaxRoomRunes)
	}
	return nil
}
