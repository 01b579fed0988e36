package driver

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

// Line is a course's racing line, and how fast it can be driven. Every look-up takes a distance along the centre
// line. A Line never changes, and may be shared between goroutines.
type Line struct {
	class    *game.Class
	nodes    []node // spacingM apart; the last is at the course's end
	spacingM float64
	lengthM  float64
	closed   bool
}

// node is the line at one distance.
type node struct {
	offset    float64
	slant     float64 // the sine of the angle from the road's direction to the line's
	curvature float64
	lo, hi    float64 // the offsets between which a car is on the road and clear of the barriers
	racing    limit   // on the line
	sliding   limit   // on the line, with slides where they pay
	lane      limit   // parallel to the road, as traffic may force a car to be
}

var lines tracks.Derived[map[*game.Class]*Line]

// LineOf returns a class's racing line on a course. The first call for a course computes every class's.
func LineOf(course *tracks.Course, class *game.Class) *Line { return lines.Of(course, newLines)[class] }

func newLines(course *tracks.Course) map[*game.Class]*Line {
	p := newPath(course)
	p.straighten()
	byClass := map[*game.Class]*Line{}
	for _, class := range game.Classes() {
		l := &Line{class: class, nodes: p.nodes(), spacingM: p.spacingM, lengthM: course.LengthM, closed: course.Track.Closed}
		l.limitSpeeds(p)
		byClass[class] = l
	}
	return byClass
}

// Offset returns how far the line is from the centre line, in metres, positive to the right.
func (l *Line) Offset(along float64) float64 {
	a, b, t := l.around(along)
	return geom.Lerp(a.offset, b.offset, t)
}

// Curvature returns the line's curvature in 1/m, positive to the right.
func (l *Line) Curvature(along float64) float64 {
	a, b, t := l.around(along)
	return geom.Lerp(a.curvature, b.curvature, t)
}

// Speed returns the most, in m/s, at which a car on the line holds the road here and can still brake for all that
// is ahead, in the dry. It allows for surface, slope and banking, but not for how fast a car gathers speed.
func (l *Line) Speed(along float64) float64 { return l.SpeedWithGrip(along, 1) }

// SpeedWithGrip is Speed for any State.Grip.
func (l *Line) SpeedWithGrip(along, grip float64) float64 {
	return min(l.speed(along, grip, 0, 0), l.class.TopSpeedMPS)
}

// speed is not held to the car's top speed, so that a share of it still goes flat out on a straight. astray runs
// from 0, on the line, to 1, in a lane, and slides from 0, for clean driving, to 1.
func (l *Line) speed(along, grip, astray, slides float64) float64 {
	a, b, t := l.around(along)
	racing := geom.Lerp(a.racing.squared(grip), b.racing.squared(grip), t)
	if slides > 0 {
		racing = geom.Lerp(racing, geom.Lerp(a.sliding.squared(grip), b.sliding.squared(grip), t), slides)
	}
	lane := geom.Lerp(a.lane.squared(grip), b.lane.squared(grip), t)
	return math.Sqrt(geom.Lerp(racing, min(lane, racing), astray))
}

// around returns the nodes on each side of a distance, and the share of the way between them.
func (l *Line) around(along float64) (a, b *node, t float64) {
	if l.closed && (along < 0 || along >= l.lengthM) {
		along -= mul(l.lengthM, math.Floor(along/l.lengthM))
	}
	x := geom.Clamp(along, 0, l.lengthM) / l.spacingM
	i := min(max(int(x), 0), len(l.nodes)-2)
	return &l.nodes[i], &l.nodes[i+1], x - float64(i)
}
