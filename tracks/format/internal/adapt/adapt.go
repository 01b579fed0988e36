// Package adapt makes a road that was described by another program into a track: it brings values within the limits,
// closes the lap, and keeps stretches off each other's ground. It knows nothing of any file's syntax.
package adapt

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/closure"
)

// A lap that misses its start by more than this is unfinished, and is left for its author to close.
const nearMissShare, nearMissDeg = 0.005, 2

// Text returns text as one line of at most that many characters, with no control characters.
func Text(text string, maxRunes int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
	runes := []rune(strings.Join(words, " "))
	return strings.TrimSpace(string(runes[:min(len(runes), maxRunes)]))
}

// Shape gives s the plan of that length whose curvature runs evenly from start to end. The two must not differ in
// sign. A turn that is too tight is widened, and keeps its angle.
func Shape(s *tracks.Segment, lengthM, start, end float64) {
	s.Shape, s.LengthM, s.TurnDeg, s.RadiusM, s.EndRadiusM = tracks.Straight, 0, 0, 0, 0
	turnDeg := geom.Degrees(float64(lengthM*(start+end)) / 2)
	if math.Abs(start+end) < 2/tracks.MaxRadiusM || math.Abs(turnDeg) < tracks.MinTurnDeg {
		s.LengthM = max(lengthM, tracks.MinStraightM)
		return
	}
	radius := func(curvature float64) float64 {
		return geom.Clamp(1/math.Abs(curvature), tracks.MinRadiusM, tracks.MaxRadiusM)
	}
	s.Shape, s.TurnDeg, s.RadiusM = tracks.Arc, turnDeg, radius(start)
	if start != end {
		s.Shape, s.EndRadiusM = tracks.Spiral, radius(end)
	}
}

// Part returns the piece of a segment between two shares of its length. Only the first piece keeps the name.
func Part(s tracks.Segment, from, to float64) tracks.Segment {
	part := s
	Shape(&part, float64(s.Length()*(to-from)), s.Curvature(from), s.Curvature(to))
	part.WidthM, part.EndWidthM = geom.Lerp(s.WidthM, s.EndWidthM, from), geom.Lerp(s.WidthM, s.EndWidthM, to)
	if from > 0 {
		part.Name = ""
	}
	return part
}

// Cut returns the segments with a joint at that distance, unless there is one within slackM already.
func Cut(segments []tracks.Segment, atM, slackM float64) []tracks.Segment {
	for i, s := range segments {
		length := s.Length()
		if atM > slackM && atM < length-slackM {
			return slices.Replace(segments, i, i+1, Part(s, 0, atM/length), Part(s, atM/length, 1))
		}
		atM -= length
	}
	return segments
}

// Finish turns the segments that an importer has read into a valid track.
func Finish(t tracks.Track, changes *Changes) (tracks.Track, error) {
	changes.noteLimits(t.Segments)
	clamp(t.Segments)
	if err := t.Validate(); err != nil {
		return tracks.Track{}, err
	}
	if t.Closed {
		const worthSayingM = 0.1
		end := t.End()
		t = Close(t)
		if missM := math.Hypot(end.Pos.Len(), end.HeightM); missM > worthSayingM && t.Meets() {
			changes.Add("closed a gap of %.1f m", missM)
		}
	}
	if count := bridge(&t); count > 0 {
		changes.Add("lifted the road over itself, on %s", Count(count, "bridge"))
	}
	before := slices.Clone(t.Segments)
	separate(&t)
	if !slices.Equal(before, t.Segments) {
		changes.Add("narrowed the run-off where it reached another stretch")
	}
	return t, t.Validate()
}

// Scale resizes a track of segments, with its width and its pit lane.
func Scale(t tracks.Track, scale float64, changes *Changes) (tracks.Track, error) {
	changes.Scaled(scale)
	if t.City != nil {
		changes.Add("dropped the city")
	}
	pit := t.Pit
	t.Segments, t.Pit, t.City = slices.Clone(t.Segments), nil, nil
	for i := range t.Segments {
		s := &t.Segments[i]
		for _, size := range []*float64{&s.LengthM, &s.RadiusM, &s.EndRadiusM, &s.WidthM, &s.EndWidthM} {
			*size *= scale
		}
		s.RadiusM, s.EndRadiusM = min(s.RadiusM, tracks.MaxRadiusM), min(s.EndRadiusM, tracks.MaxRadiusM)
		if s.Shape == tracks.Straight {
			s.LengthM = max(s.LengthM, tracks.MinStraightM)
		}
	}
	t, err := Finish(t, changes)
	if err != nil {
		return t, fmt.Errorf("at a scale of %g, %w", scale, err)
	}
	if pit != nil {
		pit = new(*pit)
		for _, mark := range []*float64{&pit.EntryM, &pit.LimitStartM, &pit.LimitEndM, &pit.ExitM} {
			*mark *= scale
		}
	}
	return WithPit(t, pit, changes), nil
}

func clamp(segments []tracks.Segment) {
	for i := range segments {
		s := &segments[i]
		s.WidthM = geom.Clamp(s.WidthM, tracks.MinWidthM, tracks.MaxWidthM)
		s.EndWidthM = geom.Clamp(s.EndWidthM, tracks.MinWidthM, tracks.MaxWidthM)
		s.SlopePct = geom.Clamp(s.SlopePct, -tracks.MaxSlopePct, tracks.MaxSlopePct)
		s.BankDeg = geom.Clamp(s.BankDeg, -tracks.MaxBankDeg, tracks.MaxBankDeg)
		for _, side := range []*tracks.Side{&s.Left, &s.Right} {
			side.KerbM, side.RunOffM = geom.Clamp(side.KerbM, 0, tracks.MaxKerbM), geom.Clamp(side.RunOffM, 0, tracks.MaxRunOffM)
		}
	}
}

// Close mends a lap that nearly meets its start, without adding a segment. It leaves any other as it is.
func Close(t tracks.Track) tracks.Track {
	end := t.End()
	if end.Pos.Len() > nearMissShare*t.Length() || math.Abs(geom.Degrees(geom.WrapAngle(end.Heading))) > nearMissDeg {
		return t
	}
	level(&t)
	if loop, err := closure.Close(t); err == nil && len(loop.Segments) == len(t.Segments) {
		return loop
	}
	return t
}

// level tilts a lap until it ends at the height of its start. Slopes at their limit do not follow, so it repeats.
func level(t *tracks.Track) {
	const rounds, metM = 20, 0.001
	for range rounds {
		missM := 0.0
		for i := range t.Segments {
			missM += t.Segments[i].Length() * t.Segments[i].SlopePct / 100
		}
		if math.Abs(missM) < metM {
			return
		}
		changePct := -100 * missM / t.Length()
		for i := range t.Segments {
			t.Segments[i].SlopePct += changePct
		}
		clamp(t.Segments)
	}
}
