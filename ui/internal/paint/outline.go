package paint

import (
	"image"
	"image/color"
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	outlineWidth = 5.0
	// outlineMargin leaves room for a marker on the outermost bend.
	outlineMargin = 9.0
)

// Outline is a track's plan, north up. A canvas rasterises it once for each size.
type Outline struct {
	course       *tracks.Course
	middle, span geom.Vec
}

// NewOutline returns the plan of a course.
func NewOutline(course *tracks.Course) *Outline {
	lo, hi := course.Points[0].Pos, course.Points[0].Pos
	for i := range course.Points {
		p := course.Points[i].Pos
		lo, hi = geom.Vec{X: min(lo.X, p.X), Y: min(lo.Y, p.Y)}, geom.Vec{X: max(hi.X, p.X), Y: max(hi.Y, p.Y)}
	}
	return &Outline{course, lo.Lerp(hi, 0.5), hi.Sub(lo)}
}

// Place returns where a point of the world falls when the plan is drawn in r.
func (o *Outline) Place(r Rect, pos geom.Vec) geom.Vec {
	inner := r.Inset(outlineMargin, outlineMargin)
	return r.Middle().Along(pos.Sub(o.middle), min(inner.W/max(o.span.X, 1), inner.H/max(o.span.Y, 1)))
}

// Outline draws a plan as large as fits in r, and marks its start line and any other finish.
func (s *Sheet) Outline(r Rect, o *Outline, c color.Color) {
	s.Marks = append(s.Marks, Mark{Area: r, Colour: c, outline: o})
	start := o.Place(r, o.course.At(o.course.StartM).Pos)
	s.Box(Around(start, 4, 15), 1, Bright) // every road sets off eastwards
	if !o.course.Track.Closed {
		s.chequer(Around(o.Place(r, o.course.At(o.course.FinishM).Pos), 12, 12))
	}
	if o.course.Lane != nil {
		s.pitLane(r, o)
	}
}

func (s *Sheet) chequer(r Rect) {
	const side = 3
	s.Box(r, 0, Bright)
	for i := 1; i < side*side; i += 2 {
		s.Box(Rect{r.X + r.W*float64(i%side)/side, r.Y + r.H*float64(i/side)/side, r.W / side, r.H / side}, 0, Ink)
	}
}

// pitLane marks the lane beside the road, further out than it is, since it would not show at its true distance.
func (s *Sheet) pitLane(r Rect, o *Outline) {
	const dots, apart, radius = 40, outlineWidth + 1.5, 1.5
	lane := o.course.Lane
	for i := range dots + 1 {
		t := float64(i) / dots
		p := o.course.At(lane.EntryM + t*lane.LengthM)
		s.Dot(o.Place(r, p.Pos).Along(p.Dir.Right(), lane.Side*apart*min(0.4+4*min(t, 1-t), 1)), radius, Amber)
	}
}

func (o *Outline) rasterise(size image.Point, scale float64) *image.Alpha {
	mask := image.NewAlpha(image.Rectangle{Max: size})
	r := Rect{W: float64(size.X) / scale, H: float64(size.Y) / scale}
	for i := range o.course.Points {
		stamp(mask, o.Place(r, o.course.Points[i].Pos).Scale(scale), outlineWidth/2*scale)
	}
	return mask
}

// stamp adds a disc with a smooth edge to a mask.
func stamp(mask *image.Alpha, at geom.Vec, radius float64) {
	reach := image.Rect(int(at.X-radius-1), int(at.Y-radius-1), int(at.X+radius+2), int(at.Y+radius+2)).Intersect(mask.Rect)
	for y := reach.Min.Y; y < reach.Max.Y; y++ {
		for x := reach.Min.X; x < reach.Max.X; x++ {
			cover := geom.Clamp(radius+0.5-math.Hypot(float64(x)+0.5-at.X, float64(y)+0.5-at.Y), 0, 1)
			pixel := &mask.Pix[mask.PixOffset(x, y)]
			*pixel = max(*pixel, uint8(cover*0xff))
		}
	}
}
