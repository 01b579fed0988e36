package closure

import (
	"iter"
	"math"
	"slices"

	"ghostline/tracks"
	"ghostline/tracks/internal/fit"
)

// How far adjusting may change a design.
const (
	minScale, maxScale = 0.5, 2 // of a length or a radius
	maxTurnChange      = 0.1    // as a share of each turn
	maxSlopeChangePct  = 5
	turnGive           = 0.25 // a radius shapes the racing more than a straight's length does
)

// adjustments yields the track closed by changing its own segments: the straights first, and then the radii too.
func adjustments(t tracks.Track) iter.Seq[tracks.Track] {
	return func(yield func(tracks.Track) bool) {
		for _, give := range []float64{0, turnGive} {
			loop := t
			loop.Segments = slices.Clone(t.Segments)
			if mendHeading(&loop) && mendPosition(&loop, give) && mendHeight(&loop) && !yield(loop) {
				return
			}
		}
	}
}

// mendHeading shares the miss among the turns, by their size.
func mendHeading(t *tracks.Track) bool {
	missDeg, totalDeg := headingMissDeg(t.End()), 0.0
	if math.Abs(missDeg) < metDeg/100 {
		return true
	}
	for i := range t.Segments {
		totalDeg += math.Abs(t.Segments[i].TurnDeg)
	}
	share := missDeg / totalDeg
	if math.Abs(share) > maxTurnChange {
		return false
	}
	for i := range t.Segments {
		t.Segments[i].TurnDeg -= float64(share * math.Abs(t.Segments[i].TurnDeg))
	}
	return true
}

func mendPosition(t *tracks.Track, giveOfTurns float64) bool {
	pieces := make([]fit.Piece, len(t.Segments))
	var pose tracks.Pose
	for i := range t.Segments {
		s := &t.Segments[i]
		end := s.End(pose)
		pieces[i] = fit.Piece{Chord: end.Pos.Sub(pose.Pos), Give: 1 / s.Length()}
		if s.Shape != tracks.Straight {
			pieces[i].Give *= giveOfTurns
		}
		pose = end
	}
	if pose.Pos.Len() < metM/10 {
		return true
	}
	scales, ok := fit.Scales(pieces)
	if !ok || slices.Min(scales) < minScale || slices.Max(scales) > maxScale {
		return false
	}
	for i, scale := range scales {
		s := &t.Segments[i]
		s.LengthM, s.RadiusM, s.EndRadiusM = s.LengthM*scale, s.RadiusM*scale, s.EndRadiusM*scale
	}
	return true
}

// mendHeight tilts every segment by the same amount.
func mendHeight(t *tracks.Track) bool {
	missM := t.End().HeightM
	if math.Abs(missM) < metM/10 {
		return true
	}
	changePct := -100 * missM / t.Length()
	for i := range t.Segments {
		t.Segments[i].SlopePct += changePct
	}
	return math.Abs(changePct) <= maxSlopeChangePct
}
