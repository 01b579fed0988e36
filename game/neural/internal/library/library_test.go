//go:build cgo && unix

package library

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAWrongLibraryIsNamedWithTheVersionNeeded(t *testing.T) {
	old, junk := filepath.Join(t.TempDir(), "old.so"), filepath.Join(t.TempDir(), "junk.so")
	compiler := exec.Command("cc", "-shared", "-fPIC", "-o", old, "-x", "c", "-")
	compiler.Stdin = strings.NewReader(`
		static const char *version(void) { return "1.17.3"; }
		static void *base[] = {0, version};
		void *OrtGetApiBase(void) { return base; }`)
	if out, err := compiler.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if err := os.WriteFile(junk, []byte("text"), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{old: "1.17.3: replace it with 1.24", junk: "does not load"} {
		if _, err := Check(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheWorkingFolderIsSearchedOnlyOnRequest(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile(libraryName(), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for setting, found := range map[string]bool{"": false, "off": false, "absent": false, ".": true, libraryName(): true} {
		t.Setenv(libraryVariable, setting)
		if path, err := Find(); (err == nil) != found || filepath.IsAbs(path) != found {
			t.Errorf("%q gives %q, %v", setting, path, err)
		}
	}
}
