package trackfile

import (
	"bytes"

	"ghostline/internal/safefile"
	"ghostline/tracks/format"
	"ghostline/tracks/format/table"
	"ghostline/tracks/format/torcs"
	"ghostline/tracks/generate"
	"ghostline/tracks/lookup"
)

// Output describes a track file to write. It may replace one that is laid out exactly as Write does it, which a file
// that a person typed or another program wrote is not.
func Output(path string) safefile.Output {
	return safefile.Output{Path: path, Kind: "a track as Ghostline writes it", Recognise: func(data []byte) bool {
		t, err := format.Decode(data)
		return err == nil && bytes.Equal(data, format.Encode(t)) || torcs.IsExport(data) || table.IsExport(data)
	}}
}

// GeneratedOutput is Output for a generated track. It may replace only a track that its name can make again, and so
// none that was changed in the studio. A centre line holds no name, so any exported one counts.
func GeneratedOutput(path string) safefile.Output {
	return safefile.Output{Path: path, Kind: "an unchanged generated track", Recognise: func(data []byte) bool {
		found, err := decodeFile(path, data)
		if err != nil || table.IsExport(data) {
			return err == nil
		}
		again, err := lookup.Track(found.Name)
		if seed, ok := generate.SeedOf(found.Name); ok {
			again, err = generate.Track(seed), nil
		}
		if err != nil {
			return false
		}
		fresh, err := encodeFile(path, again)
		return err == nil && bytes.Equal(data, fresh)
	}}
}
