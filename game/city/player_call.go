package city

import (
	"math"

	"ghostline/tracks/streets"
)

// calls reports whether the player, if any, faces a lane's line from near enough to call for green.
func (p *player) calls(l *lane) bool {
	if p == nil {
		return false
	}
	const overM = 3 // a car may stop with its middle past the line
	to := l.stopLine().Sub(p.car.Pos).Local(l.way.Dir())
	return to.X > -overM && to.X < callM && math.Abs(to.Y-streets.LaneM) < streets.WallM && p.car.Nose().Dot(l.way.Dir()) > 0
}
