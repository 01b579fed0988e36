package paint

import (
	"slices"

	"github.com/hajimehoshi/ebiten/v2"
)

// Record remembers what was on a sheet. The zero value is an empty one.
type Record struct {
	marks    []Mark
	vertices []ebiten.Vertex
}

// Update makes it the record of a sheet, and reports whether that changed it.
func (r *Record) Update(s *Sheet) bool {
	if slices.Equal(r.marks, s.Marks) && slices.Equal(r.vertices, s.vertices) {
		return false
	}
	r.marks = append(r.marks[:0], s.Marks...)
	r.vertices = append(r.vertices[:0], s.vertices...)
	return true
}
