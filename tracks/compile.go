package tracks

import (
	"fmt"
	"math"
	"slices"

	"ghostline/internal/geom"
)

const (
	// A loop may miss its start by this much. Compile spreads the miss over the whole lap.
	closeToleranceM   = 0.5
	closeToleranceDeg = 0.1

	// blendPoints is how far to each side of a joint its step in slope, banking or run-off is spread.
	blendPoints = 10

	// An open road keeps this much before its start line and after its finish line.
	gridRoomM, runOutM = 80, 60

	// innerWallShare keeps the inside barrier short of a bend's centre, where distance along the road has no meaning.
	innerWallShare = 0.8
)

// Compile checks a track and samples it.
func Compile(t Track) (*Course, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	t.Segments = slices.Clone(t.Segments)
	c := &Course{Track: t, LengthM: t.Length()}
	if err := within("the track's length", c.LengthM, MinLengthM, MaxLengthM, "m"); err != nil {
		return nil, err
	}
	c.sample()
	c.StartM, c.FinishM = gridRoomM, c.LengthM-runOutM
	if t.Closed {
		c.StartM, c.FinishM = 0, c.LengthM
		if err := c.joinEnds(); err != nil {
			return nil, err
		}
	}
	c.blend()
	if t.Pit != nil {
		c.Track.Pit = new(*t.Pit)
		if err := c.layLane(t.Pit); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// CompileAll compiles each of some tracks, and stops at the first fault.
func CompileAll(list []Track) (courses []*Course, err error) {
	courses = make([]*Course, len(list))
	for i := 0; i < len(list) && err == nil; i++ {
		courses[i], err = Compile(list[i])
	}
	return courses, err
}

func (c *Course) sample() {
	count := int(math.Ceil(c.LengthM))
	c.SpacingM = c.LengthM / float64(count)
	c.Points = make([]Point, 0, count+1)
	var pose Pose
	startM := 0.0
	for i := range c.Track.Segments {
		s := &c.Track.Segments[i]
		c.SegmentStartM = append(c.SegmentStartM, startM)
		length, walked, last := s.Length(), 0.0, i == len(c.Track.Segments)-1
		for len(c.Points) <= count {
			d := float64(float64(len(c.Points))*c.SpacingM) - startM
			if d >= length && !last {
				break
			}
			pose, walked = s.advance(pose, walked, d), d
			c.Points = append(c.Points, s.point(i, pose, d))
		}
		pose = s.advance(pose, walked, length)
		startM += length
	}
}

// point returns the cross-section d metres into the segment, before blending.
func (s *Segment) point(index int, pose Pose, d float64) Point {
	half := float64(geom.Lerp(s.WidthM, s.EndWidthM, d/s.Length()) / 2)
	sin, cos := geom.Sincos(geom.Radians(s.BankDeg))
	return Point{
		Pose: pose, Curvature: s.curvatureAt(d), Slope: s.SlopePct / 100, Bank: sin / cos, HalfWidth: half,
		LeftWall: -half - s.Left.KerbM - s.Left.RunOffM, RightWall: half + s.Right.KerbM + s.Right.RunOffM,
		Segment: index,
	}
}

func (p Pose) atStart() bool {
	return p.Pos.Len() <= closeToleranceM && math.Abs(p.HeightM) <= closeToleranceM &&
		math.Abs(geom.Degrees(geom.WrapAngle(p.Heading))) <= closeToleranceDeg
}

// joinEnds makes the last point meet the first.
func (c *Course) joinEnds() error {
	last := len(c.Points) - 1
	end := c.Points[last].Pose
	turn := geom.WrapAngle(end.Heading)
	if !end.atStart() {
		return fmt.Errorf("the loop misses its start by %.2f m, %.2f degrees and %.2f m of height; "+
			"run 'ghostline track close' on it", end.Pos.Len(), math.Abs(geom.Degrees(turn)), math.Abs(end.HeightM))
	}
	for i := range c.Points {
		p, share := &c.Points[i], float64(i)/float64(last)
		p.Pos = p.Pos.Along(end.Pos, -share)
		p.Heading -= float64(turn * share)
		p.HeightM -= float64(end.HeightM * share)
	}
	return nil
}

// blend smooths the joints between segments, so that neither the ground nor a barrier has a step in it.
func (c *Course) blend() {
	raw := slices.Clone(c.Points)
	last := len(raw) - 1
	neighbour := func(i int) *Point {
		if i >= 0 && i < last { // spares nearly every point a division
			return &raw[i]
		}
		if c.Track.Closed {
			return &raw[(i+last)%last]
		}
		return &raw[min(max(i, 0), last)]
	}
	// The limit on the inside barrier reaches as far as the blend does, so that blending cannot undo it.
	for i := range raw {
		for k := -blendPoints; k <= blendPoints; k++ {
			switch curvature := neighbour(i + k).Curvature; {
			case curvature > 0:
				raw[i].RightWall = min(raw[i].RightWall, innerWallShare/curvature)
			case curvature < 0:
				raw[i].LeftWall = max(raw[i].LeftWall, innerWallShare/curvature)
			}
		}
	}
	for i := range c.Points {
		var sum Point
		for k := -blendPoints; k <= blendPoints; k++ {
			n := neighbour(i + k)
			sum.HeightM += n.HeightM
			sum.Slope += n.Slope
			sum.Bank += n.Bank
			sum.HalfWidth += n.HalfWidth
			sum.LeftWall += n.LeftWall
			sum.RightWall += n.RightWall
		}
		const count = 2*blendPoints + 1
		p := &c.Points[i]
		p.HeightM, p.Slope, p.Bank = sum.HeightM/count, sum.Slope/count, sum.Bank/count
		p.HalfWidth, p.LeftWall, p.RightWall = sum.HalfWidth/count, sum.LeftWall/count, sum.RightWall/count
		p.Dir = geom.Dir(p.Heading)
		// Curvature holds from a point to the next, so it is the turn between them.
		if i < last {
			p.Curvature = (raw[i+1].Heading - raw[i].Heading) / c.SpacingM
		}
	}
}
