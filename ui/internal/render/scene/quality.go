package scene

import (
	"math"

	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// Quality is how much detail a picture has. Every level shows the road and the cars, at the viewport's own resolution:
// without a graphics card, enlarging a smaller picture would cost more than it saved.
type Quality uint8

// The levels, from the best.
const (
	High   Quality = iota
	Medium         // fewer smooth edges, and nothing tiny
	Low            // only the road's lines are smooth, small things fade sooner, and scenery casts no shadow
)

// String returns the level's name.
func (q Quality) String() string { return [...]string{High: "high", Medium: "medium", Low: "low"}[q] }

func (q Quality) detail() mesh.Detail {
	const never = math.MaxInt16
	return [...]mesh.Detail{
		High:   {FlatEdgePx: 4, SolidEdgePx: 4, FarEdgePx: 11},
		Medium: {FlatEdgePx: 8, SolidEdgePx: 12, FarEdgePx: never, FacePx: 1.5},
		Low:    {FlatEdgePx: 20, SolidEdgePx: never, FarEdgePx: never, FacePx: 3},
	}[q]
}

// sheerOf returns the share of its opacity that a piece of scenery loses at this level. Small things
// fade with distance, so that none pops into view.
func (q Quality) sheerOf(p *mesh.Piece, lens *mesh.Lens, night bool) float32 {
	switch {
	case q == High || p.Layer < art.MarkLayer || p.Layer == art.DeckLayer:
		return 0
	case q == Low && p.Layer == art.ShadowLayer && !night: // at night, that layer is pools of light
		return 1
	}
	gonePx := [...]float64{Medium: 5, Low: 10}[q]
	return float32(art.Smoothstep(1.5*gonePx, gonePx, lens.Pixels(p.Centre(), p.Hi.Sub(p.Lo).Len())))
}
