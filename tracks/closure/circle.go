package closure

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// Less than these is rounding, and not worth a segment.
const leastTurn, leastStraightM = 1e-7, 0.001

// circle is a bend that new road may follow.
type circle struct {
	centre  geom.Vec
	radiusM float64 // positive for a right turn
}

// circleAt returns the circle that passes through a place in a direction.
func circleAt(pos, dir geom.Vec, radiusM float64) circle {
	return circle{pos.Along(dir.Right(), radiusM), radiusM}
}

// at returns the place on the circle where the road has that heading.
func (c circle) at(heading float64) geom.Vec {
	return c.centre.Along(geom.Dir(heading).Right(), -c.radiusM)
}

// leg is an arc and then a straight. Either may be absent.
type leg struct {
	circle    circle
	heading   float64 // at its start
	turn      float64
	straightM float64
}

// round returns the leg that follows the circle from one heading to another.
func (c circle) round(from, to float64) leg {
	turn := geom.WrapAngle(to - from)
	switch {
	case math.Abs(turn) < leastTurn:
		turn = 0
	case turn*c.radiusM < 0:
		turn += math.Copysign(2*math.Pi, c.radiusM)
	}
	return leg{circle: c, heading: from, turn: turn}
}

// towards returns the leg that follows the circle and leaves it on the tangent to the next, if there is one.
func (c circle) towards(heading float64, next circle) (leg, bool) {
	between, across := next.centre.Sub(c.centre), next.radiusM-c.radiusM
	squared := between.Dot(between) - float64(across*across)
	if squared < -leastStraightM*leastStraightM {
		return leg{}, false
	}
	if between.Len() < leastStraightM {
		return c.round(heading, heading), true
	}
	straightM := math.Sqrt(max(squared, 0))
	l := c.round(heading, between.Local(geom.Vec{X: straightM, Y: across}).Angle())
	l.straightM = straightM
	return l, true
}

func (l leg) arcM() float64 { return float64(l.turn * l.circle.radiusM) }

func (l leg) lengthM() float64 { return l.arcM() + l.straightM }

// at returns the place d metres into the leg.
func (l leg) at(d float64) geom.Vec {
	if d < l.arcM() {
		return l.circle.at(l.heading + d/l.circle.radiusM)
	}
	dir := geom.Dir(l.heading + l.turn)
	return l.circle.centre.Along(dir.Right(), -l.circle.radiusM).Along(dir, d-l.arcM())
}

// appendTo adds the leg's plan to a list of segments, as part of the last one where it merely continues it.
func (l leg) appendTo(plan []tracks.Segment) []tracks.Segment {
	add := func(s tracks.Segment) {
		if n := len(plan) - 1; n >= 0 && plan[n].RadiusM == s.RadiusM && plan[n].TurnDeg*s.TurnDeg >= 0 {
			plan[n].LengthM += s.LengthM
			plan[n].TurnDeg += s.TurnDeg
			return
		}
		plan = append(plan, s)
	}
	if l.turn != 0 {
		add(tracks.Segment{Shape: tracks.Arc, TurnDeg: geom.Degrees(l.turn), RadiusM: math.Abs(l.circle.radiusM)})
	}
	if l.straightM >= leastStraightM {
		add(tracks.Segment{Shape: tracks.Straight, LengthM: l.straightM})
	}
	return plan
}
