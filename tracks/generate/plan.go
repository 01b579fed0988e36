package generate

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/internal/fit"
	"ghostline/tracks/internal/random"
)

const (
	gridStraightM  = 90 // before the start line
	firstStraightM = 50 // after it
	shortestM      = 8
	longestM       = 420
	tightestM      = 15
)

// drawPlan draws corners that add up to one whole turn, and fits the straights between them so that the road meets
// its start. It fails when they do not fit; a plan may still cross itself.
func drawPlan(d random.Source, c *character) ([]tracks.Segment, bool) {
	plan := []tracks.Segment{straight(d.Between(60, 220))}
	left := 360.0
	for range c.corners - 1 {
		side := 1.0
		if d.Chance(32) {
			side = -1
		}
		for _, s := range drawCorner(d, c) {
			s.TurnDeg *= side
			left -= s.TurnDeg
			plan = append(plan, s)
		}
		if d.Chance(25) {
			plan = append(plan, straight(d.Between(120, 300)))
		} else {
			plan = append(plan, straight(d.Between(15, 100)))
		}
	}
	if left < 20 || left > 170 {
		return nil, false
	}
	plan = append(plan, c.arc(left, d.Between(20, 100)), straight(d.Between(gridStraightM, 160)))
	for i := range plan {
		if plan[i].Shape != tracks.Straight {
			plan[i].TurnDeg *= c.direction
		}
	}
	return plan, fitStraights(plan)
}

// drawCorner returns a corner that begins to the right.
func drawCorner(d random.Source, c *character) []tracks.Segment {
	switch kind := d.IntN(100); {
	case kind < 17: // a hairpin
		return []tracks.Segment{c.arc(d.Between(135, 190), d.Between(tightestM, 24))}
	case kind < 40: // a slow corner
		return []tracks.Segment{c.arc(d.Between(60, 125), d.Between(tightestM, 35))}
	case kind < 57: // a medium one
		return []tracks.Segment{c.arc(d.Between(40, 150), d.Between(35, 70))}
	case kind < 70: // a sweeper
		return []tracks.Segment{c.arc(d.Between(20, 100), d.Between(70, 160))}
	case kind < 82: // a chicane
		turn, radius := d.Between(35, 75), d.Between(tightestM, 35)
		return []tracks.Segment{c.arc(turn, radius), c.arc(d.Between(-15, 15)-turn, radius)}
	case kind < 90: // esses
		radius := d.Between(35, 80)
		return []tracks.Segment{c.arc(d.Between(25, 55), radius), c.arc(-d.Between(45, 85), radius), c.arc(d.Between(25, 65), radius)}
	}
	// A corner that tightens or opens.
	s := c.arc(d.Between(60, 160), d.Between(18, 40))
	s.Shape, s.EndRadiusM = tracks.Spiral, d.Between(60, 160)
	if d.Chance(50) {
		s.RadiusM, s.EndRadiusM = s.EndRadiusM, s.RadiusM
	}
	return []tracks.Segment{s}
}

func straight(lengthM float64) tracks.Segment {
	return tracks.Segment{Shape: tracks.Straight, LengthM: lengthM}
}

// arc widens a bend that would leave a wide road no inside.
func (c *character) arc(turnDeg, radiusM float64) tracks.Segment {
	least := math.Ceil(c.widthM/2 + c.kerbM + c.verge.RunOffM + 2)
	return tracks.Segment{Shape: tracks.Arc, TurnDeg: turnDeg, RadiusM: max(radiusM, least)}
}

// fitStraights resizes the straights to close the loop, and reports whether all lengths are then within limits.
func fitStraights(plan []tracks.Segment) bool {
	pieces := make([]fit.Piece, len(plan))
	var pose tracks.Pose
	for i := range plan {
		from := pose.Pos
		pose = plan[i].End(pose)
		pieces[i].Chord = pose.Pos.Sub(from)
		if plan[i].Shape == tracks.Straight {
			pieces[i].Give = 1 / plan[i].LengthM
		}
	}
	scales, ok := fit.Scales(pieces)
	if !ok {
		return false
	}
	for i := range plan {
		if s := &plan[i]; s.Shape == tracks.Straight {
			if s.LengthM = geom.Thousandths(s.LengthM * scales[i]); s.LengthM < shortestM || s.LengthM > longestM {
				return false
			}
		}
	}
	lengthM := (&tracks.Track{Segments: plan}).Length()
	return plan[0].LengthM >= firstStraightM && plan[len(plan)-1].LengthM >= gridStraightM &&
		lengthM >= minLengthM && lengthM <= maxLengthM
}
