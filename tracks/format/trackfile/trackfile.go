// Package trackfile opens and saves a track in any format: Ghostline's JSON, and the files of other programs, which
// hold less. A program that only takes tracks from the network needs package format alone.
package trackfile

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"ghostline/internal/safefile"
	"ghostline/tracks"
	"ghostline/tracks/format"
	"ghostline/tracks/format/centreline"
	"ghostline/tracks/format/internal/adapt"
	"ghostline/tracks/format/table"
	"ghostline/tracks/format/torcs"
	"ghostline/tracks/lookup"
)

// MaxImportBytes is the size of the largest file of another program, both packed and unpacked.
const MaxImportBytes = 100_000_000

// Source is what a file holds: a track, or a line that has yet to be made into one.
type Source struct {
	Track   tracks.Track     // only its name, if there is a line
	Line    *centreline.Line // nil for none
	Changes []string         // how the track differs from its file
}

// Open returns the built-in or generated track of that name, in any case, or else what is in that file.
func Open(nameOrPath string) (Source, error) {
	if lookup.Has(nameOrPath) {
		t, err := lookup.Track(nameOrPath)
		return Source{Track: t}, err
	}
	data, err := safefile.Read(nameOrPath, MaxImportBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return Source{}, fmt.Errorf("there is no track or file called %s; %s", safefile.Shown(nameOrPath), lookup.Advice(nameOrPath))
	}
	if err != nil {
		return Source{}, err
	}
	source, err := decodeSource(nameOrPath, data)
	return source, inFile(nameOrPath, err)
}

// Import returns the track that a name or a file gives at a scale, and how that differs from the file.
func Import(nameOrPath string, scale float64) (t tracks.Track, changes []string, err error) {
	source, err := Open(nameOrPath)
	if err != nil {
		return t, nil, err
	}
	t, changes, err = source.build(scale)
	if wrong, ok := errors.AsType[*centreline.ScaleError](err); ok {
		err = fmt.Errorf("%w; resize it, as with 'ghostline track convert --scale %.3g'", err, wrong.Better)
	}
	return t, changes, inFile(nameOrPath, err)
}

func (s Source) build(scale float64) (tracks.Track, []string, error) {
	switch {
	case s.Line != nil:
		road, err := centreline.Build(*s.Line, s.Track.Name, centreline.Options{Scale: scale})
		return road.Track, road.Changes, err
	case scale == 1:
		return s.Track, s.Changes, nil
	}
	changes := adapt.Changes(s.Changes)
	t, err := adapt.Scale(s.Track, scale, &changes)
	return t, changes, err
}

// Read is Import at the file's own scale, for a caller with nobody to tell of the changes.
func Read(nameOrPath string) (tracks.Track, error) {
	t, _, err := Import(nameOrPath, 1)
	return t, err
}

// ImportCourse is Import, and compiles the track.
func ImportCourse(nameOrPath string, scale float64) (course *tracks.Course, changes []string, err error) {
	t, changes, err := Import(nameOrPath, scale)
	if err != nil {
		return nil, nil, err
	}
	course, err = tracks.Compile(t)
	return course, changes, inFile(nameOrPath, err)
}

// Load is Read, and compiles the track.
func Load(nameOrPath string) (*tracks.Course, error) {
	course, _, err := ImportCourse(nameOrPath, 1)
	return course, err
}

// Write saves a track in the format that the path's extension names. It writes only what Read can read back, and
// leaves a file from a newer version untouched.
func Write(path string, t tracks.Track) error {
	data, err := encodeFile(path, t)
	if err != nil {
		return inFile(path, err)
	}
	if old, err := safefile.Read(path, format.MaxFileBytes); err == nil {
		if _, err := format.Decode(old); errors.Is(err, format.ErrNewer) {
			return inFile(path, fmt.Errorf("%w, or save under another name", err))
		}
	}
	return safefile.Write(path, data)
}

// encodeFile writes a track in the format that the extension names.
func encodeFile(path string, t tracks.Track) ([]byte, error) {
	if err := t.Validate(); err != nil {
		return nil, err
	}
	var data []byte
	var err error
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		data = format.Encode(t)
	case ".xml":
		data, err = torcs.Encode(t, stem(path))
	case ".csv":
		data, err = table.Encode(t)
	default:
		err = errors.New("the extension names no track format; end the name with .json, .xml or .csv")
	}
	if err != nil {
		return nil, err
	}
	if _, err := decodeFile(path, data); err != nil {
		return nil, fmt.Errorf("this format cannot hold the track (%w); save it as .json", err)
	}
	return data, nil
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", safefile.Shown(path), err)
}
