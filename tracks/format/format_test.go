package format

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"ghostline/tracks"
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
	const newer = `{"version": 3}`
	path := filepath.Join(t.TempDir(), "newer.json")
	if err := os.WriteFile(path, []byte(newer), 0o600); err != nil {
		t.Fatal(err)
	}
	checkMessage(t, Write(path, fixtureTrack()), path+": line 1: the track has format version 3")
	checkMessage(t, Write(path, tracks.Track{}), "needs a name")
	checkMessage(t, Write(path+".txt", fixtureTrack()), "end the name with .json, .xml or .csv")
	if got := fileText(t, path); got != newer {
		t.Errorf("the file now holds %s", got)
	}
}
