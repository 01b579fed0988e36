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

	loopGapM = 20 // ends this near are a loop, unless they face opposite ways
	// A recording may stop short of its start by this share of its length, and a traced one by this distance.
	shortShare, tracedGapM = 0.03, 50
	samePlace              = 0.01 // metres
)

// span is the part of an even path from one point up to another.
type span struct{ from, to int }

func (s span) steps() int { return s.to - s.from }

// lap returns one lap of a recording as a loop, or else all of it as an open road.
func (b *builder) lap(p path) path {
	if b.line.Ends == Open {
		return p
	}
	// A game puts a car back in the pits in one leap, which is no road. A leap may also be a tunnel, or a straight.
	const mostShare = 0.95
	if part := p.longestDrive(); len(part.points) > 2 && part.length() < mostShare*p.length() {
		trial := *b
		trial.changes = slices.Clone(b.changes)
		trial.changes.Add("dropped the %.0f m beyond a leap", p.length()-part.length())
		if lap := trial.lapOfDrive(part); lap.closed {
			*b = trial
			return lap
		}
	}
	return b.lapOfDrive(p)
}

// longestDrive parts a recording wherever a step is far longer than nearly all others, and returns the longest part.
func (p path) longestDrive() path {
	const leastLeapM, usualShare, leapGaps = 150, 0.99, 4
	gaps := p.gaps()
	limitM := max(leastLeapM, leapGaps*quantile(slices.Clone(gaps), usualShare))
	var longest span
	from := 0
	for i := range p.points {
		if i == len(gaps) || gaps[i] > limitM {
			if i+1-from > longest.steps() {
				longest = span{from, i + 1}
			}
			from = i + 1
		}
	}
	return path{points: p.points[longest.from:longest.to]}.clone()
}

func (b *builder) lapOfDrive(p path) path {
	// The search runs on a smooth copy, and the cut is made in the points themselves.
	for i, gap := range p.gaps() {
		p.points[i+1].alongM = p.points[i].alongM + gap
	}
	guide := p.smooth(b.noiseDensity)
	meet := b.endsMeet(p, guide)
	if s, ok := b.findLap(guide, meet); ok {
		if lap := p.cut(guide, s); len(lap.points) > 2 {
			if restM := guide.length() - float64(s.steps()*stepM); restM > loopGapM {
				b.changes.Add("kept one lap, and dropped the other %.0f m", restM)
			}
			if gapM := guide.points[s.from].Pos.Dist(guide.points[s.to].Pos); gapM > passM {
				b.changes.Add("closed a gap of %.0f m", gapM)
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
	const mostShare, inLineShare, inLineCos = 0.45, 0.1, 0.95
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
	case b.line.Traced && missM <= inLineShare*lengthM && min(miss.Dot(leaves), miss.Dot(arrives)) > inLineCos*missM:
		return true // it was stopped on the straight that it began on
	}
	ahead := max(miss.Dot(leaves), miss.Dot(arrives)) > aheadCos*missM
	return ahead && missM <= max(stepsM, shortShare*lengthM)
}

// findLap returns the lap in a recording that holds more than one. If its ends meet, all of it may be the lap.
func (b *builder) findLap(guide path, endsMeet bool) (span, bool) {
	const leastRepeatShare, leastRepeatSteps, longRepeatSteps = 0.3, 30 / stepM, 200 / stepM
	const overrunSteps, leastLapShare, pitLapShare = 4 * loopGapM / stepM, 0.5, 0.75
	const cornerCos = 0.7
	all := float64(guide.last())
	near := b.neighbours(guide, passM+2*b.noiseM)
	lap, repeats := near.repeatedLap()
	rest, share := guide.last()-lap.steps(), float64(lap.steps())/all
	if repeats > 0 && float64(repeats) >= leastRepeatShare*float64(lap.steps()) || repeats >= longRepeatSteps && share >= leastLapShare {
		return lap, true
	}
	if endsMeet && b.line.Traced {
		if loop, ok := near.beyondDriveway(); ok {
			return loop, true
		}
	}
	switch {
	case endsMeet && repeats > 0 && rest < overrunSteps:
		return lap, rest > 3
	case endsMeet && guide.direction(0).Dot(guide.direction(guide.last())) > cornerCos:
		return span{}, false
	case endsMeet:
		return guide.betweenPaddocks()
	case repeats >= leastRepeatSteps && share >= leastLapShare || share >= pitLapShare:
		return lap, true
	}
	if lap, _ = b.neighbours(guide, pitM).repeatedLap(); float64(lap.steps()) >= pitLapShare*all {
		return lap, true
	}
	if lap, ok := guide.betweenPaddocks(); ok || !b.line.Traced {
		return lap, ok
	}
	return near.roundTrip()
}

// betweenPaddocks returns the lap in a recording that begins or ends with a manoeuvre, such as backing out of a
// garage. The lap runs between the nearest two places that lie in line.
func (p path) betweenPaddocks() (best span, found bool) {
	const mostSteps, steadySteps, steadyCos = 150 / stepM, 5, 0.9
	const aheadCost, trimCost = 0.3, 0.1 // against a metre to the side
	window := min(mostSteps, p.last()/10)
	heading := func(i, way int) geom.Vec {
		return geom.Dir(p.at(i + way*steadySteps).Pos.Sub(p.at(i).Pos).Scale(float64(way)).Angle())
	}
	if p.points[0].Pos.Dist(p.points[p.last()].Pos) < stepM {
		return span{}, false
	}
	aheadM, least := max(tracedGapM, shortShare*p.length()), math.Inf(1)
	for i := range window {
		for j := p.last(); j > p.last()-window; j-- {
			dir := heading(j, -1)
			gap := p.points[i].Pos.Sub(p.points[j].Pos).Local(dir)
			if heading(i, 1).Dot(dir) < steadyCos || gap.X < 0 || gap.X > aheadM || math.Abs(gap.Y) > pitM {
				continue
			}
			if i == 0 && j == p.last() && math.Abs(gap.Y) < passM {
				return span{}, false // there is no manoeuvre
			}
			if cost := math.Abs(gap.Y) + aheadCost*gap.X + trimCost*float64((i+p.last()-j)*stepM); cost < least {
				best, least, found = span{i, j}, cost, true
			}
		}
	}
	return best, found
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

// beyondDriveway returns the loop in a journey that begins and ends along one short way, as from a paddock. A longer
// way may be part of the lap.
func (n *neighbours) beyondDriveway() (span, bool) {
	const leastSteps, mostSteps = 30 / stepM, 300 / stepM
	loop, ok := n.roundTrip()
	out, back := loop.from, n.last()-loop.to
	return loop, ok && min(out, back) > leastSteps && max(out, back) < mostSteps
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
