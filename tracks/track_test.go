package tracks

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
)

func oval() Track {
	half := []Segment{StraightTile(200), TurnTile(180, 50)}
	return Track{Name: "oval", Closed: true, Segments: slices.Repeat(half, 2)}
}

func TestABadSegmentIsNamed(t *testing.T) {
	for want, spoil := range map[string]func(*Segment){
		"the radius is 1 m":      func(s *Segment) { s.RadiusM = 1 },
		"the radius is NaN":      func(s *Segment) { s.RadiusM = math.NaN() },
		"the turn is 0":          func(s *Segment) { s.TurnDeg = 0 },
		"the end radius is 0":    func(s *Segment) { s.Shape = Spiral },
		"the length is -1":       func(s *Segment) { *s = StraightTile(-1) },
		"the width is +Inf":      func(s *Segment) { s.WidthM = math.Inf(1) },
		"the end width":          func(s *Segment) { s.EndWidthM = 5 },
		"the slope":              func(s *Segment) { s.SlopePct = -36 },
		"the banking":            func(s *Segment) { s.BankDeg = 36 },
		"the left kerb":          func(s *Segment) { s.Left.KerbM = -1 },
		"the right run-off is":   func(s *Segment) { s.Right.RunOffM = 31 },
		"the shape is unknown":   func(s *Segment) { s.Shape = 3 },
		"the surface is unknown": func(s *Segment) { s.Surface = SurfaceCount },
		"barrier is unknown":     func(s *Segment) { s.Left.Barrier = Fence + 1 },
		"a straight has no turn": func(s *Segment) { s.Shape = Straight },
		"only a spiral":          func(s *Segment) { s.EndRadiusM = 50 },
		"a turn's length":        func(s *Segment) { s.LengthM = 50 },
		"U+001B":                 func(s *Segment) { s.Name = "\x1b[2J" },
	} {
		track := oval()
		spoil(&track.Segments[1])
		fault, ok := errors.AsType[*SegmentError](track.Validate())
		if !ok || fault.Index != 1 || !strings.Contains(fault.Error(), want) {
			t.Errorf("got %v, want %q in segment 2", fault, want)
		}
	}
}

func TestABadTrackDoesNotCompile(t *testing.T) {
	for want, spoil := range map[string]func(*Track){
		"needs a name":        func(t *Track) { t.Name = " " },
		"at most 60":          func(t *Track) { t.Name = strings.Repeat("é", 61) },
		"not in UTF-8":        func(t *Track) { t.Theme = "\xff" },
		"in lower case":       func(t *Track) { t.Theme = "Night" },
		"U+202E":              func(t *Track) { t.Description = "\u202e" },
		"has 0 segments":      func(t *Track) { t.Segments = nil },
		"has 10004 segments":  func(t *Track) { t.Segments = slices.Repeat(t.Segments, 2501) },
		"length is 200 m":     func(t *Track) { t.Segments = t.Segments[:1] },
		"to 50000":            func(t *Track) { t.Segments[0].LengthM = MaxLengthM },
		"its start by 1.00 m": func(t *Track) { t.Segments[0].LengthM++ },
		"0.30 degrees":        func(t *Track) { t.Segments[3].TurnDeg += 0.3 },
		"2.00 m of height":    func(t *Track) { t.Segments[0].SlopePct = 1 },
	} {
		track := oval()
		spoil(&track)
		if _, err := Compile(track); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestASpiralFollowsItsCurvature(t *testing.T) {
	s := Segment{Shape: Spiral, TurnDeg: -120, RadiusM: 20, EndRadiusM: 150}
	const steps = 100000
	length := s.Length()
	var x, y float64
	for i := range steps {
		d := (float64(i) + 0.5) * length / steps
		heading := -(d/20 + (1.0/150-1.0/20)*d*d/length/2)
		x, y = x+math.Cos(heading)*length/steps, y+math.Sin(heading)*length/steps
	}
	end := s.End(Pose{})
	if math.Hypot(end.Pos.X-x, end.Pos.Y-y) > 0.001 || math.Abs(end.Heading+2*math.Pi/3) > 1e-9 {
		t.Errorf("it ends at %+v, want %v, %v", end, x, y)
	}
}
