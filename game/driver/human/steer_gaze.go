package human

import (
	"math"

	"ghostline/game"
	"ghostline/game/driver/internal/random"
	"ghostline/internal/geom"
)

// The laws in this file steer by points on the road ahead. None reads a curvature.

// law is a way of steering. It returns what the person wants of the wheel, where 1 is full lock to the right.
type law func(*scene) float64

// lookS returns how far ahead a person looks, in time, to steer at one point without swinging.
func lookS(d random.Source, p *person) float64 { return mul(p.lagS+0.04, d.Between(2.3, 3.3)) }

// pursuit steers along the arc to one point, which is further off at speed.
func pursuit(d random.Source, p *person) law {
	baseM, aheadS := d.Between(2, 7), lookS(d, p)
	return func(sc *scene) float64 {
		return sc.steerFor(arcTo(sc.aimPoint(sc.pose(), sc.in(aheadS)+baseM)))
	}
}

// twoPoint steers by the bearings of a far point, which tells of the bend, and a near one, which tells of the lane
// and whose bearing also adds up over time. It follows Salvucci and Gray.
func twoPoint(d random.Source, p *person) law {
	aheadS := lookS(d, p)
	nearS, farS := mul(aheadS, d.Between(0.5, 0.8)), mul(aheadS, d.Between(1.3, 2))
	nearShare, integral := d.Between(0.35, 0.6), d.Between(0.05, 0.3)/aheadS
	sum := 0.0
	return func(sc *scene) float64 {
		from := sc.pose()
		near, far := sc.aimPoint(from, sc.in(nearS)+3), sc.aimPoint(from, sc.in(farS)+4)
		byNear, byFar := 2*near.Angle()/max(near.Len(), 1), 2*far.Angle()/max(far.Len(), 1)
		sum = ease(sum, geom.Clamp(byNear-byFar, -0.01, 0.01), 2)
		return sc.steerFor(geom.Lerp(byFar, byNear, nearShare) + mul(mul(2, integral), sum))
	}
}

// optimalPreview holds the one steering that keeps the car nearest to the line over a whole stretch ahead, by least
// squares, from where the steering already given will have taken it. It follows MacAdam.
func optimalPreview(d random.Source, p *person) law {
	const points = 4
	horizonS, effortS := mul(lookS(d, p), d.Between(1, 1.4)), d.Skewed(0, 0.1)
	answerS := mul(p.scene.leadS, d.Between(0.3, 0.7))
	held := 0.0
	return func(sc *scene) float64 {
		from, runM := sc.pose(), mul(sc.pace, answerS)
		half := geom.Dir(mul(mul(held, runM), 0.5))
		from.pos = from.pos.Along(half.World(from.dir), runM)
		from.dir = half.World(half.World(from.dir))
		var sum, weights float64
		for i := 1.0; i <= points; i++ {
			point := sc.aimPoint(from, sc.Along+runM+mul(mul(sc.pace, horizonS)+4, i/points))
			weight := mul(point.Dot(point), point.Dot(point)) / i // the far points are less sure
			sum += mul(weight, arcTo(point))
			weights += weight
		}
		most := 1.2 * sc.route.corneringAt(sc.pace) / mul(sc.pace, sc.pace)
		held = ease(held, geom.Clamp(sum/max(weights, 1), -most, most), effortS)
		return sc.steerFor(held)
	}
}

// tangentPoint fixes its gaze on the place where the inside of a bend seems to turn back, steers for that place
// while it comes nearer, and then looks for the next. It follows Land and Lee.
func tangentPoint(d random.Source, p *person) law {
	const tries = 5
	nearS, fixS := mul(lookS(d, p), 0.85), d.Between(0.15, 0.45)
	spanS := d.Between(0.2, 0.5)
	var gaze float64
	var left game.Tick
	return func(sc *scene) float64 {
		from, nearest := sc.pose(), sc.in(nearS)+3
		left--
		if beyond := sc.route.course.Gap(nearest, gaze); left <= 0 || beyond < -3 || beyond > mul(sc.pace, 2) {
			left = game.Ticks(mul(fixS, 1+mul(p.erratic, sc.rng.Between(-0.5, 0.5))))
			least := math.Inf(1)
			for i := 1.0; i <= tries; i++ {
				along := nearest + sc.pace*spanS*i/tries
				bearing := math.Abs(sc.aimPoint(from, along).Angle())
				if bearing > least {
					break
				}
				gaze, least = along, bearing
			}
		}
		return sc.steerFor(arcTo(sc.aimPoint(from, gaze)))
	}
}
