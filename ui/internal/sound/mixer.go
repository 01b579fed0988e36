// Package sound synthesises all that the game plays. A Tracker turns the cars' motion into settings for a Mixer, which
// is an io.Reader of samples; Play joins that to a device. It knows nothing of screens, networks or who is driving.
package sound

import (
	"encoding/binary"
	"math"
	"sync"

	"ghostline/game"
)

// The Mixer's format: frames of a left and a right sample, each a little-endian float32.
const (
	SampleRateHz = 48000
	FrameBytes   = 8
)

const (
	blockFrames = 128
	maxShots    = 24 // more at once are dropped, since cutting one short would click
	// staleFrames is how long the cars sound on without news, so that a stalled window does not drone.
	staleFrames = SampleRateHz / 2
	// glide is the share of the way to its target that a setting moves in each frame: a lag of 20 ms.
	glide = 1 / (0.02 * SampleRateHz)
	// The limiter leaves samples below knee alone, and bends the rest so that none reaches ceiling.
	knee, ceiling = 0.6, 0.95
	// inaudible is the level at which a sound is dropped.
	inaudible = 1e-4
)

// stereo is a sample, or a level, for each speaker.
type stereo struct{ left, right float64 }

func (s stereo) times(k float64) stereo { return stereo{s.left * k, s.right * k} }

// placed returns a level at a place from -1 (left) to 1, with the same power everywhere.
func placed(level, pan float64) stereo {
	right, left := math.Sincos((pan + 1) * math.Pi / 4)
	return stereo{level * left, level * right}
}

// Mixer is an endless stream of sound. It is safe for concurrent use, and allocates nothing.
type Mixer struct {
	mu     sync.Mutex
	waves  *waves
	voices [game.MaxCars]voice
	shots  [maxShots]shot
	age    int // frames since the voices were set

	volume, wantVolume float64
}

// NewMixer returns a silent mixer at a volume from 0 to 1.
func NewMixer(volume float64) *Mixer {
	m := &Mixer{waves: newWaves()}
	m.SetVolume(volume)
	m.volume = m.wantVolume
	for i := range m.voices {
		m.voices[i].noise.seed = uint32(i + 1)
	}
	return m
}

// SetVolume fades to a volume from 0 to 1. The level goes with its square, which sounds more even.
func (m *Mixer) SetVolume(volume float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.wantVolume = volume * volume
}

func (m *Mixer) set(tones *[game.MaxCars]tone) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.age = 0
	for i := range m.voices {
		m.voices[i].aim(tones[i])
	}
}

// Cue plays a short sound in the middle.
func (m *Mixer) Cue(c Cue) { m.fire(c, placed(1, 0), 1) }

// fire plays a cue at a share of its own pitch.
func (m *Mixer) fire(c Cue, level stereo, pitch float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i := range m.shots {
		if m.shots[i].over() {
			m.shots[i] = newShot(c, level, pitch, uint32(i+1))
			return
		}
	}
}

// Read fills p with as many whole frames as fit. It never fails.
func (m *Mixer) Read(p []byte) (int, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	n := 0
	for len(p)-n >= FrameBytes {
		var room [blockFrames]stereo
		block := room[:min(blockFrames, (len(p)-n)/FrameBytes)]
		m.mix(block)
		for _, s := range block {
			m.volume += (m.wantVolume - m.volume) * glide
			binary.LittleEndian.PutUint32(p[n:], math.Float32bits(float32(limit(s.left)*m.volume)))
			binary.LittleEndian.PutUint32(p[n+4:], math.Float32bits(float32(limit(s.right)*m.volume)))
			n += FrameBytes
		}
		settle(&m.volume, m.wantVolume)
	}
	return n, nil
}

func (m *Mixer) mix(block []stereo) {
	m.age = min(m.age+len(block), staleFrames)
	for i := range m.voices {
		if m.age == staleFrames {
			m.voices[i].aim(tone{})
		}
		m.voices[i].add(block, m.waves)
	}
	for i := range m.shots {
		m.shots[i].add(block, m.waves)
	}
}

// settle ends a glide, which would otherwise sink into subnormal numbers, and those are slow.
func settle(x *float64, target float64) {
	if math.Abs(*x-target) < inaudible {
		*x = target
	}
}

func limit(x float64) float64 {
	over := (math.Abs(x) - knee) / (ceiling - knee)
	if over <= 0 {
		return x
	}
	return math.Copysign(knee+(ceiling-knee)*over/(1+over), x)
}
