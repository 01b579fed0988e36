package game

import (
	"math"

	"ghostline/tracks"
	"ghostline/tracks/geom"
)

// Spot is the ground under a car.
type Spot struct {
	Along    float64
	Surface  tracks.Surface
	HeightM  float64
	Downhill geom.Vec // the direction of steepest descent, as long as the fall per metre
	ToWall   geom.Vec // the unit direction to the nearest wall
	WallM    float64  // the distance to it, which is negative from beyond it
}

// pair names two cars, the lower index first.
type pair struct{ a, b int }

// ground is what the step asks about the world: here, a track.
type ground struct{ course *tracks.Course }

// spot returns the ground at pos, which is near the distance along.
func (g ground) spot(pos geom.Vec, along float64) Spot {
	along, offset := g.course.Locate(pos, along)
	p := g.course.At(along)
	right := p.Dir.Right()
	spot := Spot{
		Along: along, Surface: g.course.SurfaceAt(&p, offset), HeightM: p.HeightAt(offset),
		Downhill: p.Dir.Scale(-p.Slope).Along(right, p.Bank),
		ToWall:   right, WallM: p.RightWall - offset,
	}
	nearer := func(dir geom.Vec, distance float64) {
		if distance < spot.WallM {
			spot.ToWall, spot.WallM = dir, distance
		}
	}
	nearer(right.Scale(-1), offset-p.LeftWall)
	if g.course.Lane != nil {
		nearer(g.toPitWall(&p, along, offset))
	}
	if !g.course.Track.Closed {
		exact := along + pos.Sub(p.Pos).Dot(p.Dir) // along stops at the road's ends; the car may be past them
		nearer(p.Dir.Scale(-1), exact)
		nearer(p.Dir, g.course.LengthM-exact)
	}
	return spot
}

// walls returns the barriers that a car at this spot could touch, each as a chain of points.
func (g ground) walls(pos geom.Vec, along float64) [][]geom.Vec {
	// Corners of the chain are at fixed distances, so a wall is the same whichever car asks.
	const reachM, everyM = 3.2, 2.0
	var chains [][]geom.Vec
	here := g.course.At(along)
	for _, offset := range [...]func(*tracks.Point) float64{
		func(p *tracks.Point) float64 { return p.LeftWall },
		func(p *tracks.Point) float64 { return p.RightWall },
	} {
		if here.Beside(offset(&here)).Dist(pos) > reachM+1 {
			continue
		}
		// On the inside of a bend the barrier is shorter than the centre line.
		span := reachM / geom.Clamp(1-float64(here.Curvature*offset(&here)), 0.2, 1)
		var chain []geom.Vec
		for k := math.Floor((along - span) / everyM); k <= math.Ceil((along+span)/everyM); k++ {
			p := g.course.At(float64(k * everyM))
			// Box2D cannot take an edge of no length, which the end of an open road would give.
			if corner := p.Beside(offset(&p)); len(chain) == 0 || corner.Dist(chain[len(chain)-1]) > 0.05 {
				chain = append(chain, corner)
			}
		}
		chains = append(chains, chain)
	}
	if !g.course.Track.Closed && (along < reachM || along > g.course.LengthM-reachM) {
		end := g.course.At(g.course.LengthM * math.Round(along/g.course.LengthM))
		chains = append(chains, []geom.Vec{end.Beside(end.LeftWall), end.Beside(end.RightWall)})
	}
	if g.course.Lane != nil {
		return g.pitWalls(chains, pos, along)
	}
	return chains
}

// close reports whether two cars are within a distance of each other on the same stretch of road, which a car on a
// bridge and one beneath it are not.
func (g ground) close(a, b *Car, withinM float64) bool {
	const sameStretchM = 30
	apart := a.Pos.Sub(b.Pos)
	return apart.Dot(apart) < withinM*withinM && math.Abs(g.course.Gap(a.Along, b.Along)) < sameStretchM
}

// touching returns the pairs of tangible cars that overlap. With none, it allocates nothing.
func (g ground) touching(cars []Car) []pair {
	var pairs []pair
	for i := range cars {
		if cars[i].Intangible() {
			continue
		}
		at := cars[i].Pos
		for j := i + 1; j < len(cars); j++ {
			if math.Abs(cars[j].Pos.X-at.X)+math.Abs(cars[j].Pos.Y-at.Y) > 2*carDiagonalM {
				continue // nearly every pair, at less cost than a call
			}
			if g.close(&cars[i], &cars[j], carDiagonalM) && !cars[j].Intangible() && Overlap(&cars[i], &cars[j]) {
				pairs = append(pairs, pair{i, j})
			}
		}
	}
	return pairs
}

// carDiagonalM is a little more than the distance between a car's opposite corners.
const carDiagonalM = 4.7

// reach returns how far a car with this nose extends from its middle in a direction.
func reach(nose, dir geom.Vec) float64 {
	return float64(halfLengthM*math.Abs(nose.Dot(dir))) + float64(halfWidthM*math.Abs(nose.Cross(dir)))
}

// Overlap reports whether no side of either car separates the two, as seen from above.
func Overlap(a, b *Car) bool {
	apart, noseA, noseB := b.Pos.Sub(a.Pos), a.Nose(), b.Nose()
	for _, axis := range [...]geom.Vec{noseA, noseA.Right(), noseB, noseB.Right()} {
		if math.Abs(apart.Dot(axis)) > reach(noseA, axis)+reach(noseB, axis) {
			return false
		}
	}
	return true
}
