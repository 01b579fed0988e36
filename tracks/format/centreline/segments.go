package centreline

import (
	"math"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/format/internal/adapt"
)

const (
	// A piece is halved while its width or height strays this far from an even change.
	widthToleranceM, heightToleranceM = 0.75, 0.25

	// A line says nothing of what lies beside the road.
	runOffM, trapM           = 6, 10
	kerbRadiusM, trapRadiusM = 150, 60
)

// segmentsOf makes segments of the pieces, with the path's widths and heights.
func segmentsOf(p path, pieces []piece) []tracks.Segment {
	totalM := 0.0
	for _, piece := range pieces {
		totalM += piece.lengthM
	}
	at := func(alongM float64) Point {
		index := float64(alongM / totalM * float64(p.last()))
		return p.at(int(index)).lerp(p.at(int(index)+1), index-math.Floor(index))
	}
	var segments []tracks.Segment
	var add func(fromM, toM, curvature float64)
	add = func(fromM, toM, curvature float64) {
		start, end := at(fromM), at(toM)
		for share := 0.125; share < 1 && toM-fromM > 2*widthBlurM; share += 0.125 {
			actual, even := at(geom.Lerp(fromM, toM, share)), start.lerp(end, share)
			if math.Abs(actual.WidthM-even.WidthM) > widthToleranceM || math.Abs(actual.HeightM-even.HeightM) > heightToleranceM {
				midM := geom.Lerp(fromM, toM, 0.5)
				add(fromM, midM, curvature)
				add(midM, toM, curvature)
				return
			}
		}
		s := tracks.Segment{
			WidthM: math.Round(start.WidthM*100) / 100, EndWidthM: math.Round(end.WidthM*100) / 100,
			SlopePct: 100 * (end.HeightM - start.HeightM) / (toM - fromM), Left: side(curvature), Right: side(-curvature),
		}
		adapt.Shape(&s, toM-fromM, curvature, curvature)
		segments = append(segments, s)
	}
	fromM := 0.0
	for _, piece := range pieces {
		add(fromM, fromM+piece.lengthM, piece.curvature)
		fromM += piece.lengthM
	}
	return segments
}

// side returns what lies beside a road that bends away from that side by a curvature.
func side(away float64) tracks.Side {
	s := tracks.Side{RunOffM: runOffM, RunOff: tracks.Grass}
	if math.Abs(away) > 1.0/kerbRadiusM {
		s.KerbM = 1
	}
	if away > 1.0/trapRadiusM {
		s.RunOffM, s.Barrier = trapM, tracks.Tyres
	}
	return s
}
