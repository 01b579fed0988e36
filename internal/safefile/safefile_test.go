package safefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func checkHolds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := Read(path, int64(len(want))); err != nil || string(got) != want {
		t.Errorf("the file holds %q, %v; want %q", got, err, want)
	}
}

func TestWriteReplacesAFileAndLeavesNoOther(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	must(t, Write(path, []byte("a longer first text")))
	must(t, Write(path, []byte("second")))
	checkHolds(t, path, "second")
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func TestWriteKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no file modes, and links need a privilege")
	}
	path, link := filepath.Join(t.TempDir(), "file"), filepath.Join(t.TempDir(), "link")
	must(t, os.WriteFile(path, nil, 0o600))
	must(t, os.Symlink(path, link))
	must(t, Write(link, []byte("new")))
	checkHolds(t, path, "new")
	info, err := os.Stat(path)
	must(t, err)
	if info.Mode() != 0o600 {
		t.Errorf("the mode became %v", info.Mode())
	}
}

func TestFailuresNameTheFileAndTheRemedy(t *testing.T) {
	dir := t.TempDir()
	locked := filepath.Join(dir, "locked")
	must(t, os.WriteFile(locked, []byte("12345"), 0o400))
	readErr := func(path string) error {
		_, err := Read(path, 4)
		return err
	}
	for want, err := range map[string]error{
		"limit of 4 bytes":         readErr(locked),
		"read " + dir + ": it is":  readErr(dir),
		"write " + dir + ": it is": Write(dir, nil),
		"create its folder":        Write(filepath.Join(dir, "no", "file"), nil),
		"change its permissions":   Write(locked, nil),
		`a\x1b\n"`:                 readErr(filepath.Join(dir, "a\x1b\n")),
	} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), ".tmp") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	checkHolds(t, locked, "12345")
	if err := readErr(filepath.Join(dir, "missing")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
}

func TestWriteFollowsALinkToAFileThatIsNotThereYet(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("links", 0o700))
	if err := os.Symlink("second", "links/first"); err != nil {
		t.Skip(err)
	}
	must(t, os.Symlink("../disk/file", "links/second"))
	if err := Write("links/first", []byte("new")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a link into a missing folder gave %v", err)
	}
	must(t, os.Mkdir("disk", 0o700))
	must(t, Write("links/first", []byte("new")))
	checkHolds(t, "disk/file", "new")
	checkHolds(t, "links/first", "new")
}
