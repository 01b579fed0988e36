package trackmap

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/ui/internal/paint"
)

// In the sheet's units, but for leastSpanM.
const (
	minZoom, maxZoom = 0.005, 40 // to the metre
	fitMargin        = 28
	pickSlack        = 8
	panAfter         = 4 // a press that moves less is a click
	wheelZoom        = 1.2
	leastSpanM       = 200
)

// View is a window on a road. Set Area each frame. The zero value shows all of the first road that it draws.
type View struct {
	Area paint.Rect

	centre geom.Vec // in metres
	zoom   float64

	held, panning bool
	grabbed       geom.Vec // on the sheet
}

// Zoom returns the sheet's units in a metre.
func (v *View) Zoom() float64 { return v.zoom }

// Place returns where a point of the world falls on the sheet.
func (v *View) Place(pos geom.Vec) geom.Vec { return v.Area.Middle().Along(pos.Sub(v.centre), v.zoom) }

// World undoes Place.
func (v *View) World(at geom.Vec) geom.Vec {
	return v.centre.Along(at.Sub(v.Area.Middle()), 1/max(v.zoom, minZoom))
}

// Fit shows the whole road.
func (v *View) Fit(r *Road) {
	inner, span := v.Area.Inset(fitMargin, fitMargin), r.hi.Sub(r.lo)
	v.centre = r.lo.Lerp(r.hi, 0.5)
	v.zoom = geom.Clamp(min(inner.W/max(span.X, leastSpanM), inner.H/max(span.Y, leastSpanM)), minZoom, maxZoom)
}

// Shows reports whether the whole road is in view.
func (v *View) Shows(r *Road) bool {
	return v.Area.Contains(v.Place(r.lo)) && v.Area.Contains(v.Place(r.hi))
}

// Reveal pans no further than it takes to bring a point of the world well into view.
func (v *View) Reveal(pos geom.Vec) {
	inner, at := v.Area.Inset(2*fitMargin, 2*fitMargin), v.Place(pos)
	v.Pan(geom.Vec{X: geom.Clamp(at.X, inner.X, inner.X+inner.W), Y: geom.Clamp(at.Y, inner.Y, inner.Y+inner.H)}.Sub(at))
}

// Pan moves the picture by so many of the sheet's units.
func (v *View) Pan(by geom.Vec) { v.centre = v.centre.Along(by, -1/max(v.zoom, minZoom)) }

// ZoomAt enlarges the picture, and keeps one place on the sheet still.
func (v *View) ZoomAt(at geom.Vec, factor float64) {
	still := v.World(at)
	v.zoom = geom.Clamp(v.zoom*factor, minZoom, maxZoom)
	v.Pan(at.Sub(v.Place(still)))
}

// Mouse is what the mouse did in one frame.
type Mouse struct {
	At            geom.Vec // on the sheet
	Pressed, Down bool     // its button
	Wheel         float64
}

// Steer zooms by the wheel and pans by a drag. It reports a click: a press in the view that ended where it began.
func (v *View) Steer(m Mouse) (clicked bool) {
	if v.Area.Contains(m.At) {
		if m.Wheel != 0 {
			v.ZoomAt(m.At, math.Pow(wheelZoom, geom.Clamp(m.Wheel, -3, 3)))
		}
		if m.Pressed {
			v.held, v.panning, v.grabbed = true, false, m.At
		}
	}
	if !v.held {
		return false
	}
	if v.panning = v.panning || m.At.Dist(v.grabbed) > panAfter; v.panning {
		v.Pan(m.At.Sub(v.grabbed))
		v.grabbed = m.At
	}
	v.held = m.Down
	return !m.Down && !v.panning
}

// Pick returns the distance along the road at a place on the sheet, if the road is there.
func (v *View) Pick(r *Road, at geom.Vec) (alongM float64, ok bool) {
	if !v.Area.Contains(at) || r.LengthM == 0 {
		return 0, false
	}
	alongM, offsetM := r.Nearest(v.World(at))
	return alongM, (math.Abs(offsetM)-r.Course.At(alongM).HalfWidth)*v.zoom <= pickSlack
}
