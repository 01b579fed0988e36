package centreline

import (
	"math"
	"slices"

	"ghostline/internal/geom"
)

const (
	widthBlurM = 10

	// Points further apart than this leave out some of a bend.
	sparseM = 6
	// Points further apart than this may leave out a whole corner.
	farApartM = 12

	roundingPasses = 200

	// Moving the line to the middle of the road may change its length by this share.
	maxRecentring = 0.003
)

// smooth returns the line as even points, without its noise or the corners between its points.
func (p path) smooth(noiseDensity float64) path {
	const narrowM, mostBlurM, noiseGaps = 5, 4, 8
	gapM := median(p.gaps())
	blurM, leastDensity := 3.0, 0.01
	// A narrow road, as between cones, has bends that would be taken for noise and cut.
	if widthM := p.usualWidth(); widthM > 0 && widthM < narrowM {
		blurM, leastDensity = 2, 0.1
	}
	// Far apart, a turn is the road's. Near together, or with much noise, it may as well be the receiver's.
	cornered := gapM >= max(farApartM, noiseGaps*math.Sqrt(noiseDensity/gapM))
	if !cornered {
		blurM = geom.Clamp(0.6*gapM, blurM, mostBlurM)
	}
	if gapM > sparseM {
		p = p.curved(cornered)
	}
	p = p.resampled().smoothed(passesFor(blurM), 1)
	if noiseDensity > leastDensity {
		kept := make([]float64, len(p.points))
		if cornered {
			kept = p.corners(gapM)
		}
		p = p.denoised(noiseDensity, kept).resampled()
	}
	return p
}

// curved puts a curve in place of each step. As in Akima's spline, the turn at a point goes to whichever of its two
// steps has more of a turn at its other end, so that straights stay straight. A step that is much longer than its
// neighbours is a straight too, and long steps at a wide angle are a street corner. If the line is cornered, a step may
// also hide a corner.
func (p path) curved(cornered bool) path {
	const cornerTurn, cornerGapM, longRatio = math.Pi / 3, 40, 1.5
	out := path{closed: p.closed}
	for i := range p.last() {
		from, to := p.at(i), p.at(i+1)
		chord := to.Pos.Sub(from.Pos)
		angle := func(at, way int) float64 {
			turn, own, other := p.turn(at), math.Abs(p.turn(at+way)), math.Abs(p.turn(at-way))
			if own == 0 || math.Abs(turn) > cornerTurn && chord.Len() > cornerGapM {
				return 0
			}
			neighbourM := p.at(at).Pos.Dist(p.at(at - way).Pos)
			return turn * own / (own + other) * min(1, longRatio*neighbourM/chord.Len())
		}
		leaves, arrives := angle(i, 1), angle(i+1, -1)
		var sharpness float64
		if cornered {
			sharpness = p.sharpness(i, leaves, arrives)
		}
		parts := math.Ceil(chord.Len() / stepM)
		for k := 0.0; k < parts; k++ {
			share := k / parts
			q := from.lerp(to, share)
			aside := geom.Lerp(leaves, arrives, share) * share * (1 - share)
			if sharpness > 0 {
				corner := min(share*tangent(leaves), (1-share)*tangent(arrives))
				aside = geom.Lerp(aside, math.Copysign(corner, leaves), sharpness)
			}
			q.Pos = q.Pos.Along(chord.Right(), -aside)
			out.points = append(out.points, q)
		}
	}
	if !p.closed {
		out.points = append(out.points, p.at(p.last()))
	}
	return out
}

// sharpness says how the road bends in step i, which it leaves and joins at those angles: 0 for a gentle curve, and
// up to 1 for two straights and a corner. A receiver goes about as far in one step as in the next, so a step that is
// shorter than its neighbours has cut a corner by that much.
func (p path) sharpness(i int, leaves, arrives float64) float64 {
	const leastTurn, widestAngle, slackShare = 0.5, 1.3, 0.15
	if leaves*arrives <= 0 || math.Abs(leaves+arrives) < leastTurn || max(math.Abs(leaves), math.Abs(arrives)) > widestAngle {
		return 0
	}
	gapM := func(k int) float64 { return p.at(k).Pos.Dist(p.at(k + 1).Pos) }
	// These three are lengths of road, as multiples of the step's own.
	travelled := (gapM(i-1) + gapM(i+1)) / 2 / gapM(i)
	curve := 1 + (2*leaves*leaves+2*arrives*arrives-leaves*arrives)/30
	corner := (geom.Dir(leaves).Y + geom.Dir(arrives).Y) / geom.Dir(leaves+arrives).Y
	if travelled > corner+slackShare {
		return 0 // it slowed down, or the points were drawn
	}
	return geom.Clamp((travelled-curve)/(corner-curve), 0, 1)
}

// tangent returns the size of an angle's tangent.
func tangent(angle float64) float64 {
	sin, cos := geom.Sincos(angle)
	return math.Abs(sin / cos)
}

// passesFor returns how many passes with a stride of 1 make a bell of about that standard deviation.
func passesFor(spreadM float64) int { return int(math.Ceil(2 * spreadM * spreadM / (stepM * stepM))) }

// blurred averages each point with the two that are a stride away, some number of times.
func (p path) blurred(passes, stride int) path {
	p, spare := p.clone(), make([]Point, len(p.points))
	for range passes {
		for i := range spare {
			spare[i] = p.points[i].lerp(p.at(i-stride).lerp(p.at(i+stride), 0.5), 0.5)
		}
		p.points, spare = spare, p.points
	}
	return p
}

// smoothed is blurred for a road. A blur cuts corners, so what it took away is blurred too and given back.
func (p path) smoothed(passes, stride int) path {
	once := p.blurred(passes, stride)
	twice := once.blurred(passes, stride)
	for i := range once.points {
		once.points[i].Pos = twice.points[i].Pos.Lerp(once.points[i].Pos, 2)
	}
	return once
}

// denoised is wavelet shrinkage. It parts the line into a very smooth one and details of several sizes, and keeps a
// detail only where it stands out from the noise. So a straight is smoothed widely, and a hairpin hardly at all.
// Each point also keeps a given share of every detail.
func (p path) denoised(noiseDensity float64, kept []float64) path {
	const passes, widestStride = 4, 8
	const quietShare, powerPerDensity, margin = 0.3, 0.014, 6
	out, fine := p.clone(), p
	for stride := 1; stride <= widestStride; stride *= 2 {
		coarse := fine.smoothed(passes, stride)
		power := make([]float64, len(p.points))
		for i := range power {
			detail := fine.points[i].Pos.Sub(coarse.points[i].Pos)
			power[i] = detail.Dot(detail)
		}
		power = p.averaged(p.averaged(power, 3*stride), 3*stride)
		// The quietest places show the noise, unless they too are bends.
		noise := min(quantile(slices.Clone(power), quietShare), powerPerDensity*noiseDensity/float64(stride))
		for i := range power {
			dropped := min(1, margin*noise/max(power[i], 1e-12))
			out.points[i].Pos = out.points[i].Pos.Along(coarse.points[i].Pos.Sub(fine.points[i].Pos), dropped*dropped*(1-kept[i]))
		}
		fine = coarse
	}
	return out
}

// corners returns how surely each point of an even path is in a corner, from 0 to 1, if it was made from points so
// far apart that a corner's details are no larger than their noise. A corner still shows by how far it turns.
func (p path) corners(gapM float64) []float64 {
	const leastTurn, sureTurn = 0.3, 0.6
	sure := make([]float64, len(p.points))
	reach := min(int(gapM/stepM), len(p.points)/4)
	for i := range sure {
		here := p.points[i].Pos
		turn := p.at(i + reach).Pos.Sub(here).Local(here.Sub(p.at(i - reach).Pos)).Angle()
		sure[i] = geom.Clamp((math.Abs(turn)-leastTurn)/(sureTurn-leastTurn), 0, 1)
	}
	return p.averaged(sure, reach/2)
}

// averaged takes a value for each point, and returns the mean of those within a reach of each.
func (p path) averaged(values []float64, reach int) []float64 {
	means, sum := make([]float64, len(values)), 0.0
	for i := -reach; i < reach; i++ {
		sum += values[p.index(i)]
	}
	for i := range means {
		sum += values[p.index(i+reach)]
		means[i] = sum / float64(2*reach+1)
		sum -= values[p.index(i-reach)]
	}
	return means
}

// centred moves the line to the middle of the road, as far as it can without changing the lap's length much.
func (p path) centred() path {
	even := p.blurred(passesFor(widthBlurM), 1)
	moved := func(share float64) path {
		out := p.clone()
		for i := range out.points {
			out.points[i].Pos = p.points[i].Pos.Along(p.direction(i).Right(), float64(share*even.points[i].MiddleM))
			out.points[i].WidthM = even.points[i].WidthM
		}
		return out
	}
	for share := 1.0; share > 0; share -= 0.125 {
		if out := moved(share); math.Abs(out.length()/p.length()-1) <= maxRecentring {
			return out
		}
	}
	return moved(0)
}

// rounded eases the corners that are tighter than a radius.
func (p path) rounded(tightestM float64, passes int) path {
	const reach = 1
	p = p.clone()
	for range passes {
		sharp := false
		for i := range p.points {
			if !p.sharp(i, tightestM) {
				continue
			}
			sharp = true
			for k := i - reach; k <= i+reach; k++ {
				if n := len(p.points); p.closed || k > 0 && k < n-1 {
					p.points[(k+n)%n].Pos = p.at(k).Pos.Lerp(p.at(k-1).Pos.Lerp(p.at(k+1).Pos, 0.5), 0.5)
				}
			}
		}
		if !sharp {
			break
		}
		p = p.resampled()
	}
	return p
}

func (p path) sharp(i int, tightestM float64) bool {
	in, out := p.points[i].Pos.Sub(p.at(i-1).Pos), p.at(i+1).Pos.Sub(p.points[i].Pos)
	turn, gapM := out.Local(in), (in.Len()+out.Len())/2
	// An angle is less than its tangent, which is quicker to find.
	return math.Abs(turn.Y)*tightestM > gapM*turn.X && math.Abs(turn.Angle())*tightestM > gapM
}
