package server

import (
	"context"
	"net/netip"
	"time"

	"ghostline/net/reason"
	"ghostline/net/wire"
)

// Fleet is what a server needs of the servers that it works with. Place is called from many goroutines, and may wait.
// The rest are called on the tick, from one goroutine, and must not. Names of rooms are the same in any case.
type Fleet interface {
	// Place finds a room's server, or gives the room one. It returns nil if that is this server, and otherwise a
	// ticket. Its error is a reason.Reason for the player, whose key is empty if they have proved none.
	Place(ctx context.Context, room string, player wire.PlayerKey) (*wire.Ticket, error)
	// Redeem accepts a ticket's token once, from the player and for the room that it names. The server then opens the
	// room if it must, and does not call Place. Its error is a reason.Reason for the player.
	Redeem(token, room string, player wire.PlayerKey, now time.Time) error

	// Enqueue puts a player in the queue for a quick match, and Cancel takes them out.
	Enqueue(s Seeker) error
	Cancel(id uint64)
	// Matches returns the matches of this server's seekers that have been made since the last call, and how many
	// players still wait in the whole fleet. It is called ten times a second.
	Matches(now time.Time) (matches []Match, waiting int)

	// Report tells the fleet of this server: twice a second, and at once when it opens a room or begins to drain.
	Report(load Load)
	// Rooms lists the other servers' rooms. The server changes nothing in it.
	Rooms() []wire.RoomInfo
	// Peers returns up to wire.MaxServers of the other servers that take players. Its order is steady.
	Peers() []netip.AddrPort

	// ResultWaiting says that the store has a new result to publish.
	ResultWaiting()
}

// Seeker is a player who has asked for a quick match.
type Seeker struct {
	ID     uint64 // the server's number for this request, never used again
	Player wire.PlayerKey
	Rating float64
	Pings  []wire.Ping // as the player gives them
	Since  time.Time
}

// Match sends one seeker to a room, whose name says how many players to wait for.
type Match struct {
	Seeker  uint64        `json:"seeker"`
	Ticket  wire.Ticket   `json:"ticket"`
	Refusal reason.Reason `json:"refusal,omitzero"` // if set, there is no ticket
}

// Load is what a fleet knows of a server. The fleet may keep it.
type Load struct {
	// Rooms are in use here, and so are Unlisted, which are quick matches'. Those who ask for one belong here.
	Rooms    []wire.RoomInfo
	Unlisted []string
	// Configured are the rooms that this server can hold even if it opens no others. While one is empty, it is not
	// among Rooms, and any server that has it configured may become its home.
	Configured        []string
	CanOpen, CanMatch bool // whether it takes rooms that players name, and quick matches'

	Players, MaxPlayers int
	SpareRooms          int // how many more it can open
	Draining            bool
}
