package city

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks/streets"
)

const (
	boxM   = streets.WallM // from the middle of a junction to its stop lines; every turn is made within this square
	chordM = 3.0           // a bend is cut into straight pieces about this long

	// At a dead end a car swings out to the right, loops left round the middle, and swings back.
	loopM, swingM = 7.5, 8.0
)

// mul multiplies, and keeps the CPU from fusing the product into a sum, so that a seed gives one run everywhere.
func mul(a, b float64) float64 { return float64(a * b) }

// piece is a straight stretch of a path.
type piece struct {
	from, dir    geom.Vec
	startM, endM float64 // along the path
	radiusM      float64 // of the bend that it is part of, or 0
}

func (p *piece) at(alongM float64) geom.Vec { return p.from.Along(p.dir, alongM-p.startM) }

// path is a line for the middle of a car to follow.
type path struct {
	pieces  []piece
	lengthM float64
}

// pieceAt returns the index of the piece at a distance along the path. The first and last go on for ever.
func (p *path) pieceAt(alongM float64) int {
	i := 0
	for i < len(p.pieces)-1 && alongM > p.pieces[i].endM {
		i++
	}
	return i
}

func (p *path) at(alongM float64) (pos, dir geom.Vec) {
	piece := &p.pieces[p.pieceAt(alongM)]
	return piece.at(alongM), piece.dir
}

// nearest returns how far along the path its closest point to pos is, how far that is from pos, and its direction.
func (p *path) nearest(pos geom.Vec) (alongM, offM float64, dir geom.Vec) {
	least := math.Inf(1)
	for i := range p.pieces {
		piece := &p.pieces[i]
		along := geom.Clamp(piece.startM+pos.Sub(piece.from).Dot(piece.dir), piece.startM, piece.endM)
		if off := pos.Sub(piece.at(along)); off.Dot(off) < least {
			alongM, least, dir = along, off.Dot(off), piece.dir
		}
	}
	return alongM, math.Sqrt(least), dir
}

// pen draws a path.
type pen struct {
	path
	pos     geom.Vec
	heading float64
}

// penAt starts in the lane that runs one way, aheadM beyond the middle of a cell.
func penAt(c streets.Cell, way streets.Side, aheadM float64) pen {
	return pen{pos: c.Middle().Add(geom.Vec{X: aheadM, Y: streets.LaneM}.World(way.Dir())), heading: way.Heading()}
}

func (p *pen) add(dir geom.Vec, lengthM, radiusM float64) {
	if last := len(p.pieces) - 1; radiusM == 0 && last >= 0 && p.pieces[last].radiusM == 0 {
		p.pieces[last].endM += lengthM
	} else {
		p.pieces = append(p.pieces, piece{p.pos, dir, p.lengthM, p.lengthM + lengthM, radiusM})
	}
	p.pos, p.lengthM = p.pos.Along(dir, lengthM), p.lengthM+lengthM
}

func (p *pen) straight(lengthM float64) { p.add(geom.Dir(p.heading), lengthM, 0) }

// bend turns through an angle, which is positive to the right.
func (p *pen) bend(angle, radiusM float64) {
	chords := math.Ceil(math.Abs(angle) * radiusM / chordM)
	half := float64(angle / chords / 2)
	for range int(chords) {
		p.add(geom.Dir(p.heading+half), mul(2*radiusM, math.Abs(geom.Dir(half).Y)), radiusM)
		p.heading += half + half
	}
}

// cross draws the way over a tile's central square, for a car that arrives going one way and leaves going another.
func (p *pen) cross(in, out streets.Side) {
	switch out {
	case in:
		p.straight(2 * boxM)
	case in.Right():
		p.bend(math.Pi/2, boxM-streets.LaneM)
	case in.Left():
		p.bend(-math.Pi/2, boxM+streets.LaneM)
	}
}

// crossTile draws the way over a whole tile that is not a junction.
func (p *pen) crossTile(in, out streets.Side) {
	if out != in.Opposite() {
		p.straight(armM)
		p.cross(in, out)
		p.straight(armM)
		return
	}
	const asideM, apartM = streets.LaneM + swingM, loopM + swingM // of the swing's centre from the loop's
	backM := math.Sqrt(apartM*apartM - asideM*asideM)
	swing := geom.Atan2(backM, asideM)
	p.straight(streets.TileM/2 - backM)
	p.bend(swing, swingM)
	p.bend(-math.Pi-swing-swing, loopM)
	p.bend(swing, swingM)
	p.straight(streets.TileM/2 - backM)
}

// armM is the length of road between a tile's central square and its edge.
const armM = streets.TileM/2 - boxM
