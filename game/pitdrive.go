package game

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	// worthStopping is the least damage for which a car that is in the lane anyway stops.
	worthStopping = 0.1

	throughShare            = 0.28 // of the way across the lane, where cars drive past the boxes
	swingM                  = 12   // before its box, a car pulls over to it
	laneBrakingMPS2         = 10
	laneCorneringMPS2       = 9
	rampPerS, rampSlowShare = 0.42, 0.4 // a ramp is taken at this share of its length a second, from this share of the way in
)

// LaneOffset returns the offset at p of the way through the pit lane, which is just inside the road's edge before
// and after it.
func (r *Race) LaneOffset(p *tracks.Point) float64 { return r.laneOffset(p, throughShare) }

func (r *Race) laneOffset(p *tracks.Point, share float64) float64 {
	lane := r.Course.Lane
	open := math.Abs(p.ApronM) / (tracks.PitWallFarM + lane.WidthM)
	return geom.Lerp(float64(lane.Side*(p.HalfWidth-roadsideM)), lane.Offset(p, share), open)
}

// BoundForPit reports whether a car should be driven through the pit lane: it is in it and wants to be, or it is too
// late to turn back.
func (r *Race) BoundForPit(c *Car, wants bool) bool {
	const turnBackS, turnBackM = 0.7, 4
	phase := r.PitPhase(c)
	if phase != PitEntry {
		return phase != OnRoad
	}
	return wants || r.Course.Lane.LimitFromM-r.Course.IntoLane(c.Along) < turnBackM+float64(turnBackS*c.Speed())
}

// LaneSpeed returns the most speed at a distance along the road for a car that is making for the pit lane, or is in it.
func (r *Race) LaneSpeed(along, grip float64) float64 {
	lane, into, p := r.Course.Lane, r.Course.IntoLane(along), r.Course.At(along)
	grip *= SurfaceGrip(r.Course.SurfaceAt(&p, 0))
	most := r.Class.TopSpeedMPS
	if into < lane.LimitFromM {
		ramp := min(lane.LimitMPS(), rampPerS*lane.LimitFromM*math.Sqrt(grip))
		most = slowingTo(ramp, float64(rampSlowShare*lane.LimitFromM)-into, grip)
	}
	for aheadM := 0.0; aheadM <= 40; aheadM += 5 {
		if curvature := math.Abs(r.Course.CurvatureAt(along + aheadM)); curvature > 0 && into > 0 {
			most = min(most, slowingTo(math.Sqrt(laneCorneringMPS2*grip/curvature), aheadM, grip))
		}
	}
	return most
}

// slowingTo returns the speed from which a car can slow to another within a distance.
func slowingTo(speed, withinM, grip float64) float64 {
	return math.Sqrt(float64(speed*speed) + float64(2*laneBrakingMPS2*grip*max(withinM, 0)))
}

// DriveLane returns the input that takes a car through the pit lane and, if it is damaged, stops it at a box until it
// is repaired. It remembers nothing, so any driver can take over at any point.
func (r *Race) DriveLane(c *Car, grip float64, box int) Input {
	const lookS, minLookM, lateM = 0.4, 5, 2
	if r.PitPhase(c) == PitRepair {
		return Input{}
	}
	lane, into, speed := r.Course.Lane, r.Course.IntoLane(c.Along), c.Speed()
	lookM := max(minLookM, float64(speed*lookS))
	ahead, share, wantMPS := r.Course.At(c.Along+lookM), throughShare, r.LaneSpeed(c.Along, grip)
	grip *= SurfaceGrip(r.Spot(c).Surface)
	if toBoxM := lane.BoxM(box) - into; c.Damage >= worthStopping && !c.Finished() && into < lane.LimitToM-lateM {
		if toBoxM < swingM+lookM && lane.Limited(into) {
			share = tracks.BoxShare
		}
		if wantMPS = min(wantMPS, slowingTo(0, toBoxM-1, grip)); wantMPS < caughtMPS {
			wantMPS = -caughtMPS
		}
	}
	aim := ahead.Beside(r.laneOffset(&ahead, share)).Sub(c.Pos).Local(c.Nose())
	excess := speed - wantMPS
	return NewInput(r.Class.SteerFor(2*aim.Y/aim.Dot(aim), speed, grip), -excess, excess)
}
