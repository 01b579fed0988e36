package client

import (
	"math"
	"time"

	"ghostline/tracks/geom"
)

const (
	// A small error is gone after blendS. A large one takes as long as maxBlendMPS needs, which moves a car by less
	// than 0.1 m in a frame at 60 Hz.
	blendS, maxBlendMPS = 0.28, 4.0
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
func (b *blend) restart(offset, velocity geom.Vec, heading float64) {
	const instantS = 1e-4
	velocity = velocity.Along(b.at(b.ageS+instantS).Sub(b.at(b.ageS)), 1/instantS)
	if speed := velocity.Len(); speed > maxBlendMPS {
		velocity = velocity.Scale(maxBlendMPS / speed)
	}
	const steepest = 1.5 // of the eased weight
	if *b = (blend{offset, velocity, heading, 0, max(blendS, steepest*offset.Len()/maxBlendMPS)}); offset.Len() > maxHiddenM {
		*b = blend{}
	}
}

func (b *blend) offset() geom.Vec { return b.at(b.ageS) }

func (b *blend) at(ageS float64) geom.Vec {
	if ageS >= b.lengthS {
		return geom.Vec{}
	}
	share := ageS / b.lengthS
	projected := b.from.Along(b.velocity, (1-share)*(1-share)*ageS)
	return projected.Scale(1 - share*share*(3-2*share))
}

func (b *blend) advance(elapsed time.Duration) {
	if !b.active() {
		return
	}
	const unseenRad = 1e-4
	b.ageS += elapsed.Seconds()
	if b.heading *= math.Exp(-turnRate * elapsed.Seconds()); b.ageS >= b.lengthS && math.Abs(b.heading) < unseenRad {
		*b = blend{}
	}
}
