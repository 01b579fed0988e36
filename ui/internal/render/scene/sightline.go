package scene

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/art"
	"ghostline/ui/internal/render/mesh"
)

// Something in front of the followed car loses this much of its opacity.
const sheerest = 0.85

// sightline runs from the eye to what it follows.
type sightline struct{ eye, focus mesh.V }

// sheer returns how much of its opacity something loses for being in the way. Close to the eye it goes altogether.
func (s *sightline) sheer(b *box) float32 {
	const steps, carM, atCarM, atEyeM = 16, 1.0, 0.6, 5.0
	sight := s.eye.Sub(s.focus)
	if b.middle.Dist(s.focus.Plan().Along(sight.Plan(), 0.5)) > sight.Plan().Len()/2+b.half.Len()+atEyeM {
		return 0
	}
	var most float64
	for i := 1.0; i <= steps; i++ {
		share := i / steps
		p := s.focus.Up(carM*(1-share)).Along(sight, share)
		out := mesh.P(max(math.Abs(p.X-b.middle.X)-b.half.X, 0), max(math.Abs(p.Y-b.middle.Y)-b.half.Y, 0), max(p.Z-b.heightM, 0))
		marginM := geom.Lerp(atCarM, atEyeM, share)
		most = max(most, geom.Lerp(sheerest, 1, art.Smoothstep(0.7, 1, share))*art.Smoothstep(marginM, marginM/3, out.Len()))
	}
	return float32(most)
}

// sheerOf is sheer for a piece that stands taller than any barrier.
func (s *sightline) sheerOf(p *mesh.Piece) float32 {
	const tallM = 3
	if p.Layer != art.StandingLayer || p.Hi.Z-p.Lo.Z < tallM {
		return 0
	}
	return s.sheer(&box{p.Centre().Plan(), p.Hi.Sub(p.Lo).Plan().Scale(0.4), p.Hi.Z})
}
