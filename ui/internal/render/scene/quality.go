package scene

import (
	"math"

	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// Quality is how much detail a picture has. Every level shows the road, its barriers and the cars, at full
// resolution: without a graphics card, enlarging a smaller picture would cost more than it saved.
type Quality uint8

// The levels, from the best.
const (
	High   Quality = iota
	Medium         // only what is near is smooth and casts a shadow, and nothing is tiny
	Low            // no edge is smooth, small things fade sooner, and scenery casts no shadow
)

// String returns the level's name.
func (q Quality) String() string { return [...]string{High: "high", Medium: "medium", Low: "low"}[q] }

func (q Quality) detail() mesh.Detail {
	const never = math.MaxInt16
	return [...]mesh.Detail{
		High:   {FlatEdgePx: 4, SolidEdgePx: 4, FarEdgePx: 11},
		Medium: {FlatEdgePx: 4, SolidEdgePx: 6, FarEdgePx: never, FacePx: 1.2},
		Low:    {FlatEdgePx: never, SolidEdgePx: never, FarEdgePx: never, FacePx: 1.8},
	}[q]
}

// sheerOf returns the share of its opacity that a piece of scenery loses at this level. Small things
// fade with distance, so that none pops into view.
func (q Quality) sheerOf(p *mesh.Piece, lens *mesh.Lens, night bool) float32 {
	const shadowsM = 75
	switch {
	case q == High || p.Essential || p.Layer <= art.MarkLayer || p.Layer >= art.FasciaLayer && p.Layer < art.StandingLayer:
		return 0
	case p.Layer != art.ShadowLayer || night: // at night, that layer is pools of light
		gonePx := [...]float64{Medium: 8, Low: 13}[q]
		return float32(art.Smoothstep(1.3*gonePx, gonePx, lens.Pixels(p.Centre(), p.Hi.Sub(p.Lo).Len())))
	case q == Medium:
		return float32(art.Smoothstep(0.75*shadowsM, shadowsM, p.Centre().Sub(lens.Eye).Len()))
	}
	return 1
}
