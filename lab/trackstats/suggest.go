package trackstats

import (
	"fmt"
	"math"
	"slices"

	"ghostline/tracks"
)

// The changes that are suggested, and what calls for each. Counts are for one race.
const (
	moreRunOffM, ampleRunOffM = 6, 14
	moreWidthM, ampleWidthM   = 4, 16
	moreBankDeg, ampleBankDeg = 10, 8

	manyWallHits, manyCarHits = 0.75, 1.0
	adverseBankDeg            = 5
	narrowTrackM              = 12
	launchM                   = 80   // so soon after an open road's start, cars are slow whatever the road
	slowShare                 = 0.75 // of the track's mean speed
)

// NoSuggestions stands in place of an empty list.
const NoSuggestions = "No place stands out for collisions or lost speed, so there is nothing to suggest."

// Suggestion is a change to some segments. None moves the centre line, so a loop stays closed.
type Suggestion struct {
	// Change is pave, level, run_off, widen, widen_all or bank.
	Change       string `json:"change"`
	Text         string `json:"text"`
	FirstSegment int    `json:"first_segment"` // from 0
	LastSegment  int    `json:"last_segment"`

	edit func(*tracks.Segment)
}

// Apply returns the reported track with the change made.
func (s *Suggestion) Apply(t tracks.Track) tracks.Track {
	t.Segments = slices.Clone(t.Segments)
	for i := s.FirstSegment; i <= s.LastSegment; i++ {
		s.edit(&t.Segments[i])
	}
	return t
}

// suggest returns what is worth trying, the most pressing first.
func (r *Report) suggest() []Suggestion {
	list := []Suggestion{}
	for _, rule := range []func() *Suggestion{r.pave, r.level, r.addRunOff, r.widenCrowded, r.widenAll, r.bank} {
		if s := rule(); s != nil && r.allows(s) {
			list = append(list, *s)
		}
	}
	return list
}

// allows reports whether the changed track is within its limits, and runs into itself no more than before.
func (r *Report) allows(s *Suggestion) bool {
	changed, err := tracks.Compile(s.Apply(r.Course.Track))
	return err == nil && len(changed.Overlaps()) <= len(r.Course.Overlaps())
}

func suggestion(change string, at Stretch, edit func(*tracks.Segment), text string) *Suggestion {
	return &Suggestion{change, text, at.FirstSegment, at.LastSegment, edit}
}

// worst returns the section with most of something, among those whose segments suit the change.
func (r *Report) worst(figure func(Stretch) float64, suit func([]tracks.Segment) bool) (worst Stretch, most float64) {
	for _, s := range r.Sections {
		if figure(s) > most && suit(r.Course.Track.Segments[s.FirstSegment:s.LastSegment+1]) {
			worst, most = s, figure(s)
		}
	}
	return worst, most
}

func some(is func(tracks.Segment) bool) func([]tracks.Segment) bool {
	return func(segments []tracks.Segment) bool { return slices.ContainsFunc(segments, is) }
}

func none(is func(tracks.Segment) bool) func([]tracks.Segment) bool {
	return func(segments []tracks.Segment) bool { return !slices.ContainsFunc(segments, is) }
}

func (r *Report) pave() *Suggestion {
	at, stuck := r.worst(func(s Stretch) float64 { return s.Stuck }, some(func(s tracks.Segment) bool { return s.Surface != tracks.Asphalt }))
	if stuck == 0 {
		return nil
	}
	return suggestion("pave", at, func(s *tracks.Segment) { s.Surface = tracks.Asphalt },
		fmt.Sprintf("Pave %s, %s, with asphalt: cars get stuck there.", at.Name, at.segmentNumbers()))
}

func (r *Report) level() *Suggestion {
	outwards := func(s tracks.Segment) bool { return s.BankDeg*s.TurnDeg < 0 && math.Abs(s.BankDeg) >= adverseBankDeg }
	at, hits := r.worst(func(s Stretch) float64 { return s.WallCollisions }, some(outwards))
	if hits < manyWallHits {
		return nil
	}
	return suggestion("level", at, func(s *tracks.Segment) { s.BankDeg = 0 },
		fmt.Sprintf("Set the banking of %s, %s, to 0: it leans outwards, and cars hit the wall there %.1f times a race.", at.Name, at.segmentNumbers(), hits))
}

func (r *Report) addRunOff() *Suggestion {
	at, hits := r.worst(func(s Stretch) float64 { return s.WallCollisions },
		none(func(s tracks.Segment) bool { return max(s.Left.RunOffM, s.Right.RunOffM) > ampleRunOffM }))
	if hits < manyWallHits {
		return nil
	}
	return suggestion("run_off", at, func(s *tracks.Segment) {
		s.Left.RunOffM += moreRunOffM
		s.Right.RunOffM += moreRunOffM
	}, fmt.Sprintf("Add %d m of run-off to both sides of %s, %s: cars hit the wall there %.1f times a race.",
		moreRunOffM, at.Name, at.segmentNumbers(), hits))
}

func widen(s *tracks.Segment) { s.WidthM, s.EndWidthM = s.WidthM+moreWidthM, s.EndWidthM+moreWidthM }

func (r *Report) widenCrowded() *Suggestion {
	at, hits := r.worst(func(s Stretch) float64 { return s.CarCollisions },
		none(func(s tracks.Segment) bool { return max(s.WidthM, s.EndWidthM) > ampleWidthM }))
	if hits < manyCarHits {
		return nil
	}
	return suggestion("widen", at, widen,
		fmt.Sprintf("Widen %s, %s, by %d m: cars collide there %.1f times a race.", at.Name, at.segmentNumbers(), moreWidthM, hits))
}

func (r *Report) widenAll() *Suggestion {
	if r.WidthM > narrowTrackM {
		return nil
	}
	all := Stretch{LastSegment: len(r.Segments) - 1}
	return suggestion("widen_all", all, widen, fmt.Sprintf("For more overtakes, widen the whole road by %d m: at %.1f m it gives %.1f a race.",
		moreWidthM, r.WidthM, r.Overtakes))
}

func (r *Report) bank() *Suggestion {
	at, loss := r.worst(func(s Stretch) float64 {
		launching := !r.Closed && s.FromM < r.Course.StartM+launchM
		if s.TurnDeg == 0 || s.MeanSpeedMPS == 0 || launching {
			return 0
		}
		return slowShare*r.MeanSpeedMPS - s.MeanSpeedMPS
	}, none(func(s tracks.Segment) bool { return math.Abs(s.BankDeg) > ampleBankDeg }))
	if loss == 0 || r.Finished < 1 {
		return nil
	}
	return suggestion("bank", at, func(s *tracks.Segment) { s.BankDeg += math.Copysign(moreBankDeg, at.TurnDeg) },
		fmt.Sprintf("For a faster lap, bank %s, %s, %d° further inwards: cars take it at %.0f km/h, against %.0f for the lap.",
			at.Name, at.segmentNumbers(), moreBankDeg, at.MeanSpeedMPS*kmhPerMPS, r.MeanSpeedMPS*kmhPerMPS))
}
