package game

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// Spot is the ground under a car.
type Spot struct {
	Along    float64
	Surface  tracks.Surface
	Verge    bool // off the road, on a loose surface that is not the road's own
	HeightM  float64
	Downhill geom.Vec // the direction of steepest descent, as long as the fall per metre
	ToWall   geom.Vec // the unit direction to the nearest wall
	WallM    float64  // the distance to it, which is negative from beyond it
}

// Pair names two cars, the lower index first.
type Pair struct{ A, B int }

// Ground is all that the step asks about the world. A track is one ground, and a city another. Each answer must
// depend on its arguments alone.
type Ground interface {
	// Spot returns the ground at pos. A car brings the Along of its last spot, for a ground that needs the hint.
	Spot(pos geom.Vec, along float64) Spot
	// Walls returns the barriers that a car at pos could touch, each as a chain of points.
	Walls(pos geom.Vec, along float64) [][]geom.Vec
	// Close reports whether two cars are within a distance of each other, on the same level.
	Close(a, b *Car, withinM float64) bool
	// Touching returns the pairs of tangible cars that overlap, in any order. With none, it allocates nothing.
	Touching(cars []Car) []Pair
}

// CarDiagonalM is a little more than the distance between a car's opposite corners.
const CarDiagonalM = 4.7

// Reach returns how far a car with this nose extends from its middle in a direction.
func Reach(nose, dir geom.Vec) float64 {
	return float64(halfLengthM*math.Abs(nose.Dot(dir))) + float64(halfWidthM*math.Abs(nose.Cross(dir)))
}

// Overlap reports whether no side of either car separates the two, as seen from above.
func Overlap(a, b *Car) bool {
	apart, noseA, noseB := b.Pos.Sub(a.Pos), a.Nose(), b.Nose()
	for _, axis := range [...]geom.Vec{noseA, noseA.Right(), noseB, noseB.Right()} {
		if math.Abs(apart.Dot(axis)) > Reach(noseA, axis)+Reach(noseB, axis) {
			return false
		}
	}
	return true
}
