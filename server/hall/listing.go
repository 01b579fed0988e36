package hall

import (
	"time"

	"ghostline/net/wire"
)

// Rooms returns what a player's room list would hold, a fleet's rooms included. It waits for the next tick, and
// returns nothing if the hall has stopped or stalled.
func (h *Hall) Rooms() []wire.RoomInfo {
	answer := make(chan []wire.RoomInfo, 1)
	select {
	case h.core.done <- func() { answer <- h.core.list() }:
	default:
		return nil
	}
	select {
	case rooms := <-answer:
		return rooms
	case <-h.done:
	case <-time.After(stalledAfter):
	}
	return nil
}
