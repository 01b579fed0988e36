package anticipating

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/internal/geom"
)

// skilled is the skill from which a person slides on purpose, and seeks a slipstream.
const skilled = 0.4

// turnPerTan is the share of the tightest turn that a slide gives by itself, for each unit of its tangent.
const turnPerTan = 3

// slides is what a person makes of a car that slides. They see its angle a reaction time late.
type slides struct {
	gain     float64 // the share of extra cornering that they count on from a slide on loose ground, or 0
	likedTan float64 // the widest slide that they then enjoy
	calmTan  float64 // and that they bear elsewhere
	counter  float64 // the steering against a wider one, for each unit of its tangent
	pullS    float64 // for how long they pull the handbrake, or 0 if they never do

	pulling game.Tick // still to go; below 0 it counts the time since
}

func newSlides(p *person, traits random.Source) slides {
	s := slides{calmTan: math.Inf(1)}
	if !p.class.Slides() {
		return s
	}
	s.calmTan, s.counter = traits.Between(0.1, 0.22), traits.Between(1, 2)
	if p.class.SlidesPay() && p.skill > skilled {
		s.gain, s.likedTan = mul(p.skill, traits.Between(0.35, 0.55)), traits.Between(0.55, 0.9)
		if traits.Chance(0.7) {
			s.pullS = traits.Between(0.14, 0.3)
		}
	}
	return s
}

// slideOn follows the slide that the wheel brings on, and returns the share of the tightest turn that the car then
// takes: a sliding car turns hard, whatever the wheel does.
func (f *feel) slideOn(v *scene, share, seconds float64) float64 {
	const buildsInS, digs = 0.45, 0.6
	fullTan := 0.15 // at full lock
	switch {
	case v.loose && v.class.SlidesPay():
		fullTan = 0.6
	case v.loose:
		fullTan = 0.2
	}
	goal := mul(mul(f.wheel, mul(f.wheel, f.wheel)), fullTan)
	f.slide = geom.Lerp(f.slide, goal, seconds/(buildsInS+seconds))
	return mul(geom.Clamp(share+mul(turnPerTan, f.slide), -1, 1), 1+mul(digs, min(math.Abs(f.slide), fullTan)))
}

// feelAgain brings the feel of a remembered scene up to the present. A slide that was seen then and not felt, as after
// a knock, is taken to be going on.
func (v *scene) feelAgain(present feel) {
	const heeded, noticedTan = 0.8, 0.06
	surprise := mul(heeded, v.slipTan-v.slide)
	v.feel = present
	if !v.class.Slides() {
		return
	}
	v.slide += surprise
	tightest := v.tightestTurn(v.speed)
	noticed := surprise - geom.Clamp(surprise, -noticedTan, noticedTan)
	most := max(tightest, math.Abs(v.turn))
	v.turn = geom.Clamp(v.turn+mul(mul(2*turnPerTan, noticed), tightest), -most, most)
	v.unfelt = v.turn - present.turn
}

// slideLastsS returns for how long the slide would go on turning the car, if the wheel were let go.
func (v *scene) slideLastsS() float64 {
	const perTanS, longestS = 1.5, 0.3
	return min(mul(perTanS, math.Abs(v.slide)), longestS)
}

// looksS returns how far ahead a person reads the road. In a car that dives into loose bends they turn in later, and
// look only a share of their usual way.
func (v *scene) looksS(usualS, share float64) float64 {
	if v.loose && v.class.Slides() {
		return mul(usualS, share)
	}
	return usualS
}

// pays reports whether the person would slide on this ground.
func (s *slides) pays(v *scene) bool { return s.gain > 0 && v.loose }

// wanted reports whether the car is in a slide that the person enjoys.
func (s *slides) wanted(v *scene) bool {
	return s.pays(v) && math.Abs(v.slide) > s.calmTan && !s.frightens(v)
}

func (s *slides) frightens(v *scene) bool { return s.excess(v) != 0 }

// excess returns by how much the slide's tangent is beyond what the person wants.
func (s *slides) excess(v *scene) float64 {
	most := s.calmTan
	if s.pays(v) {
		most = s.likedTan
	}
	return v.slide - geom.Clamp(v.slide, -most, most)
}

// steer adds opposite lock to a wish.
func (s *slides) steer(v *scene, wish float64) float64 {
	if !s.frightens(v) {
		return wish
	}
	return geom.Clamp(geom.Clamp(wish, -1, 1)-mul(s.counter, s.excess(v)), -1, 1)
}

// pull counts a tick, and reports whether the handbrake is on. A pull begins when the car is turning as hard as it can
// and is not yet sliding.
func (s *slides) pull(v *scene, turningHard bool) bool {
	const againS, leastMPS, mostMPS = 1.5, 9, 24
	s.pulling--
	ready := s.pulling.Seconds() < -againS && v.speed > leastMPS && v.speed < mostMPS
	if ready && turningHard && s.pays(v) && math.Abs(v.slide) < s.calmTan {
		s.pulling = game.Ticks(s.pullS)
	}
	return s.pulling > 0
}

// seeksTow reports whether the person makes for a slipstream, which they do only where the road runs straight.
func (p *person) seeksTow(v *scene) bool {
	const aheadS = 1.5
	return v.towed && p.skill > skilled && math.Abs(v.road.Curvature) < mul(0.5, v.tightestTurn(v.speed)) &&
		math.Abs(pointAt(p.course, v.along+mul(v.speed, aheadS)).Curvature) < mul(0.5, v.tightestTurn(v.speed))
}

// missedTow returns how far a pose is from a slipstream that the person seeks, 0..1.
func (p *person) missedTow(v *scene, at *pose) float64 {
	if !p.seeksTow(v) {
		return 0
	}
	return min(math.Abs(at.offset-v.towM)/4, 1)
}
