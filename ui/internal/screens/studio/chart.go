package studio

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/format/centreline"
	"ghostline/ui/internal/editor"
	"ghostline/ui/internal/paint"
	"ghostline/ui/internal/shell"
	"ghostline/ui/internal/trackmap"
	"ghostline/ui/internal/widget"
)

// chartPieces is the most pieces that a line or a road is drawn in.
const chartPieces = 1200

// chart shows a line and the track that is made of it, in the line's own place: north is up, whatever the track's
// scale and start.
type chart struct {
	area   paint.Rect
	centre geom.Vec
	zoom   float64

	stroke []geom.Vec // from the area's middle, while the button is down
}

func (c *chart) place(pos geom.Vec) geom.Vec { return c.area.Middle().Along(pos.Sub(c.centre), c.zoom) }

func (c *chart) world(at geom.Vec) geom.Vec { return c.centre.Along(at.Sub(c.area.Middle()), 1/c.zoom) }

// fit shows the whole track or, without one, the whole line.
func (c *chart) fit(line []centreline.Point, preview *editor.Preview) {
	const margin = 48
	count, at := len(line), func(i int) geom.Vec { return line[i].Pos }
	if preview != nil {
		points := preview.Course.Points
		count, at = len(points), func(i int) geom.Vec { return preview.Place(points[i].Pos) }
	}
	lo, hi := at(0), at(0)
	for i := 0; i < count; i += 1 + count/chartPieces {
		pos := at(i)
		lo = geom.Vec{X: min(lo.X, pos.X), Y: min(lo.Y, pos.Y)}
		hi = geom.Vec{X: max(hi.X, pos.X), Y: max(hi.Y, pos.Y)}
	}
	inner := c.area.Inset(margin, margin)
	c.centre = lo.Lerp(hi, 0.5)
	c.zoom = min(inner.W/max(hi.X-lo.X, 1e-6), inner.H/max(hi.Y-lo.Y, 1e-6))
}

// steer follows the mouse. When its button comes up, it reports a click, or else the stroke if one may be drawn.
func (c *chart) steer(win *shell.Window, drawing bool) (stroke []geom.Vec, clicked bool) {
	const leastPoints, mostPoints = 8, 20_000
	in := win.Form.Input()
	inner := c.area.Inset(4, 4)
	at := geom.Vec{X: geom.Clamp(in.Pointer.X, inner.X, inner.X+inner.W), Y: geom.Clamp(in.Pointer.Y, inner.Y, inner.Y+inner.H)}.Sub(c.area.Middle())
	switch count := len(c.stroke); {
	case in.Click && c.area.Contains(in.Pointer):
		c.stroke = []geom.Vec{at}
	case count == 0:
		return nil, false
	case drawing && count < mostPoints && at.Dist(c.stroke[count-1]) >= 2:
		c.stroke = append(c.stroke, at)
	}
	if win.Keys.ButtonDown {
		return nil, false
	}
	stroke, c.stroke = c.stroke, nil
	if len(stroke) < leastPoints {
		return nil, true
	}
	return stroke, false
}

func (c *chart) draw(f *widget.Form, line []centreline.Point, preview *editor.Preview) {
	f.Box(c.area, 0, paint.Ink)
	pen := f.Pen(c.area)
	if len(c.stroke) > 1 {
		trace(pen, len(c.stroke), func(i int) geom.Vec { return c.area.Middle().Add(c.stroke[i]) }, 3, paint.Accent)
		return
	}
	if preview != nil {
		c.drawRoad(pen, preview)
	}
	trace(pen, len(line), func(i int) geom.Vec { return c.place(line[i].Pos) }, 1.2, paint.Amber.Alpha(0.8))
	if preview != nil {
		c.drawStart(pen, preview)
	}
}

func trace(pen paint.Pen, count int, at func(i int) geom.Vec, width float64, ink paint.Colour) {
	stride := 1 + count/chartPieces
	for i := 0; i < count-1; i += stride {
		if from, to := at(i), at(min(i+stride, count-1)); from != to {
			pen.Line(from, to, width, ink)
		}
	}
}

// across returns the road's two edges at a distance, at least some way to each side of its middle.
func (c *chart) across(preview *editor.Preview, alongM, least float64) paint.Edge {
	p := preview.Course.At(alongM)
	middle := c.place(preview.Place(p.Pos))
	right := c.place(preview.Place(p.Beside(p.HalfWidth))).Sub(middle)
	right = right.Scale(max(1, least/right.Len()))
	return paint.Edge{middle.Sub(right), middle.Add(right)}
}

func (c *chart) drawRoad(pen paint.Pen, preview *editor.Preview) {
	const leastHalfWidth = 3
	lengthM := preview.Course.LengthM
	pieces := math.Min(chartPieces, math.Ceil(lengthM/2))
	from := c.across(preview, 0, leastHalfWidth)
	for i := 1.0; i <= pieces; i++ {
		to := c.across(preview, lengthM*i/pieces, leastHalfWidth)
		pen.Band(from, to, trackmap.SurfaceColour(tracks.Asphalt))
		from = to
	}
}

func (c *chart) drawStart(pen paint.Pen, preview *editor.Preview) {
	line := c.across(preview, preview.Course.StartM, 12)
	ahead := geom.Dir(line[0].Sub(line[1]).Right().Angle())
	pen.Line(line[0], line[1], 4, paint.Bright)
	pen.Arrow(line[0].Lerp(line[1], 0.5).Along(ahead, 20), ahead, 14, paint.Bright)
}
