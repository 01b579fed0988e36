package adapt

import (
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	maxBridges  = 8
	bridgeRiseM = tracks.BridgeClearanceM + 1
	rampSlope   = 0.06
	amplyM      = 400 // from the start line: room for a deck, a ramp and the grid
	deckMarginM = 12  // the level deck reaches this far beyond the road below

	trimRounds, trimShare = 8, 0.7
	blendM                = 10
)

// bridge lifts the road where it crosses itself with too little headroom, and returns how many times.
func bridge(t *tracks.Track) int {
	for count := range maxBridges {
		course, err := tracks.Compile(*t)
		if err != nil || !liftOne(t, course) {
			return count
		}
	}
	return maxBridges
}

func liftOne(t *tracks.Track, course *tracks.Course) bool {
	for _, o := range course.Overlaps() {
		midM := float64((o.FromM + o.ToM) / 2)
		otherM, _ := course.Locate(course.At(midM).Pos, o.OtherM)
		_, before := course.Locate(course.At(o.FromM).Pos, o.OtherM)
		_, after := course.Locate(course.At(o.ToM).Pos, otherM)
		halfDeckM := float64((o.ToM-o.FromM)/2) + deckMarginM
		if before*after >= 0 || math.Abs(course.Gap(midM, otherM)) < 2*halfDeckM {
			continue // the stretches only run side by side
		}
		// The higher road goes on top. Of two level ones the later does, unless the start line leaves it less room.
		aboveM := course.At(otherM).HeightM - course.At(midM).HeightM
		room := func(atM float64) float64 { return min(atM, course.LengthM-atM, amplyM) }
		topM := otherM
		if aboveM < -1 || aboveM < 1 && room(midM) > room(otherM) {
			topM, aboveM = midM, -aboveM
		}
		riseM := max(bridgeRiseM-aboveM, 1)
		rampM := min(riseM/rampSlope, min(room(topM), math.Abs(course.Gap(midM, otherM))-halfDeckM)-halfDeckM)
		if rampM*tracks.MaxSlopePct/100 < riseM {
			continue
		}
		ramp(t, topM-halfDeckM-rampM, topM-halfDeckM, riseM)
		ramp(t, topM+halfDeckM, topM+halfDeckM+rampM, -riseM)
		return true
	}
	return false
}

// ramp adds a rise between two distances.
func ramp(t *tracks.Track, fromM, toM, riseM float64) {
	const slackM = 3
	t.Segments = Cut(Cut(t.Segments, fromM, slackM), toM, slackM)
	var within []*tracks.Segment
	atM, rampM := 0.0, 0.0
	for i := range t.Segments {
		length := t.Segments[i].Length()
		if midM := atM + float64(length/2); midM > fromM && midM < toM {
			within, rampM = append(within, &t.Segments[i]), rampM+length
		}
		atM += length
	}
	for _, s := range within {
		s.SlopePct += 100 * riseM / rampM
	}
	clamp(t.Segments)
	if t.Closed && riseM < 0 {
		level(t)
	}
}

// separate narrows the run-off wherever it reaches another stretch, so that no barrier stands on a road.
func separate(t *tracks.Track) {
	for round := range 2 * trimRounds {
		course, err := tracks.Compile(*t)
		if err != nil {
			return
		}
		// A barrier is blended with those before and after it, so in the end they must give way too.
		beyondM := float64(round/trimRounds) * blendM
		for _, o := range course.Overlaps() {
			otherM := o.OtherM
			for atM := o.FromM; atM <= o.ToM; atM += 2 {
				here := course.At(atM)
				otherM, _ = course.Locate(here.Pos, otherM)
				there := course.At(otherM)
				for byM := -beyondM; byM <= beyondM; byM += 2 {
					trim(t, course, course.At(atM+byM).Segment, &here, there.Pos)
					trim(t, course, course.At(otherM+byM).Segment, &there, here.Pos)
				}
			}
		}
		if slices.Equal(t.Segments, course.Track.Segments) {
			return
		}
	}
}

// trim narrows a segment's run-off on the side where p faces a place, to a share of what the course was compiled with.
func trim(t *tracks.Track, course *tracks.Course, segment int, p *tracks.Point, towards geom.Vec) {
	was, s := &course.Track.Segments[segment], &t.Segments[segment]
	narrower := func(widthM float64) float64 { return math.Floor(widthM*trimShare*10) / 10 }
	if p.Dir.Cross(towards.Sub(p.Pos)) > 0 {
		s.Right.RunOffM = narrower(was.Right.RunOffM)
	} else {
		s.Left.RunOffM = narrower(was.Left.RunOffM)
	}
}

// WithPit gives a finished track a pit lane, narrowed if it must be. One that does not fit even so is left out.
func WithPit(t tracks.Track, pit *tracks.Pit, changes *Changes) tracks.Track {
	if pit == nil {
		return t
	}
	without, err := tracks.Compile(t)
	for _, widthM := range []float64{pit.WidthM, tracks.MinPitWidthM} {
		with := t
		with.Segments, with.Pit = slices.Clone(t.Segments), new(*pit)
		with.Pit.WidthM = widthM
		if err != nil && with.Validate() == nil {
			return with // the lap is unfinished, so there is no telling yet
		}
		separate(&with)
		if course, failed := tracks.Compile(with); failed == nil && err == nil && len(course.Overlaps()) <= len(without.Overlaps()) {
			if widthM < pit.WidthM {
				changes.Add("narrowed the pit lane to %g m", widthM)
			}
			return with
		}
	}
	changes.Add("dropped the pit lane, which does not fit")
	return t
}
