package scenery

import (
	"iter"

	"ghostline/internal/geom"
	"ghostline/ui/internal/render/mesh"
)

// patch is the pieces in one cell of the grid, and a ball that holds them.
type patch struct {
	pieces  []int32
	centre  mesh.V
	radiusM float64
}

// file sorts the finished mesh's pieces by place.
func (w *Site) file() {
	for i := range w.Mesh.Pieces {
		w.Pieces.add(w.Mesh.Pieces[i].Centre().Plan(), int32(i))
	}
	for cell, pieces := range w.Pieces.cells {
		p := patch{pieces: pieces}
		for _, i := range pieces {
			p.centre = p.centre.Along(w.Mesh.Pieces[i].Centre(), 1/float64(len(pieces)))
		}
		for _, i := range pieces {
			if piece := &w.Mesh.Pieces[i]; !piece.Empty() {
				p.radiusM = max(p.radiusM, piece.Centre().Sub(p.centre).Len()+piece.Hi.Sub(piece.Lo).Len()/2)
			}
		}
		w.patches.cells[cell] = []patch{p}
	}
}

// InView yields the pieces within a distance of a place that a lens may see, and some others.
func (w *Site) InView(lens *mesh.Lens, pos geom.Vec, withinM float64) iter.Seq[*mesh.Piece] {
	return func(yield func(*mesh.Piece) bool) {
		for p := range w.patches.Near(pos, withinM) {
			if !lens.Sees(p.centre, p.radiusM) {
				continue
			}
			for _, i := range p.pieces {
				if !yield(&w.Mesh.Pieces[i]) {
					return
				}
			}
		}
	}
}
