// Package geom is plane geometry that gives the same bits on every CPU. It knows nothing of tracks or cars.
//
// X runs east and Y runs south, as on a screen, so a growing angle turns clockwise. With that choice, every signed
// value in Ghostline (steering, curvature, offset, spin) is positive to the right.
//
// Some CPUs fuse a multiplication and an addition into one rounding. Writing a product as float64(a*b) forbids that,
// and all code that the simulation depends on does so.
package geom

import "math"

// Vec is a point or a direction in the plane.
type Vec struct{ X, Y float64 }

// Dir returns the unit vector at an angle from the X axis.
func Dir(angle float64) Vec {
	sin, cos := Sincos(angle)
	return Vec{cos, sin}
}

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Scale returns v times k.
func (v Vec) Scale(k float64) Vec { return Vec{float64(v.X * k), float64(v.Y * k)} }

// Along returns the point k times dir away from v.
func (v Vec) Along(dir Vec, k float64) Vec {
	return Vec{v.X + float64(dir.X*k), v.Y + float64(dir.Y*k)}
}

// Dot returns the scalar product.
func (v Vec) Dot(w Vec) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) }

// Cross is positive when w points to the right of v.
func (v Vec) Cross(w Vec) float64 { return float64(v.X*w.Y) - float64(v.Y*w.X) }

// Right returns v turned a quarter turn to the right.
func (v Vec) Right() Vec { return Vec{-v.Y, v.X} }

// Len returns the length of v.
func (v Vec) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Dist returns the distance between two points.
func (v Vec) Dist(w Vec) float64 { return v.Sub(w).Len() }

// Angle returns the direction of v, in -π..π.
func (v Vec) Angle() float64 { return Atan2(v.Y, v.X) }

// Lerp returns the point a share t of the way from v to w.
func (v Vec) Lerp(w Vec, t float64) Vec { return Vec{Lerp(v.X, w.X, t), Lerp(v.Y, w.Y, t)} }

// Local returns v as seen when facing along the unit vector dir: X is ahead and Y is to the right.
func (v Vec) Local(dir Vec) Vec { return Vec{dir.Dot(v), dir.Cross(v)} }

// World undoes Local.
func (v Vec) World(dir Vec) Vec { return dir.Scale(v.X).Along(dir.Right(), v.Y) }
