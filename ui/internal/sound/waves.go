package sound

import "math"

const waveSamples = 2048

// wave is one cycle, with its first sample repeated at the end.
type wave [waveSamples + 1]float64

// at returns the sample at a phase in 0..1.
func (w *wave) at(phase float64) float64 {
	x := phase * waveSamples
	i := int(x)
	return w[i] + (w[i+1]-w[i])*(x-float64(i))
}

// turn moves a phase on by one frame, and returns it.
func turn(phase *float64, hz float64) float64 {
	if *phase += hz / SampleRateHz; *phase >= 1 {
		*phase--
	}
	return *phase
}

// waves holds, for each engine, one cycle of two turns, in which each cylinder fires once.
type waves struct {
	sine              wave
	coasting, pulling [engineCount]wave
}

func newWaves() *waves {
	w := new(waves)
	for i := range w.sine {
		w.sine[i] = math.Sin(2 * math.Pi * float64(i) / waveSamples)
	}
	for i := range engines {
		w.engine(&w.coasting[i], &engines[i], 1.7, 0.45)
		w.engine(&w.pulling[i], &engines[i], 0.95, 0.75)
	}
	return w
}

// engine sums the firing note, its overtones, and the weaker orders between them that make an engine growl.
func (w *waves) engine(dst *wave, e *engine, rollOff, size float64) {
	for k := 1; k <= e.overtones*e.cylinders; k++ {
		level := size * e.size * math.Pow(max(float64(k)/float64(e.cylinders), 1), -rollOff-e.dull)
		switch {
		case k%e.cylinders == 0:
		case k%(e.cylinders/2) == 0:
			level *= 0.45
		default:
			level *= e.burble
		}
		shift := k * k * 389 // scattered phases keep the peaks low
		for i := range dst {
			dst[i] += level * w.sine[(i*k+shift)%waveSamples]
		}
	}
}

// noise is a seeded hiss behind two low-pass stages.
type noise struct {
	seed        uint32
	once, twice float64
}

// next returns a sample of much the same loudness at any brightness, which is each stage's step, in 0..1.
func (n *noise) next(brightness float64) float64 {
	n.seed = n.seed*1664525 + 1013904223
	n.once += (float64(int32(n.seed))/(1<<31) - n.once) * brightness
	n.twice += (n.once - n.twice) * brightness
	return n.twice * 2 / math.Sqrt(brightness)
}
