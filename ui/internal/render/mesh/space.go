// Package mesh builds flat-shaded polygons, and turns them into triangles on a screen. It knows nothing of tracks,
// cars or graphics libraries.
package mesh

import (
	"math"

	"ghostline/internal/geom"
)

// V is a point or a direction in space: X east, Y south and Z up.
type V struct{ X, Y, Z float64 }

// P returns the point with these coordinates.
func P(x, y, z float64) V { return V{x, y, z} }

// At returns the point at a height above a place.
func At(pos geom.Vec, heightM float64) V { return V{pos.X, pos.Y, heightM} }

// Plan returns v as seen from above.
func (v V) Plan() geom.Vec { return geom.Vec{X: v.X, Y: v.Y} }

// Sub returns v - w.
func (v V) Sub(w V) V { return V{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Along returns the point k times dir away from v.
func (v V) Along(dir V, k float64) V { return V{v.X + dir.X*k, v.Y + dir.Y*k, v.Z + dir.Z*k} }

// Up returns the point so many metres above v.
func (v V) Up(m float64) V { return V{v.X, v.Y, v.Z + m} }

// Lerp returns the point a share t of the way from v to w.
func (v V) Lerp(w V, t float64) V { return v.Along(w.Sub(v), t) }

// Dot returns the scalar product.
func (v V) Dot(w V) float64 { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }

// Len returns the length of v.
func (v V) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Unit returns the direction of v, or zero when it has none.
func (v V) Unit() V { return V{}.Along(v, 1/math.Sqrt(v.Dot(v)+1e-18)) }

// Cross returns the vector product.
func (v V) Cross(w V) V { return V{v.Y*w.Z - v.Z*w.Y, v.Z*w.X - v.X*w.Z, v.X*w.Y - v.Y*w.X} }

// Frame places a model, whose X runs ahead, Y to the right and Z up.
type Frame struct{ Origin, Ahead, Right, Up V }

// Upright returns a level frame that faces along the unit vector dir, and enlarges its model by scale.
func Upright(origin V, dir geom.Vec, scale float64) Frame {
	return Frame{origin, At(dir.Scale(scale), 0), At(dir.Right().Scale(scale), 0), V{Z: scale}}
}

// identity returns the frame that leaves points where they are.
func identity() Frame { return Upright(V{}, geom.Vec{X: 1}, 1) }

// Resting returns a frame that lies on a plane, and faces along dir when seen from above.
func Resting(on Plane, dir geom.Vec) Frame {
	ahead, up := At(dir, on.Rise.Dot(dir)).Unit(), At(on.Rise.Scale(-1), 1).Unit()
	return Frame{on.Origin, ahead, up.Cross(ahead), up}
}

// Place returns where a point of the model lies.
func (f *Frame) Place(p V) V {
	return f.Origin.Along(f.Ahead, p.X).Along(f.Right, p.Y).Along(f.Up, p.Z)
}

// Turned returns the frame moved to one of its own points, and turned to the right about its upright.
func (f *Frame) Turned(at V, angle float64) Frame {
	sin, cos := math.Sincos(angle)
	return Frame{f.Place(at), V{}.Along(f.Ahead, cos).Along(f.Right, sin), V{}.Along(f.Right, cos).Along(f.Ahead, -sin), f.Up}
}

// Plane is a patch of ground.
type Plane struct {
	Origin V
	Rise   geom.Vec // metres gained for each metre east and south
}

// Over returns the point of the plane at a place.
func (p Plane) Over(pos geom.Vec) V { return At(pos, p.Origin.Z+p.Rise.Dot(pos.Sub(p.Origin.Plan()))) }

// Colour has channels from 0 to 1, which are not multiplied by its opacity.
type Colour struct{ R, G, B, A float32 }

// Hex returns the opaque colour 0xRRGGBB.
func Hex(rgb uint32) Colour {
	return Colour{float32(rgb>>16&255) / 255, float32(rgb>>8&255) / 255, float32(rgb&255) / 255, 1}
}

// Hex undoes the function of that name, for the nearest colour that it can.
func (c Colour) Hex() uint32 {
	return uint32(level(c.R))<<16 | uint32(level(c.G))<<8 | uint32(level(c.B))
}

// Lit returns how c looks in a light of some colour.
func (c Colour) Lit(by Colour) Colour { return Colour{c.R * by.R, c.G * by.G, c.B * by.B, c.A} }

// Brightness returns how light a colour looks, from 0 to 1.
func (c Colour) Brightness() float64 { return float64(0.3*c.R + 0.59*c.G + 0.11*c.B) }

// Mix returns the colour a share t of the way from c to d.
func (c Colour) Mix(d Colour, t float64) Colour {
	k := float32(t)
	return Colour{c.R + (d.R-c.R)*k, c.G + (d.G-c.G)*k, c.B + (d.B-c.B)*k, c.A + (d.A-c.A)*k}
}

// Times returns c made brighter or darker.
func (c Colour) Times(k float64) Colour {
	return Colour{c.R * float32(k), c.G * float32(k), c.B * float32(k), c.A}
}

// Faded returns c with a share of its opacity.
func (c Colour) Faded(share float64) Colour { return Colour{c.R, c.G, c.B, c.A * float32(share)} }

// Light is the sun and the sky.
type Light struct {
	ToSun      V      // a unit vector
	Sun, Shade Colour // what white becomes when it faces the sun, and when it faces away
	Shadow     Colour // laid over the ground
}

// On returns how a colour looks on a face with this unit normal.
func (l *Light) On(c Colour, normal V) Colour {
	// The light wraps a little round each solid, so that its shaded faces still differ.
	const wrap = 0.35
	return c.Lit(l.Shade.Mix(l.Sun, max(normal.Dot(l.ToSun)+wrap, 0)/(l.ToSun.Z+wrap)))
}

// Cast returns where the shadow of a point falls on a plane.
func (l *Light) Cast(p V, on Plane) V {
	return on.Over(p.Plan().Along(l.ToSun.Plan(), (on.Over(p.Plan()).Z-p.Z)/l.ToSun.Z))
}
