// Package tracks says what a track is, and holds the built-in ones. A Track is a list of segments that people edit;
// it compiles to a Course, which answers questions by distance along the centre line. The package knows nothing of
// cars or of file formats.
package tracks

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Track is a road: a loop, or a run from a start to a finish.
type Track struct {
	Name        string
	Description string
	Theme       string // which scenery surrounds it; an unknown one is drawn as the default
	Closed      bool
	Segments    []Segment
	Pit         *Pit  // nil for none
	City        *City // nil for none
}

// Limits of a track.
const (
	MaxSegments = 10000
	MinLengthM  = 250
	MaxLengthM  = 50000
	MinRadiusM  = 5
	MinWidthM   = 6
	MaxWidthM   = 40

	MinStraightM        = 0.001
	MinTurnDeg          = 1e-6
	MaxRadiusM          = 1e6
	MaxSlopePct         = 35
	MaxBankDeg          = 35
	MaxKerbM            = 3
	MaxRunOffM          = 30
	MaxNameRunes        = 60
	MaxDescriptionRunes = 500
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

// Meets reports whether the track is a loop that ends near enough to its start to compile.
func (t *Track) Meets() bool { return t.Closed && t.End().atStart() }

// SegmentError is a fault in one segment.
type SegmentError struct {
	Index int // counted from 0
	Err   error
}

func (e *SegmentError) Error() string { return fmt.Sprintf("segment %d: %v", e.Index+1, e.Err) }

func (e *SegmentError) Unwrap() error { return e.Err }

// Validate reports the first value that is outside its limits. It does not check that a loop closes; Compile does.
func (t *Track) Validate() error {
	if strings.TrimSpace(t.Name) == "" {
		return errors.New("the track needs a name")
	}
	if err := first(
		plain("the name", t.Name, MaxNameRunes),
		plain("the theme", t.Theme, MaxNameRunes),
		plain("the description", t.Description, MaxDescriptionRunes),
	); err != nil {
		return err
	}
	if t.Theme != strings.ToLower(strings.TrimSpace(t.Theme)) {
		return errors.New("the theme must be in lower case, with no spaces round it")
	}
	if len(t.Segments) == 0 || len(t.Segments) > MaxSegments {
		return fmt.Errorf("the track has %d segments; it needs 1 to %d", len(t.Segments), MaxSegments)
	}
	for i := range t.Segments {
		if err := t.Segments[i].validate(); err != nil {
			return &SegmentError{i, err}
		}
	}
	length := t.Length()
	return first(within("the track's length", length, 0, MaxLengthM, "m"), t.Pit.validate(length, t.Closed), t.City.validate())
}

func (s *Segment) validate() error {
	if s.Surface >= SurfaceCount {
		return errors.New("the surface is unknown")
	}
	return first(
		plain("the name", s.Name, MaxNameRunes),
		s.validateShape(),
		within("the width", s.WidthM, MinWidthM, MaxWidthM, "m"),
		within("the end width", s.EndWidthM, MinWidthM, MaxWidthM, "m"),
		within("the slope", s.SlopePct, -MaxSlopePct, MaxSlopePct, "%"),
		within("the banking", s.BankDeg, -MaxBankDeg, MaxBankDeg, "degrees"),
		s.Left.validate("left"),
		s.Right.validate("right"),
	)
}

// validateShape also refuses a value that the shape does not use, since saving the track would lose it.
func (s *Segment) validateShape() error {
	switch {
	case s.Shape > Spiral:
		return errors.New("the shape is unknown")
	case s.Shape != Spiral && s.EndRadiusM != 0:
		return errors.New("only a spiral has an end radius; set it to 0")
	case s.Shape == Straight && (s.TurnDeg != 0 || s.RadiusM != 0):
		return errors.New("a straight has no turn or radius; set them to 0")
	case s.Shape == Straight:
		return within("the length", s.LengthM, MinStraightM, MaxLengthM, "m")
	case s.LengthM != 0:
		return errors.New("a turn's length follows from its angle and radius; set it to 0")
	}
	turn := first(
		within("the turn", math.Abs(s.TurnDeg), MinTurnDeg, 360, "degrees"),
		within("the radius", s.RadiusM, MinRadiusM, MaxRadiusM, "m"),
	)
	if s.Shape == Spiral {
		return first(turn, within("the end radius", s.EndRadiusM, MinRadiusM, MaxRadiusM, "m"))
	}
	return turn
}

func (s Side) validate(side string) error {
	if s.RunOff >= SurfaceCount || s.Barrier > Fence {
		return fmt.Errorf("the %s run-off or barrier is unknown", side)
	}
	return first(
		within("the "+side+" kerb", s.KerbM, 0, MaxKerbM, "m"),
		within("the "+side+" run-off", s.RunOffM, 0, MaxRunOffM, "m"),
	)
}

// plain refuses text that a terminal would act on, or that would reorder the words around it.
func plain(what, text string, maxRunes int) error {
	if !utf8.ValidString(text) {
		return fmt.Errorf("%s is not in UTF-8; type it again", what)
	}
	if utf8.RuneCountInString(text) > maxRunes {
		return fmt.Errorf("%s may have at most %d characters", what, maxRunes)
	}
	for _, r := range text {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return fmt.Errorf("%s holds the control character %U; remove it", what, r)
		}
	}
	return nil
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
