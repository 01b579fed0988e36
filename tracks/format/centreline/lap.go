package centreline

import (
	"math"
	"slices"

	"ghostline/internal/geom"
)

const (
	// Two passes are on one road if they are within passM, with some more for noise. A pit lane is within pitM.
	passM, pitM = 12, 40
	// Nothing shorter than this counts as a lap.
	leastLapSteps = 100 / stepM

	loopGapM  = 20   // ends this near are a loop, unless they face opposite ways
	samePlace = 0.01 // metres
)

// span is the part of an even path from one point up to another.
type span struct{ from, to int }

func (s span) steps() int { return s.to - s.from }

// lap returns one lap of a recording as a loop, or else all of it as an open road.
func (b *builder) lap(p path) path {
	if b.line.Ends == Open {
		return p
	}
	// The search runs on a smooth copy, and the cut is made in the points themselves.
	for i, gap := range p.gaps() {
		p.points[i+1].alongM = p.points[i].alongM + gap
	}
	guide := p.smooth(b.noiseDensity)
	meet := b.endsMeet(p, guide)
	if s, ok := b.findLap(guide, meet); ok {
		if lap := p.cut(guide, s); len(lap.points) > 2 {
			if restM := guide.length() - float64(s.steps()*stepM); restM > loopGapM {
				b.changes.Add("kept one lap, and dropped the other %.0f m of the recording", restM)
			}
			return b.joined(lap)
		}
	}
	if !meet && b.line.Ends != Loop || len(p.points) < 3 {
		return p
	}
	last := len(p.points) - 1
	switch missM := p.points[0].Pos.Dist(p.points[last].Pos); {
	case missM < samePlace:
		p.points = p.points[:last]
	case missM > max(2*median(p.gaps()), 2*stepM):
		b.changes.Add("closed a gap of %.0f m", missM)
	}
	p.closed = true
	return b.joined(p)
}

// joined untangles the place where a loop's ends have met.
func (b *builder) joined(p path) path {
	if out := b.untangled(p.from(len(p.points) / 2)); len(out.points) < len(p.points) && len(out.points) > 2 {
		return out
	}
	return p
}

// endsMeet reports whether a line's end leads on to its start.
func (b *builder) endsMeet(p, guide path) bool {
	const typedPoints, aheadCos, opposedCos = 20, 0.7, -0.7
	const shortShare, tracedGapM, mostShare = 0.03, 50, 0.45
	gaps, lengthM := p.gaps(), guide.length()
	miss := p.points[0].Pos.Sub(p.at(p.last()).Pos)
	missM, stepsM := miss.Len(), 1.5*slices.Max(gaps)
	leaves, arrives := guide.direction(0), guide.direction(guide.last())
	switch {
	case missM > mostShare*lengthM:
		return false
	case len(p.points) <= typedPoints || missM < samePlace && !b.line.Traced:
		return missM <= max(stepsM, loopGapM)
	case leaves.Dot(arrives) < opposedCos:
		return missM > samePlace && missM <= 1.5*median(gaps) && !b.line.Traced
	case missM <= max(loopGapM, 2*median(gaps)):
		return true
	case miss.Dot(leaves) < 0 && miss.Dot(arrives) < 0:
		return false // it has run on past its start
	case b.line.Traced && missM <= max(tracedGapM, shortShare*lengthM):
		return true
	}
	ahead := max(miss.Dot(leaves), miss.Dot(arrives)) > aheadCos*missM
	return ahead && missM <= max(stepsM, shortShare*lengthM)
}

// findLap returns the lap in a recording that holds more than one. If its ends meet, all of it may be the lap.
func (b *builder) findLap(guide path, endsMeet bool) (span, bool) {
	const leastRepeatShare, leastRepeatSteps = 0.3, 30 / stepM
	const overrunSteps, leastLapShare, pitLapShare = 4 * loopGapM / stepM, 0.5, 0.75
	all := float64(guide.last())
	near := b.neighbours(guide, passM+2*b.noiseM)
	lap, repeats := near.repeatedLap()
	rest, share := guide.last()-lap.steps(), float64(lap.steps())/all
	switch {
	case repeats > 0 && float64(repeats) >= leastRepeatShare*float64(lap.steps()):
		return lap, true
	case endsMeet:
		return lap, repeats > 0 && rest > 3 && rest < overrunSteps
	case repeats >= leastRepeatSteps && share >= leastLapShare || share >= pitLapShare:
		return lap, true
	}
	if lap, _ = b.neighbours(guide, pitM).repeatedLap(); float64(lap.steps()) >= pitLapShare*all {
		return lap, true
	}
	if b.line.Traced {
		return near.roundTrip()
	}
	return span{}, false
}

// nextPass returns the first point that comes abreast of point i a lap later, going the same way, or 0.
func (n *neighbours) nextPass(i int) (next int) {
	const alignedCos = 0.9
	n.visit(i, i+leastLapSteps, func(j int, _ float64) bool {
		if next > 0 && j > next {
			return false
		}
		if aheadM := n.offset(i, j).X; aheadM > -1.5*stepM && aheadM <= 0 && n.dirs[i].Dot(n.dirs[j]) > alignedCos {
			next = j
		}
		return true
	})
	return next
}

// repeatedLap returns the lap that the other passes follow most closely, which leaves out the pit lane and any trip
// across the grass. It also returns how many points are passed again after a lap of about that length.
func (n *neighbours) repeatedLap() (best span, repeats int) {
	const slackShare, seamWeight = 0.05, 0.2
	var laps []span
	var lengths []float64
	asideM := slices.Repeat([]float64{n.reachM}, len(n.points))
	for i := range n.points {
		if j := n.nextPass(i); j > 0 {
			laps, lengths = append(laps, span{i, j}), append(lengths, float64(j-i))
			offsetM := math.Abs(n.offset(i, j).Y)
			asideM[i], asideM[j] = min(asideM[i], offsetM), min(asideM[j], offsetM)
		}
	}
	sums := make([]float64, len(asideM)+1)
	for i := range asideM {
		sums[i+1] = sums[i] + asideM[i]
	}
	usual, least := median(lengths), math.Inf(1)
	for _, lap := range laps {
		if math.Abs(float64(lap.steps())/usual-1) > slackShare {
			continue
		}
		repeats++
		cost := (sums[lap.to]-sums[lap.from])/float64(lap.steps()) + seamWeight*math.Abs(n.offset(lap.from, lap.to).Y)
		if cost < least {
			best, least = lap, cost
		}
	}
	return best, repeats
}

// roundTrip returns the loop in a journey that comes back to its own path from any direction. It leaves out the way
// to the loop and home again, unless that is most of the journey.
func (n *neighbours) roundTrip() (span, bool) {
	const leastTripShare, leastLoopShare, searchSteps = 0.6, 0.4, 5
	all := float64(n.last())
	var trip span
	for i := range n.points {
		n.visit(i, i+max(trip.steps(), int(leastTripShare*all), leastLapSteps), func(j int, _ float64) bool {
			if j-i > trip.steps() {
				trip = span{i, j}
			}
			return true
		})
	}
	loop := trip
	for loop.steps() > leastLapSteps {
		next := span{loop.from + 1, loop.to}
		next.to -= searchSteps - path{points: n.points[next.to-searchSteps : next.to+1]}.nearest(n.points[next.from].Pos)
		if n.offset(next.from, next.to).Len() > n.reachM {
			break
		}
		loop = next
	}
	if loop.steps() > leastLapSteps && float64(loop.steps()) >= leastLoopShare*all && !n.retraces(loop) {
		return loop, true
	}
	return trip, trip.steps() > 0
}

// retraces reports whether a span comes back along most of the way that it went.
func (n *neighbours) retraces(s span) bool {
	count := 0
	for i := s.from; i < s.to; i++ {
		met := false
		n.visit(i, i+leastLapSteps, func(j int, _ float64) bool {
			met = met || j < s.to
			return false
		})
		if met {
			count += 2
		}
	}
	return count > s.steps()/2
}

// cut returns the points that lie within a span of their guide, as a loop. Where it ends beside its start and going
// the same way, its first stretch is bent across to meet it.
func (p path) cut(guide path, s span) path {
	const leastBendM, bendPerM = 50, 8
	from, to := guide.points[s.from], guide.points[s.to]
	var across geom.Vec
	if dir := guide.direction(s.from); dir.Dot(guide.direction(s.to)) > 0.5 {
		across = dir.Right().Scale(dir.Cross(to.Pos.Sub(from.Pos)))
	}
	bendM := max(leastBendM, bendPerM*across.Len())
	lap := path{closed: true}
	for _, q := range p.points {
		if q.alongM >= from.alongM && q.alongM < to.alongM {
			q.Pos = q.Pos.Along(across, max(0, 1-(q.alongM-from.alongM)/bendM))
			lap.points = append(lap.points, q)
		}
	}
	return lap
}
