package centreline

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/format/internal/adapt"
)

// cleaned returns an open line without what a recorder adds to a road: repeated points, wild ones, and stops.
func (b *builder) cleaned(p path) (path, error) {
	const worthSayingM = 0.3
	p.points = slices.CompactFunc(p.points, func(a, b Point) bool { return a.Pos == b.Pos })
	if len(p.points) < 2 {
		return p, errors.New("a centre line needs at least 2 different points")
	}
	if err := p.checkOrder(); err != nil {
		return p, err
	}
	count := len(p.points)
	p = p.longestRun().withoutSpikes()
	if dropped := count - len(p.points); dropped > 0 {
		b.changes.Add("dropped %s far from the road", adapt.Count(dropped, "point"))
	}
	b.noiseM = p.noise()
	// Rounding makes stairs of a road, whose even treads hide their noise.
	if median(p.gaps()) < 2*b.line.GridM {
		b.noiseM = b.line.GridM / 3
	}
	if b.noiseM > worthSayingM && median(p.gaps()) < 10*b.noiseM {
		b.changes.Add("smoothed away about %.1f m of noise", b.noiseM)
	}
	rawM := p.length()
	p, spacingM := p.thinned(b.noiseM)
	b.noiseDensity = b.noiseM * b.noiseM * spacingM
	if len(p.points) < 2 {
		return p, b.checkLength(min(rawM, tracks.MinLengthM-1))
	}
	if lengthM := p.length(); lengthM > maxRecordingM {
		return p, b.wrongScale(tenfold(lengthM), "the points run for %.0f km, and the limit is %d km", lengthM/1000, maxRecordingM/1000)
	}
	if err := b.checkModel(p); err != nil {
		return p, err
	}
	return b.untangled(p), nil
}

// longestRun parts a line at its leaps, such as from a receiver's last town to its first good fix, and keeps one part.
func (p path) longestRun() path {
	const leastPoints, leapM, leapGaps = 20, 3000, 200
	if len(p.points) < leastPoints {
		return p
	}
	limitM := max(leapM, leapGaps*median(p.gaps()))
	var kept, run []Point
	for _, q := range p.points {
		switch {
		case len(kept) > len(run) && q.Pos.Dist(kept[len(kept)-1].Pos) <= limitM:
			kept, run = append(kept, q), nil // it has leapt back
		case len(run) > 0 && q.Pos.Dist(run[len(run)-1].Pos) <= limitM:
			run = append(run, q)
		default:
			run = []Point{q}
		}
		if len(run) > len(kept) {
			kept, run = run, nil
		}
	}
	return path{points: kept}
}

// withoutSpikes drops each few points that lie far to one side of those before and after them.
func (p path) withoutSpikes() path {
	const leastPoints, mostInSpike, sharpness = 20, 3, 3
	const leastM, leastGaps = 20, 2
	if len(p.points) < leastPoints {
		return p
	}
	farM := max(leastM, leastGaps*median(p.gaps())) // sparse points round a hairpin are no spike
	kept := []Point{p.points[0]}
	for i := 1; i < len(p.points); i++ {
		before := kept[len(kept)-1].Pos
		outM := before.Dist(p.points[i].Pos)
		for last := i; outM > farM && last < min(i+mostInSpike, len(p.points)-1); last++ {
			after := p.points[last+1].Pos
			acrossM := max(before.Dist(after), p.points[i].Pos.Dist(p.points[last].Pos))
			onwards := p.direction(i-2).Dot(p.direction(last+2)) > 0 // unlike a hairpin between two straights
			if onwards && min(outM, p.points[last].Pos.Dist(after)) > sharpness*acrossM/2 {
				i = last + 1
				break
			}
		}
		kept = append(kept, p.points[i])
	}
	return path{points: kept}
}

// noise returns the standard deviation of the points about the road. It tells it from how far each lies beside the
// cubic through its four neighbours, on the gentlest part of the road. The cubic is taken both at even times and by
// distance, since a logger and a person space their points differently. Sparse points in a town seldom have four
// neighbours on one street, so the chord between two is tried as well.
func (p path) noise() float64 {
	const leastPoints, quietShare = 20, 0.3
	const cubicSigmas, chordSigmas = 0.385 * 1.39, 0.385 * 1.22 // at that share of a normal distribution, with the neighbours' own noise
	if len(p.points) < leastPoints {
		return 0
	}
	var byTime, byDistance, byChord []float64
	gaps := p.gaps()
	for i := 2; i < len(p.points)-2; i++ {
		byTime = append(byTime, p.asideOfCubic(i, [4]float64{-2, -1, 1, 2}))
		byDistance = append(byDistance, p.asideOfCubic(i, [4]float64{-gaps[i-2] - gaps[i-1], -gaps[i-1], gaps[i], gaps[i] + gaps[i+1]}))
		byChord = append(byChord, math.Abs(p.direction(i).Cross(p.points[i].Pos.Sub(p.points[i-1].Pos))))
	}
	byCubic := min(quantile(byTime, quietShare), quantile(byDistance, quietShare)) / cubicSigmas
	if median(gaps) < farApartM {
		return byCubic
	}
	return min(byCubic, quantile(byChord, quietShare)/chordSigmas)
}

// asideOfCubic returns how far point i lies beside the cubic that passes its four neighbours at some times, where its
// own time is 0.
func (p path) asideOfCubic(i int, times [4]float64) float64 {
	var miss geom.Vec
	for k, step := range [4]int{-2, -1, 1, 2} {
		weight := 1.0
		for other, time := range times {
			if other != k {
				weight *= time / (time - times[k])
			}
		}
		miss = miss.Along(p.points[i+step].Pos.Sub(p.points[i].Pos), weight)
	}
	chord := p.points[i+2].Pos.Sub(p.points[i-2].Pos)
	if asideM := math.Abs(chord.Cross(miss)) / chord.Len(); !math.IsNaN(asideM) {
		return asideM
	}
	return 0
}

// checkOrder refuses points that go to and fro by more than any noise, as rows do that were sorted.
func (p path) checkOrder() error {
	const reversal, leastM, leastCount, mostShare = 2 * math.Pi / 3, 30, 3, 0.15
	var reversals []int
	gaps := p.gaps()
	for i := 1; i < len(gaps); i++ {
		if min(gaps[i-1], gaps[i]) > leastM && math.Abs(p.turn(i)) > reversal {
			reversals = append(reversals, i)
		}
	}
	if len(reversals) >= leastCount && float64(len(reversals)) > mostShare*float64(len(gaps)) {
		return turnsBack(p.points[reversals[0]])
	}
	return nil
}

// thinned merges neighbours that are too near for their noise to tell their order, so that the noise adds no length.
// A merged point is surer than its parts, so merging stops soon along a road, and goes on until a stop is one point.
// It also returns the usual distance that was travelled from one of the given points to the next.
func (p path) thinned(noiseM float64) (thin path, spacingM float64) {
	const sigmas, leastGapM = 4, 0.4
	points, weights := slices.Clone(p.points), slices.Repeat([]float64{1}, len(p.points))
	for before := 0; len(points) != before; {
		before = len(points)
		count := 0
		for i := 0; i < before; i++ {
			q, weight := points[i], weights[i]
			if i+1 < before {
				next := weights[i+1]
				if q.Pos.Dist(points[i+1].Pos) < max(leastGapM, sigmas*noiseM*math.Sqrt((1/weight+1/next)/2)) {
					weight += next
					q = q.lerp(points[i+1], next/weight)
					i++
				}
			}
			points[count], weights[count] = q, weight
			count++
		}
		points = points[:count]
	}
	thin = path{points: points}
	spacings := thin.gaps()
	for i := range spacings {
		spacings[i] /= (weights[i] + weights[i+1]) / 2
	}
	return thin, median(spacings)
}

// checkModel refuses a line whose corners no car could take because it was made for a model one.
func (b *builder) checkModel(p path) error {
	const modelWidthM = 2.75 // cones are set 3 m apart, more or less
	const fineGapM, fineNoiseM = 1.5, 0.03
	const modelTurnPerM = 0.003
	widthM := p.usualWidth()
	narrow := b.line.HasWidths && widthM < modelWidthM
	fine := !b.line.HasWidths && median(p.gaps()) < fineGapM && b.noiseM < fineNoiseM
	if b.line.Traced || b.options.Scale != 1 {
		return nil
	}
	b.likeModel = narrow || fine
	turn := p.tightTurn()
	if model := narrow && turn > 0 || fine && turn > modelTurnPerM*p.length(); !model {
		if narrow {
			b.changes.Add("kept the size, though a road of %.1f m may be a scale model's", widthM)
		}
		return nil
	}
	size := fmt.Sprintf("%.0f m long", p.length())
	if narrow {
		size += fmt.Sprintf(" and %.1f m wide", widthM)
	}
	return b.wrongScale(10, "this is a scale model, %s, with corners too tight for a car", size)
}

// tightTurn returns how many radians the line turns in bends that are tighter than any car's. A single sharp angle is
// a street corner, and no bend.
func (p path) tightTurn() (turn float64) {
	const radiusM = 3.5
	tight := func(i int) bool { return i < p.last() && p.sharp(i, radiusM) }
	for i := 1; i < p.last(); i++ {
		if tight(i) && (tight(i-1) && tight(i+1) || p.points[i].WidthM > 0) {
			turn += math.Abs(p.turn(i))
		}
	}
	return turn
}

// untangled cuts out each short stretch that comes back to where it began: a wandering fix, a spin, or a driveway.
func (b *builder) untangled(p path) path {
	out := p.untangled()
	if len(out.points) < len(p.points) {
		b.changes.Add("cut out stops and turns on the spot")
	}
	return out
}

func (p path) untangled() path {
	const touchM, leastWayM, extentM, mostPoints = 4, 12, 30, 1000
	const directness = 2.3
	out := path{closed: p.closed}
	for i := 0; i < len(p.points); i++ {
		out.points = append(out.points, p.points[i])
		from, back, direct := p.points[i].Pos, 0, false
		var wayM, furthestM float64
		for j := i + 1; j < min(i+mostPoints, len(p.points)) && furthestM <= extentM; j++ {
			awayM := from.Dist(p.points[j].Pos)
			furthestM = max(furthestM, awayM)
			wayM += p.points[j].Pos.Dist(p.points[j-1].Pos)
			if awayM < touchM && wayM > leastWayM {
				back, direct = j, wayM < directness*furthestM
			}
		}
		// Straight there and back, with the two ways still together beyond it, is the end of a longer street.
		if back > 0 && (!direct || p.beyondBy(i, -1, extentM).Dist(p.beyondBy(back, 1, extentM)) > extentM/2) {
			i = back - 1
		}
	}
	return out
}

// beyondBy returns the place at a distance from point i, forwards if the way is 1 and backwards if it is -1.
func (p path) beyondBy(i, way int, distanceM float64) geom.Vec {
	from := p.points[i].Pos
	for k := i; k >= 0 && k < len(p.points); k += way {
		if awayM := from.Dist(p.points[k].Pos); awayM > distanceM {
			return from.Lerp(p.points[k].Pos, distanceM/awayM)
		}
	}
	return p.points[max(0, way*(len(p.points)-1))].Pos
}
