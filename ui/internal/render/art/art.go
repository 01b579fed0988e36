// Package art is what every part of the picture shares: the layers, the themes, the cars' paints, trees and lettering.
// It knows nothing of courses, cities or cameras.
package art

import (
	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/ui/internal/render/mesh"
)

// The layers. There is no depth buffer. The camera looks down, so the ground is painted first, and then whatever stands on it.
// A bridge is a second ground, painted over the things that pass beneath it.
const (
	LandLayer mesh.Layer = iota
	FloorLayer
	PavementLayer
	StreetPaintLayer
	RoadLayer
	MarkLayer
	SkidLayer
	ShadowLayer
	BeneathLayer
	FasciaLayer
	DeckLayer
	_ // the markings on a bridge: its layers are in the same order as a road's
	DeckSkidLayer
	DeckShadowLayer
	StandingLayer
	OverheadLayer
	SignalLayer
)

// SightM is how far from the followed car the haze is complete. Nothing is drawn beyond it.
const SightM = 200.0

// StoreyM is the height of a building's floor.
const StoreyM = 3.0

// Side is -1 for the left of the road, and 1 for the right.
type Side float64

// BothSides returns the left and the right.
func BothSides() [2]Side { return [2]Side{-1, 1} }

// Scatter returns a number in 0..1 that depends only on its arguments.
func Scatter(seed uint64, x, y int32) float64 {
	h := seed ^ uint64(uint32(x))<<32 ^ uint64(uint32(y))
	for range 2 {
		h = (h ^ h>>31) * 0x9e3779b97f4a7c15
	}
	return float64(h>>40) / (1 << 24)
}

// Smoothstep eases from 0 to 1 as x goes from one value to another.
func Smoothstep(from, to, x float64) float64 {
	t := geom.Clamp((x-from)/(to-from), 0, 1)
	return t * t * (3 - 2*t)
}

// Upright returns the corners of a rectangle that stands across a model.
func Upright(x, y0, y1, z0, z1 float64) []mesh.V {
	return []mesh.V{mesh.P(x, y0, z0), mesh.P(x, y1, z0), mesh.P(x, y1, z1), mesh.P(x, y0, z1)}
}

// Ring is one level of a shape that is turned on a lathe.
func Ring(z, radius float64) mesh.Ring { return mesh.Ring{Z: z, Radius: radius} }

// Loose reports whether tyres leave tracks in a surface, and throw it up.
func Loose(s tracks.Surface) bool {
	return s != tracks.Asphalt && s != tracks.Concrete && s != tracks.Kerb
}
