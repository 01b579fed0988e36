// Package format reads and writes a track as versioned JSON, which people edit by hand, and which carries a track
// to clients and into replays without changing a bit. It knows nothing of files, of cars or of the network.
package format

import (
	"fmt"

	"ghostline/tracks"
)

// MaxFileBytes is the size of the largest track file. It leaves room for an envelope within 4 MiB.
const MaxFileBytes = 4_000_000

// DecodeCourse reads a track and compiles it.
func DecodeCourse(data []byte) (*tracks.Course, error) {
	t, err := Decode(data)
	if err != nil {
		return nil, err
	}
	return tracks.Compile(t)
}

func checkSize(data []byte) error {
	if len(data) > MaxFileBytes {
		return fmt.Errorf("the track takes %d bytes, and the limit is %d; use fewer segments", len(data), MaxFileBytes)
	}
	return nil
}
