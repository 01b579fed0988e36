// Package disktest gives a test a disk of its own, to fill or to make read-only.
package disktest

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

const insideVariable = "GHOSTLINE_TEST_OWN_MOUNTS"

// Run calls test with a folder on a disk of 1 MB, in a child process that has mounts of its own. It skips the test
// where that is not allowed.
func Run(t *testing.T, test func(dir string)) {
	t.Helper()
	if os.Getenv(insideVariable) != "" {
		dir := t.TempDir()
		if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=1m"); err != nil {
			t.Skip("mounting is not allowed here:", err)
		}
		t.Cleanup(func() { _ = syscall.Unmount(dir, syscall.MNT_DETACH) })
		test(dir)
		return
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), insideVariable+"=1")
	child.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	switch out, err := child.CombinedOutput(); {
	case child.ProcessState == nil || strings.Contains(string(out), "--- SKIP"):
		t.Skipf("no mount namespace is allowed here: %v %s", err, out)
	case err != nil:
		t.Fatalf("%v: %s", err, out)
	}
}

// Freeze makes Run's disk read-only.
func Freeze(dir string) error {
	return syscall.Mount("", dir, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, "")
}
