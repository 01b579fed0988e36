package mesh

import (
	"image"
	"math"

	"ghostline/internal/geom"
)

const (
	// focalShare is the focal length over the viewport's shorter side, which makes that 50 degrees across.
	focalShare = 1.072
	nearM      = 1.0
)

// Lens is a perspective view into a viewport.
type Lens struct {
	Eye                V
	ahead, right, down V
	focal              float64
	midX, midY         float64
	halfW, halfH       float64
	toSide, toTop      float64 // from the eye to the middle of those edges, in pixels
}

// NewLens returns the view from eye, along a heading and tilted down by pitch, both in radians.
func NewLens(eye V, heading, pitch float64, viewport image.Rectangle) Lens {
	dir, tilt := geom.Dir(heading), geom.Dir(pitch)
	w, h := float64(viewport.Dx()), float64(viewport.Dy())
	return Lens{
		Eye: eye, ahead: At(dir.Scale(tilt.X), -tilt.Y), right: At(dir.Right(), 0), down: At(dir.Scale(-tilt.Y), -tilt.X),
		focal: focalShare * min(w, h),
		midX:  float64(viewport.Min.X) + w/2, midY: float64(viewport.Min.Y) + h/2, halfW: w / 2, halfH: h / 2,
	}.Zoomed(1)
}

// Zoomed returns a lens that shows things so many times as large.
func (l Lens) Zoomed(times float64) Lens {
	l.focal *= times
	l.toSide, l.toTop = math.Hypot(l.focal, l.halfW), math.Hypot(l.focal, l.halfH)
	return l
}

// Spread returns how far a viewport sees to each side of its middle, and above it, at a depth of 1.
func Spread(viewport image.Rectangle) geom.Vec {
	w, h := float64(max(viewport.Dx(), 1)), float64(max(viewport.Dy(), 1))
	return geom.Vec{X: w, Y: h}.Scale(0.5 / (focalShare * min(w, h)))
}

// view returns a point as the lens has it: X to the right, Y down and Z ahead.
func (l *Lens) view(p V) V {
	x, y, z := p.X-l.Eye.X, p.Y-l.Eye.Y, p.Z-l.Eye.Z
	return V{x*l.right.X + y*l.right.Y + z*l.right.Z,
		x*l.down.X + y*l.down.Y + z*l.down.Z, x*l.ahead.X + y*l.ahead.Y + z*l.ahead.Z}
}

func (l *Lens) pixel(v V) (x, y float64) {
	k := l.focal / v.Z
	return l.midX + v.X*k, l.midY + v.Y*k
}

// Project returns the pixel of a point, and whether it is in the viewport.
func (l *Lens) Project(p V) (x, y float64, visible bool) {
	v := l.view(p)
	inFront := v.Z >= nearM
	v.Z = max(v.Z, nearM)
	x, y = l.pixel(v)
	return x, y, inFront && math.Abs(x-l.midX) <= l.halfW && math.Abs(y-l.midY) <= l.halfH
}

// Pixels returns how large something looks at a place.
func (l *Lens) Pixels(at V, sizeM float64) float64 { return sizeM * l.focal / max(l.view(at).Z, nearM) }

// Facing returns a frame at a point that is square to the view: its X runs to the right of the screen, and its Y down.
func (l *Lens) Facing(p V) Frame { return Frame{p, l.right, l.down, l.ahead} }

// Sees reports whether any of a ball may be in view.
func (l *Lens) Sees(centre V, radiusM float64) bool {
	v := l.view(centre)
	return v.Z+radiusM >= nearM &&
		math.Abs(v.X)*l.focal-v.Z*l.halfW <= radiusM*l.toSide && math.Abs(v.Y)*l.focal-v.Z*l.halfH <= radiusM*l.toTop
}
