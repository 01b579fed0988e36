package trackfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"ghostline/internal/textfile"
	"ghostline/tracks"
	"ghostline/tracks/format"
	"ghostline/tracks/format/centreline"
	"ghostline/tracks/format/internal/adapt"
	"ghostline/tracks/format/torcs"
)

// decodeFile reads a track in any format. The content says which, and the extension only where that is unclear.
func decodeFile(path string, data []byte) (tracks.Track, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		// Older programs write Latin-1, of which this is a superset. It has a character for any byte.
		text, _ = charmap.Windows1252.NewDecoder().Bytes(text)
	}
	name := cmp.Or(adapt.Text(stem(path), tracks.MaxNameRunes), "unnamed")
	start := bytes.TrimSpace(text)
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case len(start) == 0 || strings.ContainsRune("{[/", rune(start[0])):
		return format.Decode(data)
	case start[0] == '<':
		return torcs.Decode(text, name)
	case extension == ".csv" || centreline.Recognise(text):
		return centreline.Decode(text, name)
	case extension == ".xml":
		return torcs.Decode(text, name)
	}
	return format.Decode(data)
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
		data, err = centreline.Encode(t)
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
