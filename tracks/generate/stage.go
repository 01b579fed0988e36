package generate

import (
	"fmt"
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/internal/random"
)

const (
	stageNameFormat = "rally-%d"

	// Passages are added until the trail has a length drawn from this range. The last and the finish add less than 600 m.
	leastTrailM, mostTrailM = 2000, 2900
	// The first straight holds the grid. The last follows a slow bend, so that a finisher can stop.
	stageStartM, stageFinishM = 150, 100

	// The trail may head this far from its first direction: enough for switchbacks, and too little to coil up.
	wanderDeg = 135
	// Two marks that are more than neighbourM apart along the trail keep clearM apart, which leaves room for trees.
	markM, neighbourM, clearM = 6, 54, 26
	// After this many passages that did not fit, the trail is taken to be boxed in.
	mostMisfits = 30
)

// Stage returns the rally stage of a seed: a fenced gravel trail through a forest, from a start to a finish 2 to 3.5 km
// on. It compiles, and no part of it touches another.
func Stage(seed uint64) tracks.Track {
	const stream = 0x57a6e
	d := random.New(seed, stream)
	lengthM, twistiest := d.Between(leastTrailM, mostTrailM), int(d.Between(2, 6))
	for {
		if plan, ok := drawTrail(d, lengthM, twistiest); ok {
			return tracks.Track{Name: fmt.Sprintf(stageNameFormat, seed), Theme: "forest", Segments: detailTrail(d, plan)}
		}
	}
}

// trail is a plan that grows at its end.
type trail struct {
	plan             []tracks.Segment
	end              tracks.Pose
	lengthM, turnDeg float64
	marks            []mark
}

// mark is a place on a trail's centre line.
type mark struct {
	pos    geom.Vec
	alongM float64
}

// drawTrail strings passages together. Twisty and fast ones come in runs by turns, which gives a stage its rhythm.
// A twisty run has up to twistiest passages.
func drawTrail(d random.Source, lengthM float64, twistiest int) ([]tracks.Segment, bool) {
	t, _ := trail{}.with(straight(stageStartM))
	twisty, left := false, 1 // a fast one comes first, to string the field out
	for misfits := 0; misfits < mostMisfits; {
		if left == 0 {
			if twisty, left = !twisty, 1+d.IntN(3); twisty {
				left = 1 + d.IntN(twistiest)
			}
		}
		last, draw := t.lengthM >= lengthM, fastPassage
		switch {
		case last:
			draw = finishPassage
		case twisty:
			draw = twistyPassage
		}
		passage, side := draw(d), random.Pick(d, 1.0, -1.0)
		for i := range passage {
			if passage[i].Shape != tracks.Straight {
				passage[i].TurnDeg *= side
			}
		}
		switch longer, ok := t.with(passage...); {
		case !ok:
			misfits++
		case last:
			return longer.plan, true
		default:
			t, misfits, left = longer, 0, left-1
		}
	}
	return nil, false
}

// with returns the trail with a passage added, unless that would turn it too far or bring it too near itself.
func (t trail) with(passage ...tracks.Segment) (trail, bool) {
	for _, s := range passage {
		if t.turnDeg += s.TurnDeg; math.Abs(t.turnDeg) > wanderDeg {
			return t, false
		}
		pieces := int(math.Ceil(s.Length() / markM))
		pose, alongM := t.end, t.lengthM
		for i := range pieces {
			piece := pieceOf(&s, i, pieces)
			pose, alongM = piece.End(pose), alongM+piece.Length()
			if t.crowds(mark{pose.Pos, alongM}) {
				return t, false
			}
			t.marks = append(t.marks, mark{pose.Pos, alongM})
		}
		t.plan, t.end, t.lengthM = append(t.plan, s), s.End(t.end), t.lengthM+s.Length()
	}
	return t, true
}

func (t *trail) crowds(m mark) bool {
	for _, old := range t.marks {
		if m.alongM-old.alongM <= neighbourM {
			break
		}
		if to := old.pos.Sub(m.pos); to.Dot(to) < clearM*clearM {
			return true
		}
	}
	return false
}

// pieceOf returns the plan of one of a segment's equally long pieces.
func pieceOf(s *tracks.Segment, i, pieces int) tracks.Segment {
	lengthM := s.Length() / float64(pieces)
	if s.Shape == tracks.Straight {
		return straight(lengthM)
	}
	curvature := s.Curvature((float64(i) + 0.5) / float64(pieces))
	return bend(geom.Degrees(lengthM*curvature), 1/math.Abs(curvature))
}
