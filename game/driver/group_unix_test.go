//go:build unix

package driver

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

// The program and its child both hold a pipe open, so it ends only when both have gone.
func TestClosingLeavesNoProcessBehind(t *testing.T) {
	path := filepath.Join(t.TempDir(), "alive")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	alive := ok(os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0))
	defer closeAll(alive)
	h, d := outside(t, "spawn|"+path, false)
	h.step()
	_ = d.Close()
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		_ = alive.SetReadDeadline(deadline) // where a pipe takes no deadline, it does not block either
		if _, err := io.ReadAll(alive); err == nil {
			return
		}
	}
	t.Error("a process is still running")
}
