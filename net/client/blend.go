package client

import (
	"math"
	"time"

	"ghostline/internal/geom"
)

const (
	// An error goes as quickly as these allow. The speed moves a car by less than 0.1 m in a frame at 60 Hz, even on
	// a clock that runs maxSkew fast.
	maxBlendMPS, maxBlendMPS2 = 3.9, 160.0
	// The camera would pass on every kick of the car that it follows, so that car's errors take longer.
	quickS, gentleS = 0.04, 0.28
	// An error beyond maxHiddenM would be on screen for many seconds, and is corrected at once instead.
	maxHiddenM = 25.0
	turnRate   = 9.0 // 1/s
)

// blend is how far from its prediction a car is drawn: projective velocity blending, with the step as its projection.
// The car as it was drawn is projected onward, at a velocity that blends into the prediction's, and its place blends
// into the prediction's too. Both are taken relative to the prediction, so the drawn car turns and collides with it.
// The weights are eased, so that a blend which a new snapshot cuts short leaves no kink.
type blend struct {
	from, velocity geom.Vec
	heading        float64
	ageS, lengthS  float64
}

func (b *blend) active() bool { return b.lengthS > 0 }

// restart takes over from the running blend, after the prediction has moved by so much.
func (b *blend) restart(offset, velocity geom.Vec, heading, leastS float64) {
	const instantS = 1e-4
	velocity = limited(velocity.Add(limited(b.at(b.ageS + instantS).Sub(b.offset()).Scale(1 / instantS))))
	if offset.Len() > maxHiddenM {
		*b = blend{}
		return
	}
	const longer = 1.1
	*b = blend{from: offset, velocity: velocity, heading: heading, lengthS: leastS}
	for b.sharpest() > maxBlendMPS2 {
		b.lengthS *= longer
	}
}

func limited(velocity geom.Vec) geom.Vec {
	return velocity.Scale(maxBlendMPS / max(velocity.Len(), maxBlendMPS))
}

// sharpest returns the blend's largest acceleration, which is at one of its ends.
func (b *blend) sharpest() float64 {
	from := b.from.Scale(6 / b.lengthS)
	return max(from.Along(b.velocity, 4).Len(), from.Along(b.velocity, 2).Len()) / b.lengthS
}

func (b *blend) offset() geom.Vec { return b.at(b.ageS) }

func (b *blend) at(ageS float64) geom.Vec {
	if ageS >= b.lengthS {
		return geom.Vec{}
	}
	share := ageS / b.lengthS
	return b.from.Scale(1-share*share*(3-2*share)).Along(b.velocity, (1-share)*(1-share)*ageS)
}

func (b *blend) advance(elapsed time.Duration) {
	if !b.active() {
		return
	}
	const unseenRad = 1e-4
	stepS := elapsed.Seconds()
	if movedM, mostM := b.at(b.ageS+stepS).Dist(b.offset()), maxBlendMPS*stepS; movedM > mostM {
		stepS *= mostM / movedM
	}
	b.ageS += stepS
	b.heading *= math.Exp(-turnRate * elapsed.Seconds())
	if b.ageS >= b.lengthS && math.Abs(b.heading) < unseenRad {
		*b = blend{}
	}
}
