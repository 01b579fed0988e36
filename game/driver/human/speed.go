package human

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/game/driver/sight"
	"ghostline/internal/geom"
)

const (
	slowestMPS = 5.0
	calmS      = 8.0 // the time that a person takes to get over leaving the road
	forgetsS   = 120 // and to forget what a crash taught them
	towedShare = 0.2 // how much faster than they would like a slipstream takes them
)

// speedRule returns the speed that a person likes on a dry road, when they believe the car to be at a distance.
type speedRule func(sc *scene, along float64) float64

// speedChoice is how a person chooses their speed.
type speedChoice struct {
	*temperament
	rule      speedRule
	byOwnLine bool    // they judge a bend by their line through it, and not by the road
	watchful  bool    // they brake when the car is running wide
	stepMPS   float64 // if not 0, they know only speeds that are so far apart
	wetCare   float64 // 0..1: how fully they allow for a wet road before it frightens them
	edgeFear  float64 // the share of their speed that they give up at the road's edge
	turnFear  float64 // and at full lock
	nerves    float64 // and after leaving the road
	learnM    float64 // the distance in which they gain half of what they lack

	shaken  float64 // 0..1: how lately they have been off the road
	sobered float64 // 0..1: how much of their misjudgement fences have taught them to give up
	hits    int32
}

func drawSpeedChoice(d random.Source, t *temperament) speedChoice {
	draw := random.Pick(d, sharpestBend, sharpestBend, brakingDistance, brakingDistance, brakingDistance,
		racingSpeed, visualAngle, coasting)
	if t.keen {
		draw = random.Pick(d, lateBraking, lateBraking, racingSpeed, nearestBend)
	}
	c := speedChoice{
		temperament: t, rule: draw(d, t.corneringMPS2), byOwnLine: d.Chance(0.4), watchful: d.Chance(t.minds),
		wetCare: min(d.Between(0.5, 2), 1), learnM: d.Between(400, 2500), nerves: d.Between(0.1, 0.4) / t.misjudges,
	}
	if t.keen {
		return c
	}
	if d.Chance(0.1) {
		c.stepMPS = d.Between(3, 7)
	}
	if d.Chance(0.4) {
		c.edgeFear = d.Between(0.1, 0.45)
	}
	if d.Chance(0.15) {
		c.turnFear = d.Between(0.1, 0.3)
	}
	return c
}

// choose returns the speed that the person wants, and the one above which they take fright and brake hard. mood
// scales the first, and lateS makes them late for both.
func (c *speedChoice) choose(sc *scene, mood, lateS float64) (want, most float64) {
	along := sc.in(sc.leadS - lateS)
	topMPS := mul(mul(c.topMPS, sc.route.scale.speed), 1+mul(towedShare, sc.Slipstream))
	want = min(mul(c.rule(sc, along), math.Sqrt(geom.Lerp(1, sc.Grip, c.wetCare))), topMPS)
	if c.stepMPS > 0 && want < topMPS {
		want = mul(c.stepMPS, math.Round(want/c.stepMPS))
	}
	lacking := c.unpractised * c.learnM / (c.learnM + sc.drivenM)
	want = mul(want, mul(mood, 1-lacking))

	halfWidthM := sc.route.at(sc.Along).halfWidthM
	c.shaken = ease(c.shaken, 0, calmS)
	if math.Abs(sc.Offset) > halfWidthM+0.5 || sc.Touching && sc.Count == 0 {
		c.shaken = ease(c.shaken, 1, 0.3)
	}
	want = mul(want, 1-mul(c.nerves, c.shaken))
	soon := sc.Offset + mul(sc.Slant, mul(sc.pace, 0.5))
	beyond := geom.Clamp(mul(0.5, math.Abs(soon)-halfWidthM+2), 0, 1)
	want = mul(want, mul(1-mul(c.edgeFear, beyond), 1-mul(c.turnFear, math.Abs(sc.wheel()))))

	saved := min(sc.route.at(along).saved, sc.route.at(along+mul(sc.pace, 0.06)).saved, sc.route.at(sc.Along).saved)
	most = math.Sqrt(mul(saved, sc.Grip))
	if c.watchful || math.Abs(sc.Offset) > halfWidthM {
		most = min(most, mul(c.misjudges, runningWide(sc, halfWidthM)))
	}
	heed := c.heed(sc)
	most = mul(most, heed)
	return min(max(mul(want, heed), slowestMPS), most), most
}

// heed returns the share of their speed that a person keeps after the fences that they have hit. A circuit has room
// to get away with a mistake, so only a trail teaches them.
func (c *speedChoice) heed(sc *scene) float64 {
	const lesson, margin = 0.6, 1.05
	c.sobered = ease(c.sobered, 0, forgetsS)
	hits := sc.state.Cars[sc.seat.Car].WallHits
	if hits > c.hits && sight.Trail(sc.route.course, sc.Along) {
		c.sobered = geom.Lerp(c.sobered, 1, lesson)
	}
	c.hits = hits
	return geom.Lerp(1, 1/mul(c.misjudges, margin), c.sobered)
}

// runningWide returns the most speed at which a car that is heading for the road's edge can still be turned from it.
func runningWide(sc *scene, halfWidthM float64) float64 {
	const leastMPS = 8
	out := side(sc.Slant)
	roomM := max(halfWidthM-mul(out, sc.Offset+mul(sc.Slant, mul(sc.pace, sc.leadS))), 0.7)
	need := sc.Slant*sc.Slant/(2*roomM) - mul(out, sc.route.at(sc.in(0.3)).road)
	if need <= 0 || roomM > 4 {
		return noLimitMPS
	}
	sliding := sc.route.at(sc.Along).slideGain
	return max(math.Sqrt(1.1*mul(sc.route.corneringAt(sc.pace), 1+sliding)*sc.Grip*sc.Surface/need), leastMPS)
}

// sharpestBend takes the speed of the sharpest bend in sight, however far off it is. Sight is a time or a distance.
func sharpestBend(d random.Source, corneringMPS2 float64) speedRule {
	baseM, aheadS := d.Between(5, 20), d.Between(0.7, 2.4)
	if d.Chance(0.45) {
		baseM, aheadS = d.Between(30, 90), 0
	}
	return sharpestWithin(corneringMPS2, baseM, aheadS)
}

// nearestBend is sharpestBend with so short a sight that the person often brakes in a fright.
func nearestBend(d random.Source, corneringMPS2 float64) speedRule {
	return sharpestWithin(corneringMPS2, d.Between(0, 8), d.Between(0.4, 1))
}

func sharpestWithin(corneringMPS2, baseM, aheadS float64) speedRule {
	return func(sc *scene, along float64) float64 {
		r, sharpest := sc.route, 0.0
		for i, last := r.nearest(sc.Along), r.nearest(along+baseM+mul(sc.pace, aheadS)); i <= last; i++ {
			if seems := r.node(i).seems; seems > sharpest {
				sharpest = seems
			}
		}
		return math.Sqrt(corneringMPS2 / max(sharpest, straightest))
	}
}

// brakingDistance goes as fast as lets it slow for every bend at a rate of its own.
func brakingDistance(d random.Source, corneringMPS2 float64) speedRule {
	return envelope(corneringMPS2, d.Between(3, 11), d.Skewed(0, 15))
}

// lateBraking is brakingDistance with nothing to spare.
func lateBraking(d random.Source, corneringMPS2 float64) speedRule {
	return envelope(corneringMPS2, d.Between(8, 13), 0)
}

// coasting lifts so early that drag does nearly all the slowing.
func coasting(d random.Source, corneringMPS2 float64) speedRule {
	return envelope(corneringMPS2, d.Between(1, 2.2), 0)
}

func envelope(corneringMPS2, brakingMPS2, spareM float64) speedRule {
	const sightM = 200
	return func(sc *scene, along float64) float64 {
		r, least := sc.route, 1.5*sc.Class.TopSpeedMPS*sc.Class.TopSpeedMPS
		furthest := along + mul(sightM, mul(r.scale.speed, r.scale.speed))
		for i, last := r.nearest(sc.Along), r.nearest(furthest); i <= last; i++ {
			shed := mul(mul(2*brakingMPS2, r.scale.braking), r.along(i)-along-spareM)
			if shed < 0 {
				shed = 0
			}
			if shed > least {
				break
			}
			if seems := r.node(i).seems; mul(least-shed, seems) > corneringMPS2 {
				least = shed + corneringMPS2/seems
			}
		}
		return math.Sqrt(least)
	}
}

// racingSpeed takes a share of the racing line's speed, like one who has learned it by following better drivers.
func racingSpeed(d random.Source, corneringMPS2 float64) speedRule {
	share, earlyS := math.Sqrt(corneringMPS2/game.Classic.CorneringMPS2), d.Skewed(0, 0.6)
	own := envelope(mul(corneringMPS2, 1.3), hardestBrake, 0) // which brings in their habits
	return func(sc *scene, along float64) float64 {
		line := sc.route.racing
		speed := min(line.SpeedWithGrip(along, 1), line.SpeedWithGrip(along+mul(sc.pace, earlyS), 1))
		sliding := math.Sqrt(1 + sc.route.at(along).slideGain)
		return min(mul(mul(share, speed), mul(sliding, 1+mul(towedShare, sc.Slipstream))), own(sc, along))
	}
}

// visualAngle slows in step with the angle through which the road in sight turns.
func visualAngle(d random.Source, corneringMPS2 float64) speedRule {
	baseM, aheadS := d.Between(15, 40), d.Between(0.5, 1.5)
	classicMPS, usualMPS := d.Between(38, 50), math.Sqrt(mul(corneringMPS2, 40)) // the latter is for a radius of 40 m
	return func(sc *scene, along float64) float64 {
		openMPS := mul(classicMPS, sc.route.scale.speed)
		perRadian := (openMPS/usualMPS - 1) * 40 / (baseM + mul(aheadS, usualMPS))
		r, angle := sc.route, 0.0
		for i, last := r.nearest(sc.Along), r.nearest(along+baseM+mul(sc.pace, aheadS)); i < last; i++ {
			angle += r.node(i).seems
		}
		return openMPS / (1 + mul(perRadian, mul(angle, r.spacingM)))
	}
}
