package editor

import (
	"errors"
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/closure"
)

// leastPieceM is the shortest piece that a cut leaves. One that is nearer to a joint falls on the joint.
const leastPieceM = 1

// Insert puts a tile after the selection, and selects it. It carries on the width, surface and sides of the road.
func Insert(tile tracks.Segment) Edit {
	return func(d Draft) (Draft, error) {
		_, at := d.Span()
		before, s := d.Track.Segments[at-1], tile
		s.WidthM, s.EndWidthM, s.Surface = before.EndWidthM, before.EndWidthM, before.Surface
		s.Left, s.Right = before.Left, before.Right
		s.Left.KerbM, s.Right.KerbM = tile.Left.KerbM, tile.Right.KerbM
		return Draft{splice(d.Track, at, at, s), Only(at)}, nil
	}
}

// Delete removes the selection, and selects the segment before it.
func Delete(d Draft) (Draft, error) {
	from, to := d.Span()
	if to-from == len(d.Track.Segments) {
		return d, errors.New("a track needs at least one segment; choose New to start again")
	}
	return Draft{splice(d.Track, from, to), Only(max(from-1, 0))}, nil
}

func splice(t tracks.Track, from, to int, with ...tracks.Segment) tracks.Track {
	next := t
	next.Segments = slices.Concat(t.Segments[:from], with, t.Segments[to:])
	return carryPit(t, next, func(i int, share float64) (int, float64) {
		switch {
		case i < from:
			return i, share
		case i < to:
			return from, 0
		}
		return i - (to - from) + len(with), share
	})
}

// Change alters each selected segment. With keepClosed, the rest of a loop that met gives way so that it still
// does, if it can.
func Change(keepClosed bool, change func(*tracks.Segment)) Edit {
	return func(d Draft) (Draft, error) {
		from, to := d.Span()
		next := d.Track
		next.Segments, next.Pit = slices.Clone(next.Segments), nil
		for i := from; i < to; i++ {
			change(&next.Segments[i])
		}
		if err := next.Validate(); err != nil {
			return d, err
		}
		if keepClosed && d.Track.Meets() {
			next = refit(next, d.Track.End(), from, to)
		}
		d.Track = carryPit(d.Track, next, unmoved)
		return d, nil
	}
}

// Reshape turns a segment into another shape, of about the same length.
func Reshape(s *tracks.Segment, shape tracks.Shape) {
	const radiusM, mostDeg = 60, 90
	lengthM := s.Length()
	switch {
	case shape == s.Shape:
	case shape == tracks.Straight:
		s.LengthM, s.TurnDeg, s.RadiusM, s.EndRadiusM = lengthM, 0, 0, 0
	case s.Shape == tracks.Straight:
		s.Shape, s.LengthM, s.RadiusM = tracks.Arc, 0, radiusM
		s.TurnDeg = geom.Clamp(math.Round(geom.Degrees(lengthM/radiusM)), 1, mostDeg)
		Reshape(s, shape)
	case shape == tracks.Spiral:
		s.EndRadiusM = max(s.RadiusM/2, tracks.MinRadiusM)
	default:
		s.EndRadiusM = 0
	}
	s.Shape = shape
}

// Describe alters what is not the road: the name, the theme, or whether it is a loop. A city is scenery, so it
// goes with its theme.
func Describe(change func(*tracks.Track)) Edit {
	return func(d Draft) (Draft, error) {
		theme := d.Track.Theme
		if change(&d.Track); d.Track.Theme != theme {
			d.Track.City = nil
		}
		d.Track = withPit(d.Track, d.Track.Pit)
		return d, nil
	}
}

// Close joins the ends, and selects any road that it has added.
func Close(d Draft) (Draft, error) {
	bare := d.Track
	bare.Pit = nil
	loop, err := closure.Close(bare)
	if err != nil {
		return d, err
	}
	d.Track = carryPit(d.Track, loop, unmoved)
	had, has := len(bare.Segments), len(loop.Segments)
	if has == had {
		return d, nil
	}
	d.Selection = Selection{had, has - 1}
	// Where there was no room for a new straight behind the line, the grid can stand on the first one.
	if course, err := tracks.Compile(loop); err == nil && course.GridInBend() && loop.Segments[0].LengthM > tracks.GridM {
		return StartAt(tracks.GridM)(d)
	}
	return d, nil
}

// Reverse makes the same road run the other way.
func Reverse(d Draft) (Draft, error) {
	t := d.Track.Reversed()
	t = withPit(t, t.Pit)
	last := len(t.Segments) - 1
	return Draft{t, Selection{last - d.Anchor, last - d.Cursor}}, nil
}

// Split cuts the segment under the cursor in half.
func Split(d Draft) (Draft, error) {
	s := d.Track.Segments[d.Cursor]
	if s.Length() < 2*leastPieceM {
		return d, errors.New("this segment is too short to split")
	}
	d.Track.Segments = slices.Concat(d.Track.Segments[:d.Cursor], cut(s, 0.5), d.Track.Segments[d.Cursor+1:])
	d.Track, d.Selection = withPit(d.Track, d.Track.Pit), Only(d.Cursor)
	return d, nil
}

// cut returns two segments that make the same road as one.
func cut(s tracks.Segment, share float64) []tracks.Segment {
	head, tail := s, s
	head.EndWidthM = geom.Lerp(s.WidthM, s.EndWidthM, share)
	head.LengthM, head.TurnDeg = s.LengthM*share, s.TurnDeg*share
	if s.Shape == tracks.Spiral {
		curvature := geom.Lerp(1/s.RadiusM, 1/s.EndRadiusM, share)
		head.EndRadiusM = geom.Clamp(1/curvature, min(s.RadiusM, s.EndRadiusM), max(s.RadiusM, s.EndRadiusM))
		head.TurnDeg *= (1/s.RadiusM + curvature) / (1/s.RadiusM + 1/s.EndRadiusM)
		tail.RadiusM = head.EndRadiusM
	}
	tail.WidthM, tail.LengthM, tail.TurnDeg = head.EndWidthM, s.LengthM-head.LengthM, s.TurnDeg-head.TurnDeg
	return []tracks.Segment{head, tail}
}

// Head returns the first share of a segment.
func Head(s tracks.Segment, share float64) tracks.Segment { return cut(s, share)[0] }

// StartAt moves a loop's start line to a distance along it.
func StartAt(alongM float64) Edit {
	return func(d Draft) (Draft, error) {
		t := d.Track
		if !t.Meets() {
			return d, errors.New("only a closed loop’s start line can be moved; close the loop first")
		}
		at, share := place(t, alongM)
		switch s := t.Segments[at]; {
		case share*s.Length() < leastPieceM:
		case (1-share)*s.Length() < leastPieceM:
			at++
		default:
			t.Segments = slices.Concat(t.Segments[:at], cut(s, share), t.Segments[at+1:])
			at++
		}
		byM, lengthM := distance(t, at, 0), t.Length()
		t.City = t.City.From(PoseBefore(t, at))
		t.Segments = slices.Concat(t.Segments[at:], t.Segments[:at])
		if !t.Meets() { // a slight miss in heading has a longer lever from here
			t = refit(t, tracks.Pose{Heading: 2 * math.Pi * math.Round(t.End().Heading/(2*math.Pi))}, 0, 0)
		}
		t = movePit(t, t.Pit, func(alongM float64) float64 { return math.Mod(alongM-byM+lengthM, lengthM) })
		return Draft{t, Only(0)}, nil
	}
}

// place returns the segment at a distance, and the share of it that lies before.
func place(t tracks.Track, alongM float64) (index int, share float64) {
	for ; index < len(t.Segments)-1 && alongM >= t.Segments[index].Length(); index++ {
		alongM -= t.Segments[index].Length()
	}
	return index, geom.Clamp(alongM/t.Segments[index].Length(), 0, 1)
}

// distance undoes place. Beyond the last segment, it returns the track's length.
func distance(t tracks.Track, index int, share float64) float64 {
	if index >= len(t.Segments) {
		return t.Length()
	}
	before := tracks.Track{Segments: t.Segments[:index]}
	return before.Length() + share*t.Segments[index].Length()
}

// PoseBefore returns where a segment begins.
func PoseBefore(t tracks.Track, index int) tracks.Pose {
	before := tracks.Track{Segments: t.Segments[:index]}
	return before.End()
}
