package centreline

import (
	"math"
	"slices"

	"ghostline/internal/geom"
)

// stepM is the distance between the points of an even path.
const stepM = 2

// path is the centre line as points. A closed one does not repeat its first.
type path struct {
	points []Point
	closed bool
}

// at returns point i. Beyond its ends a loop repeats, and an open road is mirrored, which keeps them where they are.
func (p path) at(i int) Point {
	if i >= 0 && i < len(p.points) {
		return p.points[i]
	}
	return p.beyond(i)
}

func (p path) beyond(i int) Point {
	end := p.index(i)
	q := p.points[end]
	if !p.closed {
		q.Pos = p.points[p.index(2*end-i)].Pos.Lerp(q.Pos, 2)
	}
	return q
}

// index brings i within the points: round a loop, or to the nearer end of an open road.
func (p path) index(i int) int {
	n := len(p.points)
	if p.closed {
		return (i%n + n) % n
	}
	return min(max(i, 0), n-1)
}

// steps returns how many steps part two points, the short way round.
func (p path) steps(i, j int) int {
	apart := max(i-j, j-i)
	if p.closed {
		return min(apart, len(p.points)-apart)
	}
	return apart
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
		gaps[i] = p.at(i).Pos.Dist(p.at(i + 1).Pos)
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

// usualWidth returns the median width, which is 0 for a line without widths.
func (p path) usualWidth() float64 {
	widths := make([]float64, len(p.points))
	for i := range widths {
		widths[i] = p.points[i].WidthM
	}
	return median(widths)
}

func (p path) direction(i int) geom.Vec {
	return geom.Dir(p.at(i + 1).Pos.Sub(p.at(i - 1).Pos).Angle())
}

func (a Point) lerp(b Point, t float64) Point {
	return Point{
		Pos: a.Pos.Lerp(b.Pos, t), HeightM: geom.Lerp(a.HeightM, b.HeightM, t), WidthM: geom.Lerp(a.WidthM, b.WidthM, t),
		MiddleM: geom.Lerp(a.MiddleM, b.MiddleM, t), Line: a.Line, alongM: geom.Lerp(a.alongM, b.alongM, t),
	}
}

// resampled returns the same line with its points evenly spaced.
func (p path) resampled() path {
	gaps, lengthM := p.gaps(), p.length()
	count := int(math.Ceil(lengthM/stepM)) + 1
	out := path{make([]Point, 0, count+1), p.closed}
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

// turn returns the angle at point i, positive to the right.
func (p path) turn(i int) float64 {
	here := p.at(i).Pos
	return p.at(i + 1).Pos.Sub(here).Local(here.Sub(p.at(i - 1).Pos)).Angle()
}

func (p path) clone() path { return path{slices.Clone(p.points), p.closed} }

// from returns a loop that begins at point i.
func (p path) from(i int) path { return path{slices.Concat(p.points[i:], p.points[:i]), true} }

// nearest returns the index of the point that is nearest to a place.
func (p path) nearest(pos geom.Vec) int {
	best := 0
	for i := range p.points {
		if p.points[i].Pos.Dist(pos) < p.points[best].Pos.Dist(pos) {
			best = i
		}
	}
	return best
}

func (p path) scaled(scale float64) path {
	p = p.clone()
	for i := range p.points {
		q := &p.points[i]
		q.Pos = q.Pos.Scale(scale)
		q.HeightM *= scale
		q.WidthM *= scale
		q.MiddleM *= scale
	}
	return p
}

func (p path) reversed() path {
	p = p.clone()
	slices.Reverse(p.points)
	for i := range p.points {
		p.points[i].MiddleM *= -1
	}
	return p
}

// quantile sorts some values, and returns the one that a share of them are below. It is 0 if there are none.
func quantile(values []float64, share float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[int(share*float64(len(values)))]
}

func median(values []float64) float64 { return quantile(values, 0.5) }
