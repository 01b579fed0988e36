package driver

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
)

const (
	alongsideM      = game.CarLengthM + 0.8 // cars nearer than this along the road overlap, or are about to
	driftAheadS     = 0.3                   // a rival is taken to be where it will have drifted to by then
	alongsideAheadS = 0.7                   // and to be alongside if it will be by then
	closeInS        = 0.7                   // the least time in which a driver takes up the room beside another car
	passAheadS      = 2.2                   // how long before reaching a slower car a driver pulls out
	passWorthM      = 14                    // how far from its line a driver will go to pass
	eagerMPS        = 2.5                   // a driver who is held up counts on this much more speed
	stoppedMPS      = 3                     // a rival slower than this is an obstacle
	creepMPS        = 3

	followM, obstacleM = game.CarLengthM + 1.0, game.CarLengthM + 4.0
	followBraking      = 0.65 // the share of the brakes that following counts on
)

// spacing is how much room a driver leaves.
type spacing struct {
	sideM    float64 // between the sides of two cars
	headwayS float64
}

// clearance returns how far from a rival's middle the car's own must be, across the road.
func (m spacing) clearance(r *rival) float64 { return r.halfSpan + game.CarWidthM/2 + m.sideM }

func (r *rival) soon() float64 { return r.offset + mul(r.drift, driftAheadS) }

// corridor is the room that the cars alongside leave.
type corridor struct {
	left, right           float64 // offsets
	leftSlant, rightSlant float64 // the directions between which the car closes on none of them too fast
}

var wideOpen = corridor{math.Inf(-1), math.Inf(1), -1, 1}

// corridor returns where the car can go without squeezing another.
func (m spacing) corridor(v *sight) corridor {
	c, speed := wideOpen, max(v.speed, rollingMPS)
	for i := range v.count {
		r := &v.rivals[i]
		later := r.gap + mul(r.speed-v.speed, alongsideAheadS)
		if min(r.gap, later) > alongsideM || max(r.gap, later) < -alongsideM {
			continue
		}
		if math.Abs(r.gap) > game.CarLengthM && math.Abs(r.offset-v.offset) < game.CarWidthM*0.8 {
			continue // nose to tail
		}
		side := math.Copysign(1, r.offset-v.offset)
		edge := r.offset - mul(side, m.clearance(r))
		slant := (r.drift + (edge-v.offset)/closeInS) / speed
		if side > 0 {
			c.right, c.rightSlant = min(c.right, edge+min(r.soon()-r.offset, 0)), min(c.rightSlant, slant)
		} else {
			c.left, c.leftSlant = max(c.left, edge+max(r.soon()-r.offset, 0)), max(c.leftSlant, slant)
		}
	}
	return c
}

// between clamps x to lo..hi, and splits the difference when they leave no room.
func between(x, lo, hi float64) float64 {
	if lo > hi {
		return (lo + hi) / 2
	}
	return geom.Clamp(x, lo, hi)
}

// lane returns the offset in lo..hi that is nearest to the wanted one and leads past the slower cars ahead.
func (m spacing) lane(v *sight, want, wantMPS, lo, hi float64) float64 {
	var slower [maxRivals]struct{ offset, clearance, cost float64 }
	count := 0
	speed := min(v.speed+eagerMPS, max(wantMPS, v.speed))
	for i := range v.count {
		r := &v.rivals[i]
		reach := mul(speed-r.speed, passAheadS) + obstacleM
		if r.gap > 0 && r.gap < reach && speed > r.speed {
			s := &slower[count]
			s.offset, s.clearance, s.cost = r.soon(), m.clearance(r), mul(passWorthM, 1.5-r.gap/reach)
			count++
		}
	}
	best, least := between(want, lo, hi), math.Inf(1)
	try := func(offset float64) {
		// Counting the way from where the car is keeps it to the side that it has chosen.
		cost := mul(math.Abs(offset-want), 0.5) + math.Abs(offset-v.offset)
		for _, s := range slower[:count] {
			if within := s.clearance - math.Abs(offset-s.offset); within > 0 {
				cost += mul(s.cost, min(within/m.sideM, 1))
			}
		}
		if cost < least {
			best, least = offset, cost
		}
	}
	try(best)
	for _, s := range slower[:count] {
		try(between(s.offset-s.clearance, lo, hi))
		try(between(s.offset+s.clearance, lo, hi))
	}
	return best
}

// follow returns the most speed at which the car, making for a lane, can still stop behind whatever is in its way.
func (m spacing) follow(v *sight, lane float64) float64 {
	const sidewaysMPS, brushM = 2.5, 0.25
	most := fastestMPS
	braking := mul(game.BrakingMPS2*followBraking*v.grip, v.surface)
	for i := range v.count {
		r := &v.rivals[i]
		if r.gap < game.CarLengthM*0.8 {
			continue
		}
		// Where each will be across the road, when the one reaches the other.
		meetS := min(max(r.gap-alongsideM, 0)/max(v.speed-r.speed, 1), 1)
		move := mul(sidewaysMPS, meetS)
		own := v.offset + geom.Clamp(lane-v.offset, -move, move)
		width := r.halfSpan + game.CarWidthM/2 + brushM
		if min(math.Abs(own-r.soon()), math.Abs(own-r.offset)) > width {
			continue
		}
		room, least := r.gap-followM-mul(m.headwayS, v.speed), 0.0
		if r.speed < stoppedMPS {
			room -= obstacleM - followM // leaves room to steer round it
			// It edges on while there is room, or its nose points clear.
			pointing := v.offset + mul(v.nose.Y, r.gap-game.CarWidthM/2)
			if math.Abs(lane-r.offset) > width && (r.gap > followM+1 || math.Abs(pointing-r.offset) > width) {
				least = creepMPS
			}
		}
		squared := mul(r.speed, max(r.speed, 0)) + mul(2*braking, room)
		most = min(most, max(math.Sqrt(max(squared, 0)), least))
	}
	return most
}
