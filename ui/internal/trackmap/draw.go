package trackmap

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/paint"
)

// In the sheet's units.
const (
	leastHalfWidth = 2.5 // so that the road shows however far out the view is
	stride         = 5   // the length of one stretch
	detailFrom     = 0.5 // the zoom from which kerbs and barriers are drawn
	leastGridGap   = 60
)

// SurfaceColour returns how a surface looks on a plan.
func SurfaceColour(s tracks.Surface) paint.Colour {
	return [tracks.SurfaceCount]paint.Colour{
		tracks.Asphalt: 0x66748cff, tracks.Concrete: 0x9aa3b0ff, tracks.Kerb: 0xe0625aff, tracks.Dirt: 0x9a7048ff,
		tracks.Gravel: 0xa89f8aff, tracks.Grass: 0x3f8f5aff, tracks.Sand: 0xd9c07cff, tracks.Snow: 0xe6eef7ff,
	}[s]
}

// blend returns the opaque colour a share of the way from one to another.
func blend(from, to paint.Colour, share float64) paint.Colour {
	mixed := paint.Colour(0xff)
	for shift := 8; shift < 32; shift += 8 {
		mixed |= paint.Colour(geom.Lerp(float64(from>>shift&0xff), float64(to>>shift&0xff), geom.Clamp(share, 0, 1))) << shift
	}
	return mixed
}

// Draw shows the road on a grid, with its start line and a scale. Without a tint, the road has its surface's colour.
func (v *View) Draw(s *paint.Sheet, r *Road, tint func(alongM float64) paint.Colour) {
	if v.zoom == 0 {
		v.Fit(r)
	}
	s.Box(v.Area, 0, paint.Ink)
	gridM := v.grid(s)
	pen, stretches := s.Pen(v.Area), v.stretches(r, 0, r.LengthM)
	slices.SortStableFunc(stretches, func(a, b stretch) int { return cmp.Compare(a.from.HeightM, b.from.HeightM) }) // bridges last
	for i := range stretches {
		v.drawStretch(pen, r, &stretches[i], tint)
	}
	if c := r.Course; c.Track.Closed {
		v.Chequer(s, r, 0)
	}
	v.scale(s, gridM)
}

// stretch is a piece of road that is short enough to be drawn straight.
type stretch struct {
	from, to tracks.Point
	middleM  float64
}

// stretches returns those in view. Their number depends on the picture's size, and not on the road's length.
func (v *View) stretches(r *Road, fromM, toM float64) (found []stretch) {
	const widestM = tracks.MaxWidthM/2 + 35
	stepM := max(stride/v.zoom, 1)
	reach := (stepM+widestM)*v.zoom + 2*leastHalfWidth
	near, from := v.Area.Inset(-reach, -reach), r.Course.At(fromM)
	for at := fromM; at < toM; {
		next := min((math.Floor(at/stepM+1e-6)+1)*stepM, toM)
		to := r.Course.At(next)
		if near.Contains(v.Place(from.Pos)) {
			found = append(found, stretch{from, to, (at + next) / 2})
		}
		at, from = next, to
	}
	return found
}

func (v *View) band(pen paint.Pen, s *stretch, c paint.Colour, offsets func(p *tracks.Point) (left, right float64)) {
	cut := func(p *tracks.Point) paint.Edge {
		left, right := offsets(p)
		return paint.Edge{v.Place(p.Beside(left)), v.Place(p.Beside(right))}
	}
	pen.Band(cut(&s.from), cut(&s.to), c)
}

// HalfWidth returns half of the road's width as it is drawn, in metres.
func (v *View) HalfWidth(p *tracks.Point) float64 { return max(p.HalfWidth, leastHalfWidth/v.zoom) }

func (v *View) drawStretch(pen paint.Pen, r *Road, s *stretch, tint func(alongM float64) paint.Colour) {
	segment := &r.Course.Track.Segments[r.Course.At(s.middleM).Segment]
	if v.zoom >= detailFrom {
		verge := func(side tracks.Side) paint.Colour {
			if tint != nil {
				return paint.Panel
			}
			return blend(paint.Ink, SurfaceColour(side.RunOff), 0.35)
		}
		rim := 1 / v.zoom
		v.band(pen, s, paint.Hover, func(p *tracks.Point) (float64, float64) { return p.LeftWall - rim, p.RightWall + rim })
		v.band(pen, s, verge(segment.Left), func(p *tracks.Point) (float64, float64) { return p.LeftWall, 0 })
		v.band(pen, s, verge(segment.Right), func(p *tracks.Point) (float64, float64) { return 0, p.RightWall })
		if left, right := segment.Left.KerbM, segment.Right.KerbM; left+right > 0 && tint == nil {
			kerb := [2]paint.Colour{SurfaceColour(tracks.Kerb), paint.Bright}[int(s.middleM/max(stride/v.zoom, 1))%2]
			v.band(pen, s, kerb, func(p *tracks.Point) (float64, float64) { return -p.HalfWidth - left, p.HalfWidth + right })
		}
	}
	colour := SurfaceColour(segment.Surface)
	if tint != nil {
		colour = tint(s.middleM)
	}
	v.band(pen, s, colour, func(p *tracks.Point) (float64, float64) { return -v.HalfWidth(p), v.HalfWidth(p) })
}

// Cover lays a colour over the road between two distances.
func (v *View) Cover(s *paint.Sheet, r *Road, fromM, toM float64, c paint.Colour) {
	v.Strip(s, r, fromM, toM, c, func(p *tracks.Point) (float64, float64) { return -v.HalfWidth(p), v.HalfWidth(p) })
}

// Strip draws a band that follows the road between two distances, at offsets in metres from its centre line.
func (v *View) Strip(s *paint.Sheet, r *Road, fromM, toM float64, c paint.Colour, offsets func(p *tracks.Point) (left, right float64)) {
	for _, stretch := range v.stretches(r, fromM, toM) {
		v.band(s.Pen(v.Area), &stretch, c, offsets)
	}
}

// Chequer draws a chequered line across the road, and an arrow that shows which way it is crossed.
func (v *View) Chequer(s *paint.Sheet, r *Road, alongM float64) {
	const squares = 6
	p, pen := r.Course.At(alongM), s.Pen(v.Area)
	side := max(2*p.HalfWidth*v.zoom/squares, 3)
	at := v.Place(p.Pos)
	for i := range 2 * squares {
		corner := at.Along(p.Dir.Right(), side*(float64(i/2)-squares/2.0+0.5)).Along(p.Dir, side*float64(i%2-1))
		pen.Line(corner, corner.Along(p.Dir, side), side, [2]paint.Colour{paint.Bright, paint.Ink}[(i+i/2)%2])
	}
	pen.Arrow(at.Along(p.Dir, side+12), p.Dir, 10, paint.Bright)
}

// grid draws lines a round number of metres apart, and returns that number.
func (v *View) grid(s *paint.Sheet) (gapM float64) {
	gapM = 1
	for i := 0; gapM*v.zoom < leastGridGap; i++ {
		gapM *= [...]float64{2, 2.5, 2}[i%3]
	}
	a, corner := v.Area, v.World(geom.Vec{X: v.Area.X, Y: v.Area.Y})
	first := v.Place(geom.Vec{X: math.Ceil(corner.X/gapM) * gapM, Y: math.Ceil(corner.Y/gapM) * gapM})
	for x := first.X; x < a.X+a.W-1; x += gapM * v.zoom {
		s.Box(paint.Rect{X: x, Y: a.Y, W: 1, H: a.H}, 0, paint.Panel)
	}
	for y := first.Y; y < a.Y+a.H-1; y += gapM * v.zoom {
		s.Box(paint.Rect{X: a.X, Y: y, W: a.W, H: 1}, 0, paint.Panel)
	}
	return gapM
}

func (v *View) scale(s *paint.Sheet, lengthM float64) {
	r := v.Area.Inset(12, 10)
	r = r.CutBottom(14, 0)
	s.Box(r.CutLeft(lengthM*v.zoom, 8).Inset(0, 6), 0, paint.Faint)
	s.Text(r, fmt.Sprintf("%.0f m", lengthM), paint.Caption, paint.Faint, paint.Left)
}
