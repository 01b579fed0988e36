package server

import (
	"slices"
	"time"

	"ghostline/net/transport"
)

// Stats is a server at one moment. It is renewed ten times a second.
type Stats struct {
	Rooms, Racing int // Racing are the rooms that have a race running
	Players       int // connections in rooms
	Unplaced      int // the other connections
	Seeking       int // of those, the ones that wait for a quick match
	Cars, Ghosted int // in running races; Ghosted are those that a ghost is driving
	Draining      bool

	// What waits to be done away from the tick.
	ResultsWaiting, QuestionsWaiting int

	// The rest count from the server's start.
	RacesEnded    int64 // with a result
	ResultsUnkept int64 // that the store failed to keep
	RoomFaults    int64
	Refusals      int64 // of a join or a question
	Malformed     int64 // packets and messages
	Traffic       transport.Stats
	// Ticks holds, for each tick of each room, the time from when it was due until its packets were handed over.
	Ticks Histogram
}

// tickBuckets is how many bounds a Histogram has.
const tickBuckets = 16

// Histogram counts durations.
type Histogram struct {
	// Counts[i] are those above Bounds()[i-1], up to Bounds()[i]. The last are those above every bound.
	Counts [tickBuckets + 1]uint64
	Sum    time.Duration
}

// Bounds returns the upper end of each bucket but the last.
func (*Histogram) Bounds() [tickBuckets]time.Duration {
	const us, ms = time.Microsecond, time.Millisecond
	return [...]time.Duration{
		100 * us, 250 * us, 500 * us, ms, 1500 * us, 2 * ms, 3 * ms, 4 * ms, 5 * ms, 7500 * us, 10 * ms, 15 * ms, 20 * ms, 50 * ms, 100 * ms, 250 * ms,
	}
}

func (h *Histogram) add(d time.Duration) {
	bounds := h.Bounds()
	i, _ := slices.BinarySearch(bounds[:], d)
	h.Counts[i]++
	h.Sum += d
}
