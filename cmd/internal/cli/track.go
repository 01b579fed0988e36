package cli

import (
	"fmt"
	"strings"

	"ghostline/internal/safefile"
	"ghostline/tracks"
	"ghostline/tracks/format/trackfile"
)

// LoadTrack returns the course that a name or a file gives at a scale, and says what its import changed.
func (o *Output) LoadTrack(nameOrPath string, scale float64) (*tracks.Course, error) {
	course, changes, err := trackfile.ImportCourse(nameOrPath, scale)
	if err == nil {
		o.Imported(nameOrPath, changes)
	}
	return course, err
}

// Imported says on standard error how a track differs from its file, if it does.
func (o *Output) Imported(path string, changes []string) {
	if len(changes) > 0 {
		_, _ = fmt.Fprintf(o.Stderr, "%s: %s\n", safefile.Shown(path), strings.Join(changes, "; "))
	}
}
