// Package fit closes a chain of pieces by resizing them. Resizing turns nothing, so the chain's end moves linearly
// and one solve is exact. It gives the same bits on every CPU, and knows nothing of tracks.
package fit

import "ghostline/internal/geom"

// Piece is one link of a chain.
type Piece struct {
	Chord geom.Vec // from its start to its end
	Give  float64  // how readily it changes size, against the others; 0 keeps it as it is
}

// Scales returns the size of each piece, as a multiple of its present one, that makes the chain end where it
// starts with the least change. It fails when the pieces that give cannot reach, as when they are all parallel.
// A scale may be negative, or absurd: the caller decides how much change is too much.
func Scales(pieces []Piece) ([]float64, bool) {
	const (
		slack     = 1e-12 // lets parallel pieces still mend a miss along their own line
		tolerance = 1e-5
	)
	var miss geom.Vec
	var xx, xy, yy float64
	for _, p := range pieces {
		miss = miss.Add(p.Chord)
		weighted := p.Chord.Scale(p.Give)
		xx += float64(weighted.X * p.Chord.X)
		xy += float64(weighted.X * p.Chord.Y)
		yy += float64(weighted.Y * p.Chord.Y)
	}
	ridge := float64(slack * (xx + yy))
	first, second := geom.Vec{X: xx + ridge, Y: xy}, geom.Vec{X: xy, Y: yy + ridge}
	pull := geom.Vec{X: second.Cross(miss), Y: miss.Cross(first)}.Scale(1 / first.Cross(second))

	scales := make([]float64, len(pieces))
	var end geom.Vec
	for i, p := range pieces {
		scales[i] = 1 + float64(p.Give*p.Chord.Dot(pull))
		end = end.Along(p.Chord, scales[i])
	}
	return scales, end.Len() < tolerance
}
