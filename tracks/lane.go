package tracks

import (
	"fmt"
	"math"

	"ghostline/internal/geom"
)

const (
	// PitWallNearM is how far the pit wall is from the road's edge.
	PitWallNearM = 1.5
	// PitWallFarM is the same for its other face, where the lane begins.
	PitWallFarM = 2.1
	// GarageDepthM is how far the garages reach beyond the lane's barrier.
	GarageDepthM = 6

	// BoxLengthM is the length of a pit box.
	BoxLengthM = 8
	// BoxShare is how far across the lane a box's middle is.
	BoxShare = 0.72
	// The boxes leave room to stop after the first limit line, and to pull out before the second.
	beforeBoxesM, afterBoxesM = 16, 6

	// laneCorneringMPS2 is a pace through a bend that any racing car beats. The limit is kept below it.
	laneCorneringMPS2 = 6
	kphPerMPS         = 3.6
)

// Lane is a compiled pit lane. Places in it are metres from its entry, measured along the centre line.
type Lane struct {
	Side   float64 // -1 on the left and 1 on the right, so that it gives an offset its sign
	WidthM float64
	// LimitKPH is the pit's own limit, or less where the road beside it bends so much that the lane would be quicker.
	LimitKPH float64

	EntryM                        float64 // along the course
	LimitFromM, LimitToM, LengthM float64 // from the entry
}

// LimitMPS returns the speed limit in m/s.
func (l *Lane) LimitMPS() float64 { return l.LimitKPH / kphPerMPS }

// Limited reports whether a place is between the two limit lines, where the pit wall stands.
func (l *Lane) Limited(intoM float64) bool { return intoM >= l.LimitFromM && intoM <= l.LimitToM }

// Offset returns the offset from the centre line of a place a share of the way across the lane, from the pit wall.
func (l *Lane) Offset(p *Point, share float64) float64 {
	return float64(l.Side * (p.HalfWidth + PitWallFarM + float64(l.WidthM*share)))
}

// Boxes returns how many pit boxes there are: at least one.
func (l *Lane) Boxes() int {
	return max(int((l.LimitToM-l.LimitFromM-beforeBoxesM-afterBoxesM)/BoxLengthM), 1)
}

// BoxM returns the place of the middle of a box. Numbers beyond the last begin again.
func (l *Lane) BoxM(box int) float64 {
	return l.LimitFromM + beforeBoxesM + float64(BoxLengthM*(float64(box%l.Boxes())+0.5))
}

// openness returns how much of its full width the lane has at a place.
func (l *Lane) openness(intoM float64) float64 {
	const rampShare = 0.7 // the rest of each ramp is at full width, which leaves room to get round the wall's end
	t := geom.Clamp(min(intoM/l.LimitFromM, (l.LengthM-intoM)/(l.LengthM-l.LimitToM))/rampShare, 0, 1)
	return float64(t * t * (3 - float64(2*t)))
}

// IntoLane returns how far past the pit lane's entry a distance along the course is. On a loop it is negative for
// the nearer half of the road that has no lane beside it. The course must have a lane.
func (c *Course) IntoLane(along float64) float64 {
	half := float64(c.Lane.LengthM / 2)
	return c.Gap(c.Lane.EntryM+half, along) + half
}

// layLane moves the barrier out to make room for the track's pit lane.
func (c *Course) layLane(pit *Pit) error {
	in, limited, out := pit.stretches(c.LengthM, c.Track.Closed)
	l := &Lane{1, pit.WidthM, pit.LimitKPH, pit.EntryM, in, in + limited, in + limited + out}
	if pit.Left {
		l.Side = -1
	}
	c.Lane = l
	for i := range c.Points {
		p, along := &c.Points[i], float64(float64(i)*c.SpacingM)
		into := c.IntoLane(along)
		open := l.openness(into)
		if open == 0 {
			continue
		}
		wall := &p.RightWall
		if pit.Left {
			wall = &p.LeftWall
		}
		p.ApronM = float64(l.Side * open * (PitWallFarM + l.WidthM))
		*wall = geom.Lerp(*wall, l.Offset(p, 1), open)
		stretch := 1 - float64(*wall*p.Curvature)
		if stretch < 1-innerWallShare-0.01 {
			return fmt.Errorf("the pit lane does not fit inside the bend at %.0f m; move it, narrow it or change its side", along)
		}
		if l.Limited(into) && p.Curvature != 0 {
			const stepKPH = 5
			kph := kphPerMPS * math.Sqrt(laneCorneringMPS2/math.Abs(p.Curvature)) * min(stretch, 1)
			l.LimitKPH = min(l.LimitKPH, max(stepKPH*math.Floor(kph/stepKPH), 2*stepKPH))
		}
	}
	return nil
}
