// Package closure joins the open ends of a track. A small miss is absorbed by the segments that are there; a larger
// one is bridged by new arcs and straights that keep clear of the road. It knows nothing of files or of cars.
package closure

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

const (
	// Ends this near each other have met.
	metM, metDeg = 0.01, 0.01

	// A miss within all of these is small.
	smallMissM, smallMissShare, smallMissDeg = 50, 0.05, 10
)

// Close returns the track as a loop whose ends meet within 1 cm and 0.01 degrees, with no overlap that it did not
// have before. If the ends meet already, no segment changes. The track passed in is never altered.
func Close(t tracks.Track) (tracks.Track, error) {
	if err := t.Validate(); err != nil {
		return tracks.Track{}, err
	}
	t.Closed = true
	end := t.End()
	if meetsStart(end) {
		_, err := tracks.Compile(t)
		return t, err
	}
	road, err := survey(t)
	if err != nil {
		return tracks.Track{}, err
	}
	small := end.Pos.Len() <= min(smallMissM, smallMissShare*t.Length()) && math.Abs(headingMissDeg(end)) <= smallMissDeg
	adjusted := func() (tracks.Track, bool) {
		for loop := range adjustments(t) {
			if road.check(loop, 0) == nil {
				return loop, true
			}
		}
		return tracks.Track{}, false
	}
	if small {
		if loop, ok := adjusted(); ok {
			return loop, nil
		}
	}
	loop, err := connect(road, matching(t))
	if err == nil {
		return loop, nil
	}
	if loop, err := connect(road, squeezed(t)); err == nil {
		return loop, nil
	}
	// Where no new road fits, a large adjustment is better than none.
	if loop, ok := adjusted(); ok {
		return loop, nil
	}
	tooLong := t.Length()+end.Pos.Len() > tracks.MaxLengthM // cutting that down would be another track
	if shorter, failed := survey(cutBack(t)); failed == nil && !tooLong {
		if loop, failed := connect(shorter, squeezed(t)); failed == nil {
			return loop, nil
		}
	}
	return tracks.Track{}, fmt.Errorf("the track cannot be closed: %w", err)
}

func meetsStart(end tracks.Pose) bool {
	return end.Pos.Len() <= metM && math.Abs(end.HeightM) <= metM && math.Abs(headingMissDeg(end)) <= metDeg
}

func headingMissDeg(end tracks.Pose) float64 { return geom.Degrees(geom.WrapAngle(end.Heading)) }

// openRoad is the track that is to be closed.
type openRoad struct {
	track   tracks.Track
	lengthM float64
	// course may run on beyond lengthM, since a very short road does not compile.
	course   *tracks.Course
	overlaps func() []tracks.Overlap // of the course, found at most once
}

func survey(t tracks.Track) (*openRoad, error) {
	road := &openRoad{track: t, lengthM: t.Length()}
	t.Closed = false
	if short := tracks.MinLengthM - road.lengthM; short > 0 {
		t.Segments = append(slices.Clone(t.Segments), tracks.StraightTile(short+1))
	}
	var err error
	road.course, err = tracks.Compile(t)
	road.overlaps = sync.OnceValue(road.course.Overlaps)
	return road, err
}

// check says why a loop will not do, if it will not. Its last addedM metres are new road.
func (r *openRoad) check(loop tracks.Track, addedM float64) error {
	course, err := tracks.Compile(loop)
	if err != nil {
		return err
	}
	if !meetsStart(loop.End()) {
		return errors.New("its ends do not meet; change its last segment")
	}
	overlaps := course.Overlaps()
	if len(overlaps) == 0 {
		return nil
	}
	before := r.overlaps()
	for _, now := range overlaps {
		// An old overlap is known by its segments, since adjusting moves it along the road.
		old := slices.ContainsFunc(before, func(was tracks.Overlap) bool {
			return r.course.At(was.FromM).Segment <= course.At(now.ToM).Segment &&
				course.At(now.FromM).Segment <= r.course.At(was.ToM).Segment && was.OtherM <= r.lengthM
		})
		if !old || len(overlaps) > len(before) || now.OtherM > course.LengthM-addedM {
			return fmt.Errorf("the join would overlap segment %d; leave more room round it", course.At(now.FromM).Segment+1)
		}
	}
	return nil
}
