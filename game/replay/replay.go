// Package replay records a race, so that it can be verified, learned from and watched. A replay holds every control,
// from which the same physics gives the same race, and sampled states, which can be watched under any physics. The
// package knows nothing of who gave the controls, or of drawing.
package replay

import (
	"bytes"
	"slices"

	"ghostline/game"
)

// These are part of the format.
const (
	sampleTicks  = 5
	blockSamples = 40
	blockTicks   = sampleTicks * blockSamples

	maxCars  = 64
	maxTicks = 13 * 3600 * game.TicksPerSecond // longer than any race may last
)

// Replay is a recorded race. While nothing is being recorded, it may be shared between goroutines.
type Replay struct {
	Race     *game.Race
	Entrants []game.Entrant
	// Physics is the game.PhysicsVersion that ran the race.
	Physics int
	// FirstTick and LastTick are those of the start state and of the last one recorded.
	FirstTick, LastTick game.Tick
	// Truncated says that the recording reached the file's limits, and that the race went on after LastTick.
	Truncated bool

	blocks []block
	final  *game.State
	rec    *recorder // nil once the replay is full, or if it was loaded
}

// block holds blockTicks ticks: the state sampled before every fifth, and each one's controls. It needs no other
// block to be read, so a viewer can seek, and a long recording never has to be moved in memory.
type block struct{ samples, controls []byte }

// recorder is what is needed to add to the last block.
type recorder struct {
	samples  sampleCoder
	controls []game.Control
	bytes    int // in full blocks
}

// New starts a recording. There is one entrant for each of the start state's cars.
func New(race *game.Race, entrants []game.Entrant, start *game.State) *Replay {
	return &Replay{
		Race: race, Entrants: slices.Clone(entrants), Physics: game.PhysicsVersion,
		FirstTick: start.Tick, LastTick: start.Tick,
		final: start.Clone(), rec: &recorder{controls: make([]game.Control, len(start.Cars))},
	}
}

// Record adds the next tick: the controls that the step was given, and the state that it left. It keeps neither.
// A recording that reaches the file's limits keeps what it has, and is Truncated. A loaded replay takes no more.
func (r *Replay) Record(controls []game.Control, after *game.State) {
	if r.rec != nil && r.ticks()%blockTicks == 0 {
		r.beginBlock()
	}
	if r.rec == nil {
		return
	}
	b := &r.blocks[len(r.blocks)-1]
	if r.ticks()%sampleTicks == 0 {
		b.samples = r.rec.samples.write(b.samples, r.final.Cars)
	}
	b.controls = writeControls(b.controls, r.rec.controls, controls)
	r.final.CopyFrom(after)
	r.LastTick++
}

// beginBlock trims the full block to its size, and gives its buffers to the next.
func (r *Replay) beginBlock() {
	var next block
	if len(r.blocks) > 0 {
		full := &r.blocks[len(r.blocks)-1]
		next = block{full.samples[:0], full.controls[:0]}
		*full = block{bytes.Clone(full.samples), bytes.Clone(full.controls)}
		r.rec.bytes += len(full.samples) + len(full.controls)
	}
	if r.full(r.rec.bytes) {
		r.rec, r.Truncated = nil, true
		return
	}
	r.blocks = append(r.blocks, next)
	r.rec.samples = sampleCoder{}
	clear(r.rec.controls)
}

// full reports whether a recording whose blocks take so many bytes may begin no other.
func (r *Replay) full(blockBytes int) bool {
	return r.ticks()%blockTicks == 0 && (blockBytes > maxRecordedBytes || r.ticks() >= maxTicks)
}

func (r *Replay) ticks() int { return int(r.LastTick - r.FirstTick) }

// ticksIn returns how many ticks a block holds.
func (r *Replay) ticksIn(block int) int { return min(r.ticks()-block*blockTicks, blockTicks) }

// Result returns the outcome as it was recorded, under any physics. Only Verify shows that it is true, and times
// its splits.
func (r *Replay) Result() game.Result { return r.resultAt(r.final) }

func (r *Replay) resultAt(last *game.State) game.Result {
	result := r.Race.Result(last, r.Entrants)
	if r.Truncated {
		result.CutShort = game.RecordingLimit
	}
	return result
}
