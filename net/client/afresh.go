package client

import (
	"ghostline/net/transport"
	"ghostline/net/wire"
)

// maxEarly is more than a player can ask for while joining.
const maxEarly = 32

// Upset is how a hall's room was lost.
type Upset uint8

// The kinds of upset.
const (
	NoUpset Upset = iota
	ServerLost
	ServerShutDown
	RoomFailed
)

// String returns the words for a player who is now in a new room.
func (u Upset) String() string {
	switch u {
	case ServerLost:
		return "The server was lost, so the room has opened afresh"
	case ServerShutDown:
		return "The server shut down, so the room has opened afresh"
	case RoomFailed:
		return "A fault ended the room, so it has opened afresh"
	}
	return ""
}

// habits are the requests that another room than the one that heard them needs to hear.
type habits struct {
	early            [][]byte // made while joining
	profile, seating []byte   // the newest of each
}

func (h *habits) note(r *wire.Request, data []byte, phase Phase) {
	switch {
	case r.Profile != nil:
		h.profile = data
	case r.Seating != nil:
		h.seating = data
	}
	if phase == Joining && r.Join == nil && r.Offer == nil && len(h.early) < maxEarly {
		h.early = append(h.early, data)
	}
}

func (c *Client) repeat(requests ...[]byte) {
	for _, data := range requests {
		if data != nil {
			c.out.Send(c.conn, transport.Reliable, data)
		}
	}
}

// startAfresh leaves a lost room's race behind, and tells the new room how the player was set up.
func (c *Client) startAfresh(why Upset) {
	if c.status.Phase == InRace {
		c.end(wire.RaceEnd{})
	}
	c.status.Reopened++
	c.status.Why = why
	c.addChat(wire.ChatLine{Text: why.String()})
	c.repeat(c.habits.profile, c.habits.seating)
}
