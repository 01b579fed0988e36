package anticipating

import (
	"math"

	"ghostline/game"
	"ghostline/internal/geom"
	"ghostline/tracks"
)

// bendSpanM is the stretch of road over which the eye judges a bend, so that a short kink looks gentle.
const bendSpanM = 16

// trustedDownforce is the share of a car's downforce that people count on.
const trustedDownforce = 0.7

// pointAt returns the road's last cross-section before a distance.
func pointAt(course *tracks.Course, along float64) *tracks.Point {
	i, _ := course.Index(along)
	return &course.Points[i]
}

// bendAt returns the road's mean curvature over a span around a distance.
func bendAt(course *tracks.Course, along, spanM float64) float64 {
	half := mul(spanM, 0.5)
	return geom.WrapAngle(pointAt(course, along+half).Heading-pointAt(course, along-half).Heading) / spanM
}

// holdAt returns the share of the car's cornering that the person counts on at a distance, when it is dry.
func (p *person) holdAt(along float64) float64 {
	const tightM = 40 // a slide needs a bend of this radius, to be worth all that it can be
	road := pointAt(p.course, along)
	surface := p.course.Track.Segments[road.Segment].Surface
	tight := min(mul(math.Abs(road.Curvature), tightM), 1)
	return mul(game.SurfaceGrip(surface), 1+mul(mul(p.slides.gain, tight), game.Looseness(surface)))
}

// limitAt returns the most speed at which the person takes a car on the centre line to hold the road in the dry. On a
// straight it is far above top speed.
func (p *person) limitAt(along float64) float64 {
	const straight = 1.0 / 1000
	held := p.class.CorneringMPS2 * p.holdAt(along)
	bend := math.Abs(bendAt(p.course, along, bendSpanM)) - mul(held, mul(trustedDownforce, p.class.Downforce()))
	return math.Sqrt(held / max(bend, straight))
}

// roomAt returns how far from the centre line a car's middle can be with its wheels on the road.
func roomAt(road *tracks.Point) float64 { return road.HalfWidth - game.CarWidthM/2 }

// pose is where a person takes their car to be, at present or in their imagination.
type pose struct {
	pos, dir geom.Vec      // dir is the way that the car travels
	road     *tracks.Point // beside it
	along    float64       // not wrapped at the start line, so that two poses can be subtracted
	offset   float64
}

// advance moves a pose along an arc.
func (p *pose) advance(course *tracks.Course, curvature, distanceM float64) {
	quarter := mul(mul(curvature, distanceM), 0.25)
	squared := mul(quarter, quarter)
	halfTurn := geom.Vec{X: 1 - squared, Y: quarter + quarter}.Scale(1 / (1 + squared))
	chord := halfTurn.World(p.dir)
	p.pos = p.pos.Along(chord, distanceM)
	p.dir = halfTurn.World(chord)

	p.along += mul(distanceM, chord.Dot(p.road.Dir))
	i, share := course.Index(p.along)
	p.road = &course.Points[i]
	beside := p.pos.Sub(p.road.Pos).Local(p.road.Dir)
	p.along += beside.X - mul(share, course.SpacingM)
	p.offset = beside.Y
}

// angleTo returns the angle from the pose's direction to another.
func (p *pose) angleTo(dir geom.Vec) float64 { return dir.Local(p.dir).Angle() }
