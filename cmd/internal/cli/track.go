package cli

import (
	"fmt"
	"strings"

	"ghostline/internal/safefile"
	"ghostline/tracks"
	"ghostline/tracks/format/trackfile"
)

// LoadTrack returns the course that a name or a file gives at a scale, and says on standard error how it differs
// from the file.
func (o *Output) LoadTrack(nameOrPath string, scale float64) (*tracks.Course, error) {
	course, changes, err := trackfile.ImportCourse(nameOrPath, scale)
	if err == nil && len(changes) > 0 {
		_, err = fmt.Fprintf(o.Stderr, "%s: %s\n", safefile.Shown(nameOrPath), strings.Join(changes, "; "))
	}
	return course, err
}
