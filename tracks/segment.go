package tracks

import (
	"math"

	"ghostline/internal/geom"
)

// Shape is the plan of a segment.
type Shape uint8

// The shapes of a segment.
const (
	Straight Shape = iota
	Arc
	Spiral // its curvature changes evenly with distance
)

// Surface is what the tyres run on.
type Surface uint8

// The surfaces. SurfaceCount is their number.
const (
	Asphalt Surface = iota
	Concrete
	Kerb
	Dirt
	Gravel
	Grass
	Sand
	Snow
	SurfaceCount
)

// Barrier is how the edge of the track looks. Every kind stops a car in the same way.
type Barrier uint8

// The barriers.
const (
	Rail Barrier = iota
	Wall
	Tyres
	Fence
)

// Side is what lies beside the road, from the road outwards.
type Side struct {
	KerbM   float64 // the kerb's width, or 0 for none
	RunOffM float64 // from the kerb to the barrier
	RunOff  Surface
	Barrier Barrier
}

// Segment is one piece of road.
type Segment struct {
	Name       string
	Shape      Shape
	LengthM    float64 // of a straight
	TurnDeg    float64 // of an arc or spiral, positive to the right
	RadiusM    float64 // of an arc, or at the start of a spiral
	EndRadiusM float64 // of a spiral

	WidthM, EndWidthM float64
	SlopePct          float64 // positive uphill
	BankDeg           float64 // positive leans to the right, which helps a right turn
	Surface           Surface
	Left, Right       Side
}

// Pose is a place on the centre line and the direction of the road there.
type Pose struct {
	Pos     geom.Vec
	Heading float64 // radians, not wrapped, so that it sums the turns
	HeightM float64
}

// Length returns the length of the centre line in metres.
func (s *Segment) Length() float64 {
	if s.Shape == Straight {
		return s.LengthM
	}
	start, end := s.curvatures()
	return 2 * geom.Radians(s.TurnDeg) / (start + end)
}

// End returns where the segment ends when it begins at start.
func (s *Segment) End(start Pose) Pose { return s.advance(start, 0, s.Length()) }

// curvatures returns the signed curvature at both ends.
func (s *Segment) curvatures() (start, end float64) {
	sign := math.Copysign(1, s.TurnDeg)
	switch s.Shape {
	case Arc:
		return sign / s.RadiusM, sign / s.RadiusM
	case Spiral:
		return sign / s.RadiusM, sign / s.EndRadiusM
	}
	return 0, 0
}

// Curvature returns the signed curvature a share of the way along the segment.
func (s *Segment) Curvature(share float64) float64 {
	start, end := s.curvatures()
	return geom.Lerp(start, end, share)
}

// curvatureAt returns the curvature d metres into the segment.
func (s *Segment) curvatureAt(d float64) float64 { return s.Curvature(d / s.Length()) }

// advance moves p, which is the pose from metres into the segment, on to the pose at to metres.
func (s *Segment) advance(p Pose, from, to float64) Pose {
	// A spiral is walked as arcs so short that the difference is far below a millimetre.
	const spiralStepM = 0.25
	steps := 1
	if s.Shape == Spiral {
		steps += int((to - from) / spiralStepM)
	}
	length := (to - from) / float64(steps)
	for i := range steps {
		turn := float64(s.curvatureAt(from+float64((float64(i)+0.5)*length)) * length)
		half, chord := float64(turn/2), length
		if half != 0 {
			sin, _ := geom.Sincos(half)
			chord = length * sin / half
		}
		p.Pos = p.Pos.Along(geom.Dir(p.Heading+half), chord)
		p.Heading += turn
	}
	p.HeightM += (to - from) * s.SlopePct / 100
	return p
}
