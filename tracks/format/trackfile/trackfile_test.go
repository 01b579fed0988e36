package trackfile

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode"

	"ghostline/tracks"
	"ghostline/tracks/format"
)

func TestABuiltinIsFoundInAnyCase(t *testing.T) {
	c, err := Load(strings.ToUpper(tracks.DefaultName))
	if err != nil || c.Track.Name != tracks.DefaultName {
		t.Errorf("got %v", err)
	}
}

func TestAnUnknownNameListsTheBuiltins(t *testing.T) {
	_, err := Read("atlantis\x1b")
	for _, track := range tracks.Builtins() {
		checkMessage(t, err, track.Name)
	}
	_, err = Read(t.TempDir())
	checkMessage(t, err, "it is a folder")
}

func TestAFileMayBeNamedLikeAGeneratedTrack(t *testing.T) {
	t.Chdir(t.TempDir())
	_, err := Read("street-7.json")
	checkMessage(t, err, "the built-in tracks are")
	_, err = Read("street-seven")
	checkMessage(t, err, "N must be a whole number")
	for _, name := range []string{"street-7.json", "street-seven", "street-7"} {
		if err := os.WriteFile(name, format.Encode(fixtureTrack()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	mine := fixtureTrack().Name
	for name, want := range map[string]string{"street-7.json": mine, "street-seven": mine, "./street-7": mine, "street-7": "street-7"} {
		if got, err := Read(name); err != nil || got.Name != want {
			t.Errorf("%s gave %q, %v", name, got.Name, err)
		}
	}
}

func TestAnOpenLoopIsReadButNotLoaded(t *testing.T) {
	path, want := filepath.Join(t.TempDir(), "open.JSON"), fixtureTrack()
	want.Closed = true
	if err := Write(path, want); err != nil {
		t.Fatal(err)
	}
	if got, err := Read(path); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	_, err := Load(path)
	checkMessage(t, err, path+": the loop misses its start")
}

func TestARefusedWriteLosesNothing(t *testing.T) {
	const newer = `{"version": 4}`
	path := filepath.Join(t.TempDir(), "newer.json")
	if err := os.WriteFile(path, []byte(newer), 0o600); err != nil {
		t.Fatal(err)
	}
	checkMessage(t, Write(path, fixtureTrack()), path+": line 1: the track has format version 4")
	checkMessage(t, Write(path, tracks.Track{}), "needs a name")
	checkMessage(t, Write(path+".txt", fixtureTrack()), "end the name with .json, .xml or .csv")
	if got := fileText(t, path); got != newer {
		t.Errorf("the file now holds %s", got)
	}
}

// fixtureTrack is an open road.
func fixtureTrack() tracks.Track {
	return tracks.Track{Name: "Côte d'Essai", Segments: []tracks.Segment{tracks.StraightTile(200), tracks.TurnTile(-90, 40)}}
}

func fileText(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func checkMessage(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	} else if strings.ContainsFunc(err.Error(), unicode.IsControl) {
		t.Errorf("%q is not one plain line", err)
	}
}
