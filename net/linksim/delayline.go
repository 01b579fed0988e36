package linksim

import (
	"slices"
	"sort"
	"time"
)

// delayLine holds packets in the order in which they fall due. Those that are due together keep the order of sending.
type delayLine[P any] []delayed[P]

type delayed[P any] struct {
	at     time.Duration
	packet P
}

func (l *delayLine[P]) put(at time.Duration, packet P) {
	i := sort.Search(len(*l), func(i int) bool { return (*l)[i].at > at })
	*l = slices.Insert(*l, i, delayed[P]{at, packet})
}

// due reports whether the first packet is due by this time.
func (l delayLine[P]) due(by time.Duration) bool { return len(l) > 0 && l[0].at <= by }

// take removes the first packet.
func (l *delayLine[P]) take() P {
	first := (*l)[0].packet
	clear((*l)[:1])
	*l = (*l)[1:]
	return first
}
