package table

import (
	"fmt"
	"regexp"

	"ghostline/tracks"
	"ghostline/tracks/format/centreline"
)

const writtenStepM = 2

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

// exportedEnds tells whether Encode wrote a loop, which ends one step short of its start.
func exportedEnds(points []centreline.Point) centreline.Ends {
	if points[0].Pos.Dist(points[len(points)-1].Pos) > 1.5*writtenStepM {
		return centreline.Open
	}
	return centreline.Loop
}
