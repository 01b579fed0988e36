package driver

import (
	"math"

	"ghostline/game/driver/sight"
	"ghostline/internal/geom"
)

// Slides are measured by the tangent of their angle.
const (
	// slideCornering is how much more a slide on loose ground holds than clean driving, in a class where it pays.
	slideCornering = 0.32
	// A slide is wanted from this share of the clean cornering limit, and widens at this rate.
	slideFromShare, slideTanPerShare = 0.85, 1.8
	widestTan                        = 1.0
	gripTan                          = 0.1 // up to here a car is not sliding

	gripSteer   = 0.37 // the most steering that starts no slide on loose ground
	steerPerTan = 8.0
	slideLeadS  = 0.12 // a slide takes this much longer to answer

	slidePowerMPS = 0.3 // a sliding car needs power to turn, so it may run this much too fast
	// In a slide that does not pay, the throttle is eased from here, at this rate, down to this share.
	easeFromTan, easePerTan, leastThrottle = 0.14, 5.0, 0.3
)

// slidesHere reports whether a slide pays on the ground under the car.
func (p *pilot) slidesHere(v *sight.View) bool { return p.class.SlidesPay() && v.Loose == 1 }

// steerSliding returns the steering for a curvature in a class that slides. It asks for a slide where clean driving
// would not hold the bend and a slide would, and otherwise steers out of one.
func (p *pilot) steerSliding(v *sight.View, curvature, speed, grip float64) float64 {
	steer, wantTan := p.class.SteerFor(curvature, speed, grip), 0.0
	if p.slidesHere(v) && speed > 2*sight.RollingMPS {
		need := math.Abs(curvature) * speed * speed / (p.class.CorneringMPS2 * grip)
		steer = geom.Clamp(steer, -gripSteer, gripSteer)
		wantTan = math.Copysign(geom.Clamp((need-slideFromShare)*slideTanPerShare, 0, widestTan), curvature)
	}
	offTan := wantTan - v.SlipTan()
	return geom.Clamp(steer+mul(steerPerTan, offTan-geom.Clamp(offTan, -gripTan, gripTan)), -1, 1)
}

// inSlide adapts an intent's pedals to a slide: the power stays on in one that pays, and is eased in any other.
func (p *pilot) inSlide(v *sight.View, want intent) intent {
	switch tan := math.Abs(v.SlipTan()); {
	case p.slidesHere(v):
		want.excess -= mul(slidePowerMPS, min(tan/widestTan, 1))
	case p.class.Slides():
		want.mostThrottle = geom.Clamp(1-mul(easePerTan, tan-easeFromTan), leastThrottle, 1)
	}
	return want
}
