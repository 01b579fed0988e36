package link

import (
	"net"
	"slices"
	"sort"
	"sync"
	"time"
)

// maxHeldPackets is the length of a line. Further packets are lost, as in a router with a full queue.
const maxHeldPackets = 4096

// held is a real packet that is waiting out its delay.
type held struct {
	due  time.Time
	data []byte
	addr net.Addr
}

// delayLine releases packets in the order in which they fall due, which a timer for each would not.
type delayLine struct {
	mu      sync.Mutex
	packets []held
	timer   *time.Timer // set for the first of them
}

func newDelayLine() *delayLine { return &delayLine{timer: time.NewTimer(0)} }

func (l *delayLine) put(p held) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.packets) == maxHeldPackets {
		return
	}
	i := sort.Search(len(l.packets), func(i int) bool { return l.packets[i].due.After(p.due) })
	l.packets = slices.Insert(l.packets, i, p)
	if i == 0 {
		l.timer.Reset(time.Until(p.due))
	}
}

// take returns the first packet if it is due.
func (l *delayLine) take() (held, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.packets) == 0 {
		return held{}, false
	}
	first := l.packets[0]
	if wait := time.Until(first.due); wait > 0 {
		l.timer.Reset(wait)
		return held{}, false
	}
	l.packets = slices.Delete(l.packets, 0, 1)
	return first, true
}

func (l *delayLine) run(stop <-chan struct{}, release func(held)) {
	for {
		select {
		case <-l.timer.C:
			for p, ok := l.take(); ok; p, ok = l.take() {
				release(p)
			}
		case <-stop:
			return
		}
	}
}
