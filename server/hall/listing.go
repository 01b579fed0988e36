package hall

import (
	"time"

	"ghostline/net/wire"
)

// Rooms returns what a player's room list would hold, a fleet's rooms included. It waits for the next tick, and
// returns nothing if the hall has stopped or stalled.
func (h *Hall) Rooms() []wire.RoomInfo { return onTick(h, h.core.list) }

// onTick has a question answered on the next tick. A hall that has stopped or stalled answers with the zero value.
func onTick[T any](h *Hall, ask func() T) (answer T) {
	answers := make(chan T, 1)
	select {
	case h.core.done <- func() { answers <- ask() }:
	default:
		return answer
	}
	select {
	case answer = <-answers:
	case <-h.done:
	case <-time.After(stalledAfter):
	}
	return answer
}
