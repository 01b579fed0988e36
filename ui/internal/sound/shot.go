package sound

import "math"

// Cue is a short sound.
type Cue uint8

// The cues.
const (
	Move  Cue = iota // the focus moved
	Press            // a control was worked
	count
	start
	wallHit
	carHit
	crash // over a hit that is hard
	horn
)

// attackS is how long every cue takes to rise.
const attackS = 0.004

// cueShape is a note and a burst of noise, which are held and then die away.
type cueShape struct {
	fromHz, toHz            float64
	note, noise, brightness float64
	holdS, decayS           float64
	// chord is the pitch of a second note, as a share of the first. Both are then brassy.
	chord float64
}

func (c Cue) recipe() cueShape {
	return [...]cueShape{
		Move:    {fromHz: 880, toHz: 880, note: 0.12, decayS: 0.014},
		Press:   {fromHz: 660, toHz: 1100, note: 0.18, holdS: 0.02, decayS: 0.03},
		count:   {fromHz: 523, toHz: 523, note: 0.42, holdS: 0.18, decayS: 0.03},
		start:   {fromHz: 1046, toHz: 1046, note: 0.38, holdS: 0.45, decayS: 0.12},
		wallHit: {fromHz: 130, toHz: 48, note: 0.6, noise: 0.5, brightness: 0.1, holdS: 0.015, decayS: 0.09},
		carHit:  {fromHz: 240, toHz: 110, note: 0.5, noise: 0.35, brightness: 0.16, holdS: 0.008, decayS: 0.055},
		crash:   {fromHz: 85, toHz: 36, note: 0.3, noise: 0.26, brightness: 0.24, holdS: 0.04, decayS: 0.16},
		horn:    {fromHz: 392, toHz: 392, note: 0.26, chord: 1.26, holdS: 0.34, decayS: 0.025},
	}[c]
}

// shot is a cue that is playing. The zero value is over.
type shot struct {
	cueShape
	level                 stereo
	ageS, fade, phase, hz float64
	chordPhase            float64
	hiss                  noise
}

func newShot(c Cue, level stereo, pitch float64, seed uint32) shot {
	r := c.recipe()
	r.fromHz *= pitch
	r.toHz *= pitch
	return shot{cueShape: r, level: level, fade: 1, hz: r.fromHz, hiss: noise{seed: seed}}
}

func (s *shot) over() bool { return s.fade < inaudible }

func (s *shot) add(block []stereo, w *waves) {
	if s.over() {
		return
	}
	decay := 1 / (s.decayS * SampleRateHz)
	for i := range block {
		if s.ageS += 1.0 / SampleRateHz; s.ageS > s.holdS {
			s.fade -= s.fade * decay
		}
		s.hz += (s.toHz - s.hz) * decay
		x := s.note * w.sine.at(turn(&s.phase, s.hz))
		if s.chord > 0 {
			x = s.note * (brassy(w.sine.at(s.phase)) + brassy(w.sine.at(turn(&s.chordPhase, s.hz*s.chord))))
		}
		if s.noise > 0 {
			x += s.noise * s.hiss.next(s.brightness)
		}
		x *= s.fade * min(s.ageS/attackS, 1)
		block[i].left += x * s.level.left
		block[i].right += x * s.level.right
	}
}

// brassy flattens the peaks of a sine, which adds overtones.
func brassy(x float64) float64 { return x / (0.45 + math.Abs(x)) }
