package driver

import (
	"math"

	"ghostline/internal/geom"
)

// LaneSpeed is SpeedWithGrip for a car that may be anywhere across the road. It is not held to the car's top speed, so
// that a share of it is still flat out on a straight.
func (l *Line) LaneSpeed(along, grip float64) float64 {
	a, b, t := l.around(along)
	slower := func(n *node) float64 { return min(n.lane.squared(grip), n.racing.squared(grip)) }
	return math.Sqrt(geom.Lerp(slower(a), slower(b), t))
}
