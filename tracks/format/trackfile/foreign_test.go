package trackfile

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"ghostline/tracks/generate"
	"ghostline/tracks/streets"
)

func TestAFileIsReadByItsContentInAnyEncoding(t *testing.T) {
	track, folder := generate.Track(1), t.TempDir()
	track.Name = "Nürburg"
	for _, extension := range []string{".XML", ".Csv", ".json"} {
		path := filepath.Join(folder, track.Name+extension)
		if err := Write(path, track); err != nil {
			t.Fatal(err)
		}
		want, err := Read(path)
		if err != nil || want.Name != track.Name {
			t.Fatalf("%s: %q, %v", extension, want.Name, err)
		}
		text := strings.ReplaceAll(fileText(t, path), "\n", "\r\n")
		encodings := map[string]encoding.Encoding{".csv": unicode.UTF8BOM, ".xml": unicode.UTF16(unicode.BigEndian, unicode.UseBOM)}
		if extension != ".json" {
			encodings[".json"], encodings[""] = charmap.ISO8859_1, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
		}
		for misleading, e := range encodings {
			data, _ := e.NewEncoder().Bytes([]byte(text))
			path := filepath.Join(t.TempDir(), track.Name+misleading)
			if err := os.WriteFile(path, data, 0o600); err != nil {
				t.Fatal(err)
			}
			if got, err := Read(path); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s as %q: got %q, %v", extension, misleading, got.Name, err)
			}
		}
	}
}

func TestAnUnclosedLoopIsNotExported(t *testing.T) {
	track := fixtureTrack()
	track.Closed = true
	for _, name := range []string{"a.xml", "a.csv"} {
		path := filepath.Join(t.TempDir(), name)
		checkMessage(t, Write(path, track), "misses its start")
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s was written", name)
		}
	}
}

func TestOnlyJSONKeepsTheCityButEveryFormatKeepsTheLap(t *testing.T) {
	want := streets.Circuit(1)
	for _, extension := range []string{".json", ".xml", ".csv"} {
		path := filepath.Join(t.TempDir(), "circuit"+extension)
		if err := Write(path, want); err != nil {
			t.Fatal(err)
		}
		got, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		if share := got.LengthM / want.Length(); share < 0.99 || share > 1.01 || (got.Track.City != nil) != (extension == ".json") {
			t.Errorf("%s: %.3f of the length, and the city %+v", extension, share, got.Track.City)
		}
	}
}
