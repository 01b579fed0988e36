// Package tracks says what a track is, and holds the built-in ones. A Track is a list of segments that people edit;
// it compiles to a Course, which answers questions by distance along the centre line. The package knows nothing of
// cars or of file formats.
package tracks

import (
	"errors"
	"fmt"
	"math"
	"unicode/utf8"
)

// Track is a road: a loop, or a run from a start to a finish.
type Track struct {
	Name        string
	Description string
	Theme       string // which scenery surrounds it; an unknown one is drawn as the default
	Closed      bool
	Segments    []Segment
}

// Limits of a track.
const (
	MaxSegments = 10000
	MinLengthM  = 250
	MaxLengthM  = 50000
	MinRadiusM  = 5
	MinWidthM   = 6
	MaxWidthM   = 40

	maxRadiusM          = 1e6
	maxSlopePct         = 35
	maxBankDeg          = 35
	maxKerbM            = 3
	maxRunOffM          = 30
	maxNameRunes        = 60
	maxDescriptionRunes = 500
)

// Length returns the length of the centre line in metres.
func (t *Track) Length() float64 {
	total := 0.0
	for i := range t.Segments {
		total += t.Segments[i].Length()
	}
	return total
}

// End returns where the road ends. It starts at the origin, heading east.
func (t *Track) End() Pose {
	var p Pose
	for i := range t.Segments {
		p = t.Segments[i].End(p)
	}
	return p
}

// SegmentError is a fault in one segment.
type SegmentError struct {
	Index int // counted from 0
	Err   error
}

func (e *SegmentError) Error() string { return fmt.Sprintf("segment %d: %v", e.Index+1, e.Err) }

func (e *SegmentError) Unwrap() error { return e.Err }

// Validate reports the first value that is outside its limits. It does not check that a loop closes; Compile does.
func (t *Track) Validate() error {
	switch {
	case t.Name == "":
		return errors.New("the track needs a name")
	case utf8.RuneCountInString(t.Name) > maxNameRunes, utf8.RuneCountInString(t.Theme) > maxNameRunes:
		return fmt.Errorf("the name and the theme may have at most %d characters each", maxNameRunes)
	case utf8.RuneCountInString(t.Description) > maxDescriptionRunes:
		return fmt.Errorf("the description may have at most %d characters", maxDescriptionRunes)
	case len(t.Segments) == 0 || len(t.Segments) > MaxSegments:
		return fmt.Errorf("the track has %d segments; it needs 1 to %d", len(t.Segments), MaxSegments)
	}
	for i := range t.Segments {
		if err := t.Segments[i].validate(); err != nil {
			return &SegmentError{i, err}
		}
	}
	return within("the track's length", t.Length(), 0, MaxLengthM, "m")
}

func (s *Segment) validate() error {
	if utf8.RuneCountInString(s.Name) > maxNameRunes {
		return fmt.Errorf("the name may have at most %d characters", maxNameRunes)
	}
	if s.Surface >= SurfaceCount {
		return errors.New("the surface is unknown")
	}
	return first(
		s.validateShape(),
		within("the width", s.WidthM, MinWidthM, MaxWidthM, "m"),
		within("the end width", s.EndWidthM, MinWidthM, MaxWidthM, "m"),
		within("the slope", s.SlopePct, -maxSlopePct, maxSlopePct, "%"),
		within("the banking", s.BankDeg, -maxBankDeg, maxBankDeg, "degrees"),
		s.Left.validate("left"),
		s.Right.validate("right"),
	)
}

func (s *Segment) validateShape() error {
	turn := first(
		within("the turn", math.Abs(s.TurnDeg), 1e-6, 360, "degrees"),
		within("the radius", s.RadiusM, MinRadiusM, maxRadiusM, "m"),
	)
	switch s.Shape {
	case Straight:
		return within("the length", s.LengthM, 0.001, MaxLengthM, "m")
	case Arc:
		return turn
	case Spiral:
		return first(turn, within("the end radius", s.EndRadiusM, MinRadiusM, maxRadiusM, "m"))
	}
	return errors.New("the shape is unknown")
}

func (s Side) validate(side string) error {
	if s.RunOff >= SurfaceCount || s.Barrier > Fence {
		return fmt.Errorf("the %s run-off or barrier is unknown", side)
	}
	return first(
		within("the "+side+" kerb", s.KerbM, 0, maxKerbM, "m"),
		within("the "+side+" run-off", s.RunOffM, 0, maxRunOffM, "m"),
	)
}

// within is written so that NaN fails it.
func within(what string, value, lo, hi float64, unit string) error {
	if value >= lo && value <= hi {
		return nil
	}
	return fmt.Errorf("%s is %.7g %s; it must be from %.7g to %.7g", what, value, unit, lo, hi)
}

func first(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
