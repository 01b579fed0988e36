package game

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
)

// road is a track as a Ground. It looks everything up by distance along the centre line.
type road struct{ course *tracks.Course }

// Spot implements Ground.
func (g road) Spot(pos geom.Vec, along float64) Spot {
	along, offset := g.course.Locate(pos, along)
	p := g.course.At(along)
	right := p.Dir.Right()
	spot := Spot{
		Along: along, Surface: g.course.SurfaceAt(&p, offset), HeightM: p.HeightAt(offset),
		Downhill: p.Dir.Scale(-p.Slope).Along(right, p.Bank),
		ToWall:   right, WallM: p.RightWall - offset,
	}
	spot.Verge = Looseness(spot.Surface) > 0 && spot.Surface != g.course.Track.Segments[p.Segment].Surface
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

// Walls implements Ground.
func (g road) Walls(pos geom.Vec, along float64) [][]geom.Vec {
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
		chain := make([]geom.Vec, 0, int(2*span/everyM)+3)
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

// Close implements Ground. A car on a bridge and one beneath it are not on the same stretch of road.
func (g road) Close(a, b *Car, withinM float64) bool {
	const sameStretchM = 30
	apart := a.Pos.Sub(b.Pos)
	return apart.Dot(apart) < withinM*withinM && math.Abs(g.course.Gap(a.Along, b.Along)) < sameStretchM
}

// Touching implements Ground.
func (g road) Touching(cars []Car) []Pair {
	var pairs []Pair
	for i := range cars {
		if cars[i].Intangible() {
			continue
		}
		at := cars[i].Pos
		for j := i + 1; j < len(cars); j++ {
			if math.Abs(cars[j].Pos.X-at.X)+math.Abs(cars[j].Pos.Y-at.Y) > 2*CarDiagonalM {
				continue // nearly every pair, at less cost than a call
			}
			if g.Close(&cars[i], &cars[j], CarDiagonalM) && !cars[j].Intangible() && Overlap(&cars[i], &cars[j]) {
				pairs = append(pairs, Pair{i, j})
			}
		}
	}
	return pairs
}
