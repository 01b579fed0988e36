package editor

import (
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// How readily each part of a loop gives way, against a straight after the edit.
const (
	radiusGive = 0.05
	// What comes before the edit gives least, since it would carry the edited segment away from the pointer.
	earlierGive = 0.02
	// Angles first give only what the heading needs, and then more if that will not do.
	stiffAngleGive, looseAngleGive = 1e-6, 1e-3

	mostResize = 8 // either way
	fitRounds  = 16
)

// refit returns a track that ends at a pose again, by the least change to the segments outside from..to. If there
// is none within reason, it returns the track as it is.
func refit(t tracks.Track, end tracks.Pose, from, to int) tracks.Track {
	if to-from == len(t.Segments) {
		return t
	}
	give := make([]float64, len(t.Segments))
	for i := range give {
		if i < from {
			give[i] = earlierGive
		} else if i >= to {
			give[i] = 1
		}
	}
	for _, angleGive := range [...]float64{stiffAngleGive, looseAngleGive} {
		loop := t
		loop.Segments, loop.Pit = slices.Clone(t.Segments), nil
		if fitPlan(&loop, t.Segments, end, slices.Clone(give), angleGive) {
			fitHeight(&loop, end, give)
			if loop.Validate() == nil {
				loop.Pit = t.Pit
				return loop
			}
		}
	}
	return t
}

// motion is a move of the road's end: east, south, and in heading.
type motion [3]float64

func (m motion) dot(n motion) float64 { return m[0]*n[0] + m[1]*n[1] + m[2]*n[2] }

func (m motion) cross(n motion) motion {
	return motion{m[1]*n[2] - m[2]*n[1], m[2]*n[0] - m[0]*n[2], m[0]*n[1] - m[1]*n[0]}
}

// lever is one number of a segment that may change, and how the end moves with it.
type lever struct {
	segment int
	turns   bool // it is the angle, in radians; otherwise the size, as a share
	give    float64
	moves   motion
}

// fitPlan is Newton's method, with the least weighted change at each round.
func fitPlan(t *tracks.Track, was []tracks.Segment, want tracks.Pose, give []float64, angleGive float64) bool {
	for range fitRounds {
		end := t.End()
		miss := motion{want.Pos.X - end.Pos.X, want.Pos.Y - end.Pos.Y, want.Heading - end.Heading}
		if math.Hypot(miss[0], miss[1]) < 1e-4 && math.Abs(miss[2]) < 1e-7 {
			return true
		}
		all := levers(t, end, give, angleGive)
		pull, ok := solve(all, miss)
		if !ok {
			return false
		}
		for _, l := range all {
			s := t.Segments[l.segment]
			if by := l.give * l.moves.dot(pull); l.turns {
				s.TurnDeg += geom.Degrees(by)
			} else {
				s.LengthM, s.RadiusM, s.EndRadiusM = s.LengthM*(1+by), s.RadiusM*(1+by), s.EndRadiusM*(1+by)
			}
			if withinReason(&s, &was[l.segment]) {
				t.Segments[l.segment] = s
			} else {
				give[l.segment] /= 10 // the others must take more
			}
		}
	}
	return false
}

func withinReason(s, was *tracks.Segment) bool {
	resized := s.Length() / was.Length()
	if !(resized > 1.0/mostResize && resized < mostResize) { // written so that NaN fails it
		return false
	}
	return s.Shape == tracks.Straight || s.TurnDeg*was.TurnDeg > 0 && s.RadiusM >= tracks.MinRadiusM
}

func levers(t *tracks.Track, end tracks.Pose, give []float64, angleGive float64) (all []lever) {
	const nudge = 1e-6
	var pose tracks.Pose
	for i, s := range t.Segments {
		next := s.End(pose)
		chord := next.Pos.Sub(pose.Pos)
		size := lever{i, false, give[i] / s.Length(), motion{chord.X, chord.Y, 0}}
		if s.Shape != tracks.Straight && give[i] > 0 {
			size.give *= radiusGive
			s.TurnDeg += geom.Degrees(nudge)
			swing := s.End(pose).Pos.Sub(next.Pos).Scale(1 / nudge).Add(end.Pos.Sub(next.Pos).Right())
			all = append(all, lever{i, true, give[i] * angleGive * math.Abs(geom.Radians(s.TurnDeg)), motion{swing.X, swing.Y, 1}})
		}
		if give[i] > 0 {
			all = append(all, size)
		}
		pose = next
	}
	return all
}

// solve returns the pull on the end under which the levers, each by its give, make up a miss.
func solve(all []lever, miss motion) (pull motion, ok bool) {
	var rows [3]motion
	for _, l := range all {
		for i := range rows {
			for j := range rows {
				rows[i][j] += l.give * l.moves[i] * l.moves[j]
			}
		}
	}
	determinant := rows[0].dot(rows[1].cross(rows[2]))
	for i := range pull { // Cramer's rule, on a symmetric matrix
		pull[i] = miss.dot(rows[(i+1)%3].cross(rows[(i+2)%3])) / determinant
	}
	return pull, determinant > 0
}

// fitHeight tilts every segment that gives by the same amount.
func fitHeight(t *tracks.Track, want tracks.Pose, give []float64) {
	missM, freeM := want.HeightM-t.End().HeightM, 0.0
	if math.Abs(missM) < 1e-4 {
		return
	}
	for i := range t.Segments {
		if give[i] > 0 {
			freeM += t.Segments[i].Length()
		}
	}
	for i := range t.Segments {
		if give[i] > 0 {
			t.Segments[i].SlopePct += 100 * missM / freeM
		}
	}
}
