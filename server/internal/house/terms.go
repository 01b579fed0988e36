package house

import (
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
}

// Summary is a room as its hall sees it.
type Summary struct {
	wire.RoomInfo
	Cars, Ghosted int
}
