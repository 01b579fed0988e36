package editor

import (
	"errors"
	"fmt"

	"ghostline/tracks"
)

const (
	// A turn is too tight below tightRadiusM, or if its inside barrier would stand on the road.
	tightRadiusM, innerWallShare = 10, 0.8
	// Marks of one kind that are nearer than this to each other are one problem.
	sameProblemM = 15
)

// ProblemKind is what is wrong with a stretch of road.
type ProblemKind uint8

// The kinds of problem.
const (
	TightTurn ProblemKind = iota
	Overlap
	BentGrid
)

// Problem is a stretch of road that would race badly.
type Problem struct {
	Kind       ProblemKind
	FromM, ToM float64
	OtherM     float64 // what an overlap runs into
}

// Problems returns the overlaps, the tight turns and a bent grid in the first lengthM metres of a course. Where the
// ends of an unclosed loop meet is no overlap.
func Problems(c *tracks.Course, lengthM float64) (found []Problem) {
	add := func(p Problem) {
		if n := len(found); n > 0 && found[n-1].Kind == p.Kind && p.FromM-found[n-1].ToM < sameProblemM {
			found[n-1].ToM = p.ToM
		} else {
			found = append(found, p)
		}
	}
	const touchM = 4
	for _, o := range c.Overlaps() {
		if ends := o.ToM <= touchM && o.OtherM >= lengthM-touchM; o.OtherM < lengthM && !ends {
			add(Problem{Overlap, o.FromM, o.ToM, o.OtherM})
		}
	}
	for i := range c.Track.Segments {
		s := &c.Track.Segments[i]
		radiusM := s.RadiusM
		if s.Shape == tracks.Spiral {
			radiusM = min(radiusM, s.EndRadiusM)
		}
		if s.Shape != tracks.Straight && radiusM < max(tightRadiusM, max(s.WidthM, s.EndWidthM)/2/innerWallShare) {
			add(Problem{FromM: c.SegmentStartM[i], ToM: c.SegmentStartM[i] + s.Length()})
		}
	}
	if c.Track.Closed && c.GridInBend() {
		add(Problem{Kind: BentGrid, FromM: c.LengthM - tracks.GridM, ToM: c.LengthM})
	}
	return found
}

// Raceable compiles as much of a draft as can be driven: a loop that is not closed yet becomes an open road.
func Raceable(t tracks.Track) (*tracks.Course, error) {
	if lengthM := t.Length(); lengthM < tracks.MinLengthM {
		return nil, fmt.Errorf("the road is %.0f m long, and a race needs %d m; add some tiles", lengthM, tracks.MinLengthM)
	}
	if t.Closed && !t.Meets() {
		t.Closed, t.Pit = false, nil
	}
	return tracks.Compile(t)
}

// Finished says what keeps a track from being offered in races, if anything does.
func Finished(t tracks.Track) error {
	if t.Closed && !t.Meets() {
		return errors.New("the loop is not closed")
	}
	_, err := Raceable(t)
	return err
}
