package trackfile

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// realTracks names a folder of other people's tracks, which may not be copied here. Each of its folders has an
// expected.tsv whose rows start with a name, a length and a mean width.
func realTracks() string {
	return cmp.Or(os.Getenv("GHOSTLINE_REAL_TRACKS"), filepath.Join("..", "..", "..", "..", "shared", "tracks"))
}

func TestRealTracksKeepTheirLengthAndWidth(t *testing.T) {
	tables, _ := filepath.Glob(filepath.Join(realTracks(), "*", "expected.tsv"))
	if len(tables) == 0 {
		t.Skip("set GHOSTLINE_REAL_TRACKS to a folder of real tracks")
	}
	for _, table := range tables {
		for _, row := range strings.Split(strings.TrimSpace(fileText(t, table)), "\n")[1:] {
			cells := strings.Split(row, "\t")
			lengthM, _ := strconv.ParseFloat(cells[1], 64)
			widthM, _ := strconv.ParseFloat(cells[2], 64)
			path, tolerance := filepath.Join(filepath.Dir(table), cells[0]+".xml"), 0.001
			if _, err := os.Stat(path); err != nil {
				path, tolerance = strings.TrimSuffix(path, ".xml")+".csv", 0.005
			}
			c, err := Load(path)
			if err != nil {
				t.Error(err)
				continue
			}
			t.Logf("%-14s %4d segments, length %+.4f%%", cells[0], len(c.Track.Segments), 100*(c.LengthM/lengthM-1))
			if math.Abs(c.LengthM/lengthM-1) > tolerance || math.Abs(c.MeanWidth()-widthM) > 0.2 || !c.Track.Closed {
				t.Errorf("%s is %.2f m by %.2f m; want a loop of %.2f m by %.2f m", cells[0], c.LengthM, c.MeanWidth(), lengthM, widthM)
			}
			if overlaps := c.Overlaps(); len(overlaps) > 0 {
				t.Errorf("%s overlaps itself: %+v", cells[0], overlaps)
			}
		}
	}
}
