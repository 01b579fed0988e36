package transport

import "time"

const (
	// clientPacketsPerSecond is ten times what a racing client sends.
	clientPacketsPerSecond = 500
	// hostPacketsPerSecond is above the fastest download of the largest message.
	hostPacketsPerSecond = 20_000
	// strangerRepliesPerSecond bounds the handshake and discovery together.
	strangerRepliesPerSecond = 2000

	replayWindowPackets = 64
	// maxCounterLeap is more than a peer may send within a Timeout. One corrupt counter must not make every later packet look old.
	maxCounterLeap = 1 << 18
)

// rateLimit lets through a steady number of packets a second, and up to a second's worth at once.
type rateLimit struct {
	perSecond int
	paidUntil time.Time
}

func (r *rateLimit) allow(now time.Time) bool {
	if r.paidUntil.Before(now) {
		r.paidUntil = now
	}
	if r.paidUntil.Sub(now) >= time.Second {
		return false
	}
	r.paidUntil = r.paidUntil.Add(time.Second / time.Duration(r.perSecond))
	return true
}

// replayWindow remembers which of the latest packet counters have been seen. Counters may wrap.
type replayWindow struct {
	newest uint32
	seen   uint64 // bit i stands for newest-i
}

func (w *replayWindow) fresh(counter uint32) bool {
	if ahead := counter - w.newest; ahead > 0 && ahead <= maxCounterLeap {
		return true
	}
	behind := w.newest - counter
	return behind < replayWindowPackets && w.seen&(1<<behind) == 0
}

// mark records a fresh counter.
func (w *replayWindow) mark(counter uint32) {
	if ahead := counter - w.newest; ahead <= maxCounterLeap {
		w.newest, w.seen = counter, w.seen<<ahead
	}
	w.seen |= 1 << (w.newest - counter)
}
