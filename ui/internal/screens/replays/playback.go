package replays

import (
	"math"
	"time"

	"ghostline/game"
	"ghostline/game/replay"
	"ghostline/internal/geom"
	"ghostline/ui/internal/widget"
)

const (
	// A replay's speed is a power of two, from 0.25 to 8.
	slowestPower, fastestPower = -2, 3
	// A replay is searched for ghosts as often as it has samples, up to more looks than its timeline can show.
	ghostLookTicks, maxGhostLooks = 5, 2000
)

// playback is the clock of a replay. It knows nothing of the race.
type playback struct {
	first, last, Tick float64
	speedPower        int
	paused            bool
}

func (p *playback) speed() float64 { return math.Ldexp(1, p.speedPower) }

func (p *playback) ended() bool { return p.Tick >= p.last }

func (p *playback) share() float64 { return (p.Tick - p.first) / max(p.last-p.first, 1) }

func (p *playback) Seek(tick float64) { p.Tick = geom.Clamp(tick, p.first, p.last) }

func (p *playback) skip(seconds float64) { p.Seek(p.Tick + seconds*game.TicksPerSecond) }

func (p *playback) changeSpeed(by int) {
	p.speedPower = min(max(p.speedPower+by, slowestPower), fastestPower)
}

func (p *playback) advance(elapsed time.Duration) {
	if !p.paused {
		p.skip(elapsed.Seconds() * p.speed())
	}
}

// toggle pauses or plays. At the end, it plays from the start.
func (p *playback) toggle() {
	p.paused = !p.paused
	if p.ended() {
		p.Tick, p.paused = p.first, false
	}
}

// ghostSpans returns, for each car, the parts of a replay in which a ghost drove it. It goes by the cars' counts of
// such ticks, so that it misses no outage between two looks.
func ghostSpans(r *replay.Replay) [][]widget.Span {
	spans, counted := make([][]widget.Span, len(r.Entrants)), make([]game.Tick, len(r.Entrants))
	var state game.State
	looks := min(max(int(r.LastTick-r.FirstTick)/ghostLookTicks, 1), maxGhostLooks)
	for look := range looks + 1 {
		from, to := float64(look-1)/float64(looks), float64(look)/float64(looks)
		r.StateAt(math.Round(geom.Lerp(float64(r.FirstTick), float64(r.LastTick), to)), &state)
		for i := range state.Cars {
			drove, last := look > 0 && state.Cars[i].GhostTicks > counted[i], len(spans[i])-1
			counted[i] = state.Cars[i].GhostTicks
			switch {
			case drove && last >= 0 && spans[i][last].To == from:
				spans[i][last].To = to
			case drove:
				spans[i] = append(spans[i], widget.Span{From: from, To: to})
			}
		}
	}
	return spans
}
