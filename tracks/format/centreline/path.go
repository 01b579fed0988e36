package centreline

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	stepM     = 2    // between the points that are fitted
	loopGapM  = 20   // ends this near are a loop, however dense the points
	samePlace = 0.01 // metres

	minBlurM, maxBlurM = 3, 16
	widthBlurM         = 10
	tightestM          = 5.5 // sharper corners are rounded off

	// Moving the line to the middle of the road may change its length by this share.
	maxRecentring = 0.003
)

// path is the centre line as points. A closed one does not repeat its first.
type path struct {
	points []point
	closed bool
}

// newPath drops repeated points, and takes a line that ends near its start for a loop.
func newPath(points []point) (path, error) {
	points = firstLap(slices.CompactFunc(points, func(a, b point) bool { return a.pos == b.pos }))
	p := path{points: points}
	if len(points) < 2 {
		return p, errors.New("a centre line needs at least 2 different points")
	}
	gaps, lengthM := p.gaps(), 0.0
	for i, gap := range gaps {
		if lengthM += gap; lengthM > tracks.MaxLengthM {
			return p, fmt.Errorf("line %d: the track is longer than %d m by here, which is the limit", points[i+1].line, tracks.MaxLengthM)
		}
	}
	last := len(points) - 1
	missM := points[0].pos.Dist(points[last].pos)
	p.closed = missM <= max(1.5*slices.Max(gaps), loopGapM) && missM < 0.45*lengthM
	if p.closed && missM < samePlace {
		p.points = points[:last]
	}
	if p.length() < tracks.MinLengthM {
		return p, fmt.Errorf("the track is %.4g m long, and the least is %d m; give x and y in metres", p.length(), tracks.MinLengthM)
	}
	return p, nil
}

// prepared returns the middle of the road as even, smooth points that a car can follow.
func (p path) prepared() (path, error) {
	const leastShare = 0.9
	p = p.resampled().smoothed(p.spread()).centred().resampled()
	out := p.rounded()
	if out.length() < leastShare*p.length() {
		for i := range p.points {
			if p.sharp(i) {
				return out, turnsBack(p.points[i])
			}
		}
	}
	return out, nil
}

func turnsBack(at point) error {
	return fmt.Errorf("line %d: the road turns back on itself near here; check that the points are in driving order", at.line)
}

// firstLap drops the points of a recording from where it crosses its start line again, in the same direction.
func firstLap(points []point) []point {
	const aheadM, besideM, alignedCos = 10, 3, 0.95
	start := points[0]
	away := func(p point) bool { return p.pos.Dist(start.pos) >= aheadM }
	ahead := slices.IndexFunc(points, away)
	if ahead < 0 {
		return points
	}
	dir := geom.Dir(points[ahead].pos.Sub(start.pos).Angle())
	for i := ahead + 1; i < len(points); i++ {
		from, to := points[i-1].pos.Sub(start.pos).Local(dir), points[i].pos.Sub(start.pos).Local(dir)
		if from.X >= 0 || to.X < 0 || max(math.Abs(from.Y), math.Abs(to.Y), math.Abs(points[i].heightM-start.heightM)) > besideM {
			continue
		}
		onwards := slices.IndexFunc(points[i:], away)
		if onwards < 0 || geom.Dir(points[i+onwards].pos.Sub(start.pos).Angle()).Dot(dir) > alignedCos {
			return points[:i]
		}
		i += onwards
	}
	return points
}

// at returns point i. Beyond its ends a loop repeats, and an open road is mirrored, which keeps them where they are.
func (p path) at(i int) point {
	n := len(p.points)
	if p.closed {
		return p.points[(i%n+n)%n]
	}
	end := min(max(i, 0), n-1)
	q := p.points[end]
	if i != end {
		q.pos = p.points[min(max(2*end-i, 0), n-1)].pos.Lerp(q.pos, 2)
	}
	return q
}

// last returns the index at which the road ends.
func (p path) last() int {
	if p.closed {
		return len(p.points)
	}
	return len(p.points) - 1
}

func (p path) gaps() []float64 {
	gaps := make([]float64, p.last())
	for i := range gaps {
		gaps[i] = p.at(i).pos.Dist(p.at(i + 1).pos)
	}
	return gaps
}

func (p path) length() float64 {
	total := 0.0
	for _, gap := range p.gaps() {
		total += gap
	}
	return total
}

func (p path) direction(i int) geom.Vec {
	return geom.Dir(p.at(i + 1).pos.Sub(p.at(i - 1).pos).Angle())
}

func (a point) lerp(b point, t float64) point {
	return point{a.pos.Lerp(b.pos, t), geom.Lerp(a.heightM, b.heightM, t), geom.Lerp(a.widthM, b.widthM, t), geom.Lerp(a.middleM, b.middleM, t), a.line}
}

// resampled returns the same line with its points evenly spaced.
func (p path) resampled() path {
	gaps, lengthM := p.gaps(), p.length()
	count := int(math.Ceil(lengthM/stepM)) + 1
	out := path{closed: p.closed}
	i, passedM := 0, 0.0
	for k := range count {
		atM := float64(lengthM * float64(k) / float64(count))
		for i < len(gaps)-1 && passedM+gaps[i] <= atM {
			passedM, i = passedM+gaps[i], i+1
		}
		out.points = append(out.points, p.at(i).lerp(p.at(i+1), (atM-passedM)/max(gaps[i], 1e-9)))
	}
	if !p.closed {
		out.points = append(out.points, p.at(p.last()))
	}
	return out
}

// blurred averages each point with its neighbours, over a bell of about that standard deviation.
func (p path) blurred(spreadM float64) path {
	for range int(math.Ceil(2 * spreadM * spreadM / (stepM * stepM))) {
		next := make([]point, len(p.points))
		for i := range next {
			next[i] = p.points[i].lerp(p.at(i-1).lerp(p.at(i+1), 0.5), 0.5)
		}
		p.points = next
	}
	return p
}

// smoothed removes noise. A blur cuts corners, so what it took away is blurred too and given back.
func (p path) smoothed(spreadM float64) path {
	once := p.blurred(spreadM)
	twice := once.blurred(spreadM)
	for i := range once.points {
		once.points[i].pos = twice.points[i].pos.Lerp(once.points[i].pos, 2)
	}
	return once
}

// spread returns how widely to smooth: enough to hide the corners between sparse points, and the noise of rough ones.
func (p path) spread() float64 {
	// A fourth difference is nearly nothing on a smooth road, and about 5.6 times the noise at its median.
	const spreadPerRootNoise = 6
	rough := make([]float64, len(p.points))
	for i := range rough {
		sum := p.at(i-2).pos.Add(p.at(i+2).pos).Along(p.at(i-1).pos.Add(p.at(i+1).pos), -4).Along(p.at(i).pos, 6)
		rough[i] = math.Abs(p.direction(i).Cross(sum))
	}
	return geom.Clamp(max(0.6*median(p.gaps()), spreadPerRootNoise*math.Sqrt(median(rough))), minBlurM, maxBlurM)
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

// centred moves the line to the middle of the road, as far as it can without changing the lap's length much.
func (p path) centred() path {
	even := p.blurred(widthBlurM)
	moved := func(share float64) path {
		out := path{slices.Clone(p.points), p.closed}
		for i := range out.points {
			out.points[i].pos = p.points[i].pos.Along(p.direction(i).Right(), float64(share*even.points[i].middleM))
			out.points[i].widthM = even.points[i].widthM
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

// rounded eases the corners that are too sharp to drive.
func (p path) rounded() path {
	const rounds, reach = 200, 1
	p.points = slices.Clone(p.points)
	for range rounds {
		sharp := false
		for i := range p.points {
			if !p.sharp(i) {
				continue
			}
			sharp = true
			for k := i - reach; k <= i+reach; k++ {
				if n := len(p.points); p.closed || k > 0 && k < n-1 {
					p.points[(k+n)%n].pos = p.at(k).pos.Lerp(p.at(k-1).pos.Lerp(p.at(k+1).pos, 0.5), 0.5)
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

func (p path) sharp(i int) bool {
	in, out := p.points[i].pos.Sub(p.at(i-1).pos), p.at(i+1).pos.Sub(p.points[i].pos)
	return math.Abs(out.Local(in).Angle())*tightestM > (in.Len()+out.Len())/2
}
