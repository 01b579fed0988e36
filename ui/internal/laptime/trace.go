package laptime

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sort"

	"ghostline/game"
	"ghostline/internal/geom"
)

// A stored trace is a version byte, and then for each sample a signed varint for each field: its change since the
// sample before.
const (
	fieldMS      = iota // since the lap began
	fieldReached        // the furthest that the car has been from the line, so it never falls
	fieldX
	fieldY
	fieldAlong
	fieldVelX
	fieldVelY
	fieldHeading
	fieldWheel
	fieldBrake
	fields

	traceVersion = 1
	perUnit      = 1000 // steps in a metre, a metre a second, a radian, or full lock
	// maxSamples is a sample on every tick of the longest lap, and one beyond each end.
	maxSamples = maxLapMS/1000*game.TicksPerSecond + 3
)

var errBadTrace = errors.New("the trace is damaged")

type sample [fields]int32

func newSample(ms int, reachedM float64, c *game.Car) sample {
	steps := func(x float64) int32 { return int32(math.Round(x * perUnit)) }
	return sample{
		fieldMS: int32(ms), fieldReached: steps(reachedM), fieldX: steps(c.Pos.X), fieldY: steps(c.Pos.Y),
		fieldAlong: steps(c.Along), fieldVelX: steps(c.Vel.X), fieldVelY: steps(c.Vel.Y),
		fieldHeading: steps(c.Heading), fieldWheel: steps(c.Wheel), fieldBrake: int32(c.Input.Brake),
	}
}

func (s *sample) value(field int) float64 { return float64(s[field]) / perUnit }

func (s *sample) car() game.Car {
	return game.Car{
		Pos: geom.Vec{X: s.value(fieldX), Y: s.value(fieldY)}, Vel: geom.Vec{X: s.value(fieldVelX), Y: s.value(fieldVelY)},
		Along: s.value(fieldAlong), Heading: s.value(fieldHeading), Wheel: geom.Clamp(s.value(fieldWheel), -1, 1),
		Input: game.NewInput(0, 0, float64(s[fieldBrake])/game.FullPedal),
	}
}

// Trace is where a car was throughout a lap.
type Trace []sample

// around finds a value in a field that never falls. It returns the samples on either side, and the share of the way
// between them.
func (g Trace) around(field int, value float64) (from, to *sample, share float64, ok bool) {
	i := sort.Search(len(g), func(i int) bool { return float64(g[i][field]) >= value })
	switch i {
	case len(g):
		return nil, nil, 0, false
	case 0:
		return &g[0], &g[0], 0, true
	}
	from, to = &g[i-1], &g[i]
	return from, to, (value - float64(from[field])) / (float64(to[field]) - float64(from[field])), true
}

// At returns the car so long after its lap began. It reports false once the lap is over.
func (g Trace) At(race *game.Race, ms float64) (game.Car, bool) {
	from, to, share, ok := g.around(fieldMS, ms)
	if !ok {
		return game.Car{}, false
	}
	return race.Between(new(from.car()), new(to.car()), share), true
}

// stretched returns a trace that takes so many times as long.
func (g Trace) stretched(by float64) Trace {
	slow := slices.Clone(g)
	for i := range slow {
		s := &slow[i]
		s[fieldMS] = int32(math.Round(float64(s[fieldMS]) * by))
		s[fieldVelX] = int32(float64(s[fieldVelX]) / by)
		s[fieldVelY] = int32(float64(s[fieldVelY]) / by)
	}
	return slow
}

// timeAt returns when the car first got so far from the line.
func (g Trace) timeAt(metres float64) (ms int, ok bool) {
	from, to, share, ok := g.around(fieldReached, math.Round(metres*perUnit))
	if !ok {
		return 0, false
	}
	return int(math.Round(geom.Lerp(float64(from[fieldMS]), float64(to[fieldMS]), share))), true
}

func (g Trace) encode() []byte {
	data := []byte{traceVersion}
	var before sample
	for _, s := range g {
		for field := range s {
			data = binary.AppendVarint(data, int64(s[field])-int64(before[field]))
		}
		before = s
	}
	return data
}

func decodeTrace(data []byte) (Trace, error) {
	if len(data) == 0 || data[0] != traceVersion {
		return nil, errBadTrace
	}
	var g Trace
	var s sample
	for data = data[1:]; len(data) > 0; g = append(g, s) {
		before := s
		for field := range s {
			change, size := binary.Varint(data)
			value := int64(s[field]) + change
			if size <= 0 || value != int64(int32(value)) {
				return nil, errBadTrace
			}
			s[field], data = int32(value), data[size:]
		}
		if len(g) == maxSamples || len(g) > 0 && (s[fieldMS] <= before[fieldMS] || s[fieldReached] < before[fieldReached]) {
			return nil, errBadTrace
		}
	}
	return g, nil
}
