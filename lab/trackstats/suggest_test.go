package trackstats

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"ghostline/lab/internal/stats"
	"ghostline/tracks"
)

// aimedAt returns the figure that a suggestion should improve, where it makes its change.
func aimedAt(r *Report, s *Suggestion) float64 {
	var speed stats.Average
	count := 0.0
	for _, at := range r.Segments[s.FirstSegment : s.LastSegment+1] {
		speed.Add(at.MeanSpeedMPS)
		count += map[string]float64{
			"level": at.WallCollisions, "run_off": at.WallCollisions, "widen": at.CarCollisions, "widen_all": at.Overtakes,
		}[s.Change]
	}
	switch s.Change {
	case "pave":
		return r.Finished
	case "bank":
		return speed.Mean()
	}
	return count
}

// nudged widens a track by 2 cm, which changes nothing but the luck of its races. A place is picked for being the
// worst, so it would look better after any change: a suggestion must beat this one.
func nudged(t tracks.Track) tracks.Track {
	t.Segments = slices.Clone(t.Segments)
	for i := range t.Segments {
		t.Segments[i].WidthM += 0.02
		t.Segments[i].EndWidthM += 0.02
	}
	return t
}

// BenchmarkSuggestions follows every suggestion for many tracks, and gives the mean of the figure that it aims at.
func BenchmarkSuggestions(b *testing.B) {
	const mostTries = 20
	type outcome struct {
		tries                 int
		before, nudged, after stats.Average
	}
	outcomes := map[string]*outcome{}
	list := sample(1000, 74)
	for _, surface := range []tracks.Surface{tracks.Snow, tracks.Sand, tracks.Grass} {
		list = append(list, wrongWayHairpin(surface))
	}
	for _, track := range list {
		r := analyse(b, track, Options{})
		var lucky *Report
		for _, s := range r.Suggestions {
			if r.Finished < 1 && s.Change != "pave" && s.Change != "level" {
				continue // its counts would swamp those of ordinary tracks
			}
			if outcomes[s.Change] == nil {
				outcomes[s.Change] = &outcome{}
			}
			o := outcomes[s.Change]
			if o.tries == mostTries {
				continue
			}
			if lucky == nil {
				lucky = analyse(b, nudged(track), Options{})
			}
			o.tries++
			o.before.Add(aimedAt(r, &s))
			o.nudged.Add(aimedAt(lucky, &s))
			o.after.Add(aimedAt(analyse(b, s.Apply(track), Options{}), &s))
		}
	}
	for _, change := range slices.Sorted(maps.Keys(outcomes)) {
		o := outcomes[change]
		fmt.Printf("%-16s %2d tracks: %.2f before, %.2f nudged, %.2f after\n", change, o.tries, o.before.Mean(), o.nudged.Mean(), o.after.Mean())
	}
}

// wrongWayHairpin is an open road that climbs through a hairpin, which leans outwards.
func wrongWayHairpin(surface tracks.Surface) tracks.Track {
	flat := tracks.Segment{LengthM: 110, WidthM: 6, EndWidthM: 6}
	climb := flat
	climb.LengthM, climb.Surface, climb.SlopePct, climb.BankDeg = 20, surface, 35, -35
	turn := climb
	turn.Name, turn.Shape, turn.LengthM, turn.TurnDeg, turn.RadiusM = "The Wall", tracks.Arc, 0, 170, 6
	return tracks.Track{Name: "hill", Segments: []tracks.Segment{flat, climb, turn, climb, flat}}
}

func TestASuggestionChangesOnlyItsOwnSegmentsAndKeepsTheLoopClosed(t *testing.T) {
	r := downtown(t)
	if len(r.Suggestions) < 3 {
		t.Fatalf("narrow streets between walls get only %v", r.Suggestions)
	}
	for _, s := range r.Suggestions {
		changed := s.Apply(r.Course.Track)
		if _, err := tracks.Compile(changed); err != nil {
			t.Errorf("%s: %v", s.Text, err)
		}
		for i := range changed.Segments {
			if named := i >= s.FirstSegment && i <= s.LastSegment; named == (changed.Segments[i] == r.Course.Track.Segments[i]) {
				t.Errorf("%s: wrong about segment %d", s.Text, i+1)
			}
		}
	}
}

func TestTheGridOfAnOpenRoadIsNotTakenForASlowCorner(t *testing.T) {
	r := analyse(t, tracks.Track{Name: "sprint", Segments: []tracks.Segment{tracks.TurnTile(30, 150), tracks.StraightTile(400)}}, Options{})
	if slices.ContainsFunc(r.Suggestions, func(s Suggestion) bool { return s.Change == "bank" }) {
		t.Errorf("it suggests %v", r.Suggestions)
	}
}
