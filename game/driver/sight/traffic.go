package sight

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
)

const (
	alongsideM             = game.CarLengthM + 0.8 // cars nearer than this along the road overlap, or are about to
	driftAheadS            = 0.3                   // a rival is taken to be where it will have drifted to by then
	alongsideAheadS        = 0.7                   // and to be alongside if it will be by then
	passAheadS             = 2.2                   // how long before reaching a slower car a driver pulls out
	slingshotM, slingshotS = 8, 0.9
	passWorthM             = 14  // how far from its line a driver will go to pass
	eagerMPS               = 2.5 // a driver who is held up counts on this much more speed
	creepMPS               = 3

	followM, obstacleM = game.CarLengthM + 1.0, game.CarLengthM + 4.0
	followBraking      = 0.65 // the share of the brakes that following counts on
)

const (
	// CloseInS is the least time in which a driver takes up the room beside another car.
	CloseInS = 0.7
	// StoppedMPS is the speed below which a rival is an obstacle.
	StoppedMPS = 3
)

// Spacing is how much room a driver leaves.
type Spacing struct {
	SideM    float64 // between the sides of two cars
	HeadwayS float64
	// Slingshots makes it pull out late from a slipstream, and Patient not at all, unless the car ahead is slow.
	Slingshots, Patient bool
}

// clearance returns how far from a rival's middle the car's own must be, across the road.
func (m Spacing) clearance(r *Rival) float64 { return r.halfSpan + game.CarWidthM/2 + m.SideM }

func (r *Rival) soon() float64 { return r.Offset + mul(r.Drift, driftAheadS) }

// Corridor is the room that the cars alongside leave.
type Corridor struct {
	Left, Right           float64 // offsets
	LeftSlant, RightSlant float64 // the directions between which the car closes on none of them too fast
}

// WideOpen is the corridor of a car with none alongside.
var WideOpen = Corridor{math.Inf(-1), math.Inf(1), -1, 1}

// Corridor returns where the car can go without squeezing another.
func (m Spacing) Corridor(v *View) Corridor {
	c, speed := WideOpen, max(v.Speed, RollingMPS)
	for i := range v.Count {
		r := &v.Rivals[i]
		later := r.Gap + mul(r.Speed-v.Speed, alongsideAheadS)
		if min(r.Gap, later) > alongsideM || max(r.Gap, later) < -alongsideM {
			continue
		}
		if math.Abs(r.Gap) > game.CarLengthM && math.Abs(r.Offset-v.Offset) < game.CarWidthM*0.8 {
			continue // nose to tail
		}
		side := math.Copysign(1, r.Offset-v.Offset)
		edge := r.Offset - mul(side, m.clearance(r))
		slant := (r.Drift + (edge-v.Offset)/CloseInS) / speed
		if side > 0 {
			c.Right, c.RightSlant = min(c.Right, edge+min(r.soon()-r.Offset, 0)), min(c.RightSlant, slant)
		} else {
			c.Left, c.LeftSlant = max(c.Left, edge+max(r.soon()-r.Offset, 0)), max(c.LeftSlant, slant)
		}
	}
	return c
}

// Between clamps x to lo..hi, and splits the difference when they leave no room.
func Between(x, lo, hi float64) float64 {
	if lo > hi {
		return (lo + hi) / 2
	}
	return geom.Clamp(x, lo, hi)
}

// Lane returns the offset in lo..hi that is nearest to the wanted one and leads past the slower cars ahead.
func (m Spacing) Lane(v *View, want, wantMPS, lo, hi float64) float64 {
	var slower [maxRivals]struct{ offset, clearance, cost float64 }
	count := 0
	speed := min(v.Speed+eagerMPS, max(wantMPS, v.Speed))
	for i := range v.Count {
		r := &v.Rivals[i]
		reach := mul(speed-r.Speed, passAheadS) + obstacleM
		if m.Patient && v.Slipstream > 0.5 && r.Gap > obstacleM && r.Speed > v.Speed-eagerMPS {
			continue
		}
		if m.Slingshots && v.Slipstream > 0 { // it stays in the slipstream until it would have to lift
			reach = geom.Lerp(reach, mul(speed-r.Speed, slingshotS)+slingshotM+mul(m.HeadwayS, v.Speed), v.Slipstream)
		}
		if r.Gap > 0 && r.Gap < reach && speed > r.Speed {
			s := &slower[count]
			s.offset, s.clearance, s.cost = r.soon(), m.clearance(r), mul(passWorthM, 1.5-r.Gap/reach)
			count++
		}
	}
	best, least := Between(want, lo, hi), math.Inf(1)
	try := func(offset float64) {
		// Counting the way from where the car is keeps it to the side that it has chosen.
		cost := mul(math.Abs(offset-want), 0.5) + math.Abs(offset-v.Offset)
		for _, s := range slower[:count] {
			if within := s.clearance - math.Abs(offset-s.offset); within > 0 {
				cost += mul(s.cost, min(within/m.SideM, 1))
			}
		}
		if cost < least {
			best, least = offset, cost
		}
	}
	try(best)
	for _, s := range slower[:count] {
		try(Between(s.offset-s.clearance, lo, hi))
		try(Between(s.offset+s.clearance, lo, hi))
	}
	return best
}

// Follow returns the most speed at which the car, making for a lane, can still stop behind whatever is in its way.
func (m Spacing) Follow(v *View, lane float64) float64 {
	const sidewaysMPS, brushM = 2.5, 0.25
	most := 2 * v.Class.TopSpeedMPS
	braking := mul(v.Class.BrakingMPS2*followBraking*v.Grip, v.Surface)
	for i := range v.Count {
		r := &v.Rivals[i]
		if r.Gap < game.CarLengthM*0.8 {
			continue
		}
		// Where each will be across the road, when the one reaches the other.
		meetS := min(max(r.Gap-alongsideM, 0)/max(v.Speed-r.Speed, 1), 1)
		move := mul(sidewaysMPS, meetS)
		own := v.Offset + geom.Clamp(lane-v.Offset, -move, move)
		width := r.halfSpan + game.CarWidthM/2 + brushM
		if min(math.Abs(own-r.soon()), math.Abs(own-r.Offset)) > width {
			continue
		}
		room, least := r.Gap-followM-mul(m.HeadwayS, v.Speed), 0.0
		if r.Speed < StoppedMPS {
			room -= obstacleM - followM // leaves room to steer round it
			// It edges on while there is room, or its nose points clear.
			pointing := v.Offset + mul(v.Nose.Y, r.Gap-game.CarWidthM/2)
			if math.Abs(lane-r.Offset) > width && (r.Gap > followM+1 || math.Abs(pointing-r.Offset) > width) {
				least = creepMPS
			}
		}
		squared := mul(r.Speed, max(r.Speed, 0)) + mul(2*braking, room)
		most = min(most, max(math.Sqrt(max(squared, 0)), least))
	}
	return most
}
