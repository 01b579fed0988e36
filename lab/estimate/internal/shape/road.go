package shape

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	sampleEveryM = 5.0
	// The racing line is first laid through every fourth sample.
	widestStride, roundsPerStride = 4, 24
	edgeMarginM                   = 1.1
	deepestCut                    = 0.55 // the share of a bend's radius by which the line may cut it
)

// sample is the mean of a short stretch of road.
type sample struct {
	curvature, slope, bank, grip float64
	widthM                       float64
	roomM                        float64 // from the road's edge to the nearer barrier
}

// road is a track in even steps. It is made from the segments alone, so a loop need not meet its start yet.
type road struct {
	samples []sample
	stepM   float64
	closed  bool
}

func survey(t *tracks.Track) *road {
	lengthM := t.Length()
	count := widestStride * max(int(math.Ceil(lengthM/(sampleEveryM*widestStride))), 2)
	r := &road{make([]sample, count), lengthM / float64(count), t.Closed}
	fromM := 0.0
	for k := range t.Segments {
		s := &t.Segments[k]
		spanM := s.Length()
		bank, grip := math.Tan(geom.Radians(s.BankDeg)), game.SurfaceGrip(s.Surface)
		roomM := min(s.Left.KerbM+s.Left.RunOffM, s.Right.KerbM+s.Right.RunOffM)
		for i := int(fromM / r.stepM); i < count; i++ {
			lo, hi := max(float64(i)*r.stepM, fromM), min(float64(i+1)*r.stepM, fromM+spanM)
			if hi < lo {
				break
			}
			share, along, p := (hi-lo)/r.stepM, ((lo+hi)/2-fromM)/spanM, &r.samples[i]
			p.curvature += share * s.Curvature(along)
			p.widthM += share * geom.Lerp(s.WidthM, s.EndWidthM, along)
			p.slope += share * s.SlopePct / 100
			p.bank += share * bank
			p.grip += share * grip
			p.roomM += share * roomM
		}
		fromM += spanM
	}
	return r
}

// mean returns the mean of a measure along the road.
func (r *road) mean(measure func(*sample) float64) float64 {
	sum := 0.0
	for i := range r.samples {
		sum += measure(&r.samples[i])
	}
	return sum / float64(len(r.samples))
}

// wrap brings an index that is less than a lap out of range round the loop.
func (r *road) wrap(i int) int {
	switch count := len(r.samples); {
	case i < 0:
		return i + count
	case i >= count:
		return i - count
	}
	return i
}

// centre returns the centre line's curvatures, with a kink rounded off as a car would.
func (r *road) centre() []float64 {
	bends := make([]float64, len(r.samples))
	for i := range bends {
		bends[i] = (r.samples[r.wrap(i-1)].curvature + 2*r.samples[i].curvature + r.samples[r.wrap(i+1)].curvature) / 4
	}
	return bends
}

// racingLine returns the curvatures of the least curved line that stays on the road. It takes the line's curvature
// as the road's plus the second derivative of the offset, which is rougher than the drivers' own line and many
// times as quick. An open road is treated as if its ends met.
func (r *road) racingLine() []float64 {
	count := len(r.samples)
	offsets, bends := make([]float64, count), make([]float64, count)
	for stride := widestStride; stride >= 1; stride /= 2 {
		r.bend(bends, offsets, stride)
		r.straighten(bends, offsets, stride)
		for i := stride / 2; i < count && stride > 1; i += stride {
			// The samples in between join in, on the cubic through their neighbours.
			at := func(halves int) float64 { return offsets[r.wrap(i+halves*stride/2)] }
			offsets[i] = (9*(at(-1)+at(1)) - at(-3) - at(3)) / 16
		}
	}
	for i := range bends {
		bends[i] /= max(1-r.samples[i].curvature*offsets[i], 1-deepestCut)
	}
	return bends
}

// bend sets the line's curvature at every stride-th sample.
func (r *road) bend(bends, offsets []float64, stride int) {
	spanM := float64(stride) * r.stepM
	for i := 0; i < len(bends); i += stride {
		bends[i] = (offsets[r.wrap(i-stride)] - 2*offsets[i] + offsets[r.wrap(i+stride)]) / (spanM * spanM)
		for k := 1 - stride; k < stride; k++ {
			bends[i] += r.samples[r.wrap(i+k)].curvature * float64(stride-max(k, -k)) / float64(stride*stride)
		}
	}
}

// straighten moves each sample across the road in turn, to where the sum of squared curvatures is least.
func (r *road) straighten(bends, offsets []float64, stride int) {
	const overshoot = 1.5 // settles in fewer rounds
	spanM := float64(stride) * r.stepM
	squared, inverse := spanM*spanM, 1/(spanM*spanM)
	for range roundsPerStride * stride {
		for i := 0; i < len(bends); i += stride {
			before, after := r.wrap(i-stride), r.wrap(i+stride)
			reachM := r.samples[i].widthM/2 - edgeMarginM
			offset := offsets[i] - (bends[before]-2*bends[i]+bends[after])*squared*(overshoot/6)
			if math.Abs(offset) > reachM {
				offset = math.Copysign(reachM, offset)
			}
			change := (offset - offsets[i]) * inverse
			offsets[i] = offset
			bends[before] += change
			bends[i] -= 2 * change
			bends[after] += change
		}
	}
}
