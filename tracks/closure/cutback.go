package closure

import (
	"slices"

	"ghostline/tracks"
)

// keptShare is what is left of a segment that is cut back.
const keptShare = 0.2

// cutBack shortens a track's first and last segments, for an end that stands with its nose to the road or is curled up
// in a bend of its own.
func cutBack(t tracks.Track) tracks.Track {
	t.Segments = slices.Clone(t.Segments)
	ends := []*tracks.Segment{&t.Segments[len(t.Segments)-1]}
	if t.Pit == nil && len(t.Segments) > 1 { // a pit lane is measured from the start
		ends = append(ends, &t.Segments[0])
	}
	for _, s := range ends {
		s.LengthM, s.TurnDeg = s.LengthM*keptShare, s.TurnDeg*keptShare
	}
	return t
}
