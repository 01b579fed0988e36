package link

import (
	"math/rand/v2"
	"time"
)

const (
	meanBurstPackets = 4
	// reorderDelay lets at least one later packet overtake, at 17 packets a second or more.
	reorderDelay = 70 * time.Millisecond
)

// Conditions describes a link, the same each way. The zero value is a perfect one.
type Conditions struct {
	Delay  time.Duration // each way: half the round trip
	Jitter time.Duration // each packet's delay varies evenly by ± this, which can itself reorder packets
	Loss   float64       // share of packets lost, in bursts that average 4 packets
	// Duplicate is the share of packets that arrive twice. Both copies of a datagram are delivered, which is harsher
	// than the real transport.
	Duplicate float64
	Reorder   float64 // share of packets held back for a further 70 ms
	// The last BlackoutFor of every BlackoutEvery loses everything.
	BlackoutFor, BlackoutEvery time.Duration
}

// weather is what the two directions of a link share.
type weather struct {
	conditions Conditions
	darkUntil  time.Duration
}

func (w *weather) dark(now time.Duration) bool {
	c := w.conditions
	return now < w.darkUntil || c.BlackoutEvery > 0 && now%c.BlackoutEvery >= c.BlackoutEvery-c.BlackoutFor
}

// path decides the fate of packets in one direction. Each has its own random stream, so that traffic on one link
// never changes what happens on another.
type path struct {
	weather *weather
	random  *rand.Rand
	inBurst bool
}

func newPath(w *weather, seed, stream uint64) path {
	return path{weather: w, random: rand.New(rand.NewPCG(seed, stream))}
}

// copies says how many times the next packet arrives.
func (p *path) copies(now time.Duration) int {
	switch {
	case p.weather.dark(now) || p.lost():
		return 0
	case p.chance(p.weather.conditions.Duplicate):
		return 2
	}
	return 1
}

// lost steps a two-state chain (Gilbert's model), which spends a share Loss of its steps in a burst.
func (p *path) lost() bool {
	loss := p.weather.conditions.Loss
	if loss <= 0 || loss >= 1 {
		p.inBurst = false
		return loss >= 1
	}
	// Above 80% loss, bursts have to be longer to make up the share.
	leave := min(1.0/meanBurstPackets, (1-loss)/loss)
	if p.inBurst {
		p.inBurst = !p.chance(leave)
	} else {
		p.inBurst = p.chance(leave * loss / (1 - loss))
	}
	return p.inBurst
}

func (p *path) delay() time.Duration {
	c := p.weather.conditions
	delay := c.Delay
	if c.Jitter > 0 {
		delay += time.Duration(p.random.Int64N(2*int64(c.Jitter)+1)) - c.Jitter
	}
	if p.chance(c.Reorder) {
		delay += reorderDelay
	}
	return max(delay, 0)
}

func (p *path) chance(share float64) bool { return share > 0 && p.random.Float64() < share }
