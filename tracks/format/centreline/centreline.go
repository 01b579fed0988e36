// Package centreline reads and writes a track as CSV: points along the road, with the distance to each edge.
// Reading fits straights and arcs to the points. It opens no file.
package centreline

import (
	"fmt"
	"math"
	"regexp"

	"ghostline/internal/geom"
	"ghostline/tracks"
	"ghostline/tracks/format/internal/adapt"
)

const (
	// A piece is halved while its width or height strays this far from an even change.
	widthToleranceM, heightToleranceM = 0.75, 0.25

	// The file says nothing of what lies beside the road.
	runOffM, trapM           = 6, 10
	kerbRadiusM, trapRadiusM = 150, 60

	writtenStepM = 2
)

// Recognise reports whether text begins like a table of numbers.
func Recognise(text []byte) bool {
	_, rows := separator(text)
	return rows >= 3
}

// Decode reads a track from UTF-8 text, and gives it that name.
func Decode(text []byte, name string) (tracks.Track, error) {
	points, err := readPoints(text)
	if err != nil {
		return tracks.Track{}, err
	}
	p, err := newPath(points)
	if err != nil {
		return tracks.Track{}, err
	}
	if p, err = p.prepared(); err != nil {
		return tracks.Track{}, err
	}
	pieces, err := fit(p)
	if err != nil {
		return tracks.Track{}, err
	}
	return adapt.Finish(tracks.Track{Name: name, Theme: "meadow", Closed: p.closed, Segments: segmentsOf(p, pieces)})
}

// segmentsOf makes segments of the pieces, with the path's widths and heights.
func segmentsOf(p path, pieces []piece) []tracks.Segment {
	totalM := 0.0
	for _, piece := range pieces {
		totalM += piece.lengthM
	}
	at := func(alongM float64) point {
		index := float64(alongM / totalM * float64(p.last()))
		return p.at(int(index)).lerp(p.at(int(index)+1), index-math.Floor(index))
	}
	var segments []tracks.Segment
	var add func(fromM, toM, curvature float64)
	add = func(fromM, toM, curvature float64) {
		start, end := at(fromM), at(toM)
		for share := 0.125; share < 1 && toM-fromM > 2*widthBlurM; share += 0.125 {
			actual, even := at(geom.Lerp(fromM, toM, share)), start.lerp(end, share)
			if math.Abs(actual.widthM-even.widthM) > widthToleranceM || math.Abs(actual.heightM-even.heightM) > heightToleranceM {
				midM := geom.Lerp(fromM, toM, 0.5)
				add(fromM, midM, curvature)
				add(midM, toM, curvature)
				return
			}
		}
		s := tracks.Segment{
			WidthM: math.Round(start.widthM*100) / 100, EndWidthM: math.Round(end.widthM*100) / 100,
			SlopePct: 100 * (end.heightM - start.heightM) / (toM - fromM), Left: side(curvature), Right: side(-curvature),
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

const writtenHeader = "# x_m,y_m,w_tr_right_m,w_tr_left_m\n"

// Encode writes a valid track's centre line and widths. It holds no text from the track, only numbers.
func Encode(t tracks.Track) ([]byte, error) {
	course, err := tracks.Compile(t)
	if err != nil {
		return nil, err
	}
	text := []byte(writtenHeader)
	last := len(course.Points) - 1
	count := last / writtenStepM
	for i := 0; i < count || i == count && !t.Closed; i++ {
		p := course.At(course.LengthM * float64(i) / float64(count))
		text = fmt.Appendf(text, "%.4f,%.4f,%.3f,%.3f\n", p.Pos.X, 0-p.Pos.Y, p.HalfWidth, p.HalfWidth)
	}
	return text, nil
}

// Other programs write the same header, but not with these numbers of decimals.
var exported = regexp.MustCompile(`\A` + writtenHeader + `((-?\d+\.\d{4},){2}\d+\.\d{3},\d+\.\d{3}\n)+\z`)

// IsExport reports whether Encode wrote a file.
func IsExport(data []byte) bool { return exported.Match(data) }
