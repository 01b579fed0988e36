package shell

import (
	"math"
	"time"
)

// Stats says how smoothly the window ran.
type Stats struct {
	Frames     int     `json:"frames"`
	FPS        float64 `json:"fps"`
	FrameMSP99 float64 `json:"frame_ms_p99"` // from one frame to the next, rounded up to 0.1 ms, and at most 2 s

	Drawn   int     `json:"frames_drawn"` // the others were the same as the one before
	WorkMS  float64 `json:"work_ms"`      // the mean time for the game's own code to make a frame and hand it to the library
	Quality string  `json:"quality"`      // of the last picture
}

const (
	bucketsPerMS = 10
	buckets      = 2000 * bucketsPerMS
)

// meter counts frame times in buckets, so that its memory does not grow with the evening.
type meter struct {
	frames, drawn int
	worked        time.Duration
	first, last   time.Duration
	counts        [buckets + 1]int32
}

func (m *meter) frame(now time.Duration) {
	if m.frames == 0 {
		m.first = now
	} else {
		const bucket = time.Millisecond / bucketsPerMS
		m.counts[min((now-m.last+bucket-1)/bucket, buckets)]++
	}
	m.frames, m.last = m.frames+1, now
}

// work counts the time since a part of a frame began.
func (m *meter) work(began time.Time) { m.worked += time.Since(began) }

func (m *meter) stats() Stats {
	s, gaps := Stats{Frames: m.frames, Drawn: m.drawn}, m.frames-1
	if m.last == m.first {
		return s
	}
	s.FPS = math.Round(float64(gaps)/(m.last-m.first).Seconds()*10) / 10
	s.WorkMS = math.Round(m.worked.Seconds()*1e5/float64(m.frames)) / 100
	bucket := buckets
	for slower := int(m.counts[bucket]); slower <= gaps/100; slower += int(m.counts[bucket]) {
		bucket--
	}
	s.FrameMSP99 = float64(bucket) / bucketsPerMS
	return s
}
