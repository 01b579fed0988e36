package safefile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestAnOutputReplacesOnlyItsOwnKindAndNoInput(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege")
	}
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"earlier": "NOTE 1", "input": "NOTE 2", "foreign": "my work", "empty": ""} {
		must(t, os.WriteFile(name, []byte(text), 0o600))
	}
	must(t, os.WriteFile("locked", []byte("NOTE 3"), 0o400))
	must(t, os.Mkdir("folder", 0o700))
	must(t, os.Symlink("input", "soft"))
	must(t, os.Symlink("foreign", "soft-foreign"))
	must(t, os.Link("input", "hard"))
	for path, want := range map[string]struct{ plain, forced string }{
		"":                       {},
		"new":                    {},
		"earlier":                {},
		"empty":                  {},
		"foreign":                {plain: "is not a note; choose another name"},
		"soft-foreign":           {plain: "is not a note"},
		"input":                  {plain: "also an input"},
		"soft":                   {plain: "also an input"},
		"hard":                   {plain: "also an input"},
		"./folder/../input":      {plain: "also an input"},
		"folder":                 {"is a folder", "is a folder"},
		"no/file":                {"create its folder", "create its folder"},
		"no/../file":             {"create its folder", "create its folder"},
		"foreign/file":           {"not a directory", "not a directory"},
		"locked":                 {"permissions", "permissions"},
		os.DevNull:               {"device", "device"},
		strings.Repeat("x", 300): {"too long", "too long"},
	} {
		for force, words := range map[bool]string{false: want.plain, true: want.forced} {
			err := Output{Path: path, Kind: "a note", Recognise: StartsWith("NOTE")}.Check(force, "missing", "input")
			if (err == nil) != (words == "") || err != nil && !strings.Contains(err.Error(), words) {
				t.Errorf("%.20s, forced %t: got %v, want %q", path, force, err, words)
			}
		}
	}
	if left, _ := filepath.Glob(".*"); len(left) > 0 {
		t.Errorf("checking left %v", left)
	}
}

func TestAFolderThatTheCommandMakesMayBeMissing(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Output{Path: "a/b/file", MakesFolder: true}.Check(false))
	if left, _ := os.ReadDir("."); len(left) > 0 {
		t.Errorf("checking left %v", left)
	}
	must(t, os.WriteFile("a", nil, 0o600))
	if (Output{Path: "a/b/file", MakesFolder: true}).Check(false) == nil {
		t.Error("a file passed for a folder")
	}
}
