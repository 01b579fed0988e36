// Package format reads and writes track files: versioned JSON that people edit by hand, and that carries a track
// to clients and into replays without changing a bit; and the XML and CSV of other programs, which hold less.
// It knows nothing of cars or of the network.
package format

import (
	"errors"
	"fmt"
	"io/fs"

	"ghostline/internal/safefile"
	"ghostline/tracks"
	"ghostline/tracks/lookup"
)

// MaxFileBytes is the size of the largest track file. It leaves room for an envelope within 4 MiB.
const MaxFileBytes = 4_000_000

// Read returns the built-in or generated track of that name, in any case, or else the track in that file.
func Read(nameOrPath string) (tracks.Track, error) {
	if lookup.Has(nameOrPath) {
		return lookup.Track(nameOrPath)
	}
	data, err := safefile.Read(nameOrPath, MaxFileBytes)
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

// DecodeCourse is Load for what Encode wrote.
func DecodeCourse(data []byte) (*tracks.Course, error) {
	t, err := Decode(data)
	if err != nil {
		return nil, err
	}
	return tracks.Compile(t)
}

// Write saves a track in the format that the path's extension names. It writes only what Read can read back, and
// leaves a file from a newer version untouched.
func Write(path string, t tracks.Track) error {
	data, err := encodeFile(path, t)
	if err != nil {
		return inFile(path, err)
	}
	if err := checkSize(data); err != nil {
		return inFile(path, err)
	}
	if old, err := safefile.Read(path, MaxFileBytes); err == nil {
		if _, err := Decode(old); errors.Is(err, errNewer) {
			return inFile(path, fmt.Errorf("%w, or save under another name", err))
		}
	}
	return safefile.Write(path, data)
}

func checkSize(data []byte) error {
	if len(data) > MaxFileBytes {
		return fmt.Errorf("the track takes %d bytes, and the limit is %d; use fewer segments", len(data), MaxFileBytes)
	}
	return nil
}

func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", safefile.Shown(path), err)
}
