package house

import (
	"net/netip"
	"time"

	"ghostline/net/reason"
	"ghostline/net/transport"
	"ghostline/net/wire"
	"ghostline/tracks"
)

// Terms are how a hall's room differs from one that stands alone. The zero value makes no difference.
type Terms struct {
	Name string
	ID   uint64

	Limited bool // its leader is a stranger
	Fixed   bool // and may neither choose a race nor send anyone away
	// Expected is how many players a quick match has sent. Each has one connection at most.
	Expected int

	// Rotation is the tracks that the room goes through, and Next returns the one for its next race.
	Rotation []*tracks.Course
	Next     func() *tracks.Course
	// Course returns a built-in or generated track that all rooms share. Prepared reports whether it would do so at
	// once, and if not has the track made away from the tick.
	Course   func(name string) (*tracks.Course, error)
	Prepared func(name string) bool

	Record bool // its races need replays
	Rated  bool // and count towards ratings
}

// Summary is a room as its hall sees it.
type Summary struct {
	wire.RoomInfo
	Cars, Ghosted int
}

// Tenant is a room in a hall.
type Tenant interface {
	// These are server.Room's.
	Receive(e transport.Event)
	Tick(now time.Time)
	Block(networks []netip.Prefix)
	Malformed() int

	// Enter gives the room a connection, whose next message is its Join.
	Enter(opened transport.Event, key wire.PlayerKey, rating int)
	// Knows reports whether a Join is that of a player who is here or has been.
	Knows(join *wire.Join) bool
	// Rate shows a player's rating in the lobby.
	Rate(key wire.PlayerKey, rating int)
	// Announce puts a line into everyone's chat.
	Announce(event reason.Reason)
	// Release announces the result that is being held.
	Release(ratings []wire.RatingChange, unkept bool)
	// Drain starts no more races.
	Drain()
	// Racing reports whether a race is running, or its result is being held.
	Racing() bool
	// Idle reports whether the room holds nothing that anyone could come back to.
	Idle() bool
	// Tidy undoes what strangers have chosen, in a room that is Idle.
	Tidy()
	// Summary describes the room.
	Summary() Summary
	// Free stops the room's drivers, and may wait for them. It sends nothing, and the room is of no use afterwards.
	Free()
}
