package city

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
)

const (
	// A ray is as wide as a car and a margin: it is a line from the front axle, against bodies grown by rayHalfM.
	rayStartM, rayHalfM = 1.2, game.CarWidthM/2 + 0.3
	// rayLeadM is how far that reaches beyond the bumper.
	rayLeadM = rayStartM + rayHalfM - game.CarLengthM/2

	sightMarginM = wideGapM + 3 // how much further a car looks than it needs to stop
	mostRays     = 24

	aimM, aimSeconds = 1.6, 0.22 // a car steers for the point of its path that is so far ahead
)

// view is what a driver sees ahead. Its rays are a chain along the way that it means to go, so that they follow a
// bend and pass an oncoming car. They end at a line that it may not cross, or where they hit.
type view struct {
	aim      geom.Vec
	limitMPS float64 // for the road and its bends
	rays     [mostRays]ray
	count    int

	hit          *body
	gapM, hitMPS float64 // to it from the bumper, and its speed along the ray
}

type ray struct {
	from, dir geom.Vec
	lengthM   float64
}

func (r *ray) end() geom.Vec { return r.from.Along(r.dir, r.lengthM) }

// look lays a driver's rays along its way, reading the bends as it goes, and casts them.
func (c *City) look(v *view, d *driver, speed float64) {
	speed = max(speed, 0)
	reachM, aimAtM := c.style.stoppingM(speed)+sightMarginM, aimM+mul(aimSeconds, speed)
	rayM := reachM
	ways := [...]*path{&d.turn.path, &d.turn.to.path, nil}
	if d.inLane() {
		ways = [...]*path{&d.lane.path, ways[0], ways[1]}
		if !d.admitted {
			rayM = min(rayM, d.toLineM()+stopShortM-rayHalfM)
		}
	}
	v.count = 0
	limit := mul(c.style.cruiseMPS, c.style.cruiseMPS)
	tip, first, behindM := d.car.Pos.Along(d.nose, rayStartM), d.piece, d.alongM
	for _, way := range ways {
		if way == nil {
			break
		}
		for i := first; i < len(way.pieces) && way.pieces[i].startM-behindM < reachM; i++ {
			p := &way.pieces[i]
			startM, endM := p.startM-behindM, p.endM-behindM
			if startM <= aimAtM || i == d.piece && way == ways[0] {
				v.aim = p.at(behindM + aimAtM)
			}
			if p.radiusM > 0 { // it is down to the bend's speed by the time that it starts to steer
				limit = min(limit, mul(c.style.corneringMPS2, p.radiusM)+mul(c.style.brakingMPS2, max(startM-aimAtM, 0)))
			}
			if endM = min(endM, rayM); startM < rayM && endM > rayStartM+1 {
				tip = v.addRay(tip, p.at(behindM+endM))
			}
		}
		first, behindM = 0, behindM-way.lengthM
	}
	v.limitMPS = math.Sqrt(limit)
	c.cast(v, d.car)
}

func (v *view) addRay(from, to geom.Vec) geom.Vec {
	if lengthM := from.Dist(to); lengthM > 0.01 && v.count < mostRays {
		v.rays[v.count] = ray{from, to.Sub(from).Scale(1 / lengthM), lengthM}
		v.count++
		return to
	}
	return from
}

// cast finds the first body on a view's rays, and cuts them short there.
func (c *City) cast(v *view, self *game.Car) {
	const bodyReachM = 4.1 // from the middle of a grown body to its corner
	v.hit = nil
	if v.count == 0 {
		return
	}
	area := bounds{v.rays[0].from, v.rays[0].from}
	for i := range v.count {
		area.include(v.rays[i].end())
	}
	c.near = c.grid.within(c.near, area.grown(bodyReachM), self)
	for _, other := range c.near {
		for i := range v.count {
			if r := &v.rays[i]; other.stops(r) {
				v.count, v.hit, v.hitMPS = i+1, other, other.car.Vel.Dot(r.dir)
				break
			}
		}
	}
	v.gapM = rayLeadM
	for i := range v.count {
		v.gapM += v.rays[i].lengthM
	}
}

// stops cuts a ray short where it enters the body, and reports whether it does.
func (b *body) stops(r *ray) bool {
	const halfLengthM, halfWidthM = game.CarLengthM / 2, game.CarWidthM / 2
	from, dir := r.from.Sub(b.car.Pos).Local(b.nose), r.dir.Local(b.nose)
	enterY, leaveY := slab(from.Y, dir.Y, halfWidthM+rayHalfM)
	if leaveY < 0 || enterY > r.lengthM {
		return false
	}
	enterX, leaveX := slab(from.X, dir.X, halfLengthM+rayHalfM)
	enter, leave := max(enterX, enterY), min(leaveX, leaveY)
	if enter > leave || leave < 0 || enter > r.lengthM {
		return false
	}
	if enter < 0 { // it starts within the margin, where only a body ahead of it is in the way
		nearest := geom.Vec{X: geom.Clamp(from.X, -halfLengthM, halfLengthM), Y: geom.Clamp(from.Y, -halfWidthM, halfWidthM)}
		if to := nearest.Sub(from); to.Dot(dir) < mul(0.2, to.Len()) || b.car.Intangible() {
			return false
		}
	}
	r.lengthM = max(enter, 0)
	return true
}

// slab returns the distances between which a line is within halfM of zero, on one axis.
func slab(from, dir, halfM float64) (enter, leave float64) {
	const parallel = 1e-9
	if dir < 0 {
		from, dir = -from, -dir
	}
	per := 1 / (dir + parallel)
	return mul(-halfM-from, per), mul(halfM-from, per)
}
