package closure

import (
	"math"

	"ghostline/internal/geom"
)

const (
	stepM = 4 // at most this far between discs, and between probes beside them

	// Two places on one road are neighbours, not obstacles, if the way between them is less than this many times
	// the room that they need. It is a little over the ratio of a half circle to its diameter.
	neighbourReach = 1.6

	sightM = 60 // room beyond this is not worth measuring
)

// disc covers a short stretch of road from barrier to barrier.
type disc struct {
	pos     geom.Vec
	alongM  float64
	radiusM float64
}

// footprint is the ground that a road takes, seen from above.
type footprint struct {
	discs   []disc
	widestM float64 // the largest radius
}

func (t *footprint) add(d disc) {
	t.discs, t.widestM = append(t.discs, d), max(t.widestM, d.radiusM)
}

func footprintOf(road *openRoad) footprint {
	var t footprint
	c := road.course
	for i := 0; i < len(c.Points) && float64(i)*c.SpacingM <= road.lengthM; i += stepM {
		p := &c.Points[i]
		t.add(disc{p.Pos, float64(float64(i) * c.SpacingM), max(-p.LeftWall, p.RightWall)})
	}
	return t
}

// touches reports whether a disc of new road, distM from an earlier disc, overlaps it and is not merely its neighbour.
func (probe disc) touches(d *disc, distM float64) bool {
	needM := d.radiusM + probe.radiusM
	if distM >= needM {
		return false
	}
	wayM := probe.alongM - d.alongM
	// Behind the start line, the new road is also a neighbour of the track's first stretch.
	if probe.pos.X <= leastStraightM {
		wayM = min(wayM, probe.pos.Len()+d.alongM)
	}
	return wayM >= neighbourReach*needM
}

// room returns how far a disc of new road can move before it touches the footprint. It is negative if it does already.
func (t *footprint) room(probe disc) float64 {
	roomM := float64(sightM)
	for i := 0; i < len(t.discs); i++ {
		d := &t.discs[i]
		distM := d.pos.Dist(probe.pos)
		if probe.touches(d, distM) {
			return -1
		}
		roomM = max(min(roomM, distM-d.radiusM-probe.radiusM), 0)
		i += t.skip(distM - probe.radiusM - roomM)
	}
	return roomM
}

// skip returns how many discs must be clear of something that is distM from the one before them.
func (t *footprint) skip(distM float64) int { return max(int((distM-t.widestM)/stepM), 0) }

// clearArcM returns how much of a leg's arc keeps off the footprint. The leg starts alongM into the track, and is
// radiusM wide to each side.
func (t *footprint) clearArcM(l leg, alongM, radiusM float64) float64 {
	for d := 0.0; d < l.arcM(); {
		roomM := t.room(disc{l.at(d), alongM + d, radiusM})
		if roomM < 0 {
			return d
		}
		d += max(roomM, stepM)
	}
	return l.arcM()
}

// admitsStraight reports whether a leg's straight keeps off the footprint.
func (t *footprint) admitsStraight(l leg, alongM, radiusM float64) bool {
	from, dir := l.at(l.arcM()), geom.Dir(l.heading+l.turn)
	for i := 0; i < len(t.discs); i++ {
		d := &t.discs[i]
		aheadM := geom.Clamp(d.pos.Sub(from).Dot(dir), 0, l.straightM)
		nearest := disc{from.Along(dir, aheadM), alongM + l.arcM() + aheadM, radiusM}
		distM := d.pos.Dist(nearest.pos)
		if nearest.touches(d, distM) {
			return false
		}
		i += t.skip(distM - radiusM)
	}
	return true
}

// shutsIn reports whether new road of some radius, which ends at the start line, is in a small pocket that it cannot
// leave, and that does not hold the end of the track. It floods the pocket, square by square.
func (t *footprint) shutsIn(end geom.Vec, radiusM float64) bool {
	const mostSquares, squareM = 3000, 2 * stepM
	queue := []geom.Vec{{X: -squareM}}
	seen := map[geom.Vec]bool{queue[0]: true}
	for i := 0; i < len(queue); i++ {
		if i == mostSquares || queue[i].Dist(end) < neighbourReach*(radiusM+t.widestM) {
			return false
		}
		for _, step := range [...]geom.Vec{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
			next := queue[i].Along(step, squareM)
			// The probe is thinner than the road, so that no way out is missed between two squares.
			if !seen[next] && t.room(disc{next, math.Inf(1), radiusM - squareM/2}) >= 0 {
				queue = append(queue, next)
			}
			seen[next] = true
		}
	}
	return true
}
