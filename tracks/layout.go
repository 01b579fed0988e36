package tracks

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks/internal/fit"
)

// The radii of the turning tiles, in metres.
const (
	hairpin  = 15
	tight    = 20
	slow     = 30
	medium   = 45
	open     = 60
	fast     = 90
	sweeping = 130
)

// What lies outside a corner that cars may overshoot.
const trapWidthM = 11

// layout lays tiles end to end. Each stretch is one straight or one corner, and the calls that follow it add its details.
type layout struct {
	// What the stretches to come are made of.
	widthM  float64
	surface Surface
	verge   Side
	kerbM   float64 // in corners

	stretches []stretch
}

type stretch struct {
	tiles []Segment
	riseM float64 // kept as a height, since fitting changes lengths
}

func (l *layout) lay(tiles ...Segment) *stretch {
	for i := range tiles {
		s := &tiles[i]
		s.WidthM, s.EndWidthM, s.Surface, s.Left, s.Right = l.widthM, l.widthM, l.surface, l.verge, l.verge
		if s.Shape != Straight {
			s.Left.KerbM, s.Right.KerbM = l.kerbM, l.kerbM
		}
	}
	l.stretches = append(l.stretches, stretch{tiles: tiles})
	return &l.stretches[len(l.stretches)-1]
}

// straight lays a straight of about that length; loop settles the rest.
func (l *layout) straight(lengthM float64) *stretch { return l.lay(StraightTile(lengthM)) }

// taper lays a straight over which the road changes to a new width, and keeps that width.
func (l *layout) taper(lengthM, widthM float64) *stretch {
	s := l.straight(lengthM)
	s.tiles[0].EndWidthM, l.widthM = widthM, widthM
	return s
}

func (l *layout) right(deg int, radiusM float64) *stretch { return l.corner(1, deg, radiusM) }

func (l *layout) left(deg int, radiusM float64) *stretch { return l.corner(-1, deg, radiusM) }

func (l *layout) corner(sign, deg int, radiusM float64) *stretch {
	var tiles []Segment
	for ; deg > 0; deg -= 30 {
		tiles = append(tiles, TurnTile(float64(sign*min(deg, 30)), radiusM))
	}
	return l.lay(tiles...)
}

func (s *stretch) named(name string) *stretch {
	s.tiles[0].Name = name
	return s
}

func (s *stretch) rise(heightM float64) { s.riseM = heightM }

// banked leans a corner inwards.
func (s *stretch) banked(deg float64) *stretch {
	for i := range s.tiles {
		s.tiles[i].BankDeg = math.Copysign(deg, s.tiles[i].TurnDeg)
	}
	return s
}

// trap puts a wide run-off and a tyre wall outside a corner.
func (s *stretch) trap(surface Surface) *stretch { return s.outside(trapWidthM, surface) }

// tyres lines the outside of a corner that has no room for a trap.
func (s *stretch) tyres() *stretch {
	verge := s.tiles[0].Left
	return s.outside(verge.RunOffM, verge.RunOff)
}

func (s *stretch) outside(runOffM float64, surface Surface) *stretch {
	for i := range s.tiles {
		side := &s.tiles[i].Left
		if s.tiles[i].TurnDeg < 0 {
			side = &s.tiles[i].Right
		}
		side.RunOffM, side.RunOff, side.Barrier = runOffM, surface, Tyres
	}
	return s
}

// loop fits the straights so that the road meets its start. The corners must add up to whole turns and the rises
// to nothing; a layout that does not close is refused by Compile.
func (l *layout) loop() []Segment {
	var pieces []fit.Piece
	var pose Pose
	for _, s := range l.stretches {
		from := pose.Pos
		for i := range s.tiles {
			pose = s.tiles[i].End(pose)
		}
		piece := fit.Piece{Chord: pose.Pos.Sub(from)}
		if s.tiles[0].Shape == Straight {
			piece.Give = 1 / s.tiles[0].LengthM
		}
		pieces = append(pieces, piece)
	}
	scales, _ := fit.Scales(pieces)
	var segments []Segment
	for i, s := range l.stretches {
		// Millimetres and thousandths of a per cent keep the track's file readable.
		s.tiles[0].LengthM = geom.Thousandths(s.tiles[0].LengthM * scales[i])
		slopePct := geom.Thousandths(100 * s.riseM / (&Track{Segments: s.tiles}).Length())
		for _, tile := range s.tiles {
			tile.SlopePct = slopePct
			segments = append(segments, tile)
		}
	}
	return segments
}
