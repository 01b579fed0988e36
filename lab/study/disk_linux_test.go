package study

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

const ownMountsVariable = "GHOSTLINE_TEST_OWN_MOUNTS"

// tinyDisk returns a folder on a disk of 1 MB. The test goes on only in a child process with mounts of its own; in
// the parent, the folder is "".
func tinyDisk(t *testing.T) string {
	t.Helper()
	if os.Getenv(ownMountsVariable) != "" {
		dir := t.TempDir()
		if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=1m"); err != nil {
			t.Skip("mounting is not allowed here:", err)
		}
		t.Cleanup(func() { _ = syscall.Unmount(dir, syscall.MNT_DETACH) })
		return dir
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), ownMountsVariable+"=1")
	child.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	out, err := child.CombinedOutput()
	if child.ProcessState == nil || strings.Contains(string(out), "--- SKIP") {
		t.Skipf("no mount namespace is allowed here: %v %s", err, out)
	}
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return ""
}

func TestAFullDiskIsReportedBeforeTheFirstRaceAndLosesNothing(t *testing.T) {
	dir := tinyDisk(t)
	if dir == "" {
		must(t, newStore(t).CheckWritable())
		return
	}
	s := openAt(t, filepath.Join(dir, "study.db"))
	wantError(t, s.CheckWritable(), "no room for a visit")

	v := walk(t, begin(t, s, shortDesign(t), 1), QuestionPage)
	walk(t, v, RacePage)
	filler := filepath.Join(dir, "filler")
	wantError(t, os.WriteFile(filler, make([]byte, 2<<20), 0o600), "no space")
	wantError(t, take(v), "the disk is full")
	must(t, os.Remove(filler))
	walk(t, v, ThanksPage)
	if data := read(t, s.Path()); len(data.Races) != 3 || len(data.Answers) != 4 {
		t.Errorf("%d races and %d answers", len(data.Races), len(data.Answers))
	}
}

func TestAReadOnlyDiskIsReportedAndCanStillBeRead(t *testing.T) {
	dir := tinyDisk(t)
	if dir == "" {
		return
	}
	path := filepath.Join(dir, "study.db")
	must(t, copyFile("testdata/v1.db", path))
	must(t, syscall.Mount("", dir, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	s, err := Open(path)
	if err == nil {
		err = s.CheckWritable()
		must(t, s.Close())
	}
	wantError(t, err, "read-only")
	for _, fresh := range []string{"new.db", "folder/new.db"} {
		_, err = Open(filepath.Join(dir, fresh))
		wantError(t, err, "read-only")
	}
	if summary, err := newStore(t).Merge(path); summary.Added != 2 {
		t.Errorf("%+v, %v", summary, err)
	}
	must(t, Export(read(t, path), t.TempDir()))
}
