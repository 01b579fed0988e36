package sound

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
)

// attackS is how long every cue takes to rise.
const attackS = 0.004

// cueShape is a note and a burst of noise, which are held and then die away.
type cueShape struct {
	fromHz, toHz            float64
	note, noise, brightness float64
	holdS, decayS           float64
}

func (c Cue) recipe() cueShape {
	return [...]cueShape{
		Move:    {fromHz: 880, toHz: 880, note: 0.12, decayS: 0.014},
		Press:   {fromHz: 660, toHz: 1100, note: 0.18, holdS: 0.02, decayS: 0.03},
		count:   {fromHz: 523, toHz: 523, note: 0.42, holdS: 0.18, decayS: 0.03},
		start:   {fromHz: 1046, toHz: 1046, note: 0.38, holdS: 0.45, decayS: 0.12},
		wallHit: {fromHz: 130, toHz: 48, note: 0.6, noise: 0.5, brightness: 0.1, holdS: 0.015, decayS: 0.09},
		carHit:  {fromHz: 240, toHz: 110, note: 0.5, noise: 0.35, brightness: 0.16, holdS: 0.008, decayS: 0.055},
	}[c]
}

// shot is a cue that is playing. The zero value is over.
type shot struct {
	cueShape
	level                 stereo
	ageS, fade, phase, hz float64
	hiss                  noise
}

func newShot(c Cue, level stereo, seed uint32) shot {
	r := c.recipe()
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
		if s.noise > 0 {
			x += s.noise * s.hiss.next(s.brightness)
		}
		x *= s.fade * min(s.ageS/attackS, 1)
		block[i].left += x * s.level.left
		block[i].right += x * s.level.right
	}
}
