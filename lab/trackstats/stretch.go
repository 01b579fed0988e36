package trackstats

import (
	"cmp"
	"fmt"
	"math"
	"sort"

	"ghostline/internal/geom"
	"ghostline/lab/internal/stats"
	"ghostline/tracks"
)

// How segments are grouped into corners and straights.
const (
	straightRadiusM = 400  // a gentler bend is part of a straight
	openingRadiusM  = 1000 // unless it carries on from a corner, up to this radius
	leastCornerDeg  = 12   // a smaller turn is part of a straight too
	leastStraightM  = 20   // a shorter straight is part of the corner before it
)

// Stretch is one segment or a run of them, and what happened there. Counts are means for one race.
type Stretch struct {
	Name         string  `json:"name"`
	FirstSegment int     `json:"first_segment"` // from 0
	LastSegment  int     `json:"last_segment"`
	FromM        float64 `json:"from_m"`
	ToM          float64 `json:"to_m"`
	TurnDeg      float64 `json:"turn_deg"` // positive to the right; 0 for a straight

	MeanSpeedMPS   float64 `json:"mean_speed_mps"`
	Overtakes      float64 `json:"overtakes"`
	CarCollisions  float64 `json:"car_collisions"`
	WallCollisions float64 `json:"wall_collisions"`
	Rescues        float64 `json:"rescues"`
	Stuck          float64 `json:"stuck"`
	// PositionChanges is how many places a car moves, up or down, between entry and exit, summed over its laps.
	PositionChanges float64 `json:"position_changes"`
	GapS            float64 `json:"gap_s"` // from a car to the one before it, at the exit
}

// segmentNumbers names the stretch's segments as the editor counts them.
func (s *Stretch) segmentNumbers() string {
	if s.FirstSegment == s.LastSegment {
		return fmt.Sprintf("segment %d", s.FirstSegment+1)
	}
	return fmt.Sprintf("segments %d–%d", s.FirstSegment+1, s.LastSegment+1)
}

func (s *Stretch) lengthM() float64 { return s.ToM - s.FromM }

func segmentsOf(course *tracks.Course) []Stretch {
	list := make([]Stretch, len(course.Track.Segments))
	for i := range list {
		s, fromM := &course.Track.Segments[i], course.SegmentStartM[i]
		list[i] = Stretch{
			Name: cmp.Or(s.Name, fmt.Sprintf("Segment %d", i+1)), FirstSegment: i, LastSegment: i,
			FromM: round(fromM), ToM: round(fromM + s.Length()), TurnDeg: round(s.TurnDeg),
		}
	}
	return list
}

// sectionsOf groups the segments as a driver would, however many tiles or imported arcs a corner is made of.
func sectionsOf(course *tracks.Course) []Stretch {
	list := segmentsOf(course)
	for i := range list {
		s, radiusM := &list[i], float64(straightRadiusM)
		if i > 0 && list[i-1].TurnDeg*s.TurnDeg > 0 {
			radiusM = openingRadiusM
		}
		if geom.Radians(math.Abs(s.TurnDeg))*radiusM < s.lengthM() {
			s.TurnDeg = 0
		}
	}
	sameWay := func(a, b *Stretch) bool { return cmp.Compare(a.TurnDeg, 0) == cmp.Compare(b.TurnDeg, 0) }
	linked := func(a, b *Stretch) bool { return sameWay(a, b) || b.TurnDeg == 0 && b.lengthM() < leastStraightM }
	list = join(join(list, sameWay), linked)
	for i := range list {
		if math.Abs(list[i].TurnDeg) < leastCornerDeg {
			list[i].TurnDeg = 0
		}
	}
	list = join(list, sameWay)
	nameSections(list, course.Track.Segments)
	return list
}

// join merges each stretch into the one before it, if they belong together.
func join(list []Stretch, together func(a, b *Stretch) bool) []Stretch {
	joined := list[:1]
	for _, next := range list[1:] {
		if last := &joined[len(joined)-1]; together(last, &next) {
			last.LastSegment, last.ToM, last.TurnDeg = next.LastSegment, next.ToM, round(last.TurnDeg+next.TurnDeg)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// nameSections numbers the corners and the straights, and adds the first name that the author gave within each.
func nameSections(list []Stretch, segments []tracks.Segment) {
	counts := map[string]int{}
	for i := range list {
		s, kind := &list[i], "Turn"
		if s.TurnDeg == 0 {
			kind = "Straight"
		}
		counts[kind]++
		s.Name = fmt.Sprintf("%s %d", kind, counts[kind])
		for _, segment := range segments[s.FirstSegment : s.LastSegment+1] {
			if segment.Name != "" {
				s.Name += " (" + segment.Name + ")"
				break
			}
		}
	}
}

// stretchAt returns the one that holds a distance along the road.
func stretchAt(list []Stretch, alongM float64) *Stretch {
	return &list[sort.Search(len(list)-1, func(i int) bool { return list[i].ToM > alongM })]
}

// SectionAt returns the corner or straight at a distance along the road.
func (r *Report) SectionAt(alongM float64) *Stretch { return stretchAt(r.Sections, alongM) }

// fill gives stretches that cover the road their figures.
func (t raceLogs) fill(list []Stretch, events []Event) {
	course := t[0].race.Course
	for i := range list {
		s := &list[i]
		s.MeanSpeedMPS = t.speedAlong(s.FromM, s.ToM)
		fromM, toM := max(s.FromM, course.StartM), min(s.ToM, course.FinishM)
		if fromM < toM {
			s.PositionChanges, s.GapS = t.across(fromM-course.StartM, toM-course.StartM)
		}
	}
	for _, e := range events {
		s := stretchAt(list, e.AlongM)
		*map[EventKind]*float64{
			Overtake: &s.Overtakes, CarCollision: &s.CarCollisions, WallCollision: &s.WallCollisions,
			Rescue: &s.Rescues, Stuck: &s.Stuck,
		}[e.Kind] += 1.0 / Grids
	}
}

// speedAlong returns the mean speed between two distances, however close they are. It is 0 where no car came.
func (t raceLogs) speedAlong(fromM, toM float64) float64 {
	course := t[0].race.Course
	from := min(int(fromM/course.SpacingM), len(course.Points)-2)
	to := min(max(int(toM/course.SpacingM), from+1), len(course.Points))
	var speed stats.Average
	for _, l := range t {
		for _, point := range l.speeds[from:to] {
			speed.Merge(point)
		}
	}
	return round(speed.Mean())
}

// across compares the field at two distances from the start line, on every lap.
func (t raceLogs) across(fromM, toM float64) (positionChanges, gapS float64) {
	var gaps stats.Average
	moved := 0
	for _, l := range t {
		for lap := range l.race.Laps {
			lapM := float64(float64(lap) * l.lapM())
			entry, exit := l.standingAt(lapM+fromM), l.standingAt(lapM+toM)
			for car := range Cars {
				moved += max(entry.place[car]-exit.place[car], exit.place[car]-entry.place[car])
			}
			for _, gap := range exit.gapsS() {
				gaps.Add(gap)
			}
		}
	}
	return round(float64(moved) / (Grids * Cars)), round(gaps.Mean())
}
