// Package trackfile opens and saves a track in any format: Ghostline's JSON, and the files of other programs, which
// hold less. A program that only takes tracks from the network needs package format alone.
package trackfile

import (
	"errors"
	"fmt"
	"io/fs"

	"ghostline/internal/safefile"
	"ghostline/tracks"
	"ghostline/tracks/format"
	"ghostline/tracks/lookup"
)

// Read returns the built-in or generated track of that name, in any case, or else the track in that file.
func Read(nameOrPath string) (tracks.Track, error) {
	if lookup.Has(nameOrPath) {
		return lookup.Track(nameOrPath)
	}
	data, err := safefile.Read(nameOrPath, format.MaxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return tracks.Track{}, fmt.Errorf("there is no track or file called %s; %s", safefile.Shown(nameOrPath), lookup.Advice(nameOrPath))
	}
	if err != nil {
		return tracks.Track{}, err
	}
	t, err := decodeFile(nameOrPath, data)
	return t, inFile(nameOrPath, err)
}

// Load reads a track and compiles it.
func Load(nameOrPath string) (*tracks.Course, error) {
	t, err := Read(nameOrPath)
	if err != nil {
		return nil, err
	}
	course, err := tracks.Compile(t)
	return course, inFile(nameOrPath, err)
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

func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", safefile.Shown(path), err)
}
