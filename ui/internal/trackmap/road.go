// Package trackmap shows a road from above, north up: a view that pans and zooms, and says which part of the road is
// under the pointer. It draws on a sheet, and so needs no display. It knows nothing of editing or of races.
package trackmap

import (
	"math"
	"slices"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// Road is what a map shows.
type Road struct {
	// Course runs on beyond LengthM if the road is too short to race.
	Course  *tracks.Course
	LengthM float64

	lo, hi geom.Vec
}

// Of returns the road of a course.
func Of(course *tracks.Course) *Road { return measured(course, course.LengthM) }

// Sketch returns the road of any segments that are within their limits: even none, or a loop that does not close.
func Sketch(segments []tracks.Segment) (*Road, error) {
	t := tracks.Track{Name: "sketch", Segments: segments}
	lengthM := t.Length()
	if lengthM <= tracks.MinLengthM {
		filler := tracks.StraightTile(tracks.MinLengthM + 1 - lengthM)
		if n := len(segments); n > 0 {
			last := &segments[n-1]
			filler.WidthM, filler.EndWidthM, filler.Left, filler.Right = last.EndWidthM, last.EndWidthM, last.Left, last.Right
		}
		t.Segments = append(slices.Clone(segments), filler)
	}
	course, err := tracks.Compile(t)
	if err != nil {
		return nil, err
	}
	return measured(course, lengthM), nil
}

func measured(course *tracks.Course, lengthM float64) *Road {
	r := &Road{Course: course, LengthM: lengthM}
	for i := range r.points() {
		p := &course.Points[i]
		for _, at := range [...]geom.Vec{p.Beside(p.LeftWall), p.Beside(p.RightWall)} {
			r.lo, r.hi = geom.Vec{X: min(r.lo.X, at.X), Y: min(r.lo.Y, at.Y)}, geom.Vec{X: max(r.hi.X, at.X), Y: max(r.hi.Y, at.Y)}
		}
	}
	return r
}

func (r *Road) points() []tracks.Point {
	return r.Course.Points[:min(int(r.LengthM/r.Course.SpacingM)+1, len(r.Course.Points))]
}

// SegmentM returns the distances at which a segment begins and ends.
func (r *Road) SegmentM(index int) (from, to float64) {
	from = r.Course.SegmentStartM[index]
	return from, from + r.Course.Track.Segments[index].Length()
}

// Nearest returns the distance along the road of the place nearest to pos, and pos's offset from it to the right.
func (r *Road) Nearest(pos geom.Vec) (alongM, offsetM float64) {
	points, nearest, least := r.points(), 0, math.Inf(1)
	for i := range points {
		if away := points[i].Pos.Sub(pos); away.Dot(away) < least {
			nearest, least = i, away.Dot(away)
		}
	}
	local := pos.Sub(points[nearest].Pos).Local(points[nearest].Dir)
	alongM = geom.Clamp(float64(nearest)*r.Course.SpacingM+local.X, 0, r.LengthM)
	return alongM, math.Copysign(pos.Dist(r.Course.At(alongM).Pos), local.Y)
}
