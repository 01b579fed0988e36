package sight

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

// Trail reports whether the road is loose and narrow at a distance, as a rally stage is. Two people cannot run abreast
// there, since their cars wander.
func Trail(course *tracks.Course, along float64) bool {
	const narrowM = 5.6
	i, _ := course.Index(along)
	road := &course.Points[i]
	return road.HalfWidth < narrowM && game.Looseness(course.Track.Segments[road.Segment].Surface) == 1
}

// SingleFile returns the most speed at which the car drops in behind those ahead of it, wherever they are across the
// road. It leaves out any that are so much slower than wantMPS that a pass is soon over.
func (m Spacing) SingleFile(v *View, wantMPS float64) float64 {
	const worthPassing, dropsBackMPS, closesInS = 0.8, 2, 1.2
	most := math.Inf(1)
	for _, r := range v.Rivals[:v.Count] {
		if r.Gap > 0 && r.Speed > max(mul(worthPassing, min(wantMPS, v.Speed+eagerMPS)), 2*StoppedMPS) {
			room := r.Gap - followM - mul(m.HeadwayS, v.Speed)
			most = min(most, r.Speed+max(room/closesInS, -dropsBackMPS))
		}
	}
	return most
}

// Tow returns the offset of the nearest rival whose slipstream is worth moving into, if there is one.
func (v *View) Tow() (offset float64, ok bool) {
	const leastMPS, slowerMPS, acrossM = 22, 6, 7
	if !v.Class.HasSlipstream() || v.Speed < leastMPS {
		return 0, false
	}
	nearest := 1.5 * game.SlipstreamM
	for _, r := range v.Rivals[:v.Count] {
		if r.Gap > obstacleM && r.Gap < nearest && r.Speed > v.Speed-slowerMPS && math.Abs(r.Offset-v.Offset) < acrossM {
			offset, ok, nearest = r.Offset, true, r.Gap
		}
	}
	return offset, ok
}

// PathSpeed returns the car's speed along its path, which in a slide is more than that along its nose.
func (v *View) PathSpeed() float64 {
	if !v.Class.Slides() || v.Speed < RollingMPS {
		return v.Speed
	}
	return geom.Vec{X: v.Speed, Y: v.Sideways}.Len()
}

// SlipTan returns the tangent of the car's slide, which is positive in a right-hand one.
func (v *View) SlipTan() float64 { return v.Sideways / max(v.Speed, RollingMPS) }
