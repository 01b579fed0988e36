package human

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/internal/geom"
)

// entry is a way of starting a slide.
type entry uint8

const (
	noEntry     entry = iota // the person slides only by accident
	byHandbrake              // a pull as they turn in
	byFlick                  // a swerve away from the bend, and then into it
	byBraking                // they turn in while the brakes have the rear light
	byPower                  // full lock and full throttle
)

// controls is what a person wants of the car, before their hands and feet have had their say.
type controls struct {
	steer     float64
	pedal     float64 // 1 for the throttle and -1 for the brake whatever the speed, or 0 to leave it to the feet
	lift      float64 // 0..1: the share of the throttle that is given up
	handbrake bool
}

// slides is how a person catches a slide, and how a skilled one starts and holds it where that pays.
type slides struct {
	easyTan float64 // the slide that they do not mind
	counter float64 // the steering against it, for each unit of its tangent beyond that
	lifts   float64 // and the share of the throttle that they give up

	entry    entry
	entryS   float64 // for how long it lasts
	earlyS   float64 // how long before a bend it begins
	leastRad float64 // the least corner that they slide through
	trust    float64 // the share of extra cornering that they count on there
	heldTan  float64 // the slide that they like
	holds    float64 // the steering with which they keep it there, for each unit of its tangent that is missing

	side  float64   // of the slide that they are in on purpose, or 0
	ticks game.Tick // since it began
}

func drawSlides(d random.Source, p *person) slides {
	const slowestLagS, leastMPS2 = 0.42, 10
	s := slides{
		easyTan: d.Between(0.08, 0.22),
		counter: d.Between(0.5, 1.1) / (p.lagS + 0.1),
		lifts:   max(d.Between(-2, 6), 0),
	}
	if p.lagS > slowestLagS || p.corneringMPS2 < leastMPS2 || p.misjudges > 1 || d.Chance(0.15) {
		return s
	}
	s.entry = random.Pick(d, byHandbrake, byHandbrake, byFlick, byBraking, byPower)
	s.entryS = d.Between(0.2, 0.4)
	s.earlyS = d.Between(0.05, 0.25)
	s.leastRad = d.Between(0.5, 1.3)
	s.trust = d.Between(0.2, 0.45)
	s.heldTan = d.Between(0.45, 0.85)
	s.holds = d.Between(0.5, 1.2)
	return s
}

// markSlides notes the corners through which the person means to slide.
func (r *route) markSlides(s *slides) {
	if s.entry == noEntry || !r.class.SlidesPay() {
		return
	}
	const tightM = 40 // the radius of the parts that are worth it
	for _, c := range r.corners {
		turned := 0.0
		for _, n := range r.nodes[c.from:c.to] {
			turned += mul(math.Abs(n.road), mul(r.spacingM, level(n.loose)))
		}
		for i := c.from; i < c.to && turned > s.leastRad; i++ {
			n := &r.nodes[i]
			if n.loose && math.Abs(n.road) > 1.0/tightM {
				n.slideSide, n.slideGain = c.side, s.trust
			}
		}
	}
}

// foresee allows for a car that goes on turning until its slide has ended, by taking it to have turned already. So
// every law steers out of a slide before the bend is over.
func (s *slides) foresee(sc *scene) {
	if !sc.Class.Slides() {
		return
	}
	const fromTan, fullTan, leastS, perTanS, cornering = 0.04, 0.16, 0.25, 0.1, 1.15
	tan := math.Abs(sc.slipTan)
	lastsS := mul(leastS, geom.Clamp((tan-fromTan)/(fullTan-fromTan), 0, 1)) + mul(perTanS, min(tan, 1))
	turning := mul(mul(cornering*sc.Class.CorneringMPS2, mul(sc.Grip, sc.Surface)), side(sc.slipTan)) / sc.pace
	from := sc.in(sc.leadS)
	bending := mul(sc.route.meanCurvature(from, from+mul(sc.pace, lastsS)), sc.pace)
	sc.Slant += mul(lastsS, turning-bending)
}

// adjust returns what the person wants once they have minded the slide. steer is what their law asks for.
func (s *slides) adjust(sc *scene, steer float64) controls {
	if !sc.Class.Slides() {
		return controls{steer: steer}
	}
	const abandonsBelow, holdsFrom, holdsAt = 0.1, 0.4, 0.7 // of the law's steering
	const powerMPS = 2                                      // a sliding car needs power to turn, so they let it run this much faster
	s.decide(sc, steer)
	switch {
	case s.side == 0:
		return s.catch(sc, steer, s.easyTan)
	case s.ticks.Seconds() < s.entryS && mul(s.side, steer) > abandonsBelow:
		return s.enter()
	}
	// They hold the angle for as long as the car is not turning in too far.
	wanted := geom.Clamp((mul(s.side, steer)-holdsFrom)/(holdsAt-holdsFrom), 0, 1)
	missing := s.heldTan - mul(s.side, sc.slipTan)
	steer += mul(mul(s.side, wanted), mul(s.holds, max(missing, 0)))
	sc.wantMPS += mul(powerMPS, geom.Clamp(mul(s.side, sc.slipTan)/s.heldTan, 0, 1))
	return s.catch(sc, steer, s.heldTan)
}

// decide starts a slide at a marked corner that clean driving would not hold, as the law turns in, and ends it with
// the corner.
func (s *slides) decide(sc *scene, steer float64) {
	const leastMPS, turningIn, bendS = 8, 0.55, 0.7
	s.ticks++
	ahead := sc.in(sc.leadS + s.earlyS)
	side := sc.route.at(ahead).slideSide
	if side == s.side {
		return
	}
	s.side = 0
	bend := mul(side, sc.route.meanCurvature(ahead, ahead+mul(sc.pace, bendS)))
	needed := mul(bend, mul(sc.pace, sc.pace)) / mul(sc.Class.CorneringMPS2, mul(sc.Grip, sc.Surface))
	if sc.Speed > leastMPS && needed > 1 && mul(side, steer) > turningIn && !sc.crowded() {
		s.side, s.ticks = side, 0
	}
}

func (s *slides) enter() controls {
	c := controls{steer: s.side}
	switch s.entry {
	case byHandbrake:
		c.handbrake = true
	case byFlick:
		c.lift = 1
		if s.ticks.Seconds() < mul(s.entryS, 0.35) {
			c.steer = -s.side
		}
	case byBraking:
		c.pedal = -1
	case byPower:
		c.pedal = 1
	}
	return c
}

// catch steers against a slide that is wider than the person likes, and eases the throttle.
func (s *slides) catch(sc *scene, steer, likedTan float64) controls {
	excess := sc.slipTan - geom.Clamp(sc.slipTan, -likedTan, likedTan)
	return controls{
		steer: geom.Clamp(steer, -1, 1) - mul(s.counter, excess),
		lift:  min(mul(s.lifts, math.Abs(excess)), 1),
	}
}
